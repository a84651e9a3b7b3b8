"""Each test that takes `db` runs on SQLite and on PostgreSQL."""

import sqlite3
import sys
from contextlib import closing
from types import ModuleType

import pytest

from pytest_jitterbit import Chunking, Csv, Invoke, OperationError, UnsupportedError

DB = '"<TAG>endpoint:database/Shop</TAG>"'
TRANSACTION = "$jitterbit.scripting.db.auto_commit = false;"
STOCK = (
    "CREATE TABLE stock (sku TEXT PRIMARY KEY, quantity INTEGER CHECK (quantity >= 0), note TEXT DEFAULT '-')"
)
OLD = ("A", 1, "old")


@pytest.fixture
def shop(jitterbit):
    return jitterbit.project.database("Shop")


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, jitterbit, shop):
    connect = request.getfixturevalue("postgres") if request.param == "postgres" else None
    with closing(connect() if connect else sqlite3.connect(":memory:")) as connection:
        if connect:
            connection.execute("DROP SCHEMA IF EXISTS public, sales CASCADE")
            connection.execute("CREATE SCHEMA public")
        connection.execute("CREATE SCHEMA sales" if connect else "ATTACH ':memory:' AS sales")
        connection.execute(STOCK)
        connection.execute("INSERT INTO stock VALUES ('A', 1, 'old')")
        jitterbit.connect("Shop", connection)
        yield connection


def rows(db, table="stock"):
    """Only what was committed."""
    db.rollback()
    return db.execute(f"SELECT * FROM {table} ORDER BY 1").fetchall()


@pytest.fixture
def load(jitterbit):
    """Sends CSV text through a transformation to a target. Keywords are `$jitterbit.target.db.*`."""
    project = jitterbit.project

    def run(text, target, mappings=None, *, before="0", conditions=None, chunking=None, **settings):
        name = f"Load {len(project.operations)}"
        step = project.transformation(
            f"Map for {name}",
            source=Csv("sku", "quantity", "note"),
            target="records",
            mappings=mappings
            or {"sku": "sku", "quantity": "quantity", "note": 'If(note == "", Null(), note)'},
            conditions=conditions,
        )
        project.operation(
            name, before, project.variable_endpoint("in").read(), step, target, chunking=chunking
        )
        variables = {f"jitterbit.target.db.{key}": value for key, value in settings.items()}
        return jitterbit.run(name, {"in": text, **variables})

    return run


def test_insert(db, shop, load):
    assert load("B,2,new\nC,3,\n", shop.insert("stock")).status == "Success"
    assert rows(db) == [OLD, ("B", 2, "new"), ("C", 3, "-")]


def test_update_leaves_out_a_record_that_matches_nothing(db, shop, load):
    assert load("A,5,new\nB,2,new\n", shop.update("stock", keys=["sku"])).status == "Success"
    assert rows(db) == [("A", 5, "new")]


def test_upsert_sees_its_own_inserts(db, shop, load):
    load("A,5,\nB,2,x\nB,3,\n", shop.upsert("stock", keys="sku"))
    assert rows(db) == [("A", 5, "old"), ("B", 3, "x")]


def test_every_key_must_match_and_null_matches_nothing(db, shop, load):
    load("A,7,other\nA,8,\n", shop.update("stock", keys=["sku", "note"]))
    assert rows(db) == [OLD]


def test_a_record_of_only_keys_or_only_nulls(db, shop, load):
    db.execute("CREATE TABLE log (note TEXT DEFAULT '-')")
    load("A,,\nB,,\n", shop.upsert("stock", keys="sku"), {"sku": "sku"})
    load("A,,\n", shop.insert("log"), {"note": "Null()"})
    assert (rows(db), rows(db, "log")) == ([OLD, ("B", None, "-")], [("-",)])


def test_nulls_can_be_written_but_unmapped_columns_never_are(db, shop, load):
    mappings = {"sku": "sku", "quantity": "Unmap()", "note": "Null()"}
    load("A,,\nB,,\n", shop.upsert("stock", keys="sku"), mappings, include_null_in_sql_statement=True)
    assert rows(db) == [("A", 1, None), ("B", None, None)]


