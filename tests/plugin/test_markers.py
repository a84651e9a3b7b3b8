"""Every marker passing, and failing with a message that says why."""

from pathlib import Path

import pytest

PROJECT = """
@pytest.fixture
def jitterbit_project():
    project = Project("Orders")
    payload, staging = project.variable_endpoint("payload"), project.temporary_storage("Staging")
    project.operation("Archive", payload.read(), staging.write("orders.csv"))
    fill = '$payload = RPadChar("", "x", $size)'
    project.operation("Async", fill, Invoke("Archive", asynchronous=True))
    project.operation("Sync", fill, Invoke("Archive"))
    project.operation("Both", Invoke("Sync"), on_success="Load")
    project.operation("Load", staging.read("orders.csv"))
    check = 'If($size > 0, RaiseError("out of stock"))'
    project.operation("Break", check, "1", on_fail="Idle", on_success="Idle")
    project.operation("Idle", "1")
    project.operation("Twice", Invoke("Idle"), Invoke("Idle"))
    project.operation("Call", Invoke("Load"))
    project.operation("Fork", Invoke("Load", asynchronous=True))
    copy = project.variable_endpoint("copy").write()
    project.operation("Copy", fill, copy)
    project.operation("Spill", Invoke("Copy", asynchronous=True))
    return project
"""


@pytest.fixture
def judged(run_tests):
    """Run the operations under the markers. `Name:10` sets `$size`, which is otherwise 8000."""

    def judge(markers, operations, *options):
        runs = [(*each.split(":"), "8000")[:2] for each in operations.split()]
        decorators = "".join(f"@pytest.mark.jitterbit{marker}\n" for marker in markers.split(" & ") if marker)
        body = "".join(f"    jitterbit.run({name!r}, {{'size': {size}}})\n" for name, size in runs)
        return run_tests(f"{PROJECT}\n{decorators}def test_it(jitterbit):\n{body}    pass", *options)

    return judge


@pytest.mark.parametrize(
    ("markers", "operations"),
    [
        ("_truncation", "Async"),
        ("_truncation('$PAYLOAD', kept=7168)", "Async:10 Async"),
        ("_truncation('payload', expected=False)", "Async:7168 Sync"),
        ("_affinity('Sync', 'Archive', 'Load')", "Both Both"),
        ("_affinity('Async', 'Archive', expected=False)", "Async:10"),
        ("_affinity('Archive', 'Load', expected=False)", "Sync Load"),
        ("_affinity('Archive', 'Load', expected=False)", "Both Load"),
        ("_affinity('Idle', expected=False)", "Idle Idle"),
        ("(agents=1) & _affinity('Archive', 'Load')", "Sync Load"),
        ("_affinity('Idle')", "Twice"),
        ("_affinity('Sync', 'Archive')", "Sync Sync"),
        ("_affinity('Sync', 'Call', expected=False)", "Sync Call"),
        ("_affinity('Sync', '<TAG>operation:Load</TAG>', expected=False)", "Sync Load"),
        ("_affinity", "Both"),
        ("_affinity(expected=False)", "Sync Load"),
        (
            "_outcome('Break', 'Error', error='out of s', finished=False, on_fail=True, on_success=False)",
            "Break",
        ),
        ("_outcome('Break', Status.SUCCESS, finished=True, on_fail=False, on_success=True)", "Break:0"),
        ("_outcome('<TAG>operation:Idle</TAG>')", "Idle"),
        ("_hazard('truncation')", "Async"),
        ("_hazard('agent-affinity', expected=False)", "Both"),
    ],
)
def test_it_holds_and_accounts_for_its_hazards(judged, markers, operations):
    judged(markers, operations, "--jitterbit-strict").assert_outcomes(passed=1, warnings=0)


