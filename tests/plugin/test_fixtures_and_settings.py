from datetime import UTC, datetime
from pathlib import Path

import pytest

import pytest_jitterbit

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_fixtures_are_parts_of_one_organization(
    jitterbit, agent_group, frozen_clock, cloud_cache, cloud_datastore, chain_runner
):
    assert [agent_group, frozen_clock, cloud_cache, cloud_datastore, chain_runner] == [
        jitterbit.agents,
        jitterbit.clock,
        jitterbit.cache,
        jitterbit.datastore,
        jitterbit.runner,
    ]


def test_the_test_body_sees_the_frozen_clock(frozen_clock):
    frozen_clock.move_to("2030-05-06T07:08:09")
    assert datetime.now(UTC) == frozen_clock.now == datetime(2030, 5, 6, 7, 8, 9, tzinfo=UTC)


def test_additions_to_the_default_project_fixture_count(jitterbit, jitterbit_project):
    jitterbit_project.operation("Late", "1")
    assert jitterbit.run("Late").status == "Success"


def test_every_public_name_can_be_imported():
    assert [getattr(pytest_jitterbit, name).__name__ for name in dir(pytest_jitterbit)] == sorted(
        pytest_jitterbit.__all__
    )
    assert not hasattr(pytest_jitterbit, "Nothing")


def test_the_nearest_marker_wins_then_a_fixture_then_the_ini_file(run_tests, pytester):
    pytester.makeini("[pytest]\njitterbit_agents = 3\njitterbit_cloud = true\njitterbit_cleanup_hours = 1.5")
    source = """
    def test_ini(jitterbit):
        assert len(jitterbit.agents) == 3
        assert (jitterbit.settings.cloud, jitterbit.settings.cleanup_hours) == (True, 1.5)

    class TestFixture:
        @pytest.fixture
        def jitterbit_project(self):
            return Project("Fixture")

        def test_fixture(self, jitterbit):
            assert jitterbit.project.name == "Fixture"

        @pytest.mark.jitterbit(agents=5, environment="QA", project=Project("Marked"))
        class TestMarked:
            @pytest.mark.jitterbit(agents=6)
            def test_nearest(self, jitterbit):
                assert (len(jitterbit.agents), jitterbit.evaluate("GetEnvironmentName()")) == (6, "QA")
                assert jitterbit.project.name == "Marked"
    """
    run_tests(source).assert_outcomes(passed=3)


def test_settings_in_pyproject(run_tests, pytester):
    pytester.makepyprojecttoml("[tool.pytest.ini_options]\njitterbit_agents = 3\njitterbit_cloud = true")
    source = "def test_it(jitterbit): assert len(jitterbit.agents) == 3 and jitterbit.settings.cloud"
    run_tests(source).assert_outcomes(passed=1)


def test_the_ini_files_project_is_relative_to_it(run_tests, pytester, monkeypatch):
    export = next((EXAMPLES / "exports").glob("*.json"))
    (pytester.mkdir("exports") / "Orders.json").write_bytes(export.read_bytes())
    pytester.makeini("[pytest]\njitterbit_project = exports/Orders.json")
    source = """
    @pytest.mark.parametrize("time", [1, 2])
    def test_it(time, jitterbit):
        assert jitterbit.project.operations
        jitterbit.project.operation("Added", "1")

    @pytest.mark.jitterbit(project=Project("Marked"))
    def test_marker(jitterbit):
        assert jitterbit.project.name == "Marked"
    """
    monkeypatch.chdir(pytester.mkdir("elsewhere"))
    run_tests(source, str(pytester.path)).assert_outcomes(passed=3)


def test_what_a_test_adds_to_a_shared_project_stays_in_that_test(run_tests):
    source = """
    @pytest.fixture(scope="session")
    def jitterbit_project():
        return Project("Shared", variables={"region": "EU"})

    @pytest.mark.parametrize("time", [1, 2])
    def test_it(time, jitterbit, jitterbit_project):
        assert jitterbit.evaluate("$region") == "EU"
        jitterbit.project.operation("Added", "1")
        jitterbit.project.variables["region"] = "US"
        assert not jitterbit_project.operations
    """
    run_tests(source).assert_outcomes(passed=2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("jitterbit_agnets = 3", "no setting jitterbit_agnets. Did you mean 'agents'"),
        ("jitterbit_agents = many", "agents takes a value like 2, not 'many'"),
        ("jitterbit_agents = 0", "must be positive"),
        ("jitterbit_cloud = perhaps", "cloud takes a value like False"),
        ("jitterbit_now = yesterday", "ISO text"),
        ("jitterbit_unique_keyword = time", "Did you mean 'timestamp'"),
    ],
)
def test_a_wrong_ini_setting_stops_the_run(run_tests, pytester, line, message):
    pytester.makeini(f"[pytest]\n{line}")
    run_tests("def test_it(): pass").stderr.fnmatch_lines([f"*{message}*"])


def test_a_wrong_marker_setting_suggests_the_nearest(run_tests):
    result = run_tests("@pytest.mark.jitterbit(agent=1)\ndef test_it(jitterbit): pass")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*no setting named 'agent'. Did you mean 'agents'*"])


def test_work_that_was_never_driven_fails_the_test_itself(run_tests):
    result = run_tests("def test_it(jitterbit): jitterbit.start(jitterbit.project.operation('A', '1'))")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*'A' was started but never driven*"])


def test_a_failure_shows_the_chains_and_none_of_our_frames(run_tests):
    source = """
    def probe(context):
        assert context.variables["n"] == 2

    def test_it(jitterbit):
        project = jitterbit.project
        project.operation("Alert", probe)
        project.operation("Child", "$n = 1;\\nSleep(90); 1 / 0")
        call = Invoke("Child", raise_error=True)
        project.operation("Main", 'WriteToOperationLog("hello")', call, on_fail="Alert")
        jitterbit.run("Main")
    """
    result = run_tests(source)
    result.stdout.fnmatch_lines(
        [
            "E*assert 1 == 2",
            "*Jitterbit chains*",
            "Main [[]Error] on agent-1 at 2025-01-06 09:00:00 for 90 s",
            "  | hello",
            "  | Fatal Error*",
            "  call: Child [[]Error] on agent-1*",
            "    | *division by 0*",
            "    | in Child, step 1, line 2*",
            "    |*^",
            "  on fail: Alert*09:01:30",
        ]
    )
    result.stdout.no_fnmatch_line("*pytest_jitterbit/*")


def test_the_tree_of_a_long_run_is_short(run_tests):
    source = """
    def test_it(jitterbit):
        jitterbit.project.operation("Child", 'If($i == 250, RaiseError("the odd one"))')
        jitterbit.project.operation("Main", '$i = 0; While($i++ < 500, RunOperation("Child"))')
        assert jitterbit.run("Main").status == "Success"
    """
    result = run_tests(source)
    result.stdout.fnmatch_lines(["*... 240 more", "*the odd one*"])
    assert len(result.stdout.lines) < 70


def test_options_that_would_do_harm_or_nothing(run_tests, pytester):
    for name in ("test_inner.py", "test_orders.jitterbit.yaml", "Orders.JPK", "Orders.json"):
        run_tests("", "--jitterbit-report", name).stderr.fnmatch_lines([f"*would overwrite {name}*"])
    pytester.makeini("[pytest]\njitterbit_strict = true")
    run_tests("").stderr.fnmatch_lines(["*no setting jitterbit_strict*"])
