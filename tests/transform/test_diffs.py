import json
import sqlite3

import pytest

from pytest_jitterbit import Csv, ScriptError, ScriptFailedError, UnsupportedError

pytestmark = pytest.mark.jitterbit(agents=1)

OPEN = 'InitializeDiff("d"); DiffKeyList("ID"); SetDiffChunkSize(1000);'
NOTHING = {"Add": [], "Update": [], "Delete": []}


def describe(jitterbit, opening=OPEN, closing="DiffComplete()", source=None, read=None, row=""):
    """A chain with an operation for each kind of change. The result runs it, and gives what each got."""
    project = jitterbit.project
    read = read or project.ftp("Depot").read("*")
    end = "$" if row else ""
    mappings = {"id": f"{row}id{end}", "colour": f"{row}colour{end}"}
    step = project.transformation(
        "Rows", source=source or Csv("id", "colour"), target="csv", mappings=mappings
    )
    project.operation("Sync", opening, on_success="Add")
    for name, following in zip(NOTHING, ["Update", "Delete", "End"], strict=True):
        out = project.variable_endpoint(name).write()
        project.operation(name, f"Diff{name}()", read, step, out, on_success=following)
    project.operation("End", closing)

    def sync(text=None, **variables):
        if text is not None:
            jitterbit.remote("Depot").write("rows", text)
        found = jitterbit.run("Sync", variables).variables
        return {name: found[name].split() for name in NOTHING}

    return sync


def test_records_are_sorted_into_added_updated_and_deleted(jitterbit):
    sync = describe(jitterbit)

    assert sync("1,red\n2,blue") == NOTHING | {"Add": ["1,red", "2,blue"]}
    assert sync("2,green\n3,grey") == {"Add": ["3,grey"], "Update": ["2,green"], "Delete": ["1,red"]}
    assert sync("3,grey\n2,green") == NOTHING


def test_a_table_that_is_emptied_has_only_deletions(jitterbit):
    connection = sqlite3.connect(":memory:")
    connection.executescript("CREATE TABLE t (id, colour); INSERT INTO t VALUES (1, 'red');")
    sync = describe(jitterbit, read=jitterbit.project.database("Shop").query("SELECT * FROM t"))
    jitterbit.connect("Shop", connection)

    assert sync() == NOTHING | {"Add": ["1,red"]}
    connection.executescript("DELETE FROM t;")
    assert sync() == NOTHING | {"Delete": ["1,red"]}
    connection.close()


def as_json(*rows):
    return json.dumps({"pens": [{"id": key, "colour": colour} for key, colour in rows]})


def as_xml(*rows):
    return "<all>" + "".join(f"<pen><id>{key}</id><colour>{c}</colour></pen>" for key, c in rows) + "</all>"


@pytest.mark.parametrize(
    ("source", "node", "row", "text"),
    [("json", "json$pens$item.", "json$pens$item.", as_json), ("xml", "pen", "all$pen.", as_xml)],
)
def test_a_tree_is_compared_at_its_node(jitterbit, source, node, row, text):
    sync = describe(jitterbit, f'{OPEN} DiffNode("{node}")', source=source, row=row)

    assert sync(text((1, "red"))) == NOTHING | {"Add": ["1,red"]}
    assert sync(text((1, "tan"), (2, "blue"))) == NOTHING | {"Add": ["2,blue"], "Update": ["1,tan"]}
    assert sync(text((2, "blue"))) == NOTHING | {"Delete": ["1,tan"]}


@pytest.mark.jitterbit_hazard("diff-incomplete")
def test_without_completion_the_next_run_processes_nothing(jitterbit):
    sync = describe(jitterbit, closing="If(!$forget, DiffComplete())")
    sync("1,red")

    assert sync("1,red\n2,blue", forget=True)["Add"] == ["2,blue"]
    assert sync("1,red\n2,blue\n3,grey") == NOTHING
    assert sync()["Add"] == ["2,blue", "3,grey"]


@pytest.mark.jitterbit_hazard("diff-incomplete", expected=False)
@pytest.mark.parametrize(("action", "added"), [(0, ["1,red", "2,blue"]), (1, ["2,blue"])])
def test_a_reset_drops_the_session_and_perhaps_the_snapshot(jitterbit, action, added):
    sync = describe(jitterbit, closing=f'If($reset, ResetDiff("d", {action}), DiffComplete())')
    sync("1,red")
    sync("1,red\n2,blue", reset=True)

    assert sync()["Add"] == added


@pytest.mark.jitterbit(cloud=True)
@pytest.mark.jitterbit_hazard("diff-agent")
def test_a_cloud_agent_keeps_no_snapshot(jitterbit):
    sync = describe(jitterbit)

    assert sync("1,red") == sync("1,red") == NOTHING | {"Add": ["1,red"]}


def test_only_the_next_transformation_is_narrowed(jitterbit):
    sync = describe(jitterbit)
    jitterbit.project.replace("Update, step 1", "0;")
    sync("1,red")

    assert sync("1,red\n2,blue") == NOTHING | {"Add": ["2,blue"], "Update": ["1,red", "2,blue"]}


def test_a_session_is_needed_and_cannot_be_opened_twice(jitterbit):
    twice = 'InitializeDiff("d"); error = Eval(InitializeDiff("d"), GetLastError()); DiffComplete(); error'

    assert "already running" in jitterbit.evaluate(twice)
    with pytest.raises(ScriptFailedError, match="DiffAdd needs a diff session"):
        jitterbit.evaluate('ResetDiff("unknown", 0); DiffAdd()')


def test_a_sorted_source_may_be_sorted_as_numbers(jitterbit):
    sync = describe(jitterbit, 'InitializeDiff("d"); OrderedDiffKeyList("colour", true, "id", false)')

    assert len(sync("10,blue\n9,blue\n11,red")["Add"]) == 3


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        ("0", UnsupportedError, "nothing called DiffKeyList"),
        ('DiffKeyList("colour")', UnsupportedError, "two records with the key 'red'"),
        ('DiffKeyList("color")', ScriptError, "no key 'color'. Did you mean 'colour'"),
        ('OrderedDiffKeyList("id", false)', UnsupportedError, "aren't in the order"),
    ],
)
def test_what_has_no_known_result_stops_the_test(jitterbit, keys, error, message):
    with pytest.raises(error, match=message):
        describe(jitterbit, f'InitializeDiff("d"); {keys}')("1,red\n2,red")
