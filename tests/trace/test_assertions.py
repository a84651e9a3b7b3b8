"""Natural assertions that would hold for a failed run are refused, with the way to write them."""

from types import SimpleNamespace

import pytest

from pytest_jitterbit import Project, Status, UnknownNameError
from pytest_jitterbit.engine.chain import UNSEEN_FAILURE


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
        ('run["Bad"] != Status.ERROR', "Compare `run.status`"),
        ('run.names.count("Reprot") == 0', "Did you mean 'Report'"),
        ('run.log.count("boom") == 0', "join(run.log)"),
        ('"https://example.com" not in jitterbit.http.calls', "call.request.url"),
        ('"*.csv" not in run.agent.files', "fnmatch"),
        ('"out" not in run.agent.files', "a pattern or a folder"),
        ("run.agent.files != []", "list(files)"),
        ('not list(jitterbit.datastore.environment("Developmnet"))', "Did you mean 'Development'"),
        ('item.status != "Pending"', "Did you mean 'PENDING'"),
    ],
)
def test_it_is_refused(jitterbit, claim, advice):
    item = jitterbit.datastore.create_status_storage("Jobs").insert(key="k")
    jitterbit.agents.write("out/a.csv")
    names = {"Status": Status, "jitterbit": jitterbit, "run": jitterbit.run("Bad"), "item": item}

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
    assert (run.names.count("Bad"), run.names.count("Report")) == (1, 0)
    assert jitterbit.http.calls == [] and "a.csv" not in run.agent.files
    assert not list(jitterbit.datastore.environment("Development 2"))


@pytest.mark.jitterbit_hazard("secret-exposed")
def test_the_masked_log_does_not_vouch_for_a_secret(jitterbit):
    project = jitterbit.deploy(Project("Other", {"key": "hunter2-abc", "pin": "k9-unsaid"}, ["key", "pin"]))
    run = jitterbit.run(project.operation("Tell", 'WriteToOperationLog("key: " + $key)'), project=project)

    assert "k9-unsaid" not in run.log
    with pytest.raises(TypeError, match="is a part of one"):
        assert "hunter2-abc" not in run.log
    assert run.hazards[0].kind == "secret-exposed" and run.hazards[0].kind != "truncation"
    with pytest.raises(UnknownNameError, match="Did you mean 'secret-exposed'"):
        assert run.hazards[0].kind != "secret_exposed"


def test_a_near_miss_of_a_project_variable_is_refused(jitterbit):
    for start in (jitterbit.run, jitterbit.start):
        with pytest.raises(UnknownNameError, match="Did you mean 'dry_run'"):
            start("Report", {"dryrun": "true"})


FAILURES = {"Error", "Failed"}


def test_a_slip_in_a_set_is_refused(jitterbit):
    run, kind = jitterbit.run(jitterbit.project.operation("Fine", "1")), UNSEEN_FAILURE

    assert run.status not in {"Error", "Canceled"} and run.names[0] in {"Fine"}
    assert run.status in {"Success"} and SimpleNamespace(status="Shipped").status == "Shipped"
    assert {each.status for each in run} == {"Success"}
    with pytest.raises(UnknownNameError, match="'Failed'"):
        assert run.status not in {
            "Error",
            "Failed",
        }
    with pytest.raises(UnknownNameError, match="'Failed'"):
        assert not [each for each in run if each.status in FAILURES]
    with pytest.raises(UnknownNameError, match="'Failed'"):
        assert "Failed" not in {each.status for each in run}
    with pytest.raises(UnknownNameError, match="Did you mean 'truncation'"):
        assert kind not in {"truncated"}
