from textwrap import dedent

import pytest

from pytest_jitterbit import Decision, UnknownNameError
from pytest_jitterbit.analysis.triggers import triggers
from tests.support.design_studio import DesignStudioExport

ODD = 'Say "no" \\ 2'
BRANCHES = {"$n > 100 // large": {'$land == "SE"': "A", "else": "B"}, "$n > 10 || $rush": ODD}


@pytest.fixture
def project(jitterbit):
    for name in ("A", "B", ODD):
        jitterbit.project.operation(name, 'If($fail, RaiseError("no"))')
    return jitterbit.project


@pytest.mark.parametrize(
    ("variables", "taken"),
    [({"n": "250", "land": "SE"}, ["A"]), ({"n": 250}, ["B"]), ({"rush": True}, [ODD]), ({"n": "9"}, [])],
)
def test_only_the_first_branch_that_holds_runs(jitterbit, project, variables, taken):
    project.operation("Route", Decision(BRANCHES))

    assert [each.name for each in jitterbit.run("Route", variables).operations] == ["Route", *taken]


def test_a_condition_reads_the_data_which_goes_on_even_after_a_failure(jitterbit, project):
    decision = Decision({'_1 == "late"': project.operations["A"]})
    project.operation("Route", '"late";', decision, project.variable_endpoint("out").write())

    run = jitterbit.run("Route", {"fail": True})

    assert (run["Route"].status, run.variables["out"]) == ("Success with Child Error", "late")


def test_a_misspelt_branch_is_refused_though_it_is_not_taken(jitterbit, project):
    project.operation("Route", Decision({"$never": "Approve"}))

    with pytest.raises(UnknownNameError, match="Approve"):
        jitterbit.run("Route")


@pytest.mark.parametrize(
    "branches", [{}, {"else": "A"}, {"else": "A", "$x": "B"}, {"$x": {}}, {"$x": None}, {True: "A"}, "$x"]
)
def test_branches_that_make_no_decision_are_refused(branches):
    with pytest.raises((TypeError, ValueError), match="A decision|A branch"):
        Decision(branches)


def test_the_graph_has_every_branch(project):
    route = project.operation("Route", Decision(BRANCHES))

    assert [each.target.name for each in triggers(project, route)] == ["A", "B", ODD]


def test_a_case_file_describes_the_condition_of_an_export(pytester):
    export = DesignStudioExport(pytester.path)
    export.operation("Route", export.script("Is large", "", script_condition=1))
    for name in ("Approve", "404"):
        export.operation(name, export.script(f"Do {name}", "1"))
    export.pack()
    cases = """
        project: Orders.jpk
        given:
          replace:
            Route, step 1: {decision: {$total > 100: Approve, else: 404}}
        cases:
          large: {given: {variables: {total: 101}}, run: Route, expect: {operations: [Route, Approve]}}
          small: {run: Route, expect: {operations: [Route, "404"]}}
    """
    (pytester.path / "test_route.jitterbit.yaml").write_text(dedent(cases))

    pytester.runpytest().assert_outcomes(passed=2)
