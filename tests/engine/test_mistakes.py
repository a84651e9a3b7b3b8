"""Slips that would otherwise leave a test green."""

import time
from datetime import timedelta
from unittest.mock import Mock

import pytest

from pytest_jitterbit import (
    Harmony,
    Invoke,
    OperationError,
    Project,
    ScriptError,
    ScriptFailedError,
    Status,
    UnknownNameError,
    UnsupportedError,
    explore,
)


@pytest.mark.parametrize(
    "step",
    [
        lambda project: project.temporary_storage().write,
        lambda project: project.http("API").get,
        lambda project: project.previous_target,
        lambda project: Invoke,
    ],
)
def test_a_step_with_its_parentheses_left_off(jitterbit, step):
    with pytest.raises(TypeError, match="Call it, with parentheses"):
        jitterbit.project.operation("A", step(jitterbit.project))


@pytest.mark.parametrize("result", [OperationError("down"), Invoke("B")])
def test_a_step_that_returns_what_it_should_raise_or_run(jitterbit, result):
    with pytest.raises(TypeError, match="which does nothing"):
        jitterbit.run(jitterbit.project.operation("A", lambda context: result))


def test_a_step_that_is_an_asynchronous_generator(jitterbit):
    async def step(context):
        yield

    with pytest.raises(TypeError, match="its body never ran"):
        jitterbit.run(jitterbit.project.operation("A", step))


def test_a_mock_object_is_a_plain_step(jitterbit):
    probe = Mock()
    jitterbit.run(jitterbit.project.operation("A", probe))
    probe.assert_called_once()


def test_a_generator_of_items_sees_the_simulated_time(cloud_datastore, frozen_clock):
    storage = cloud_datastore.create_key_storage("S")
    [item] = storage.insert_many({"key": key, "value": time.time()} for key in "a")
    assert float(item.value) == frozen_clock.now.timestamp()


def test_a_number_from_a_python_step_feeds_a_target(jitterbit):
    jitterbit.project.operation("A", lambda context: 42, jitterbit.project.variable_endpoint("out").write())
    assert jitterbit.run("A").variables == {"OUT": "42"}


def test_a_name_with_a_dash_is_no_script(jitterbit):
    with pytest.raises(ValueError, match="is a name or a path"):
        jitterbit.project.operation("A", "Orders - Load")
    assert jitterbit.evaluate(jitterbit.project.script("Minus", "_1 - 3")) == -3


@pytest.mark.parametrize("value", [Status.ERROR, "Error", OperationError("down"), OperationError])
def test_a_failure_given_as_a_return_value(jitterbit, value):
    jitterbit.project.operation("Child", "1")
    with pytest.raises(ValueError, match="side_effect="):
        jitterbit.mock("Child", value)


def test_a_mock_limited_to_an_operation_that_does_not_use_it():
    with pytest.raises(UnknownNameError, match="limited to 'Main'.*'Child' did"), Harmony() as jitterbit:
        write = jitterbit.project.ftp("F").write("a")
        jitterbit.project.operation("Child", write)
        jitterbit.project.operation("Main", Invoke("Child"))
        jitterbit.mock(write, operation="Main")
        jitterbit.run("Main")


@pytest.mark.parametrize("route", ["step", "mapping", "script"])
def test_a_mock_limited_to_an_operation_that_could_have_used_it(jitterbit, route):
    project = jitterbit.project
    project.script("Notify", "1")
    project.script("Outer", 'RunScript("Outer"); RunScript("Notify")')
    mapper = project.transformation("Shape", target="csv", mappings={"a": 'RunScript("Notify")'})
    project.operation("Main", 'RaiseError("early")', 'RunScript("Outer")' if route == "script" else mapper)
    project.operation("Other", mapper)
    mock = jitterbit.mock("Shape" if route == "step" else "Notify", operation="Main")

    assert [jitterbit.run(name).status for name in ("Main", "Other")] == ["Error", "Success"]
    mock.assert_not_called()


