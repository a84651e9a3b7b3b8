"""A case is an ordinary test."""

import shutil
from xml.etree import ElementTree

import pytest

TWO = """
cases:
  one passes:
    run: Echo
    expect: {status: Success}
  one fails:
    run: Fail
    expect:
      status: Success
"""
LOST_FILE = "cases:\n  a:\n    run: [Stage, Load]\n    expect: {%s}"


def test_cases_are_selected_by_name(run_cases):
    run_cases(TWO, "-k", "passes").assert_outcomes(passed=1, deselected=1)
    run_cases(TWO, "test_shop.jitterbit.yaml::one fails").assert_outcomes(failed=1)


def test_junit_and_workers_carry_the_failure(run_cases, pytester):
    result = run_cases(TWO, "-n", "2", "--junitxml=junit.xml", subprocess=True)

    result.assert_outcomes(passed=1, failed=1)
    [failure] = ElementTree.parse(pytester.path / "junit.xml").iterfind(
        ".//testcase[@name='one fails']/failure"
    )
    assert failure.get("message") == "status: expected Success, got Error"
    assert failure.text.startswith("test_shop.jitterbit.yaml:8: ") and "Jitterbit chains" in failure.text


def test_cases_count_in_coverage_and_the_report(run_cases, pytester):
    result = run_cases(TWO, "--jitterbit-cov", "--jitterbit-report=report.html")

    result.stdout.fnmatch_lines(["Operations * 2/*"])
    assert "one passes" in (pytester.path / "report.html").read_text(encoding="utf-8")


def test_a_slip_fails_the_collection_at_its_line(run_cases):
    result = run_cases("cases:\n  a:\n    run: Echo\n    given: {settings: {agents: 0}}")

    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["test_shop.jitterbit.yaml:4: The setting agents must be positive*"])


def test_a_file_names_its_project_from_its_own_folder(run_cases, pytester, request):
    shutil.copytree(request.config.rootpath / "examples/exports", pytester.path / "deep")

    run_cases(None, "deep/test_orders.jitterbit.yaml").assert_outcomes(passed=2)


def test_an_export_on_the_command_line_wins_over_the_files_own(run_cases, pytester, request):
    shutil.copytree(request.config.rootpath / "examples/exports", pytester.path / "deep")
    newer = shutil.copytree(pytester.path / "deep/orders", pytester.path / "newer")
    mapping = newer / "Data/Transformation/rows-to-json.xml"
    mapping.write_bytes(mapping.read_bytes().replace(b"ToUpper", b"ToLower"))

    result = run_cases(None, "deep/test_orders.jitterbit.yaml", "--jitterbit-project=newer")

    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*expected A-1, got a-1"])


def test_a_file_with_no_project_is_told_how_to_name_one(run_cases, pytester):
    pytester.makeconftest("")

    run_cases(TWO).stdout.fnmatch_lines(["*'Echo', because the project is empty*`project:`*"])


def test_a_project_that_cannot_be_read_is_blamed_on_its_line(run_cases):
    result = run_cases("project: conftest.py" + TWO)

    result.assert_outcomes(errors=2)
    result.stdout.fnmatch_lines(["test_shop.jitterbit.yaml:1: *conftest.py*"])


@pytest.mark.parametrize("expect", ["hazards: [agent-affinity]", "affinity: {expected: false}"])
def test_an_expected_hazard_is_no_warning(run_cases, expect):
    run_cases(LOST_FILE % expect, "--jitterbit-strict").assert_outcomes(passed=1, warnings=0)


def test_an_unexpected_hazard_warns_or_fails(run_cases):
    run_cases(LOST_FILE % "emails: []").assert_outcomes(passed=1, warnings=1)
    run_cases(LOST_FILE % "emails: []", "--jitterbit-strict").assert_outcomes(failed=1)


def test_exploration_finds_a_race_and_replays_it(run_cases):
    race = "cases:\n  a:\n    run: [{start: Count}, {start: Count}]\n    expect: {cache: [{value: 2}]}"
    run_cases(race).assert_outcomes(passed=1)

    result = run_cases(race, "--jitterbit-explore")

    result.assert_outcomes(failed=1)
    [replay] = {word for word in result.stdout.str().split() if word.startswith("--jitterbit-replay=")}
    run_cases(race, replay).stdout.fnmatch_lines(["*:4: cache #1 > value: expected 2, got 1"])


def test_nothing_of_one_run_reaches_the_next(run_cases):
    result = run_cases("""
        explore: true
        cases:
          a:
            given:
              variables: {list: [1]}
              mocks: {SfLookup: {answers: [first, second]}}
              databases: {Stock: {tables: {stock: [{boxes: 1}]}}}
            run: [{start: Tick}, {start: Tick}, Sell, Look up, {script: "$list[1] = 2; Length($list)"}]
            expect:
              variables: {found: first, ...: }
              calls: [Stock, SfLookup]
              databases: {Stock: {stock: [{boxes: 0}]}}
    """)

    result.assert_outcomes(passed=1)
    result.stdout.re_match_lines([r".*::a: .*\b([2-9]|\d\d+) schedules"])


@pytest.mark.parametrize(("run", "outcome"), [("Fail", "xfailed"), ("Echo", "failed"), ("Ecoh", "failed")])
def test_xfail_excuses_only_a_wrong_result(run_cases, run, outcome):
    result = run_cases(f"cases: {{a: {{xfail: why, run: {run}, expect: {{status: Success}}}}}}")

    result.assert_outcomes(**{outcome: 1})


