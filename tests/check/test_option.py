from xml.etree import ElementTree

import pytest

from pytest_jitterbit.plugin.hooks import import_everything
from tests.support.check import CIPHERTEXT, Export, studio_export

CHECK = "--jitterbit-check=Orders.jpk"


@pytest.fixture
def export(pytester):
    return Export(pytester.path)


@pytest.fixture
def run(pytester):
    import_everything()
    return lambda *options: pytester.runpytest_inprocess("-p", "no:cacheprovider", "-W", "error", *options)


@pytest.fixture
def flawed(export):
    """Six items: the export, two operations, a broken script, a suspect one, and a target."""
    export.entity("ProjectVariable", "token", value="hunter2")
    export.running("Broken", 'Left("a")')
    export.operation("Suspect", export.script("Odd", "Frob()"), export.target("Out", file_name="hunter2[x]"))
    export.pack()


def test_a_folder_with_no_tests_gets_failures_and_warnings(run, flawed):
    result = run(CHECK)

    result.assert_outcomes(passed=5, failed=1)
    result.stdout.fnmatch_lines(
        [
            "collected 6 items",
            "script 'Broken', line 2: Left can't take 1 argument. *",
            '    Left("a")',
            "    ^",
            "argument-count: *",
            "*= Jitterbit check of Orders.jpk =*",
            "unknown-function: *",
            "  script 'Odd', line 2: There is no function named 'Frob'.*",
            "unset-placeholder: *",
            "1 broken, 2 suspect, 0 silenced.",
            '  pytest --jitterbit-project="Orders.jpk" --jitterbit-generate=tests',
            "FAILED Orders.jpk::script Broken*",
        ]
    )
    assert "hunter2" not in result.stdout.str()


def test_it_runs_beside_ordinary_tests_and_can_be_selected(run, flawed, pytester):
    pytester.makepyfile("def test_plain(jitterbit): assert jitterbit.evaluate('1 + 1') == 2")
    run(CHECK, CHECK, "--jitterbit-explore").assert_outcomes(passed=6, failed=1)

    result = run(CHECK, "-k", "Odd")

    result.assert_outcomes(passed=1, deselected=6)
    result.stdout.fnmatch_lines(["0 broken, 1 suspect, 0 silenced."])


def test_xdist_and_junit_get_the_same_findings(pytester, flawed):
    pytest.importorskip("xdist")
    result = pytester.runpytest_subprocess(CHECK, "-n", "2", "--junitxml=out.xml")

    result.assert_outcomes(passed=5, failed=1)
    result.stdout.fnmatch_lines(["1 broken, 2 suspect, 0 silenced.", "*--jitterbit-generate=tests"])
    cases = {case.get("name"): case for case in ElementTree.parse(pytester.path / "out.xml").iter("testcase")}
    assert "Left can't take 1 argument" in cases["script Broken"].find("failure").text
    assert cases["script Odd"].find("properties/property").get("value").startswith("unknown-function: ")


def test_only_the_last_failure_can_be_run_again(run, flawed, pytester):
    pytester.runpytest_inprocess(CHECK)
    pytester.runpytest_inprocess(CHECK, "--last-failed").assert_outcomes(failed=1, deselected=5)


def test_strict_makes_warnings_fail(run, flawed):
    run(CHECK, "--jitterbit-strict").assert_outcomes(passed=3, failed=3)


def test_components_of_one_name_get_items_of_their_own(run, export):
    export.running("Load", "1")
    export.running("Load", "(")
    export.pack()
    result = run(CHECK, "-v")
    result.stdout.fnmatch_lines(["*::script Load (1 of 2) *", "*::script Load (2 of 2) *"])
    result.assert_outcomes(passed=4, failed=1)


@pytest.mark.parametrize("operations", [0, 1])
def test_what_nothing_uses_is_listed_apart_and_not_counted(run, export, operations):
    export.script("Old", "Left(")
    for _ in range(operations):
        export.running("Load", "1")
    export.pack()

    result = run(CHECK, "--jitterbit-strict")

    result.assert_outcomes(passed=1 + 2 * operations)
    result.stdout.fnmatch_lines(
        ["0 broken, 0 suspect*", "No operation uses*: 'Old'", "  script 'Old', line*"]
    )


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04 cut short", b'{"project": 1}'])
def test_an_unreadable_export_is_one_plain_failure(run, flawed, pytester, content):
    if content is not None:
        (pytester.path / "bad.json").write_bytes(content)

    result = run("--jitterbit-check=bad.json", CHECK, "--jitterbit-check-ignore=A script of bad.json")

    result.assert_outcomes(passed=5, failed=2)
    result.stdout.fnmatch_lines(["*_ export _*", "*bad.json*", "*_ script Broken _*"], consecutive=True)


