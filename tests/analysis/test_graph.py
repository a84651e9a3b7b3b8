"""What starts what."""

import pytest

from pytest_jitterbit import Csv, Invoke, Project
from pytest_jitterbit.analysis.graph import Graph, graph_of


@pytest.fixture
def project():
    project = Project()
    for name in "ABC":
        project.operation(name, "1;")
    return project


def triggers_of(project, *steps, **actions):
    main = project.operation("Main", *steps, **actions)
    return Graph(project).triggers(main)


def test_calls_are_listed_as_they_run_and_as_often(jitterbit):
    project = jitterbit.project
    for name in "ABC":
        project.operation(name, f'WriteToOperationLog($seen += "{name}")')
    project.script("Inner", 'RunOperation("B")')
    script = 'RunScript("Inner", RunOperation("C")); RunOperation("A"); RunScript("Inner")'

    found = triggers_of(project, '$seen = "";', script, Invoke("A"), 'RunOperation("C")', on_success="B")

    assert "".join(each.target.name for each in found) == jitterbit.run("Main").variables["seen"] == "CBABACB"
    assert [each.position for each in found] == [1, 1, 1, 1, 2, 3, None]


@pytest.mark.parametrize(
    ("script", "are_alternatives", "are_optional"),
    [
        ("{A}; {B}", False, [False, False]),
        ("If($x, {A}, {B})", True, [True, True]),
        ("If($x, {A}; {B})", False, [True, True]),
        ("If($x, {A}); If($y, {B})", False, [True, True]),
        ("If({A}, {B})", False, [False, True]),
        ("{A} && {B}", False, [False, True]),
        ("Case($x, {A}, $y, {B})", True, [True, True]),
        ("Case($x, 1, {A}, {B})", False, [True, True]),
    ],
)
def test_a_branch_is_told_from_a_sequence(project, script, are_alternatives, are_optional):
    first, second = triggers_of(project, script.format(A='RunOperation("A")', B='RunOperation("B")'))

    assert first.excludes(second) == second.excludes(first) == are_alternatives
    assert [bool(first.branches), bool(second.branches)] == are_optional


def test_loops_and_records_repeat_a_call(project):
    project.script("Inner", 'RunOperation("A")')
    rows = project.transformation("Rows", source=Csv("a"), target="csv", mappings={"b": 'RunOperation("C")'})

    found = triggers_of(project, 'While($more, RunScript("Inner")); RunOperation("B")', rows)

    assert [(each.target.name, each.repeats) for each in found] == [("A", True), ("B", False), ("C", True)]


@pytest.mark.parametrize(
    ("step", "reaction"),
    [
        ('RunOperation("A"); 1', "ignored"),
        ('Eval(RunOperation("A"), RaiseError(GetLastError()))', "ignored"),
        ('If(!RunOperation("A", false), RaiseError("No"))', "ignored"),
        ('If(!RunOperation("A"), WriteToOperationLog("No")); If($x, RaiseError("Other"))', "checked"),
        ('If(!RunOperation("A"), RaiseError("No"))', "stops"),
        ('ok = RunOperation("A"); If(!OK, CancelOperationChain("No"))', "stops"),
        ('RunOperation("A"); If(Length(GetLastError()) > 0, RaiseError("No"))', "stops"),
        (Invoke("A"), "ignored"),
        (Invoke("A", raise_error=True), "stops"),
    ],
)
def test_what_a_caller_does_about_a_failure(project, step, reaction):
    assert [each.on_failure for each in triggers_of(project, step)] == [reaction]


def test_scripts_that_all_call_one_another_are_followed_only_so_far(project):
    calls = "".join(f'RunScript("S{number}");' for number in range(20))
    scripts = [project.script(f"S{number}", f'{calls} RunOperation("A")') for number in range(20)]

    assert {each.target.name for each in triggers_of(project, scripts[0])} == {"A"}


def test_a_cycle_that_nothing_leads_to_has_one_root():
    project = Project()
    for name, calls in {"A": "B", "B": "A", "C": "D", "D": "CA", "E": "F", "F": ""}.items():
        project.operation(name, "1;", *map(Invoke, calls))

    assert [each.name for each in Graph(project).roots()] == ["E", "C"]


def test_answers_are_shared_until_a_component_changes(project):
    main = project.operation("Main", project.script("Start", 'RunOperation("A")'))
    before, changed = graph_of(project).triggers(main), project.copy()
    changed.replace("Start", 'RunOperation("B")')

    assert graph_of(project.copy()).triggers(main) is before
    assert [each.name for each in graph_of(changed).family(changed.operations["Main"])] == ["Main", "B"]