def test_a_misspelt_function_mock():
    with pytest.raises(UnknownNameError, match="Did you mean 'SendEmail'"), Harmony() as jitterbit:
        jitterbit.mock("SendEmial", kind="function")


def test_a_mock_of_a_function_that_only_an_unused_script_calls(jitterbit):
    jitterbit.project.script("Unused", "Newfangled()")
    jitterbit.mock("Newfangled").assert_not_called()


def test_a_generator_side_effect_is_intercepted(jitterbit):
    import requests

    jitterbit.mock("SfLookup", side_effect=(requests.get("https://api.example/a") for _ in "1"))
    with pytest.raises(UnsupportedError, match="No route answers"):
        jitterbit.evaluate('SfLookup("org", "query")')


def test_a_mock_finds_its_names_in_the_project_given(jitterbit):
    other = jitterbit.deploy(Project("Other"))
    for project in jitterbit.projects:
        project.operation("A", 'RaiseError("real")')
    jitterbit.mock("A", project="Other", duration=timedelta(minutes=1))
    assert (jitterbit.run("A").status, jitterbit.run("A", project=other).status) == ("Error", "Success")
    assert jitterbit.clock.now.minute == 1


def test_a_mocked_http_activity_has_a_status_and_can_meet_a_fault():
    def scenario(jitterbit):
        jitterbit.project.operation("A", jitterbit.project.http("API", "https://api.example").get())
        jitterbit.mock("API", "body")
        codes.add(jitterbit.run("A").variables["jitterbit.source.http.status_code"])

    codes = set()
    assert str(explore(scenario, faults=["http", "cache"])).endswith("exhaustive; no cache fault could occur")
    assert codes == {200, -1}


def test_a_typo_is_not_the_failure_that_was_expected(jitterbit):
    with pytest.raises(ScriptFailedError, match="negative"):
        jitterbit.evaluate('RaiseError("negative")')
    with pytest.raises(ScriptError) as caught:
        jitterbit.evaluate('RaiseErorr("negative")')
    assert not isinstance(caught.value, OperationError)


@pytest.mark.jitterbit_hazard("cache-expiry")
def test_hazards_are_found_by_kind():
    with Harmony() as jitterbit:
        run = jitterbit.run(jitterbit.project.operation("A", 'WriteCache("k", 1, 9999999)'))
    assert "cache-expiry" in run.hazards and "truncation" not in run["A"].hazards
    with pytest.raises(UnknownNameError, match="Did you mean 'truncation'"):
        assert "truncated" not in run.hazards


def test_hidden_takes_one_name_and_refuses_a_near_miss():
    assert Project(variables={"password": "x"}, hidden="password").hidden == ("password",)
    with pytest.raises(UnknownNameError, match="Did you mean 'password'"):
        Project(variables={"password": "x"}, hidden=["pasword"])


@pytest.mark.parametrize("url", ["https://api.example/[key]", "https://[host].example"])
def test_a_secret_stays_hidden_however_requests_spells_it(url):
    variables = {"key": "s3cr3t/+ &'é", "host": "S3cr3tHost"}
    with Harmony(project=Project(variables=variables, hidden=list(variables))) as jitterbit:
        operation = jitterbit.project.operation("A", jitterbit.project.http("API", url).get())
        with pytest.raises(UnsupportedError) as caught:
            jitterbit.run(operation)
    assert "s3cr3t" not in str(caught.value).lower()


def test_a_failure_report_masks_what_pytest_and_the_explorer_print(run_tests, pytester):
    pytester.makepyfile(vault='KEY = "s3cr3t-key"')
    source = """
    import vault

    @pytest.mark.jitterbit_explore
    @pytest.mark.jitterbit(project=Project(variables={"key": vault.KEY}, hidden="key"))
    def test_it(jitterbit):
        login = jitterbit.mock("SalesforceLogin")
        jitterbit.start(jitterbit.project.operation("A", "WriteCache($key, 1)"))
        jitterbit.run(jitterbit.project.operation("B", "If(!ReadCache($key), SalesforceLogin($key))"))
        print(vault.KEY)
        login.assert_not_called()
    """
    output = run_tests(source).stdout.str()
    assert "call('********')" in output and "cache entry '********'" in output and "s3cr3t" not in output
    run_tests(source, "--show-capture=no").stdout.fnmatch_lines(["Replay it with*"])


