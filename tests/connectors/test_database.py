import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import pytest

from pytest_jitterbit import Csv, Invoke, ScriptError, Status, UnsupportedError
from pytest_jitterbit.model.components import Script
from pytest_jitterbit.model.transformation import Delimited, Field, Relation, Table, Tables, Transformation

DB = '"<TAG>endpoint:database/Shop</TAG>"'
TRANSACTION = "$jitterbit.scripting.db.auto_commit = false; $jitterbit.scripting.db.transaction = true;"
INSERT = f"""DBExecute({DB}, "INSERT INTO customer VALUES (3, 'Cy')");"""


@pytest.fixture
def shop(jitterbit):
    return jitterbit.project.database("Shop")


@pytest.fixture
def connection(jitterbit, shop):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("""
            ATTACH ':memory:' AS PUB;
            CREATE TABLE PUB.customer (id INTEGER PRIMARY KEY, name TEXT);
            CREATE TABLE PUB."order" ("Order-no" INTEGER, customer TEXT);
            CREATE TABLE PUB.line ("Order-no" INTEGER, sku TEXT);
            INSERT INTO "order" VALUES (10, '1'), (11, '2'), (12, NULL);
            INSERT INTO line VALUES (10, 'B'), (10, 'A'), (12, 'C');
        """)
        # Left uncommitted, as a test's own set-up often is.
        connection.execute("INSERT INTO customer VALUES (1, 'Ann'), (2, NULL)")
        jitterbit.connect("Shop", connection)
        yield connection


def customers(connection):
    return connection.execute("SELECT COUNT(*) FROM customer").fetchone()[0]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('DBExecute(DB, "SELECT * FROM customer")', [["1", "Ann"], ["2", None]]),
        ('DBExecute(DB, "SELECT * FROM customer")[0]["NAME"]', "Ann"),
        ('DBExecute(DB, "SELECT * FROM customer WHERE 0")', []),
        ('{DBExecute(DB, "SELECT * FROM customer", "id", $name), $id, $name}', [1, "1", "Ann"]),
        ('DBExecute(DB, "SELECT * FROM customer WHERE 0", "id")', 0),
        ('DBExecute(DB, "DELETE FROM line"); $jitterbit.scripting.db.rows_affected', 3),
        (
            'DBExecute(DB, "DELETE FROM line"); CacheLookup(DB, "SELECT 1"); DBLookupAll(DB, "SELECT 1"); '
            "$jitterbit.scripting.db.rows_affected",
            3,
        ),
        ('DBLookup(DB, "SELECT name FROM customer")', "Ann"),
        ('DBLookup(DB, "SELECT name FROM customer WHERE 0")', None),
        ('$wanted = 1; DBLookup(DB, "SELECT [name] FROM customer WHERE id = [wanted]")', "Ann"),
        ("""DBLookupAll(DB, "SELECT 2.0, 0.5, x'00ff'")""", [["2", "0.5", "00ff"]]),
        ('$jitterbit.scripting.db.max_rows = 2; Length(DBLookupAll(DB, "SELECT * FROM line"))', 2),
        (
            'q = "SELECT COUNT(*) FROM line"; CacheLookup(DB, q); '
            'DBExecute(DB, "DELETE FROM line"); CacheLookup(DB, q)',
            "3",
        ),
        ('Eval(DBLookup(DB, "SELECT nothing"), "caught")', "caught"),
        ("{SetDBInsert(), SetDBUpdate()}", [None, None]),
    ],
)
def test_functions(jitterbit, connection, script, expected):
    assert jitterbit.evaluate(script.replace("(DB,", f"({DB},")) == expected


@pytest.mark.parametrize(("limit", "rows"), [(None, 10_000), (-1, 10_001)])
def test_the_row_limit(jitterbit, connection, limit, rows):
    sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 10001) SELECT i FROM n"
    script = f'Length(DBExecute({DB}, "{sql}"))'
    assert jitterbit.evaluate(script, {"jitterbit.scripting.db.max_rows": limit}) == rows