@pytest.mark.parametrize(
    ("markers", "operations", "message"),
    [
        (
            "_truncation",
            "Sync",
            "Nothing was cut. The most carried was 8,000 bytes of $payload*a synchronous",
        ),
        ("_truncation", "Async:10 Async:20", "Nothing was cut*20 bytes*an asynchronous"),
        (
            "_truncation('payload', kept=7000)",
            "Async",
            "$payload was cut from 8,000 to 7,168 bytes in 'Archive'",
        ),
        ("_truncation(expected=False)", "Async", "was cut from 8,000"),
        ("_truncation('paylod', expected=False)", "Sync", "carried $paylod. Did you mean 'payload'"),
        ("_truncation(expected=False)", "Idle", "nothing to judge: no Variable endpoint carried any data"),
        (
            "_affinity('Async', 'Archive')",
            "Async:1",
            "separate chains ('Async' on agent-1, 'Archive' on agent-2)",
        ),
        (
            "_affinity('Sync', 'Load')",
            "Sync Idle Load",
            "separate chains ('Sync' on agent-1, 'Load' on agent-1)",
        ),
        ("_affinity('Idle')", "Idle Idle", "separate chains"),
        ("_affinity('Idle')", "Idle", "nothing to judge"),
        ("_affinity('Sync', 'Archive', expected=False)", "Sync", "because they ran in one synchronous chain"),
        ("(agents=1) & _affinity('Sync', 'Load', expected=False)", "Sync Load", "only one agent"),
        (
            "_affinity('Sync', 'Load', expected=False)",
            "Sync",
            "'Load' never ran*What ran: ?'Sync', 'Archive'?",
        ),
        ("_affinity('Sync', 'Lode')", "Sync", "no operation named 'Lode'. Did you mean 'Load'"),
        ("_affinity", "Sync Load", "'Archive' wrote 'orders.csv' on agent-1. 'Load'*looked on agent-2"),
        ("_affinity", "Sync", "nothing to judge*a file was read"),
        ("_affinity(expected=False)", "Both", "No agent-affinity hazard arose"),
        ("_outcome('Break', 'Success')", "Break", "'Break': its status is 'Error', not 'Success'."),
        ("_outcome('Break', 'Error')", "Break Break:0", "(run 2 of 2): its status is 'Success'"),
        ("_outcome('Break', error='^stock')", "Break", "doesn't match '^stock'"),
        ("_outcome('Break', error='.*')", "Break:0", "its error is None"),
        ("_outcome('Break', finished=True)", "Break", "its last step didn't run"),
        (
            "_outcome('Break', on_success=True, on_fail=False)",
            "Break",
            "On Success didn't fire; On Fail fired",
        ),
        ("_outcome('Break', on_fail=False)", "", "'Break' never ran*What ran: nothing"),
        ("_hazard('overwrite')", "Async", "No overwrite hazard arose. Those that did: ?'truncation'?"),
        ("_hazard('overwrite')", "Idle", "Those that did: none."),
        ("_hazard('truncation', expected=False)", "Async", "This hazard arose: truncation in 'Archive'"),
        ("_hazard('cache-expiry', expected=False)", "Sync", "nothing to judge*used the cloud cache"),
        ("_outcome('Idle') & _hazard('overwrite')", "Idle", "jitterbit_hazard('overwrite') doesn't hold"),
        # Wrong arguments.
        ("_truncation(kep=1)", "", "no argument named 'kep'. Did you mean 'kept'"),
        ("_truncation(7168)", "", "variable is the name of a variable"),
        ("_truncation(kept=1, expected=False)", "", "can't go with expected=False"),
        ("_truncation(expected='no')", "", "expected is True or False"),
        ("_affinity(['Sync', 'Load'])", "", "separate arguments"),
        ("_affinity('Sync', 'Load', expected=None)", "", "expected is True or False"),
        ("_affinity('Sync', expect=False)", "", "Did you mean 'expected'"),
        ("_outcome('Idle', 'Sucess')", "", "no status named 'Sucess'. Did you mean 'Success'"),
        ("_outcome('Idle', error='(')", "", "regular expression"),
        ("_outcome('Idle', on_fail='Alert')", "", "on_fail is True or False"),
        ("_outcome", "", "missing*'operation'"),
        ("_hazard('truncated')", "", "Did you mean 'truncation'"),
        ("_hazard('truncation', expected=0)", "", "expected is True or False"),
        ("(3)", "", "is wrong"),
    ],
)
def test_it_fails_the_test_itself_and_says_why(judged, markers, operations, message):
    result = judged(markers, operations)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([f"*{message}*"])
    result.stdout.no_fnmatch_line("E   *")


@pytest.mark.parametrize(
    ("markers", "operations", "kind"),
    [
        ("", "Async", "truncation in 'Archive'"),
        ("_truncation", "Async Load", "agent-affinity in 'Load'"),
        ("_hazard('agent-affinity')", "Async Load", "truncation"),
        ("_affinity('Sync', 'Idle', expected=False)", "Sync Idle Load", "agent-affinity"),
        ("_affinity('Async', 'Archive', expected=False)", "Async", "truncation"),
        ("_affinity('Sync', 'Fork', expected=False)", "Sync Fork", "agent-affinity in 'Load'"),
        ("_affinity('Call', 'Load')", "Sync Call", "agent-affinity in 'Load'"),
        ("_outcome('Archive')", "Async", "truncation"),
        ("_truncation('payload')", "Async Spill", "truncation in 'Copy'"),
    ],
)
def test_a_hazard_that_no_marker_expects_warns_or_under_strict_fails(judged, markers, operations, kind):
    result = judged(markers, operations)
    result.assert_outcomes(passed=1, warnings=1)
    result.stdout.fnmatch_lines([f"*test_inner.py:*HazardWarning: {kind}*"])
    result = judged(markers, operations, "--jitterbit-strict")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([f"Unexpected hazard (--jitterbit-strict). {kind}*"])


