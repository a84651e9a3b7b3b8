"""The database of a case file."""

from contextlib import ExitStack, closing
from pathlib import Path

import pytest

import pytest_jitterbit.connectors.database.memory.connection
import pytest_jitterbit.plugin.cases  # noqa: F401  (an inner run unloads what it imports)
from pytest_jitterbit import Csv, UnsupportedError
from pytest_jitterbit.cases.text.reading import read_cases
from pytest_jitterbit.connectors.database.cases import GivenDatabase
from pytest_jitterbit.errors import CaseError

DB = '"<TAG>endpoint:database/Shop</TAG>"'
TRANSACTION = "$jitterbit.scripting.db.auto_commit = false;"
SHOP = """
sql: |
  CREATE TABLE bins (id INTEGER PRIMARY KEY, code CHAR(3) UNIQUE);
  CREATE TABLE stock (
    id INT IDENTITY(10, 5), sku VARCHAR(3) NOT NULL DEFAULT 'new', bin INTEGER REFERENCES bins,
    boxes INTEGER CHECK (boxes >= 0), price DECIMAL(4, 2), due DATE, note VARCHAR(9)
  );
  CREATE VIEW stocked AS SELECT sku FROM stock WHERE boxes > 0
tables:
  stock:
    - {sku: A, bin: 1, boxes: 7, price: 10, due: 2025-03-04, note: ""}
    - {sku: B, bin: null, boxes: 0, price: 8.5, due: null, note: x}
  bins: [{code: L}, {code: R}]
  dbo.guessed:
    - {name: a, count: "", price: 10.50, day: 2025-03-04, live: true, code: 0047}
    - {name: b, count: 100, price: 8.00, day: 2025-11-01, live: false, code: 9}
    - {name: c, count: 9, price: 9, day: "", live: true, code: 10}
  log: {columns: [key, size], rows: []}
"""


@pytest.fixture
def give(jitterbit):
    jitterbit.project.database("Shop")
    with ExitStack() as cleanup:

        def give(text=SHOP):
            lines = "".join(f"      {line}\n" for line in text.strip().splitlines())
            file = read_cases(f"given:\n  databases:\n    Shop:\n{lines}cases: {{a: {{run: A}}}}", Path())
            database = GivenDatabase("Shop", file["given"]["databases"]["Shop"], jitterbit.clock, cleanup)
            jitterbit.connect("Shop", database.connection)
            return database

        yield give


@pytest.fixture
def run(jitterbit):
    """Gives a statement's rows, or "refused" if the operation would fail."""

    def run(*statements, before=""):
        calls = [f'Eval(DBExecute({DB}, $sql{n}), "refused")' for n in range(len(statements))]
        variables = {f"sql{n}": sql for n, sql in enumerate(statements)}
        return jitterbit.evaluate(before + "; ".join(calls), variables)

    return run


