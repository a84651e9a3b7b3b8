"""What SQLite lets pass, and a real server doesn't."""

import sqlite3
from contextlib import closing

import pytest

from pytest_jitterbit import Csv, UnsupportedError


@pytest.fixture
def db(jitterbit):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE stock (sku VARCHAR(3), boxes INTEGER, note)")
        connection.execute("CREATE TABLE sales (day DATE, price DECIMAL(4, 2), paid BIT)")
        connection.execute("INSERT INTO stock VALUES ('old', 'unknown', 1)")
        jitterbit.project.database("Shop")
        jitterbit.connect("Shop", connection)
        yield connection


def execute(jitterbit, sql):
    script = 'Eval(DBExecute("<TAG>endpoint:database/Shop</TAG>", $sql), GetLastError())'
    return jitterbit.evaluate(script, {"sql": sql})


@pytest.mark.parametrize("sql", ['SELECT sku, "skew" FROM stock', 'DELETE FROM stock WHERE "skew" = 1'])
def test_a_misspelt_name_is_not_taken_for_text(jitterbit, db, sql):
    with pytest.raises(UnsupportedError, match="no such column: skew"):
        execute(jitterbit, sql)


@pytest.mark.parametrize(
    ("sql", "column"),
    [
        ("INSERT INTO stock VALUES ('a', 'two', 1)", "boxes, which is INTEGER"),
        ("UPDATE main.stock SET sku = 'long'", "sku"),
        ("INSERT INTO sales (day) VALUES ('2025-02-30')", "day"),
        ("INSERT INTO sales (price) VALUES (100)", "price"),
        ("INSERT INTO sales (paid) VALUES ('maybe')", "paid"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_only_during_the_run(jitterbit, db, sql, column):
    assert f"doesn't fit {column}" in execute(jitterbit, sql)

    assert db.execute(sql).rowcount == 1


@pytest.mark.parametrize("text", [str, bytes])
def test_what_fits_runs_beside_the_test_s_own_odd_rows(jitterbit, db, text):
    db.text_factory = text
    for sql in (
        """INSERT INTO "stock" VALUES ("new", '2', 'any "text"')""",
        'UPDATE stock SET note = 5 WHERE "sku" = "old"',
        "INSERT INTO sales VALUES ('2024-02-29 09:00', 99.99, 'true'), ('06/14/2017', '', 1), ('now', 0, 0)",
    ):
        assert execute(jitterbit, sql) == []

    assert db.execute("SELECT count(*) FROM sales, stock WHERE note = 5 OR boxes = 2").fetchone() == (6,)


def test_a_target_is_refused_too(jitterbit, db):
    project, mappings = jitterbit.project, {"sku": "a", "boxes": "b"}
    rows = project.transformation("Rows", source=Csv("a", "b"), target="records", mappings=mappings)
    project.operation("Load", '"old,two"', rows, project.database("Shop").update("stock", keys=["sku"]))

    assert "doesn't fit boxes" in jitterbit.run("Load").error
