"""The figures, against ones counted from the projects' text."""

import re
from xml.etree import ElementTree

import pytest

ORDERS = '''
    CLASSIFY = """<trans>
    // A comment isn't a line.
    ArgumentList(amount);
    If(amount > 100,
        WriteToOperationLog("large");
        $route = "approval",
        $route = "direct");
    Case(amount < 0, RaiseError("negative"), amount == 0, $route = "none");
    </trans>"""

    @pytest.fixture
    def jitterbit_project():
        project = Project("Orders")
        project.email("Alert", to="ops@example.com")
        project.script("Classify", CLASSIFY)
        project.script("Unused", "a = 1;\\nb = 2;")
        project.script("Stand-in", lambda context: None)
        mappings = {"sku": "sku", "size": 'n = Int(count);\\nIf(n > 9, "bulk", "single")'}
        project.transformation("Rows", source=Csv("sku", "count"), target="csv", mappings=mappings)
        project.transformation("Spare", target="csv", mappings={"one": "1"})
        project.operation(
            "Receive", 'RunScript("<TAG>script:Classify</TAG>", $amount);', on_success="Ship", on_fail="Alert"
        )
        project.operation("Ship", "$shipped = 1;", on_success="Bill")
        project.operation("Bill", "$billed = 1;")
        project.operation("Purge", "$purged = 1;", on_fail="Alert")
        return project

    @pytest.mark.parametrize("amount", [5, 0])
    def test_receive(jitterbit, amount):
        jitterbit.mock("Ship")
        jitterbit.run("Receive", {"amount": amount})

    def test_rows(jitterbit):
        jitterbit.transform("Rows", "A-1,2")
'''
COUNTED = {
    "Operations": "2/4",  # Receive and Bill.
    "Actions": "2/4",  # Both On Success.
    "Lines": "7/11",  # Classify 4/6, the four steps 2/4, and the second line of "size".
    "Branches": "4/7",  # Classify's If 1/2 and Case 2/3, and the If of "size" 1/2.
    "Mappings": "2/2",  # Rows, which only a test uses.
    "Total": "17/28",
}


def figures(result):
    return dict(re.findall(r"^(\w+) +(\d+/\d+) ", result.stdout.str(), re.MULTILINE))


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
def test_the_figures_are_the_counted_ones(run_tests, pytester, workers):
    options = ("--jitterbit-cov-xml=out/cov.xml", "--jitterbit-cov-fail-under=61", "--junitxml=junit.xml")

    result = run_tests(ORDERS, *options, *workers, subprocess=bool(workers))

    result.assert_outcomes(passed=3)
    assert figures(result) == COUNTED
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["FAILED: Coverage is 60.7% (17/28), below the required 61%."])
    root = ElementTree.parse(pytester.path / "out/cov.xml").getroot()
    totals = [root.get(f"{what}-{which}") for what in ("lines", "branches") for which in ("covered", "valid")]
    assert totals == ["13", "21", "4", "7"]
    assert "Orders" not in (pytester.path / "junit.xml").read_text("utf-8")