@pytest.fixture
def load(jitterbit):
    def load(text, target, **variables):
        project = jitterbit.project
        names, _, rows = text.partition("\n")
        mappings = {name: f'If({name} == "null", Null(), {name})' for name in names.split(",")}
        name = f"Load {len(project.operations)}"
        step = project.transformation(name, source=Csv(*mappings), target="records", mappings=mappings)
        project.operation(name, lambda context: rows, step, target)
        return jitterbit.run(name, variables).status

    return load


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        (
            "SELECT price / 4, price, ROUND(price / 3, 2), 8 / 2 FROM stock WHERE sku = 'A'",
            "2.5,10.00,3.33,4",
        ),
        ("SELECT id, CAST(due AS DATE), YEAR(due) FROM stock WHERE due > '2025-01-31'", "10,2025-03-04,2025"),
        ("SELECT TOP 1 [sku], id FROM dbo.stock WITH (NOLOCK) ORDER BY price", "B,15"),
        ("SELECT sku FROM stock ORDER BY price DESC LIMIT 1 OFFSET 1", "B"),
        ("SELECT NVL(NULL, 'x'), LEN('a '), LEFT('abc', 2), RIGHT('abc', 9) FROM dual", "x,1,ab,abc"),
        ("SELECT ISNULL(bin, 0), SUBSTR('abc', 2), 1.5::DECIMAL(3, 2) FROM stock", "1,bc,1.50 0,bc,1.50"),
        ("SELECT code, COUNT(sku) FROM bins b LEFT JOIN stock ON bin = b.id GROUP BY code", "L  ,1 R  ,0"),
        ("WITH few AS (SELECT sku FROM stocked) SELECT f.* FROM few f -- ; no more", "A"),
        ("SELECT sku FROM stock WHERE note = 'x' OR price / NULLIF(boxes, 0) > 5", "B"),
        ("DELETE FROM stock WHERE sku = 'B'; SELECT COUNT(*) FROM stock; SELECT 5", "1"),
        ("INSERT INTO stock (boxes) VALUES ('3'); SELECT id, sku FROM stock WHERE boxes = 3", "20,new"),
        ("SELECT name FROM guessed WHERE count > 9", "b"),
        ("SELECT MAX(count), MIN(price), SUM(price) FROM guessed", "100,8.00,27.50"),
        ("SELECT price FROM guessed WHERE COALESCE(price, 0) > 9", "10.50"),
        ("SELECT day, live FROM guessed WHERE day < DATE '2025-10-01' AND live = 1 AND live", "2025-03-04,1"),
        ("SELECT code FROM guessed WHERE code IN ('0047', '47', '9')", "0047 9"),
        ("SELECT COUNT(*) FROM log WHERE size > 5 AND key < CURRENT_DATE", "0"),
    ],
)
def test_what_the_servers_agree_on(give, run, sql, rows):
    give()

    assert " ".join(map(",".join, run(sql))) == rows


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO stock (bin) VALUES (9)",
        "INSERT INTO stock (sku) VALUES ('abcd')",
        "INSERT INTO stock (sku) VALUES (NULL)",
        "INSERT INTO stock (boxes) VALUES (1), ('many')",
        "INSERT INTO stock (due) VALUES ('2025-02-30')",
        "INSERT INTO bins VALUES (3, 'L')",
        "UPDATE stock SET price = price * 10",
        "UPDATE stock SET boxes = boxes - 1",
        "DELETE FROM stock WHERE sku = 'A'; UPDATE bins SET id = 1",
        "DELETE FROM bins",
    ],
)
def test_what_they_all_refuse_fails_the_operation_and_changes_nothing(give, run, sql):
    database = give()
    before = [database.rows_of(table, []) for table in ("stock", "bins")]

    assert run(sql) == "refused"
    assert [database.rows_of(table, []) for table in ("stock", "bins")] == before


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT boxes / 2 FROM stock", "PostgreSQL gives (3) where Oracle gives (3.5)"),
        ("SELECT 'x' || (price / 4) FROM stock", "how 2.5 is written as text"),
        ("SELECT AVG(boxes) FROM stock", "where SQL Server gives (3)"),
        ("SELECT id FROM stock WHERE sku = 'a'", "PostgreSQL gives 0 rows where SQL Server gives 1 row"),
        ("DELETE FROM stock WHERE sku = 'A '", "SQL Server finds 1 row"),
        ("SELECT sku FROM stock ORDER BY bin", "sorts NULL first"),
        ("SELECT sku FROM stock WHERE note IS NULL", "Oracle takes empty text for NULL"),
        ("SELECT sku || NULL FROM stock", "where Oracle gives ('A')"),
        ("SELECT sku + '-' + note FROM stock", "At sku: Servers differ on + between text and text"),
        ("SELECT sku FROM stock WHERE sku > 5", "mixing number and text"),
        ("SELECT sku FROM stock WHERE due > '03/04/2025'", "'03/04/2025' as a date"),
        ("SELECT sku FROM stock WHERE boxes > 0 AND price / boxes > 1", "divides by zero"),
        ("SELECT sku FROM stock WHERE sku LIKE '[A-Z]'", "what [ means"),
        ("SELECT sku, COUNT(*) FROM stock", "neither in GROUP BY"),
        ("SELECT (SELECT sku FROM stock)", "several rows"),
        ("SELECT 2147483647 + boxes FROM stock", "overflows"),
        (f"SELECT 1 FROM stock WHERE id IN ({'1, ' * 1000}1)", "more than 1,000 values"),
        ("""DELETE FROM stock WHERE "skuu" <> 'A'""", "no column 'skuu'. Did you mean 'sku'?"),
        ("SELECT * FROM stok", "no table 'stok'. Did you mean 'stock'?"),
        ("SELECT sku FROM stock WHERE ROWNUM = 1", "no column 'ROWNUM'"),
        ("SELECT date('now')", "The function DATE isn't simulated"),
        ("SELECT UPPER('a', 'b')", "with 2 arguments"),
        ("EXEC refill 1", "can't be read from 'EXEC refill 1' on"),
        ("SELECT 'open", "can't be read"),
        ("SELECT " + "(" * 999 + "1" + ")" * 999, "nested too deeply"),
        ("INSERT INTO stock (boxes) VALUES (2.5)", "In stock.boxes: Servers differ on 2.5"),
        ("INSERT INTO stock (boxes) VALUES ('')", "'' as a number"),
        ("INSERT INTO stock (sku) VALUES ('')", "whether empty text is NULL"),
        ("INSERT INTO stock (sku) VALUES ('ééé')", "fits a length of 3"),
        ("INSERT INTO stock (id) VALUES (1)", "which the server numbers"),
        ("INSERT INTO bins VALUES (3, 'l')", "the same key"),
        ("INSERT INTO bins VALUES (3, NULL), (4, NULL)", "may have code = NULL"),
        ("INSERT INTO bins (code) VALUES ('M')", "GENERATED BY DEFAULT AS IDENTITY"),
        ("UPDATE bins SET id = 3 - id", "another row gives up"),
        ("INSERT INTO guessed (count) VALUES ('many')", "guessed from its rows"),
        ("INSERT INTO log (size) VALUES ('9'), ('10'); SELECT MAX(size) FROM log", "as a number or as text"),
    ],
    ids=lambda value: value[:60],
)
def test_anything_else_stops_the_test_even_in_eval(give, run, sql, reason):
    give()

    with pytest.raises(UnsupportedError, match="give the database a real `server`, or mock it") as stop:
        run(sql)

    assert reason in str(stop.value)