@pytest.mark.parametrize("table", ["bins", "sales.bins"])
def test_null_is_sent_only_to_columns_that_allow_it(db, shop, load, table):
    db.execute(f"CREATE TABLE {table} (sku TEXT, zone TEXT NOT NULL DEFAULT 'dock', note TEXT DEFAULT '-')")
    db.execute(f"INSERT INTO {table} VALUES ('A', 'yard', 'old')")
    mappings = {"sku": "sku", "zone": "Null()", "note": "Null()"}
    load("A,,\nB,,\n", shop.upsert(table, keys="sku"), mappings, include_null_in_sql_statement=True)
    assert rows(db, table) == [("A", "yard", None), ("B", "dock", None)]


def test_equal_rows_are_not_merged(db, shop, load):
    db.execute("CREATE TABLE log (sku TEXT)")
    load("A,1,\nA,1,\n", shop.insert("log"), {"sku": "sku"})
    assert rows(db, "log") == [("A",), ("A",)]


def test_names_and_values_stay_text(db, shop, load):
    db.execute('CREATE TABLE sales."order" ("Order-no" TEXT, "a ""%s"" {0} ?" TEXT)')
    text = "'); DROP TABLE stock; -- %s ? :p1 {} [sku] é"
    target = shop.upsert("sales.order", keys="Order-no")
    for _ in range(2):
        load(f"{text},,\n", target, {"Order-no": "sku", 'a "%s" {0} ?': "sku"})
    assert rows(db, 'sales."order"') == [(text, text)]


def test_a_table_may_come_in_quotes_or_from_a_variable(db, shop, load):
    db.execute('CREATE TABLE sales."a.b" (sku TEXT)')
    load("B,,\n", shop.insert('[schema]."a.b"'), {"sku": "sku"}, before='$schema = "sales"')
    assert rows(db, 'sales."a.b"') == [("B",)]


def test_brackets_that_name_no_variable_are_quotes(db, shop, load):
    load("B,2,x\n", shop.insert("[stock]"))
    assert len(rows(db)) == 2


def test_values_take_the_type_of_their_column(db, shop, load):
    db.execute("CREATE TABLE kinds (code TEXT, flag BOOLEAN, n INTEGER, x FLOAT, at TIMESTAMP, data BYTEA)")
    mappings = {
        "code": "7",
        "flag": "1",
        "n": "true",
        "x": "1 / 100000000",
        "at": 'Date("2025-01-02 03:04:05")',
        "data": 'HexToBinary("ff01")',
    }
    for _ in range(2):
        load("A,,\n", shop.upsert("kinds", keys="code"), mappings)
    [(code, flag, n, x, at, data)] = rows(db, "kinds")
    assert (code, flag, n, x, str(at), data) == ("7", 1, 1, 1e-8, "2025-01-02 03:04:05", b"\xff\x01")


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({}, ["A"]),
        ({"transaction": False}, ["A", "B", "C", "D"]),
        ({"commit_chunks": True}, ["A", "B", "C"]),
    ],
)
def test_what_outlasts_a_refused_record(db, shop, load, settings, kept):
    run = load("B,1,\nC,1,\nD,1,\nE,-1,\nF,1,\n", shop.insert("stock"), chunking=Chunking(2), **settings)
    assert run.status == "Error"
    assert """wasn't written. The database 'Shop' refused 'INSERT INTO "stock" ("sku",""" in run.error
    assert [row[0] for row in rows(db)] == kept


def test_a_connection_in_autocommit_mode_still_rolls_back(db, shop, load):
    db.commit()
    setting = ("isolation_level", None) if isinstance(db, sqlite3.Connection) else ("autocommit", True)
    setattr(db, *setting)
    assert load("B,1,\nA,1,\n", shop.insert("stock")).error.startswith("Record 2 wasn't written.")
    assert (rows(db), getattr(db, setting[0])) == ([OLD], setting[1])


def test_a_key_that_the_table_lacks_fails(db, shop, load):
    run = load("A,5,\n", shop.update("stock", keys="code"), {"code": "sku", "quantity": "quantity"})
    assert "code" in run.error


def test_a_key_that_is_not_mapped_stops_the_test(db, shop, load):
    with pytest.raises(UnsupportedError, match="by 'SKU', which isn't among the columns of a record: sku, "):
        load("A,5,\n", shop.update("stock", keys="SKU"))