def test_an_endpoint_asked_for_again_is_the_same_and_additions_stay_in_the_test():
    shared = Project(variables={"regions": ["EU"]})
    shared.temporary_storage("T").read("a")
    for _ in range(2):
        with Harmony(project=shared) as jitterbit:
            assert jitterbit.project.temporary_storage("T").read("b").name == "Read 2"
            jitterbit.project.variables["regions"].append("US")
            assert jitterbit.evaluate("$regions") == ["EU", "US"]


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda j: j.project.ftp("F").read("a", delete="false"), TypeError, "delete is True or False"),
        (lambda j: j.project.ftp("F").read(["*.csv"]), TypeError, "with commas"),
        (lambda j: j.project.ftp("F").write("a", encoding="utf-9"), LookupError, "utf-9"),
        (lambda j: Invoke("A", asynchronous="False"), TypeError, "asynchronous is True or False"),
        (lambda j: j.cache.write("a", 1, "env"), TypeError, "seconds or a timedelta"),
        (lambda j: j.evaluate("1", "agent-2"), TypeError, "agent="),
        (lambda j: j.evaluate("1", agent=5), IndexError, "the group has 2"),
        (lambda j: setattr(j, "project", Project()), AttributeError, "project"),
    ],
)
def test_wrong_arguments(jitterbit, mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(jitterbit)


@pytest.mark.parametrize(
    ("marker", "steps"),
    [
        (
            "truncation('payload', expected=False)",
            "'$paylod = 1', project.variable_endpoint('payload').read()",
        ),
        ("hazard('truncation', expected=False)", "project.variable_endpoint('unset').read()"),
        ("affinity()", "project.temporary_storage().read('never-written')"),
    ],
)
def test_an_absence_needs_data_to_have_moved(run_tests, marker, steps):
    source = f"""
    @pytest.mark.jitterbit_{marker}
    def test_it(jitterbit):
        project = jitterbit.project
        jitterbit.run(project.operation("A", {steps}))
    """
    run_tests(source).stdout.fnmatch_lines(["*nothing to judge*", "*1 failed*"])


def test_markers_that_would_be_ignored(run_tests):
    source = """
    @pytest.mark.jitterbit(agents=2)
    @pytest.mark.parametrize("size", [pytest.param(3, marks=pytest.mark.jitterbit(agents=3))])
    def test_the_parameter_is_nearest(agent_group, size):
        assert len(agent_group) == size

    @pytest.mark.jitterbit_explore(faults=["cache"])
    class TestStacked:
        @pytest.mark.jitterbit_explore(500, ["http"])
        def test_faults_add_up(self, jitterbit):
            jitterbit.evaluate('WriteCache("k", 1)')
    """
    result = run_tests(source)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*cache call for 'k' failed*"])


def test_a_subclass_is_nearer_than_its_base(run_tests):
    source = """
    @pytest.mark.jitterbit(agents=3, seed=7)
    class Base:
        pass

    @pytest.mark.jitterbit(agents=4)
    class TestSubclass(Base):
        def test_it(self, jitterbit):
            assert (jitterbit.settings.agents, jitterbit.settings.seed) == (4, 7)
    """
    run_tests(source).assert_outcomes(passed=1)


def test_options_that_would_do_harm_or_nothing(run_tests, pytester):
    run_tests("", "--jitterbit-report", "test_inner.py").stderr.fnmatch_lines(
        ["*would overwrite test_inner.py*"]
    )
    pytester.makeini("[pytest]\njitterbit_strict = true")
    run_tests("").stderr.fnmatch_lines(["*no setting jitterbit_strict*"])


@pytest.mark.parametrize("name", ["If", "SortArray", "set", "AddToDict"])
def test_a_function_that_no_mock_can_reach(jitterbit, name):
    with pytest.raises(ValueError, match="can't be mocked"):
        jitterbit.mock(name)