def test_it_reads_the_simulated_clock(jitterbit, give, run):
    give("sql: CREATE TABLE log (n INT, at DATETIME DEFAULT CURRENT_TIMESTAMP)")
    jitterbit.clock.move_to("2040-03-03 09:00:00")
    run("INSERT INTO log (n) VALUES (1)")
    jitterbit.clock.advance(days=1)

    assert run("SELECT at, CURRENT_DATE, GETDATE() FROM log") == [
        ["2040-03-03 09:00:00", "2040-03-04", "2040-03-04 09:00:00"]
    ]


def test_a_rollback_puts_rows_back_in_their_places(give, run):
    give()

    rows = run("DELETE FROM stock WHERE sku = 'A'", "ROLLBACK", "SELECT sku FROM stock", before=TRANSACTION)

    assert rows == [["A"], ["B"]] and run("SELECT id FROM stock WHERE sku = 'A'") == [["10"]]


@pytest.mark.parametrize(
    "statements",
    [("DELETE FROM bins", "SELECT 1"), ("DELETE FROM log", "TRUNCATE TABLE guessed", "ROLLBACK")],
    ids=["going on after a refusal", "undoing a truncation"],
)
def test_servers_differ_on_some_transactions(give, run, statements):
    give()

    with pytest.raises(UnsupportedError, match="Servers differ"):
        run(*statements, before=TRANSACTION)


def test_a_target_writes_to_it(jitterbit, give, load):
    database, shop = give(), jitterbit.project.database("Shop")
    nulls = {"jitterbit.target.db.include_null_in_sql_statement": True}

    assert load("key,size\na,1\nb,2\na,3", shop.upsert("log", "key")) == "Success"
    assert load("bin,sku,note\n1,null,null\n2,null,y", shop.upsert("stock", "bin"), **nulls) == "Success"
    assert load("sku,bin\nC,2\nD,9", shop.insert("stock")) == "Error"

    assert database.rows_of("log", []) == [{"key": "a", "size": "3"}, {"key": "b", "size": "2"}]
    stock = [(row["sku"], row["note"]) for row in database.rows_of("stock", [])]
    assert stock == [("A", None), ("B", "x"), ("new", "y")]


