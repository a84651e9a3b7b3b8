"""What SQLite lets pass, and a real server doesn't."""

import sqlite3
from contextlib import closing

import pytest

from pytest_jitterbit import Csv, UnsupportedError


@pytest.fixture
def shop(jitterbit):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE stock (sku VARCHAR(3), boxes INTEGER, note)")
        connection.execute("CREATE TABLE sales (day DATE, price DECIMAL(4, 2), paid BIT)")
        connection.execute("INSERT INTO stock VALUES ('old', 'unknown', 1)")
        shop = jitterbit.project.database("Shop")
        jitterbit.connect("Shop", connection)
        yield shop


def execute(jitterbit, sql):
    script = 'Eval(DBExecute("<TAG>endpoint:database/Shop</TAG>", $sql), "hidden")'
    return jitterbit.evaluate(script, {"sql": sql})


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        ('SELECT "skew" FROM stock', "no such column: skew"),
        ('DELETE FROM stock WHERE "skew" = 1', "no such column: skew"),
        ("INSERT INTO stock VALUES ('a', 'two', 1)", "took 'two' into stock.boxes, which is INTEGER"),
        ("UPDATE stock SET sku = 'long'", "took 'long' into stock.sku"),
        ("INSERT INTO sales (day) VALUES ('2025-02-30')", "into sales.day"),
        ("INSERT INTO sales (price) VALUES (100)", "into sales.price"),
        ("INSERT INTO sales (paid) VALUES ('maybe')", "into sales.paid"),
    ],
)
def test_a_statement_stops_the_test(jitterbit, shop, sql, problem):
    with pytest.raises(UnsupportedError, match=problem):
        execute(jitterbit, sql)


def test_what_fits_runs_beside_the_test_s_own_odd_rows(jitterbit, shop):
    execute(jitterbit, """INSERT INTO "stock" VALUES ('new', '2', 'any "text"')""")
    execute(jitterbit, "INSERT INTO sales VALUES ('2024-02-29 09:00', 99.99, 'true'), ('06/14/2017', '', 1)")

    assert execute(jitterbit, 'SELECT "boxes" FROM stock WHERE "sku" = \'new\'') == [["2"]]


def test_a_target_stops_the_test(jitterbit, shop):
    project = jitterbit.project
    rows = project.transformation(
        "Rows", source=Csv("a", "b"), target="records", mappings={"sku": "a", "boxes": "b"}
    )
    project.operation("Load", '"old,two"', rows, shop.update("stock", keys=["sku"]))

    with pytest.raises(UnsupportedError, match="took 'two'"):
        jitterbit.run("Load")
