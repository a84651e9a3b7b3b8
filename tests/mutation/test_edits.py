"""Which edits there are, and their ids."""

from pathlib import Path

import pytest

from pytest_jitterbit import Chunking, Csv, Invoke, Project
from pytest_jitterbit.connectors.queries import query_edits
from pytest_jitterbit.formats.sql import normalized
from pytest_jitterbit.model.components import Script
from pytest_jitterbit.mutation.scripts import script_drafts
from pytest_jitterbit.script import compile_script

TAG = '"<TAG>operation:Load</TAG>"'


def versions(source, wording=False):
    """Each must compile, and wait for a place that a run can report."""
    script, found = Script("S", source), []
    places = {
        (0, 0),
        *((probe.line, probe.column) for probe in compile_script(source, "S", traced=True).probes),
    }
    for draft in script_drafts(script):
        edited = draft.change(script)["source"]
        compile_script(edited, "S")
        assert draft.point[1] in places
        assert edited.count("\n") == source.count("\n")
        if draft.is_wording == wording:
            found.append(edited)
    return found


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("If($a < $b, $c)", ["If(!($a < $b), $c)", "If($a <= $b, $c)"]),
        ("If($a == $b, $c)", ["If($a != $b, $c)"]),
        ("If(!$a, $c)", ["If( $a, $c)"]),
        ("Case(($a), $b, true, $c)", ["Case(!(($a)), $b, true, $c)", "Case(($a), $b, false, $c)"]),
        ("$a && $b | $c", ["$a || $b | $c", "$a && $b & $c"]),
        ("$a+-2", ["$a - -2", "$a+-1"]),
        ("$a-(-2)", ["$a+(-2)", "$a-(-1)"]),
        ("$a * 0.14", ["$a / 0.14", "$a * 1.14"]),
        ("$a * 1 + 0", ["$a * 2 + 0", "$a * 1 + 1"]),
        ("$a + 'b\\''", ["$a + 'b\\'X'"]),
        ("$a++; $b", [" $b", "$a--; $b"]),
        ("$a = \n$b;\n$c", ["\n\n$c"]),
        ("If($a, $b = $c;)", ["If(!($a), $b = $c;)", "If($a, Null();)"]),
        ("ToUpper(Trim($a))", ["Trim($a)", "ToUpper($a)"]),
        ("$a * Round($b < $c)", ["$a / Round($b < $c)", "$a * ($b < $c)", "$a * Round($b <= $c)"]),
        ("RaiseError('No')", ["Null()"]),
        ("<trans>$a</trans> text <trans>1</trans>", ["<trans>$a</trans> text <trans>2</trans>"]),
        (f"RunOperation({TAG})", ["Null()", f"RunOperation({TAG}, false)"]),
        (f"RunOperation({TAG}, 0)", ["Null()", f"RunOperation({TAG}, true)"]),
        ("ReRunOperation( )", ["Null()", "ReRunOperation( false)"]),
        ("ReadCache($k)", ["Null()", "ReadCache($k, 900)", 'ReadCache($k, 1800, "env")']),
        (
            "WriteCache($k, $v, 60, 'env')",
            ["Null()", "WriteCache($k, $v, 30, 'env')", 'WriteCache($k, $v, 60, "project")'],
        ),
        ("unread = 1 + 2; Length('a'); $b", []),
    ],
)
def test_the_edits_of_a_script(source, expected):
    assert versions(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "WriteToOperationLog('Rows: ' + ($n + 1)); $a",
        "If($debug == 1, WriteToOperationLog('On'), WriteToOperationLog(GetAgentName()))",
    ],
)
def test_edits_of_a_log_are_only_wording(source):
    assert versions(source) == []
    assert len(versions(source, wording=True)) >= 4


def test_what_a_log_call_does_besides_is_no_wording():
    assert "WriteToOperationLog($n--); 1" in versions("WriteToOperationLog($n++); 1")
    assert "WriteToOperationLog('a'); 2" in versions("WriteToOperationLog('a'); 1")
    assert "$a = WriteToOperationLog('aX')" in versions("$a = WriteToOperationLog('a')")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if ($a < $b) $c = $d", ["if (!($a < $b)) $c = $d", "if ($a <= $b) $c = $d", "if ($a < $b) ;"]),
        ("'use strict'; var a = $é === 1 ? 'x' : true", ["!== 1", "=== 2", "'xX'", ": false"]),
        ("var a = $b.trim()", ["var a = $b<"]),
        ("for (;;) {\nbreak;\n}", ["{\n;\n}"]),
        ("for (var i = $a; i; i++) {}", ["; !(i); ", "i--"]),
        ("function f() {\nthrow 'No';\n}", ["{\n;\n}"]),
        ("var a = {'k': $b + 'c'}", ["{'k': $b + 'cX'}"]),
        ("if ($debug) { WriteToOperationLog('On'); }", []),
        ("var a = Jitterbit.ReadFile('<TAG>Sources/In</TAG>')", []),
    ],
)
def test_the_edits_of_javascript(code, expected):
    edited = versions(f"<javascript>{code}</javascript>")

    assert len(edited) == len(expected)
    assert [piece for piece, each in zip(expected, edited, strict=True) if piece not in each] == []


def test_a_broken_script_has_no_edits():
    assert list(script_drafts(Script("S", "$a = (1 +"))) == []