def test_a_number_is_shown_as_it_is_expected_only_if_it_is_equal(give):
    database = give()

    def prices(table, *expected):
        return [row["price"] for row in database.rows_of(table, [{"price": each} for each in expected])]

    assert prices("stock") == prices("stock", "10.01", "08.5") == [10, 8.5]
    assert prices("stock", "10.00", "8.50") == ["10.00", "8.50"]
    assert prices("guessed") == ["10.50", "8.00", 9]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (SHOP.replace("bin: 1", "bin: 3"), 13, "refers to id = 3, which 'bins' doesn't have."),
        (SHOP.replace("sku: B", "sku: Bolt"), 14, "In stock.sku: 'Bolt' is longer than 3 characters."),
        ("tables: {a: [{b: [1]}]}", 4, "holds a single value"),
        ("tables: {a: []}", 4, "needs rows, or else `columns`"),
        ("sql: CREATE TRIGGER t", 4, "can't be read from 'CREATE TRIGGER t' on"),
        ("sql: [a]", 4, "`sql` is text"),
        ("server: {type: postgresql, variable: NO_SUCH_SERVER}", 4, "Set the environment variable NO_SUCH"),
        ("server: {type: oracle, variable: scott/tiger}", 4, "names an environment variable"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_in_what_is_given_has_its_line(give, text, line, message):
    with pytest.raises(CaseError) as fault:
        give(text)

    assert message in str(fault.value) and fault.value.line == line


SERVER = "server: {type: postgresql, variable: SHOP_SERVER}\n"


@pytest.fixture
def server(postgres, monkeypatch):
    with closing(postgres(autocommit=True)) as connection:
        connection.execute(
            "DROP TABLE IF EXISTS kept; CREATE TABLE kept (sku TEXT PRIMARY KEY, price NUMERIC)"
        )
        connection.execute("INSERT INTO kept VALUES ('old', 1)")
        monkeypatch.setenv("SHOP_SERVER", connection.info.dsn)
        yield connection


def test_a_real_server_runs_its_own_dialect_and_keeps_nothing(server, pytester):
    pytester.makeconftest(
        """
        import pytest
        from pytest_jitterbit import Project

        @pytest.fixture
        def jitterbit_project():
            project = Project("Shop")
            project.database("Stock")
            return project
        """
    )
    pytester.makefile(
        ".jitterbit.yaml",
        """
        given:
          databases:
            Stock:
              server: {type: postgresql, variable: SHOP_SERVER}
              sql: CREATE TABLE made (n INT)
              tables: {kept: [{sku: 0047, price: 2.50}]}
        cases:
          first: &case
            run:
              script: |
                db = "<TAG>endpoint:database/Stock</TAG>";
                DBExecute(db, "UPDATE kept SET price = price * 2 WHERE sku ILIKE 'OLD'");
                Eval(DBExecute(db, "DELETE FROM kept; INSERT INTO made VALUES ('many')"), 0);
                DBLookup(db, "SELECT 7 / 2 || '%'")
            expect:
              result: 3%
              databases: {Stock: {kept: [{sku: 0047, price: 2.50}, {sku: old, price: 2}], made: []}}
          second: *case
        """,
    )

    pytester.runpytest().assert_outcomes(passed=2)
    assert server.execute("SELECT *, to_regclass('made') FROM kept").fetchall() == [("old", 1, None)]


@pytest.mark.parametrize("sql", ["DELETE FROM kept; /**/ commit", "DELETE FROM kept; END", "ROLLBACK"])
def test_sql_cannot_commit_on_a_real_server(server, give, run, sql):
    with pytest.raises(CaseError, match="would end the transaction"):
        give(f"{SERVER}sql: {sql}")
    give(SERVER)

    with pytest.raises(UnsupportedError, match="would end the transaction"):
        run(sql)


def test_a_deferred_constraint_is_checked_where_the_commit_would_be(server, give, run):
    give(f"{SERVER}sql: CREATE TABLE child (sku TEXT REFERENCES kept DEFERRABLE INITIALLY DEFERRED)")

    assert run("INSERT INTO child VALUES ('new')") == "refused"
    assert run("INSERT INTO child VALUES ('new'); INSERT INTO kept VALUES ('new')") == []


def test_a_bad_connection_string_is_not_shown(give, monkeypatch):
    pytest.importorskip("psycopg")
    monkeypatch.setenv("SHOP_SERVER", "hunter2")

    with pytest.raises(CaseError, match="can't connect with the string in SHOP_SERVER") as fault:
        give(SERVER)

    assert "hunter2" not in str(fault.value)