def test_an_empty_export_fails(run, pytester):
    (pytester.path / "empty.json").write_text('{"project": {"name": "Empty", "components": []}}')

    result = run("--jitterbit-check=empty.json")

    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*there is nothing to check*"])


@pytest.mark.parametrize(
    ("entry", "counts"),
    [
        ("unknown-function", "1 broken, 1 suspect, 1 silenced."),
        ("Broken", "0 broken, 2 suspect, 1 silenced."),
        ("script:Broken", "0 broken, 2 suspect, 1 silenced."),
        ("unset-placeholder: Out", "1 broken, 1 suspect, 1 silenced."),
        ("syntax:Out", "1 broken, 2 suspect, 0 silenced."),
    ],
)
def test_findings_are_silenced_by_rule_or_component(run, flawed, entry, counts):
    run(CHECK, f"--jitterbit-check-ignore={entry}").stdout.fnmatch_lines([counts])


def test_a_hazard_that_only_a_run_raises_can_be_silenced(pytester, flawed):
    """The audit shares the list. In a process of its own, no run has declared the hazard."""
    result = pytester.runpytest_subprocess(CHECK, "--jitterbit-check-ignore=unseen-failure")

    result.stdout.fnmatch_lines(["1 broken, 2 suspect, 0 silenced."])


def test_the_ini_file_silences_too_and_gives_the_number_of_agents(run, export, pytester):
    export.operation("Reader", export.source("In", file_name="a"))
    export.operation("Writer", export.script("Odd", "Frob(); Left()"), export.target("Out", file_name="a"))
    export.pack()
    pytester.makeini("[pytest]\njitterbit_check_ignore =\n  argument-count\n")
    run(CHECK).stdout.fnmatch_lines(["0 broken, 2 suspect, 1 silenced."])

    result = run(CHECK, "-o", "jitterbit_agents=1", "--jitterbit-check-ignore=unknown-function")

    assert result.ret == pytest.ExitCode.OK
    result.stdout.fnmatch_lines(["0 broken, 0 suspect, 2 silenced."])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("sintax", "no rule or component named 'sintax'. Did you mean 'syntax'?"),
        ("Brokn", "no rule or component named 'Brokn'. Did you mean 'Broken'?"),
        ("sintax:Broken", "no rule named 'sintax'. Did you mean 'syntax'?"),
        ("syntax:Brokn", "no component named 'Brokn'. Did you mean 'Broken'?"),
    ],
)
def test_an_unknown_entry_is_refused_with_the_nearest_name(run, flawed, entry, message):
    result = run(CHECK, f"--jitterbit-check-ignore={entry}")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


def test_operations_that_cannot_run_are_counted_by_cause(run, export):
    export.entity("ProjectVariable", "token", value=CIPHERTEXT)
    export.running("Fine", "1;")
    export.running("Login", "SalesforceLogin($org); $token")
    export.running("Lookup", 'SfLookup($org, "SELECT Id FROM Account")')
    export.running("Zip", 'RunPlugin("Zip"); $jitterbit.source.file_limt = 1')
    export.running("Sign", 'RunPlugin("HMACSHA256Generator")')
    export.pack()

    run(CHECK).stdout.fnmatch_lines(
        [
            "  script 'Zip', line 2: * Did you mean $jitterbit.source.file_limit?",
            "0 broken, 1 suspect, 0 silenced.",
            "3 of 5 operations can't run as they are:",
            "  1 because an outside system needs a mock: 'Zip'",
            "  2 because Salesforce needs an org or a mock: 'Login', 'Lookup'",
            "  1 because a value is encrypted: 'Login'",
        ]
    )


def test_unknown_stored_settings_are_listed_without_their_values(run, pytester):
    path = studio_export(pytester.path, "1;", options={"warp_factor": "hunter2", "unused_option": False})

    result = run(f"--jitterbit-check={path}")

    result.stdout.fnmatch_lines(["These stored settings hold a value*", "  warp_factor: 'Main'"])
    result.stdout.no_re_match_line(".*(hunter2|unused_option)")
