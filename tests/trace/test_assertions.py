"""Natural assertions that would hold for a failed run are refused, with the way to write them."""

import pytest

from pytest_jitterbit import Project, Status, UnknownNameError


@pytest.fixture
def jitterbit_project():
    project = Project(variables={"dry_run": "false"})
    project.email("Alert", "ops@example.com", "Failed")
    project.operation("Report", "1;")
    project.operation("Bad", 'WriteToOperationLog("start"); RaiseError("boom")', on_fail="Alert")
    return project


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("run", "run.status.succeeded"),
        ("run.status", "status.succeeded"),
        ('run != "Error"', "Compare `run.status`"),
        ('run.status != "error"', "Did you mean 'Error'"),
        ('"Failed" != run.status', "no status named 'Failed'"),
        ("run.status != False", "no status named 'False'"),
        ('run.status not in ("Cancelled", "failed")', "Did you mean 'Canceled'"),
        ('"error" not in run.status', "Did you mean 'Error'"),
        ('"boom" not in run.log', "join(run.log)"),
        ('"boom" not in run["Bad"].log', "join(run.log)"),
        ('"Reprot" not in run.names', "Did you mean 'Report'"),
        ('"Bad" not in run.operations', '"Load" in run'),
        ('"Bad" not in jitterbit.runs', "jitterbit.runs[0]"),
        ('"Failed" not in jitterbit.outbox', "outbox[0].body"),
        ('run.agent != "agent-1"', "agent.name"),
        ('item.status != "Pending"', "Did you mean 'PENDING'"),
    ],
)
def test_it_is_refused(jitterbit, claim, advice):
    item = jitterbit.datastore.create_status_storage("Jobs").insert(key="k")
    names = {"jitterbit": jitterbit, "run": jitterbit.run("Bad"), "item": item}

    with pytest.raises((TypeError, UnknownNameError)) as refusal:
        bool(eval(claim, names))

    assert advice in str(refusal.value)


def test_the_right_ways_work(jitterbit):
    run = jitterbit.run("Bad")

    assert run.status == "Error" and run.status != Status.SUCCESS and run.status in {"Error"}
    assert "Error" in run.status and "Success" not in run.status
    assert "start" in run.log and "stop" not in run.log
    assert "Bad" in run.names and "Report" not in run.names
    assert run in jitterbit.runs


def test_a_near_miss_of_a_project_variable_is_refused(jitterbit):
    for start in (jitterbit.run, jitterbit.start):
        with pytest.raises(UnknownNameError, match="Did you mean 'dry_run'"):
            start("Report", {"dryrun": "true"})