@pytest.mark.parametrize(("text", "kept"), [("B,2,x\n", [("B", 2, "x")]), ("B,-1,\n", []), ("", [])])
def test_the_sql_before_a_target_is_committed_by_itself(db, shop, load, text, kept):
    load(text, shop.insert("stock"), pre_target_sql="DELETE FROM stock")
    assert rows(db) == kept


@pytest.mark.parametrize(
    ("action", "status"), [(None, "Success with Warning"), ("ok", "Success"), ("Error", "Error")]
)
def test_no_data(jitterbit, shop, load, action, status):
    mock = jitterbit.mock("Shop")
    assert load("", shop.insert("stock"), no_data_action=action).status == status
    mock.assert_not_called()


def test_an_unknown_no_data_action_stops_the_test(jitterbit, shop, load):
    jitterbit.mock("Shop")
    with pytest.raises(UnsupportedError, match="'Ignore'. It must be OK, Warning or Error"):
        load("", shop.insert("stock"), no_data_action="Ignore")


@pytest.mark.parametrize("chunking", [None, Chunking(1)])
def test_a_mapping_can_force_one_records_action(db, shop, load, chunking):
    mappings = {"sku": 'If(note == "u", SetDBUpdate()); sku', "quantity": "quantity"}
    dropping = {"": 'If(note == "drop", SetDBUpdate()); note != "drop"'}
    text = "B,2,u\nC,3,\nD,4,drop\nE,5,\n"
    load(text, shop.upsert("stock", keys="sku"), mappings, conditions=dropping, chunking=chunking)
    load("F,6,\n", shop.update("stock", keys="sku"), {"sku": "SetDBInsert(); sku"})
    assert [row[0] for row in rows(db)] == ["A", "C", "E", "F"]


def test_a_forced_action_ends_with_its_record_when_the_next_has_another_parent(jitterbit, shop):
    sku = "orders$order.line.sku$"
    lines = jitterbit.project.transformation(
        "Lines",
        source="xml",
        target="records",
        mappings={"sku": f'If({sku} == "B", SetDBInsert()); {sku}'},
        loops={"": "orders$order.line."},
    )
    orders = "".join(f"<order><line><sku>{each}</sku></line></order>" for each in "BC")
    jitterbit.project.operation("Op", f'"<orders>{orders}</orders>"', lines, shop.update("stock", keys="sku"))
    jitterbit.mock("Shop")

    jitterbit.run("Op")

    assert [(call["action"], call["records"]) for call in jitterbit.effects["calls"]] == [
        ("insert", [{"sku": "B"}]),
        ("update", [{"sku": "C"}]),
    ]


def test_a_forced_update_needs_keys(db, shop, load):
    with pytest.raises(UnsupportedError, match="no key columns"):
        load("A,5,\n", shop.insert("stock"), {"sku": "SetDBUpdate(); sku"})


@pytest.mark.parametrize("change", ["DELETE FROM stock", "SELECT 1; DELETE FROM stock"])
def test_a_target_may_follow_lookups_in_a_transaction_but_not_changes(db, shop, load, change):
    load("B,2,x\n", shop.insert("stock"), before=TRANSACTION + f'DBLookup({DB}, "SELECT 1")')
    with pytest.raises(UnsupportedError, match="can't keep a target's changes out of it"):
        load("C,2,x\n", shop.insert("stock"), before=TRANSACTION + f'DBExecute({DB}, "{change}")')
    assert rows(db) == [OLD, ("B", 2, "x")]


def test_a_later_failure_leaves_the_rows(jitterbit, db, shop):
    records = [{"sku": "B", "quantity": 2}]
    jitterbit.project.operation("Op", lambda context: records, shop.insert("stock"), 'RaiseError("later")')
    assert jitterbit.run("Op").status == "Error"
    assert rows(db) == [OLD, ("B", 2, "-")]


@pytest.mark.parametrize(
    ("data", "message"),
    [("B,2\n", "takes records, and was given text"), ([{"lines": [1]}], "'lines' isn't a single value")],
)
def test_what_is_not_rows_stops_the_test(jitterbit, shop, data, message):
    jitterbit.mock("Shop")
    jitterbit.project.operation("Op", lambda context: data, shop.insert("stock"))
    with pytest.raises(UnsupportedError, match=message):
        jitterbit.run("Op")