@pytest.mark.parametrize(
    ("script", "kept"),
    [
        (INSERT + 'RaiseError("later")', 3),
        (TRANSACTION + INSERT, 3),
        (TRANSACTION + INSERT + 'RaiseError("later")', 2),
        (TRANSACTION + INSERT + f"DBRollbackTransaction({DB})", 2),
        (TRANSACTION + INSERT + f'DBCloseConnection({DB}); RaiseError("later")', 3),
        (TRANSACTION + INSERT + INSERT, 2),
    ],
    ids=["auto", "committed", "failed", "rolled back", "closed", "refused"],
)
def test_transactions(jitterbit, connection, script, kept):
    jitterbit.project.operation("Op", script)
    jitterbit.run("Op")
    assert (customers(connection), connection.in_transaction) == (kept, False)


def test_a_transaction_needs_auto_commit_off(jitterbit, connection):
    with pytest.raises(ScriptError, match="auto_commit to be false"):
        jitterbit.evaluate("$jitterbit.scripting.db.transaction = true;" + INSERT)


def test_a_child_cannot_write_inside_its_callers_transaction(jitterbit, connection):
    jitterbit.project.operation("Child", f'DBExecute({DB}, "DELETE FROM line")')
    jitterbit.project.operation("Op", TRANSACTION + INSERT, Invoke("Child"))
    with pytest.raises(UnsupportedError, match="'Op' has a transaction open"):
        jitterbit.run("Op")


def test_db_load(jitterbit, connection):
    source = jitterbit.project.ftp("Files").read("new.csv")
    jitterbit.remote("Files").write("new.csv", "id,name\r\n3,O'Neil [x{y}]\r\n4,\r\n\r\n")
    jitterbit.evaluate(f'DBLoad("{source.tag}", {DB}, 2, "customer", "id,name", "", 1)')
    assert connection.execute("SELECT * FROM customer WHERE id > 2").fetchall() == [
        (3, "O'Neil [x{y}]"),
        (4, None),
    ]


def test_no_connection_asks_for_one(jitterbit, shop):
    with pytest.raises(UnsupportedError, match=r'(?s)jitterbit.connect\("Shop", .*jitterbit.mock\("Shop"'):
        jitterbit.evaluate(f'Eval(DBLookup({DB}, "SELECT 1"), 0)')


def test_only_a_database_takes_sql(jitterbit):
    with pytest.raises(ScriptError, match="'Files' isn't a database"):
        jitterbit.evaluate(f'DBLookup("{jitterbit.project.ftp("Files").tag}", "SELECT 1")')


@pytest.mark.parametrize("rows", [[{"a": 1, "b": "x"}], [(1, "x")]])
def test_a_mock_receives_the_sql(jitterbit, shop, rows):
    mock = jitterbit.mock("Shop", rows)
    assert jitterbit.evaluate(f'DBExecute({DB}, "SELECT a, b")') == [["1", "x"]]
    mock.assert_called_once_with("SELECT a, b")


def test_a_mock_must_return_rows(jitterbit, shop):
    jitterbit.mock("Shop", ["Ann"])
    with pytest.raises(UnsupportedError, match="must return a list of rows"):
        jitterbit.evaluate(f'DBLookup({DB}, "SELECT name")')


def export(jitterbit, query, step):
    jitterbit.project.operation("Op", query, step, jitterbit.project.variable_endpoint("out").write())
    return jitterbit.run("Op", {"least": 10})


def test_a_query_as_a_source(jitterbit, shop, connection):
    step = jitterbit.project.transformation(
        "T", source="records", target="csv", mappings={"n": "Order?no + 1"}
    )
    run = export(jitterbit, shop.query("SELECT * FROM line WHERE [Order-no] > [least]"), step)
    assert run.variables["out"] == "13\n"


def test_a_driver_error_fails_the_operation(jitterbit, shop, connection):
    step = jitterbit.project.transformation("T", source="records", target="csv", mappings={"n": "1"})
    run = export(jitterbit, shop.query("SELECT * FROM lines"), step)
    assert run.status == Status.ERROR
    assert "no such table: lines" in run.error


ORDER = Table('"PUB"."order"', "PUB:order")
LINE = Table('"PUB"."line"', "PUB:line", filters=(("sku", "<> 'X'"),), order_by=(("sku", True),))
CUSTOMER = Table('"PUB"."customer"', "PUB:customer")
JOINED = {"n": "PUB:order.order?NO", "sku": "PUB:order.PUB:line.sku", "name": "PUB:order.PUB:customer$name"}