def test_the_edits_of_a_transformation(edits_of):
    project = Project()
    mappings = {"a": "x", "b": "y", "c": "y", "d": "''"}
    project.transformation("T", source=Csv("x", "y"), target="csv", mappings=mappings, conditions={"": "x"})

    assert [(edit.part, edit.kind) for edit in edits_of(project)] == [
        ("condition", "dropped condition"),
        ("mapping a", "dropped mapping"),
        ("mapping b", "dropped mapping"),
        ("mapping c", "dropped mapping"),
        ("mapping d", "changed constant"),
        ("mapping a", "swapped with b"),
        ("mapping c", "swapped with d"),
    ]


def test_the_edits_of_an_operation_and_its_activities(edits_of):
    project = Project()
    files = project.ftp("Files")
    copy = project.transformation("T", target="csv", mappings={"a": "''"})
    project.operation(
        "Load",
        files.read("*.csv"),
        copy,
        files.write("out.csv", append=True),
        files.write("[unique].csv"),
        project.variable_endpoint("rows").write(),
        project.datastore("Keys").query(key="a"),
        project.database("Shop").query("SELECT a FROM t WHERE b = 1"),
        project.database("Shop").upsert("t", keys=["a", "b"]),
        project.database("Shop").update("t", keys=["a"]),
        Invoke("Next", raise_error=True),
        Invoke("Next", asynchronous=True),
        on_fail="Next",
        chunking=Chunking(200),
    )

    assert {(edit.before, " ".join(edit.after.split())) for edit in edits_of(project) if not edit.source} == {
        ("delete: False", "delete: True"),
        ("append: True", "append: False"),
        ("append: False", "append: True"),
        ("filters: {'key': 'a'}", "filters: {}"),
        ("sql: SELECT a FROM t WHERE b = 1", "sql: SELECT a FROM t"),
        ("keys: ('a', 'b')", "keys: ('a',)"),
        ("keys: ('a', 'b')", "keys: ('b',)"),
        ("action: update", "action: insert"),
        ("On Fail: Next", ""),
        ("Invoke('Next', raise_error=True)", "Invoke('Next', asynchronous=True)"),
        ("Invoke('Next', raise_error=True)", "Invoke('Next')"),
        ("Invoke('Next', raise_error=True)", "Invoke('Next', raise_error=True, cancel_chain=True)"),
        ("Invoke('Next', asynchronous=True)", "Invoke('Next')"),
        ("size=200", "size=1"),
    }
    assert sum(edit.after == "append: True" for edit in edits_of(project)) == 1


def test_the_edits_of_a_query():
    fields = "Id, (SELECT a, b FROM Lines WHERE c = 1)"
    first, second = "Name = 'A and B, [c]'", "n BETWEEN [low] AND 9"

    edits = query_edits("query", f"SELECT {fields} FROM Account WHERE {first} AND {second} ORDER BY a, b")

    assert [" ".join(edit.value.split()) for edit in edits] == [
        f"SELECT {fields[4:]} FROM Account WHERE {first} AND {second} ORDER BY a, b",
        f"SELECT Id FROM Account WHERE {first} AND {second} ORDER BY a, b",
        f"SELECT {fields} FROM Account WHERE {second} ORDER BY a, b",
        f"SELECT {fields} FROM Account WHERE {first} ORDER BY a, b",
    ]
    assert list(query_edits("query", "[whole_query]")) == []


@pytest.mark.parametrize("head", ["SELECT DISTINCT", "SELECT TOP 1", "SELECT DISTINCT TOP ([n]) PERCENT"])
def test_a_dropped_field_takes_nothing_else_along(head):
    edits = query_edits("sql", f"{head} a, -- first\n b FROM Case WHERE c = 1 -- why\n ORDER BY d")

    assert [normalized(edit.value) for edit in edits] == [
        f"{head} b FROM Case WHERE c = 1 ORDER BY d",
        f"{head} a FROM Case WHERE c = 1 ORDER BY d",
        f"{head} a, b FROM Case ORDER BY d",
    ]


def test_ids_survive_other_changes(edits_of):
    before, after = Project("Orders"), Project("Orders v2")
    before.operation("Load", "If($n > 1, $a = 1);\n$b = 2;\n$b = 2")
    after.operation("Load", "$first = 0", "// New\r\n$c = 3;\r\n  If($n>1, $a=1);\r\n$b = 2;\r\n$b = 2")

    ids = [edit.id for edit in edits_of(before)]

    assert len(set(ids)) == len(ids) == 9
    assert set(ids) < {edit.id for edit in edits_of(after)}


def test_ids_are_the_same_everywhere(edits_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("price.jb").write_text("1")
    project = Project()
    project.script("One", "1")
    project.script("Any name", tmp_path / "price.jb")

    assert [(edit.component, edit.id) for edit in edits_of(project)] == [
        ("script 'One'", "8652b34e"),
        ("script 'price.jb'", "151a50e7"),
    ]


def test_what_a_test_puts_in_has_no_edits(edits_of, export):
    export.operation("Load", export.script("Count", "$n = $m"))
    exported, built = export.load(), Project()
    built.operation("Load", built.script("Count", "$n = $m"), lambda context: None)
    exported.operation("Probe", "$seen = 1")
    for project in (exported, built):
        project.replace("Count", "$n = 5")

        assert [edit.before for edit in edits_of(project)] == ["$n = $m"]


def test_ids_tell_nothing_of_a_password_in_a_mapping(edits_of):
    def ids(password):
        project = Project()
        project.transformation("Log in", target="csv", mappings={"user": "1", "password": f'"{password}"'})
        return [edit.id for edit in edits_of(project)]

    assert ids("hunter22") == ids("tr0ub4dor") != []