def test_a_mock_and_a_connection_are_reported_alike(jitterbit, db, shop, load):
    target = shop.upsert("stock", keys="sku")
    mappings = {"sku": 'If(sku == "C", SetDBInsert()); sku', "note": "Null()"}
    load("B,,\nC,,\n", target, mappings, pre_target_sql="DELETE FROM stock")
    mock = jitterbit.mock("Upsert")
    load("B,,\nC,,\n", target, mappings, pre_target_sql="DELETE FROM stock")

    write = {"name": "Upsert", "endpoint": "Shop", "table": "stock"}
    assert jitterbit.effects["calls"] == 2 * [
        {"name": "Shop", "endpoint": "Shop", "action": "execute", "query": "DELETE FROM stock"},
        write | {"action": "upsert", "keys": ["sku"], "records": [{"sku": "B"}]},
        write | {"action": "insert", "records": [{"sku": "C"}]},
    ]
    mock.assert_called_with([{"sku": "C"}])


def test_a_mock_can_fail_a_write(jitterbit, shop, load):
    jitterbit.mock("Shop", side_effect=OperationError("Deadlock"))
    assert load("B,1,\n", shop.insert("stock")).error == "Deadlock"


@pytest.mark.parametrize(("table", "keys"), [("", "sku"), ("stock", []), ("stock", [1]), (None, "sku")])
def test_a_target_needs_a_table_and_keys(shop, table, keys):
    with pytest.raises(ValueError, match="table is a name|keys names the columns"):
        shop.upsert(table, keys)


def recording_driver(monkeypatch, style, sent):
    driver = ModuleType("driver")
    driver.paramstyle = style
    monkeypatch.setitem(sys.modules, "driver", driver)

    class Connection:
        __module__ = "driver.connections"
        description = None
        commit = rollback = close = staticmethod(lambda: None)

        def cursor(self):
            return self

        def execute(self, *arguments):
            sent.append(arguments)

    return Connection()


@pytest.mark.parametrize(
    ("style", "sql", "parameters"),
    [
        ("qmark", '("a%", "b") VALUES (?, ?)', ["x", "2"]),
        ("numeric", '("a%", "b") VALUES (:1, :2)', ["x", "2"]),
        ("named", '("a%", "b") VALUES (:p1, :p2)', {"p1": "x", "p2": "2"}),
        ("format", '("a%%", "b") VALUES (%s, %s)', ["x", "2"]),
        ("pyformat", '("a%%", "b") VALUES (%(p1)s, %(p2)s)', {"p1": "x", "p2": "2"}),
    ],
)
def test_parameters_are_in_the_drivers_style(jitterbit, shop, load, monkeypatch, style, sql, parameters):
    sent = []
    jitterbit.connect("Shop", recording_driver(monkeypatch, style, sent))
    load("x,,\n", shop.insert("s.t"), {"a%": "sku", "b": "2"}, schema_name_delimiter="/")
    assert sent == [(f'INSERT INTO "s"/"t" {sql}', parameters)]


def test_a_driver_without_a_style_stops_the_test(jitterbit, shop, load, monkeypatch):
    jitterbit.connect("Shop", recording_driver(monkeypatch, "", []))
    with pytest.raises(UnsupportedError, match="states no DB-API paramstyle"):
        load("x,,\n", shop.insert("t"))


@pytest.fixture
def db_load(jitterbit):
    def script(text, arguments):
        source = jitterbit.project.ftp("Files").read("new.csv")
        jitterbit.remote("Files").write("new.csv", text)
        return f'DBLoad("{source.tag}", {DB}, {arguments});'

    return script


@pytest.mark.parametrize(("mode", "added"), [(1, [("B", 2, "x")]), (3, [])])
def test_db_load_upserts_and_updates(jitterbit, db, db_load, mode, added):
    jitterbit.evaluate(db_load("A,5,\nB,2,x\n", f"""{mode}, "Stock", 'SKU, Quantity, "note"', "sku\""""))
    assert rows(db) == [("A", 5, None), *added]