def test_markers_work_on_modules_classes_and_parameters(run_tests):
    source = """
pytestmark = pytest.mark.jitterbit_outcome("Archive", "Success")

@pytest.mark.jitterbit_affinity("Async", "Archive", expected=False)
class TestIt:
    sizes = [pytest.param(size, marks=pytest.mark.jitterbit_truncation) for size in (1, 9000)]

    @pytest.mark.parametrize("size", sizes)
    def test_size(self, chain_runner, size):
        chain_runner.run("Async", {"size": size})

def test_that_runs_nothing(jitterbit): pass
def test_with_no_fixture(): pass
"""
    result = run_tests(PROJECT + source, "-rfp")
    result.assert_outcomes(passed=1, failed=3)
    result.stdout.fnmatch_lines(["*uses none of our fixtures*", "PASSED*test_size?9000?"])
    result.stdout.no_fnmatch_line("E   *")


def test_an_operation_that_is_still_running_satisfies_nothing(run_tests):
    source = """
@pytest.mark.jitterbit_outcome("Slow", on_fail=False)
def test_it(jitterbit):
    jitterbit.project.operation("Slow", "Sleep(60); 1 / 0", on_fail="Slow")
    jitterbit.start("Slow")
    jitterbit.clock.advance(seconds=1)
"""
    run_tests(source).stdout.fnmatch_lines(["*it is still Running*", "*1 failed*"])


def test_a_marker_applied_in_the_body_is_judged(run_tests):
    source = "def test_it(request, jitterbit): request.applymarker(pytest.mark.jitterbit_outcome('Idle'))"
    run_tests(PROJECT + source).stdout.fnmatch_lines(["*'Idle' never ran*", "*1 failed*"])


def test_a_misspelt_marker_fails_even_without_strict_markers(pytester):
    pytester.makeini("[pytest]\nmarkers = jitterbit_slow: their own")
    pytester.makepyfile(
        """
        import pytest
        @pytest.mark.jitterbit_truncated
        def test_typo(): pass
        @pytest.mark.jitterbit_slow
        def test_own_marker(): pass
        """
    )
    result = pytester.runpytest("-W", "ignore")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*Did you mean 'jitterbit_truncation'*"])
    result.stdout.no_fnmatch_line("E   *")


def test_a_marker_takes_an_operation_itself_or_one_of_another_project(run_tests):
    source = """
project = Project("Other")
staging = project.temporary_storage("Staging")
stage = project.operation("Stage", '"x"', staging.write("a.csv"))
load = project.operation("Load", staging.read("a.csv"))

@pytest.mark.jitterbit_affinity(stage, load, expected=False)
@pytest.mark.jitterbit_outcome("Stage", "Success")
def test_it(jitterbit):
    other = jitterbit.deploy(project)
    jitterbit.run("Stage", project=other)
    jitterbit.run("Load", project=other)
"""
    run_tests(source, "--jitterbit-strict").assert_outcomes(passed=1)


def test_unfinished_work_fails_unless_it_was_driven_and_is_expected(run_tests):
    source = """
@pytest.fixture(autouse=True)
def started(jitterbit):
    jitterbit.project.operation("Slow", "Sleep(60)")
    jitterbit.start("Slow")

def test_never_driven(): pass

@pytest.mark.jitterbit_outcome("Slow", "Running")
def test_driven(jitterbit):
    jitterbit.clock.advance(seconds=1)
    jitterbit.close()
"""
    result = run_tests(source)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*'Slow' was started but never driven*"])


@pytest.mark.parametrize(
    "marker", ["_hazard('truncation', expected=False)", "_truncation('payload', expected=False)"]
)
def test_a_marker_that_denies_a_hazard_does_not_expect_it(judged, marker):
    result = judged(marker, "Async", "--jitterbit-strict")
    result.stdout.fnmatch_lines(["*doesn't hold*", "Unexpected hazard*"])


def test_like_hazards_are_one_warning_at_the_test_however_many_schedules_are_tried(run_tests):
    source = """
@pytest.mark.jitterbit_explore
@pytest.mark.parametrize("times", [1, 2])
def test_it(jitterbit, times):
    for _ in range(times):
        jitterbit.run("Async", {"size": 8000})
"""
    result = run_tests(PROJECT + source, "-W", "always")
    once, twice = (call.warning_message for call in result.reprec.getcalls("pytest_warning_recorded"))
    assert "more like it" not in str(once.message)
    assert str(twice.message).endswith(" There were 1 more like it.")
    assert (
        Path(once.filename).read_text("utf-8").splitlines()[once.lineno - 1]
        == "@pytest.mark.jitterbit_explore"
    )


def test_a_misspelt_setting_is_named_as_a_setting(run_tests):
    result = run_tests("@pytest.mark.jitterbit(agnts=3)\ndef test_it(): pass")
    result.stdout.fnmatch_lines(["*is wrong*Did you mean 'agents'*"])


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