def test_a_secret_that_is_spelt_out_must_be_the_one_that_was_sent(run_cases):
    result = run_cases(
        """
        given: {http: {url: "*"}, variables: {api_key: the-second-key}}
        cases:
          right: {run: Fetch, expect: {requests: [{headers: {X-Key: the-second-key}}]}}
          masked: {run: Fetch, expect: {requests: [{headers: {X-Key: "********"}}]}}
          stale: {run: Fetch, expect: {requests: [{headers: {X-Key: an-older-one}}]}}
        """
    )

    result.assert_outcomes(passed=2, failed=1)
    assert "::stale" in result.stdout.str() and "the-second-key" not in result.stdout.str()


def test_amounts_in_a_table_keep_their_zeros_and_compare_as_numbers(run_cases):
    result = run_cases(
        """
        cases:
          a:
            given: {databases: {Stock: {tables: {prices: [{p: 100.00}, {p: 2.50}, {p: 10.50}, {p: 9.5}]}}}}
            run:
              script: |
                sql = "SELECT p FROM prices WHERE p > 9 ORDER BY p";
                String(DBLookupAll("<TAG>endpoint:database/Stock</TAG>", sql))
            expect: {result: "{{9.5},{10.50},{100.00}}"}
        """
    )

    result.assert_outcomes(passed=1)


@pytest.mark.parametrize("name", ["orders.jitterbit.yaml", "Orders.Jitterbit.YML"])
def test_a_case_file_needs_no_prefix(run_cases, pytester, name):
    (pytester.path / name).write_text(TWO)

    run_cases(None).assert_outcomes(passed=1, failed=1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name",
    [
        "test_a.jitterbit.yaml.txt",
        "a.jitterbit",
        "a.jitterbit.yalm",
        "test_a.jitterbit (1).yaml",
        "a_jitterbit.yml",
        "test_a.yaml",
    ],
)
def test_cases_under_a_name_that_is_nearly_right_fail_the_run(run_cases, pytester, name, encoding):
    (pytester.path / name).write_text(TWO.lstrip(), encoding=encoding)

    result = run_cases(None, "-p", "no:doctest")

    result.assert_outcomes(errors=1)
    assert f"{name} holds cases" in result.stdout.str()


def test_other_files_are_left_alone(run_cases, pytester):
    (pytester.path / "test_a.jitterbit.yaml.off").write_text(TWO)
    (pytester.path / "jitterbit.yml").write_text("steps: [{run: pytest}]")
    (pytester.path / "test_data.yaml").write_text("cases: [1, 2]")

    run_cases(None).assert_outcomes()


@pytest.mark.parametrize("label", ["timeout", "usefixtures", "skip", "parametrize"])
def test_a_marker_that_takes_arguments_is_no_label(run_cases, label):
    result = run_cases(f"marks: {label}" + TWO, "-o", "markers=timeout(seconds): a plugin's")

    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines([f"*:1: `marks` are labels for -m, and '{label}' can't be one*"])


def test_an_export_on_the_command_line_stands_in_for_one_that_is_gone(run_cases, pytester, request):
    exports = request.config.rootpath / "examples/exports"
    shutil.copy(exports / "test_orders.jitterbit.yaml", pytester.path)

    run_cases(None).stdout.fnmatch_lines(["*.yaml:*: There is no file *orders'*"])
    run_cases(None, f"--jitterbit-project={exports / 'orders'}").assert_outcomes(passed=2)


def test_an_expected_value_can_come_from_a_file(run_cases, pytester):
    (pytester.path / "in.txt").write_text("café", encoding="utf-8-sig")
    case = "cases: {a: {run: {script: '%s'}, expect: {variables: {out: {file: %s}}}}}"

    run_cases(case % ('$out = "café"', "in.txt")).assert_outcomes(passed=1)
    run_cases(case % ('$out = "tea"', "in.txt")).assert_outcomes(failed=1)
    run_cases(case % ('$out = Dict(); $out["file"] = "a.csv"', "a.csv")).assert_outcomes(passed=1)


def test_a_value_in_another_encoding_is_told_what_to_add(run_cases, pytester):
    (pytester.path / "in.txt").write_text("café", encoding="utf-16")
    case = "given: {variables: {text: {file: in.txt%s}}}\n"
    case += "cases: {a: {run: Echo, expect: {variables: {out: café}}}}"

    run_cases(case % "").stdout.fnmatch_lines(["*:1: in.txt isn't utf-8 text.*`encoding: utf-16`*"])
    run_cases(case % ", encoding: utf-16").assert_outcomes(passed=1)


@pytest.mark.parametrize(
    "given",
    [
        "databases: {Stock: {tables: {stock: %s}}}",
        "mocks: {Ask: %s}",
        "salesforce: {records: {Lead: %s}}",
        "datastore: {Orders: %s}",
    ],
)
def test_a_column_that_is_misspelt_in_one_row_is_refused(run_cases, given):
    def problem(rows):
        return run_cases(f"given: {{{given % rows}}}" + TWO).stdout.str()

    assert "has 'boxs' where line 1 has 'boxes'" in problem("[{sku: a, boxes: 1}, {sku: b, boxs: 2}]")
    assert "This row" not in problem("[{sku: a, line1: 1}, {sku: b, line2: 2}, {sku: c, note: x}, {sku: d}]")
    assert "This row" not in problem("[{boxes: 1}, {boxs: 2}, {boxes: 1, boxs: 2}]")
