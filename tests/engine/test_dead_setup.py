"""Set-up that can never have an effect is refused. What merely goes unused is not."""

import pytest

from pytest_jitterbit import Chunking, Csv, Harmony, Project, Schedule, SimulationError, UnknownNameError


@pytest.fixture
def jitterbit_project():
    project = Project()
    project.email("Alert", "ops@example.com", "Done")
    project.script("Tally", "1")
    project.operation("Load", 'RunScript("Tally"); $big = $row_count > 9', on_success="Alert")
    return project


def test_a_mock_after_the_last_run(jitterbit_project):
    with (
        pytest.raises(SimulationError, match="after the last run"),
        Harmony(project=jitterbit_project) as own,
    ):
        own.run("Load")
        own.mock("Tally").assert_not_called()


def test_a_mock_before_time_passes_may_go_unused(jitterbit):
    jitterbit.run("Load")
    count = jitterbit.mock("Tally")
    jitterbit.clock.advance(hours=1)

    count.assert_not_called()


def test_a_mock_may_be_overridden_but_then_not_asked(jitterbit):
    default, own = jitterbit.mock("Tally"), jitterbit.mock("Tally")
    jitterbit.run("Load")
    jitterbit.mock("Tally")
    jitterbit.run("Load")

    own.assert_called_once()
    with pytest.raises(SimulationError, match="a later one took its place"):
        default.assert_not_called()


def test_a_mock_inside_a_mocked_operation(jitterbit):
    count, alert = (jitterbit.mock(name, operation="Load") for name in ("Tally", "Alert"))
    jitterbit.mock("Load")
    jitterbit.run("Load")

    alert.assert_called_once()
    with pytest.raises(SimulationError, match="'Load' is mocked as a whole"):
        assert not count.called


def test_a_mock_has_no_made_up_attributes(jitterbit):
    count = jitterbit.mock("Tally")
    count.return_value = 2

    with pytest.raises(AttributeError):
        assert count.was_called
    with pytest.raises(AttributeError):
        count.return_values = 3


def test_an_email_returns_nothing(jitterbit):
    with pytest.raises(ValueError, match="side_effect"):
        jitterbit.mock("Alert", "The server is down")


@pytest.mark.parametrize("name", ["rowcount", "row_cuont", "row_counts"])
def test_a_slip_in_a_global(jitterbit, name):
    with pytest.raises(UnknownNameError, match="Did you mean 'row_count'"):
        jitterbit.run("Load", {name: 10})
    jitterbit.mock("Tally", sets={name: 10})
    with pytest.raises(UnknownNameError, match="Did you mean 'row_count'"):
        jitterbit.run("Load")


def test_other_globals_are_taken(jitterbit):
    assert jitterbit.run("Load", {"row_count": 10, "row_count2": 1, "region": "EU"}).variables["big"]
    jitterbit.project.operation("Probe", lambda context: context.log(context.variables["row_counts"]))
    assert jitterbit.run("Probe", {"row_counts": "few"}).log == ["few"]


def test_routes_that_must_be_fired():
    with pytest.raises(SimulationError, match=r"GET https://example\.com/a"), Harmony() as own:
        own.http.assert_all_requests_are_fired = True
        own.http.get("https://example.com/a")


@pytest.mark.parametrize(
    "owner",
    [
        "jitterbit",
        "jitterbit.project",
        "jitterbit.clock",
        "jitterbit.cache",
        "jitterbit.agents",
        "run.agent",
        "run",
    ],
)
def test_an_attribute_that_nothing_reads(jitterbit, owner):
    with pytest.raises(AttributeError, match="no attribute 'cloud'"):
        eval(owner, {"jitterbit": jitterbit, "run": jitterbit.run("Load")}).cloud = True


def test_a_typo_on_a_context(jitterbit):
    with pytest.raises(AttributeError, match="Did you mean 'data'"):
        jitterbit.run(jitterbit.project.operation("Fill", lambda context: setattr(context, "dat", "x")))


def test_an_end_for_a_schedule_that_does_not_repeat():
    with pytest.raises(ValueError, match="needs every_minutes"):
        Schedule(at="08:00", until="18:00")


def test_data_for_a_transformation_with_no_source(jitterbit):
    jitterbit.project.transformation("Make", target="csv", mappings={"id": "1"})

    with pytest.raises(ValueError, match="would ignore the data"):
        jitterbit.transform("Make", "7\n")


def test_chunking_that_cannot_apply(jitterbit):
    project = jitterbit.project
    step = project.transformation("Copy", source=Csv("id"), target="csv", mappings={"id": "id"})

    with pytest.raises(ValueError, match="has none"):
        project.operation("Send", "1", chunking=Chunking(size=2))
    for chunking in (Chunking(threads=2), Chunking(source_node="orders$order.")):
        with pytest.raises(ValueError, match="needs a size"):
            project.operation("Send", step, chunking=chunking)