@pytest.mark.parametrize(("before", "kept"), [("", 2), (TRANSACTION, 1)])
def test_db_load_commits_as_the_functions_do(jitterbit, db, db_load, before, kept):
    jitterbit.project.operation("Op", before + db_load("B,2\nC,-1\n", '2, "stock", "sku,quantity"'))
    assert jitterbit.run("Op").error.startswith("Record 2 wasn't written")
    assert len(rows(db)) == kept


def test_db_load_cannot_write_inside_its_callers_transaction(jitterbit, db, db_load):
    jitterbit.project.operation("Child", db_load("B\n", '2, "stock", "sku"'))
    jitterbit.project.operation("Op", TRANSACTION + f'DBExecute({DB}, "DELETE FROM stock")', Invoke("Child"))
    with pytest.raises(UnsupportedError, match="another operation's changes"):
        jitterbit.run("Op")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ('4, "stock", "sku,note"', UnsupportedError, "and not 4"),
        ('1, "stock", "sku,note"', UnsupportedError, "no key columns"),
        ('3, "stock", "sku,note", "id"', UnsupportedError, "by 'id'"),
        ('2, "stock", "sku,note", "", 0, "Y4"', UnsupportedError, "date formats"),
        ('2, "stock", "sku"', OperationError, "names 1 columns, and record 1 has 2"),
        ('2, "stock", "sku,SKU"', OperationError, "each column once"),
    ],
)
def test_db_load_refuses(jitterbit, shop, db_load, arguments, error, message):
    jitterbit.mock("Shop")
    with pytest.raises(error, match=message):
        jitterbit.evaluate(db_load("B,x\n", arguments))


def exported(export, rules):
    layout = export.document("sku")
    export.operation(
        "Load",
        export.source("In", "GlobalData", locator="in"),
        export.transformation("Map", rules, source=layout, target_type_id=3),
        export.target("Stock", "Database"),
    )


def test_an_exported_target_runs_once_it_is_described(export, deploy):
    exported(export, {"[stock]": "[]", "sku": "ToUpper(sku)", "/PRECONDITION/": 'sku != "x"'})
    jitterbit = deploy()
    with pytest.raises(UnsupportedError, match=r"project.replace\('Stock', project.database\(.*\).upsert"):
        jitterbit.run("Load", {"in": "a\n"})

    jitterbit.project.replace("Stock", jitterbit.project.database("Shop").insert("stock"))
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE stock (sku)")
        jitterbit.connect("Shop", db)
        jitterbit.run("Load", {"in": "a\nx\na\n"})
        assert rows(db) == [("A",), ("A",)]


def test_an_exported_target_can_be_mocked(export, deploy):
    exported(export, {"[]": "[]", "sku": "sku"})
    jitterbit = deploy()
    mock = jitterbit.mock("Stock")
    jitterbit.run("Load", {"in": "a\na\n"})
    mock.assert_called_once_with([{"sku": "a"}, {"sku": "a"}])


def test_an_exported_target_is_a_connection_for_scripts(export, deploy):
    export.target("Stock", "Database")
    jitterbit = deploy()
    with closing(sqlite3.connect(":memory:")) as db:
        jitterbit.connect("Stock", db)
        assert jitterbit.evaluate('DBLookup("<TAG>Targets/Stock</TAG>", "SELECT 7")') == "7"


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"order.line.sku": "sku"}, "isn't one table"),
        ({"Order?no": "sku"}, "plainly named columns"),
        ({"id": "</trans><SEQUENCE>ids</SEQUENCE><trans>"}, "<SEQUENCE> in a mapping"),
    ],
)
def test_other_exported_targets_stop_the_test(export, deploy, rules, reason):
    exported(export, rules)
    with pytest.raises(UnsupportedError, match=reason):
        deploy().run("Load", {"in": "a\n"})


def test_a_number_of_more_than_64_bits_keeps_its_digits(jitterbit, shop, db):
    jitterbit.project.operation("Load", lambda context: [{"sku": 2**70, "quantity": 1}], shop.insert("stock"))

    assert jitterbit.run("Load").status == "Success"
    assert db.execute("SELECT sku FROM stock WHERE sku <> 'A'").fetchall() == [(str(2**70),)]