def test_the_table_names_what_never_ran(run_tests, monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")

    result = run_tests(ORDERS, "--jitterbit-cov")

    assert result.ret == pytest.ExitCode.OK
    result.stdout.fnmatch_lines(
        [
            "Covered  In Orders * Never ran",
            "    0/2  operation Purge * all of it",
            "    2/3  operation Receive * On Fail -> Alert",
            "    1/2  operation Ship * its steps (it was mocked)",
            "   7/11  script Classify * lines 5-6, line 4 (If at *: true), line 8 (Case at *: branch 1)",
            "    0/1  script Purge, step 1 * all of it",
            "    0/1  script Ship, step 1 * all of it",
            "    4/5  transformation Rows * size: line 2 (If at column 1: true)",
            "",
            "Not counted, since nothing uses them:",
            "  script Unused",
            "  transformation Spare",
            "",
        ],
        consecutive=True,
    )


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
def test_a_step_that_never_started_is_missed_and_a_mock_is_named(run_tests, monkeypatch, workers):
    monkeypatch.setenv("COLUMNS", "160")
    source = """
        def test_it(jitterbit):
            project = jitterbit.project
            project.operation("Bill", lambda context: None)
            target = project.temporary_storage().write("a.txt", name="Keep")
            project.operation("Load", Invoke("Bill"), 'RaiseError("no");', target)
            jitterbit.mock("Bill")
            jitterbit.run("Load")
    """

    result = run_tests(source, "--jitterbit-cov", *workers, subprocess=bool(workers))

    result.stdout.fnmatch_lines(
        [
            "*0/1  operation Bill  all of it (it was mocked)",
            "*2/3  operation Load  step 3 (target Keep)",
            "Operations * 1/2 *",
            "Later steps * 1/2 *",
            "Total * 3/5 *",
        ]
    )


def test_long_names_and_lists_are_folded_unless_verbose(run_tests, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    source = """
        def test_it(jitterbit):
            jitterbit.project.operation("x" * 170, "If(false, 1);\\n" * 10)
            jitterbit.run("x" * 170)
    """

    brief, full = run_tests(source, "--jitterbit-cov"), run_tests(source, "--jitterbit-cov", "-v")

    brief.stdout.fnmatch_lines(
        ["  20/30  script x*, step 1", "     * line 1 (If *", "* and 2 more"], consecutive=True
    )
    brief.stdout.no_fnmatch_line("*operation x*")
    full.stdout.fnmatch_lines(["    1/1  operation x*", "*line 10 (If *"])


def test_one_name_for_different_scripts_counts_each(run_tests):
    result = run_tests(
        """
        @pytest.mark.parametrize("text, runs", [("$a = 1;", True), ("$a = 1;", False), ("$a = 2;", False)])
        def test_it(jitterbit, text, runs):
            jitterbit.project.operation("Load", text)
            if runs:
                jitterbit.run("Load")
        """,
        "--jitterbit-cov",
    )

    assert figures(result)["Operations"] == figures(result)["Lines"] == "1/2"
    result.stdout.fnmatch_lines(["*0/1  operation Load (version ?) *"])


def test_each_deployed_project_counts_apart(run_tests):
    result = run_tests(
        """
        def build(name):
            project = Project(name)
            project.operation("Load", "$a = 1;")
            return project

        def test_it(jitterbit):
            jitterbit.deploy(build("East"))
            jitterbit.deploy(build("West"))
            jitterbit.run("Load", project="East")
        """,
        "--jitterbit-cov",
    )

    assert figures(result)["Total"] == "2/4"
    result.stdout.fnmatch_lines(["Covered  In West *"])


def test_a_snippet_is_no_component_but_what_it_reaches_is(run_tests):
    result = run_tests(
        """
        def test_it(jitterbit):
            jitterbit.project.script("Reached", "$a = 1;")
            jitterbit.project.script("script", "$b = 1;")
            jitterbit.evaluate('If(true, RunScript("<TAG>script:Reached</TAG>"));')
            jitterbit.evaluate("$b = 1;")
        """,
        "--jitterbit-cov",
    )

    assert figures(result)["Total"] == "1/2"


@pytest.mark.parametrize(
    "step, total", [("1", "2/2"), ('If(false, RunScript("<TAG>script:Old " + $n + "</TAG>"));', "3/13")]
)
def test_leftovers_count_only_if_a_computed_tag_could_name_them(run_tests, step, total):
    source = f"""
        def test_it(jitterbit):
            for number in range(9):
                jitterbit.project.script(f"Old {{number}}", "$a = 1;")
            jitterbit.run(jitterbit.project.operation("Load", {step!r}))
    """

    result = run_tests(source, "--jitterbit-cov")

    assert figures(result)["Total"] == total
    assert ("nothing uses them: 9 components, which -v lists." in result.stdout.str()) == (total == "2/2")


def test_a_script_counts_once_any_test_gives_it_a_user(run_tests):
    source = """
        @pytest.mark.parametrize("is_used", [False, True, False])
        def test_it(jitterbit, is_used):
            script = jitterbit.project.script("Helper", "$a = 1;")
            jitterbit.project.operation(f"Load {is_used}", script if is_used else lambda context: None)
    """

    assert figures(run_tests(source, "--jitterbit-cov"))["Lines"] == "0/1"


def test_what_is_mocked_or_has_no_rows_is_not_covered(run_tests):
    result = run_tests(
        """
        def test_it(jitterbit):
            project = jitterbit.project
            mocked = project.transformation("Mocked", target="csv", mappings={"a": "1"})
            idle = project.transformation("Idle", source=Csv("a"), target="csv", mappings={"a": "a"})
            project.operation("Other", idle)
            project.operation("Load", project.script("Step", "$a = 1;"), mocked)
            jitterbit.mock("Step")
            jitterbit.mock("Mocked")
            jitterbit.run("Load")
            jitterbit.transform("Idle", "")
        """,
        "--jitterbit-cov",
    )

    result.assert_outcomes(passed=1)
    assert (figures(result)["Operations"], figures(result)["Total"]) == ("1/2", "2/6")
    result.stdout.fnmatch_lines(
        ["*script Step * (it was mocked)", "*Idle * all of it", "*transformation Mocked * (it was mocked)"]
    )


def test_scripts_that_cannot_run_are_missed(run_tests):
    result = run_tests(
        """
        def test_it(jitterbit):
            jitterbit.project.script("Broken", "a = (;\\n\\nb = 2;")
            jitterbit.project.script("Foreign", "<javascript>var a;</javascript>")
            jitterbit.project.script("Plugin", "// note\\nIf(Unheard(), 1);")
        """,
        "--jitterbit-cov",
    )

    result.stdout.fnmatch_lines(
        [
            "*0/2  script Broken * (it can't be compiled)",
            "*0/1  script Foreign  all of it",
            "*0/3  script Plugin *",
        ]
    )


def test_runs_with_and_without_a_mocked_function_add_up(run_tests):
    result = run_tests(
        """
        @pytest.mark.parametrize("mocked", [True, False])
        def test_it(jitterbit, mocked):
            jitterbit.project.operation("Load", 'If(Length("a") == 1, $a = 1, $a = 2);')
            if mocked:
                jitterbit.mock("Length", 2)
            jitterbit.run("Load")
        """,
        "--jitterbit-cov",
    )

    assert figures(result)["Total"] == "4/4"


def test_what_a_fixture_runs_as_it_ends_counts(run_tests):
    result = run_tests(
        """
        @pytest.fixture
        def tidy(jitterbit):
            yield
            jitterbit.run(jitterbit.project.operation("Tidy", "$a = 1;"))

        def test_it(tidy):
            pass
        """,
        "--jitterbit-cov",
    )

    assert figures(result)["Total"] == "2/2"


def test_an_explored_test_adds_up_its_schedules(run_tests):
    source = """
        def test_it(jitterbit):
            jitterbit.project.operation("Write", 'WriteCache("key", 1);')
            jitterbit.project.operation("Read", 'If(IsNull(ReadCache("key")), $a = 1, $a = 2);')
            jitterbit.start("Write")
            jitterbit.start("Read")
            jitterbit.settle()
    """

    once, explored = (
        run_tests(source, "--jitterbit-cov"),
        run_tests(source, "--jitterbit-cov", "--jitterbit-explore"),
    )

    assert (figures(once)["Branches"], figures(explored)["Branches"]) == ("1/2", "2/2")


def test_the_xml_points_at_script_files_and_keeps_names_as_text(run_tests, pytester):
    pytester.makefile(".jb", pick="// note\nIf(true,\n  1,\n  2);")

    run_tests(
        r"""
        from pathlib import Path

        def test_it(jitterbit):
            jitterbit.project.operation('<a b="c">&]]>\x00\x1b\ud800', lambda context: None)
            jitterbit.evaluate(jitterbit.project.script("Pick", Path("pick.jb")))
        """,
        "--jitterbit-cov-xml=cov.xml",
    )

    operation, script = ElementTree.parse(pytester.path / "cov.xml").iter("class")
    assert operation.get("name") == r'operation/<a b="c">&]]>\x00\x1b\ud800'
    assert script.get("filename") == "pick.jb"
    assert (script.get("line-rate"), script.get("branch-rate")) == ("0.6666", "0.5")
    assert [line.attrib for line in script.iter("line")] == [
        {"number": "2", "hits": "1", "branch": "true", "condition-coverage": "50% (1/2)"},
        {"number": "3", "hits": "1"},
        {"number": "4", "hits": "0"},
    ]


def test_nothing_is_followed_or_kept_unless_asked_for(run_tests):
    source = """
        def test_first(jitterbit):
            jitterbit.evaluate("1 + 1")

        def test_it(jitterbit, pytestconfig):
            gatherer = pytestconfig.pluginmanager.get_plugin("jitterbit-gatherer")
            print("\\nstate", jitterbit.trace.follows_scripts, gatherer and ["journal", gatherer.journal])
    """

    run_tests(source, "-s").stdout.fnmatch_lines(["state False None"])
    assert "state True ['journal', None]" in run_tests(source, "-s", "--jitterbit-cov").outlines
