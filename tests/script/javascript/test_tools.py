"""Coverage, the check, the report and the guards treat JavaScript as they do Jitterbit Script."""

import pytest

from pytest_jitterbit import Csv, Harmony, JitterbitError, OperationError, Project
from pytest_jitterbit.script import compile_script
from tests.support.check import findings_in

ROUTE = """<javascript>
// A comment isn't a line.
function size(n) {
    return n > 9 ? "bulk" : "single";
}
var login = {user: "ann", password: "hunter2-first"};
if (login.password === "hunter2-second") {
    throw "</pre><b>unsafe</b>";
}
switch (size(1)) { case "single": var $route = "post" }
</javascript>"""
TEST = f"""
def test_it(jitterbit):
    jitterbit.run(jitterbit.project.operation("Main", jitterbit.project.script("Route", {ROUTE!r})))
"""


def test_statements_and_branches_are_followed(host):
    program, hits = compile_script(ROUTE, "Route", traced=True), set()

    program.run(host, hits=hits)

    assert sorted({probe.line for probe in program.probes}) == [4, 6, 7, 8, 10]
    assert sorted(probe[:2] for index, probe in enumerate(program.probes) if index not in hits) == [
        (4, "?: at column 12: true"),
        (7, "if at column 1: true"),
        (8, ""),
        (10, "switch at column 1: no match"),
    ]


def test_a_script_that_was_stopped_keeps_what_it_reached(host):
    program, hits = compile_script("<javascript>for (;;);\nvar a</javascript>", "Loop", traced=True), set()

    with pytest.raises(OperationError, match="maximum of 50000"):
        program.run(host, hits=hits)

    assert [program.probes[index].line for index in hits] == [1]


def test_coverage_and_the_report(run_tests, pytester):
    result = run_tests(TEST, "--jitterbit-cov", "--jitterbit-report=report.html")

    result.stdout.fnmatch_lines(["Lines * 4/5 *", "Branches * 3/6 *"])
    page = (pytester.path / "report.html").read_text(encoding="utf-8")
    assert "function size(n)" in page
    assert "&lt;b&gt;unsafe" in page
    assert "hunter2" not in page


def checked(code):
    project = Project()
    project.operation("Main", project.script("Code", f"<javascript>{code}</javascript>"))
    return findings_in(project)


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        ("\nlet a", "FAIL syntax: script 'Code', line 2: 'let' isn't in ECMAScript 5.1"),
        ("\nvar a = {;", "FAIL syntax: script 'Code', line 2: SyntaxError"),
        ("Jitterbit.Length('')", "JavaScript has no function Jitterbit.Length"),
        ("Jitterbit.DbLookup('')", "FAIL argument-count"),
        ("Jitterbit.ReadFile('<TAG>Sources/Gone</TAG>')", "Sources/Gone"),
        ("Jitterbit.GetVar('$jitterbit.operation.nme')", "warn misspelt-variable"),
    ],
)
def test_the_check_reads_javascript(code, finding):
    [found] = checked(code)
    assert finding in found
    assert checked(f"/* {code} */") == []


def test_the_check_refuses_javascript_in_a_mapping():
    project = Project()
    mappings = {"b": "<javascript>1</javascript>"}
    project.operation("Main", project.transformation("T", source=Csv("a"), target="csv", mappings=mappings))
    [found] = findings_in(project)
    assert found.startswith("FAIL syntax") and "no JavaScript in a transformation" in found


@pytest.mark.parametrize(
    ("code", "is_set"),
    [("var $folder", True), ("Jitterbit.SetVar('$folder', 1)", True), ("// var $folder\n", False)],
)
def test_the_check_knows_the_globals_that_javascript_sets(code, is_set):
    project = Project()
    script = project.script("Code", f"<javascript>{code}</javascript>")
    project.operation("Main", script, project.ftp("Out").write("[folder].csv"))
    assert any("Nothing sets [folder]" in each for each in findings_in(project)) != is_set


@pytest.mark.parametrize(
    "comment",
    [
        "",
        "// Jitterbit.Zebra(1) $dryrun\n",
        "/* let $other, _2 = '`</javascript> $jitterbit.operation.nme */",
    ],
)
@pytest.mark.parametrize(
    ("code", "variables", "mocked", "expected"),
    [
        ("$dry_run", {"dryrun": 1}, None, "Did you mean 'dry_run'?"),
        ("1", {}, "Zebra", "named no component, and no function"),
        ("typeof this['$' + 'other'] + typeof this['_' + 2]", {"other": 1}, None, "undefinedundefined"),
    ],
)
def test_a_comment_changes_no_result_and_no_verdict(comment, code, variables, mocked, expected):
    try:
        with Harmony(project=Project(variables={"dry_run": "false"})) as jitterbit:
            jitterbit.project.operation("Main", f"<javascript>{comment} var $seen = {code}</javascript>")
            if mocked:
                jitterbit.mock(mocked)
            outcome = jitterbit.run("Main", variables).variables["seen"]
    except JitterbitError as error:
        outcome = error.message
    assert expected in outcome
