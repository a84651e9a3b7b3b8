"""A database update leaves out a column that is mapped to null, so a cleared value is never cleared."""

import sqlite3
from contextlib import closing


def discount_after_clearing(jitterbit, settings):
    project = jitterbit.project
    project.operation(
        "Update prices",
        project.transformation("To rows", target="records", mappings={"sku": '"A"', "discount": "Null()"}),
        project.database("Shop").update("price", keys=["sku"]),
    )
    with closing(sqlite3.connect(":memory:")) as shop:
        shop.executescript("CREATE TABLE price (sku, discount); INSERT INTO price VALUES ('A', 20)")
        jitterbit.connect("Shop", shop)

        assert jitterbit.run("Update prices", settings).status == "Success"
        return shop.execute("SELECT discount FROM price").fetchone()[0]


def test_the_old_discount_stays(jitterbit):
    assert discount_after_clearing(jitterbit, {}) == 20


def test_a_variable_lets_the_null_through(jitterbit):
    settings = {"jitterbit.target.db.include_null_in_sql_statement": True}

    assert discount_after_clearing(jitterbit, settings) is None