def joined(outer):
    return Tables(
        (LINE, ORDER, CUSTOMER),
        (
            Relation("PUB:order", "PUB:line", (("order-no", "Order-no"),), outer),
            Relation("PUB:order", "PUB:customer", (("customer", "id"),), outer, one_to_one=True),
        ),
    )


def from_tables(tables, mappings, loop="PUB:order.PUB:line."):
    scripts = {name: Script(name, text) for name, text in mappings.items()}
    target = Delimited(tuple(map(Field, mappings)))
    return Transformation("T", source=tables, target=target, mappings=scripts, loops={"": loop})


@pytest.mark.parametrize(
    ("outer", "expected"), [(False, "10,A,Ann\n10,B,Ann\n"), (True, "10,A,Ann\n10,B,Ann\n11,,\n12,C,\n")]
)
def test_joined_tables(jitterbit, shop, connection, outer, expected):
    assert export(jitterbit, shop.query(""), from_tables(joined(outer), JOINED)).variables["out"] == expected


def test_a_mock_is_asked_for_each_table(jitterbit, shop):
    mock = jitterbit.mock("Shop", [{"Order-no": 1, "customer": 1, "id": 1, "sku": "A", "name": "Ann"}])
    assert (
        export(jitterbit, shop.query(""), from_tables(joined(False), JOINED)).variables["out"] == "1,A,Ann\n"
    )
    assert [call.args[0] for call in mock.call_args_list] == [
        'SELECT * FROM "PUB"."order"',
        """SELECT * FROM "PUB"."line" WHERE ("PUB"."line"."sku" <> 'X') ORDER BY "PUB"."line"."sku\"""",
        'SELECT * FROM "PUB"."customer"',
    ]


def test_a_query_without_sql_or_a_transformation_is_refused(jitterbit, shop, connection):
    with pytest.raises(UnsupportedError, match="'Query' has no SQL"):
        export(jitterbit, shop.query(""), "$between = 1;")


def test_a_mock_answers_for_a_query_without_sql(jitterbit, shop):
    jitterbit.mock("Shop", [{"sku": "A"}])
    assert export(jitterbit, shop.query(""), "$between = 1;").variables["out"] == '[{"sku": "A"}]'


def test_one_table_is_flat(jitterbit, shop, connection):
    step = from_tables(Tables((LINE,)), {"sku": "sku"}, "PUB:line")
    assert export(jitterbit, shop.query(""), step).variables["out"] == "A\nB\nC\n"


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        (from_tables(joined(True), {"a": "PUB:order.total"}), ScriptError, "has no PUB:order.total"),
        (from_tables(Tables((LINE,)), {"a": "skus"}, ""), ScriptError, "no field 'skus'. Did you mean 'sku'"),
        (from_tables(Tables((LINE, ORDER)), JOINED), UnsupportedError, "aren't joined into one tree"),
        (
            from_tables(Tables((LINE, ORDER), (Relation("PUB:order", "PUB:line", (("no", "no"),)),)), {}),
            ScriptError,
            "no column 'no' to join on",
        ),
    ],
)
def test_tables_that_do_not_fit_are_refused(jitterbit, shop, connection, step, error, message):
    with pytest.raises(error, match=message):
        export(jitterbit, shop.query(""), step)


def test_joined_rows_can_be_given_as_records(jitterbit):
    order = {"Order-no": 1, "PUB:line": [{"sku": "A"}, {"sku": "B"}], "PUB:customer": {"name": "Ann"}}
    assert jitterbit.transform(from_tables(joined(False), JOINED), [order]) == "1,A,Ann\n1,B,Ann\n"


def execute(sql):
    return f'DBExecute({DB}, "{sql}");'


@pytest.mark.parametrize(
    ("sql", "rows", "affected"),
    [
        ("DELETE FROM line; INSERT INTO line VALUES (1, 'a;b'); SELECT sku FROM line; -- ;", [["a;b"]], 4),
        ("BEGIN TRANSACTION; DELETE FROM line; COMMIT;", [], 3),
        ("CREATE TRIGGER PUB.t AFTER DELETE ON line BEGIN SELECT 1; SELECT 2; END; SELECT 3", [["3"]], 0),
        ("WITH old AS (SELECT 10) DELETE FROM line WHERE [Order-no] IN old", [], 2),
    ],
)
def test_a_batch_runs_on_sqlite(jitterbit, connection, sql, rows, affected):
    script = f"rows = {execute(sql)} {{rows, $jitterbit.scripting.db.rows_affected}}"
    assert jitterbit.evaluate(script) == [rows, affected]


def test_a_failed_batch_changes_nothing(jitterbit, connection):
    jitterbit.evaluate(f"Eval({execute('DROP TABLE customer; SELECT nothing')}, 0)")
    assert customers(connection) == 2


@pytest.mark.parametrize("sql", ["WITH a AS (SELECT 1) DELETE FROM customer", "/**/ DROP TABLE customer"])
@pytest.mark.parametrize("isolation_level", ["", None])
def test_any_statement_is_rolled_back(jitterbit, connection, sql, isolation_level):
    connection.isolation_level = isolation_level
    jitterbit.project.operation("Op", TRANSACTION + execute(sql) + 'RaiseError("later")')
    jitterbit.run("Op")
    assert customers(connection) == 2


def test_a_failed_commit_rolls_back_every_database_that_is_left(jitterbit, connection):
    jitterbit.project.database("Strict")
    with closing(sqlite3.connect(":memory:")) as strict:
        strict.executescript("""
            PRAGMA foreign_keys = ON;
            CREATE TABLE part (id PRIMARY KEY, parent REFERENCES part DEFERRABLE INITIALLY DEFERRED);
        """)
        jitterbit.connect("Strict", strict)
        orphan = execute("INSERT INTO part VALUES (1, 9)").replace("Shop", "Strict")
        jitterbit.project.operation("Op", TRANSACTION + orphan + INSERT)
        assert "refused 'COMMIT'" in jitterbit.run("Op").error
        assert strict.execute("SELECT * FROM part").fetchall() == []
    assert customers(connection) == 2


@pytest.mark.parametrize(
    "sql", ["BEGIN TRANSACTION", "SELECT CAST(x'ff' AS TEXT)", "SELECT " + " + ".join("1" * 20_000)], ids=len
)
def test_a_limit_of_the_stand_in_stops_the_test(jitterbit, connection, sql):
    with pytest.raises(UnsupportedError, match="mock"):
        jitterbit.evaluate(f"Eval({execute(sql)}, 0)")


DRIVER_VALUES = [
    (Decimal("12345678901234567"), "12345678901234567"),
    (Decimal("1E+3"), "1000"),
    ({"paid": True, "at": date(2025, 1, 2)}, '{"paid": true, "at": "2025-01-02"}'),
    ([1, None], "[1, null]"),
    (datetime(2025, 1, 2, 3, 4, 5, 678_000, UTC), "2025-01-02 03:04:05.678"),
    (datetime(2025, 1, 2, 3, tzinfo=timezone(timedelta(hours=1))), "2025-01-02 02:00:00"),
    (time(3, 4), "03:04:00"),
    (timedelta(days=1, hours=2, seconds=5), "26:00:05"),
    (UUID(int=1), "00000000-0000-0000-0000-000000000001"),
    (memoryview(b"\0\xff"), "00ff"),
]


@pytest.mark.parametrize(("cell", "text"), [*DRIVER_VALUES, (Decimal("0E-8"), "0.00000000")])
def test_a_function_gives_a_drivers_value_as_text(jitterbit, shop, cell, text):
    jitterbit.mock("Shop", [[cell]])
    assert jitterbit.evaluate(f'DBLookup({DB}, "SELECT a")') == text


def field_of(jitterbit, shop, cell, mapping="String(a)", settings=""):
    jitterbit.mock("Shop", [{"a": cell}])
    step = jitterbit.project.transformation(
        "T", source="records", target="csv", mappings={"a": f"$seen = {mapping}"}
    )
    out = jitterbit.project.variable_endpoint("out").write()
    jitterbit.project.operation("Op", settings + "0", shop.query("SELECT a"), step, out)
    return jitterbit.run("Op").variables["seen"]


@pytest.mark.parametrize(("cell", "text"), [*DRIVER_VALUES, (Decimal("0E-8"), "0")])
def test_a_source_takes_a_drivers_value(jitterbit, shop, cell, text):
    assert field_of(jitterbit, shop, cell) == text


@pytest.mark.parametrize(
    ("cell", "text"),
    [(1e-8, "0.00000001"), (Decimal("-2.5E-7"), "-0.00000025"), (1e20, "100000000000000000000")],
)
def test_a_number_has_no_exponent(jitterbit, shop, cell, text):
    seen = field_of(jitterbit, shop, cell, '{String(a), "" + a, ($kept = a) + 0}')
    assert seen == [text, text, float(cell)]
    assert type(jitterbit.effects["variables"]["kept"]) is float
    assert jitterbit.runs[0].variables["out"].startswith(f'"{{{text},')
    assert jitterbit.evaluate(f'DBLookup({DB}, "SELECT a")') == text


@pytest.mark.parametrize("kind", ["string", "double"])
def test_a_small_number_is_copied_to_text_without_an_exponent(jitterbit, shop, connection, kind):
    target = Csv("a", types={"a": kind})
    step = jitterbit.project.transformation("T", source="records", target=target, mappings={"a": "a"})
    assert export(jitterbit, shop.query("SELECT 1e-8 AS a"), step).variables["out"] == "0.00000001\n"


def test_every_statement_is_reported(jitterbit, shop, connection):
    export(jitterbit, shop.query("SELECT [least]"), execute("DELETE FROM line"))
    jitterbit.mock("Shop", [{"a": 1}])
    jitterbit.run("Op", {"least": 10})
    calls = [
        {"name": "Query", "endpoint": "Shop", "action": "query", "query": "SELECT 10"},
        {"name": "Shop", "endpoint": "Shop", "action": "execute", "query": "DELETE FROM line"},
    ]
    assert jitterbit.effects["calls"] == calls * 2


def test_a_decimal_in_a_source_is_a_number(jitterbit, shop):
    assert field_of(jitterbit, shop, Decimal("1.25"), "a * 2") == 2.5


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], "a"),
        (["db.preserve_char_whitespace"], "a  "),
        (["preserve_char_whitespace", "db.trim"], "a"),
    ],
)
def test_the_padding_of_a_source(jitterbit, shop, flags, expected):
    settings = "".join(f"$jitterbit.source.{flag} = true;" for flag in flags)
    assert field_of(jitterbit, shop, "a  ", settings=settings) == expected


def test_the_schema_delimiter(jitterbit, shop):
    mock = jitterbit.mock("Shop", [{"sku": "A"}])
    step = from_tables(Tables((Table('"P.UB".line', "line"),)), {"sku": "sku"}, "line")
    jitterbit.project.operation("Op", shop.query(""), step, jitterbit.project.variable_endpoint("o").write())
    jitterbit.run("Op", {"jitterbit.source.db.schema_name_delimiter": "/"})
    mock.assert_called_once_with('SELECT * FROM "P.UB"/line')


def test_cache_lookup_lasts_for_the_chain(jitterbit, shop):
    lookup = f'CacheLookup({DB}, "SELECT [id]")'
    jitterbit.project.operation("Next", f"$same = {lookup}; $id = 2; $other = {lookup}")
    jitterbit.project.operation("Op", f"$id = 1; {lookup}", on_success="Next")
    jitterbit.mock("Shop", side_effect=[[["a"]], [["b"]], [["c"]], [["d"]]])
    runs = [jitterbit.run("Op").variables for _ in range(2)]
    assert [(each["same"], each["other"]) for each in runs] == [("a", "b"), ("c", "d")]


def test_db_load_takes_a_long_field(jitterbit, connection):
    source = jitterbit.project.ftp("Files").read("new.csv")
    jitterbit.remote("Files").write("new.csv", "3," + "x" * 200_000)
    jitterbit.evaluate(f'DBLoad("{source.tag}", {DB}, 2, "customer", "id,name")')
    assert connection.execute("SELECT MAX(LENGTH(name)) FROM customer").fetchone() == (200_000,)
