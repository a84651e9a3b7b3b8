import codecs
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_jitterbit.cases.comparing import same
from pytest_jitterbit.cases.text.reading import read_cases
from pytest_jitterbit.cases.text.rewriting import rewritten
from pytest_jitterbit.cases.text.writing import format_cases

UPDATE = "--jitterbit-update"
STALE = """\
# The café's cases.
cases:
  first:  # It fails.
    run: Fail
    expect:
      # Why it matters.
      emails:
        - subject: Old  # Read by people.
          to: ops@example.com
      status: Success  # So far.

  # The other.
  second: {run: Echo, expect: {status: Error}}
"""
FRESH = STALE.replace("Old", "Failed in EU").replace("Success ", "Error ").replace("Error}", "Success}")


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_only_what_differs_changes(run_cases, case_file, save):
    result = run_cases(save(STALE), UPDATE)

    result.assert_outcomes(passed=2)
    result.stdout.fnmatch_lines(["Updated *::first (it now expects an Error)", "Updated *::second"])
    assert case_file.read_bytes() == save(FRESH)


def test_workers_share_one_file(run_cases, case_file):
    run_cases(STALE, UPDATE, "-n", "2", subprocess=True).assert_outcomes(passed=2)

    assert case_file.read_text(encoding="utf-8") == FRESH


def test_only_selected_cases_change(run_cases, case_file):
    run_cases(STALE, UPDATE, "-k", "second")

    assert case_file.read_text(encoding="utf-8") == STALE.replace("Error}", "Success}")


def test_an_empty_expect_gets_everything_but_secrets(run_cases, case_file):
    start = """\
        given: {http: [{url: "*", body: "a,b\\n1,2\\n"}, {method: POST, url: "*"}]}
        cases:
          a:
            run: [{operation: Post, variables: {text: '{"id": "0047"}'}}, Fetch]
    """
    recorded = """\
            expect:
              status: Success
              operations:
                - {name: Post, status: Success, error: null, log: []}
                - {name: Fetch, status: Success, error: null, log: []}
              files: {}
              requests:
                - method: POST
                  url: "https://shop.example.com/orders"
                  headers: {}
                  body: {id: "0047"}
                - method: GET
                  url: "https://shop.example.com/items/1"
                  headers: {X-Key: "{{secret api-key-7980}}"}
                  body: null
              datastore: {}
              emails: []
              calls: []
              cache: []
              variables:
                out: |
                  a,b
                  1,2
              hazards: []
    """

    run_cases(start, UPDATE).assert_outcomes(passed=1)

    assert case_file.read_text(encoding="utf-8") == textwrap.dedent(start.rstrip(" ") + recorded)
    run_cases(None).assert_outcomes(passed=1)


def test_a_recorded_hazard_is_expected(run_cases):
    run_cases("cases: {a: {run: [Stage, Load]}}", UPDATE, "--jitterbit-strict").assert_outcomes(passed=1)
    run_cases(None, "--jitterbit-strict").assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("case", "outcome"),
    [
        ("{run: Post}", "failed"),
        ("{run: [{operation: Echo, expect: {}}, Post]}", "failed"),
        ("{run: Echo, given: {mocks: {Ask: }}}", "failed"),
        ("{run: Fail, expect: {status: Success, outcome: {operation: Fail, on_fail: false}}}", "failed"),
        ("{run: [Stage, Load], expect: {status: Error}}", "failed"),
        ("{run: Fail, expect: {status: Success}, xfail: why}", "xfailed"),
        ("{run: Fail, skip: why}", "skipped"),
    ],
)
def test_a_case_that_does_not_pass_is_left_alone(run_cases, case_file, case, outcome):
    run_cases(f"cases: {{a: {case}}}", UPDATE, "--jitterbit-strict").assert_outcomes(**{outcome: 1})

    assert case_file.read_text(encoding="utf-8") == f"cases: {{a: {case}}}"


def test_a_gap_is_kept_while_its_line_fits(run_cases, case_file):
    text = 'given: {files: {Text: "to: me\\nb"}}\ncases: {a: {run: Echo, expect: {variables: {out: "%s"}}}}\n'

    run_cases(text % "to: {{any}}\\na", UPDATE)

    assert case_file.read_text(encoding="utf-8") == text % "to: {{any}}\\nb"


def test_an_expect_that_others_share_is_not_changed_for_them(run_cases, case_file):
    text = textwrap.dedent("""\
        cases:
          a:
            run: Fail
            expect: &ok
              status: Success
          b: {run: Echo, expect: *ok}
          c: {run: Fail, expect: {status: %s}}
    """)

    result = run_cases(text % "Success", UPDATE)

    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["*The expect of 'a' can't be rewritten*"])
    assert case_file.read_text(encoding="utf-8") == text % "Error"


def test_an_edit_made_during_the_run_is_not_lost(run_cases, pytester, case_file):
    edit = f"import pathlib\ndef test_edit(): pathlib.Path({str(case_file)!r}).write_bytes(b'# mine')"
    pytester.makepyfile(test_z=edit)

    result = run_cases(STALE, UPDATE)

    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert case_file.read_bytes() == b"# mine"


def test_a_write_that_fails_leaves_the_file_whole(run_cases, case_file, monkeypatch):
    def refuse(*paths):
        raise OSError("The disk is full.")

    monkeypatch.setattr(Path, "replace", refuse)

    result = run_cases(STALE, UPDATE)

    result.stdout.fnmatch_lines(["*wasn't updated. The disk is full."])
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert case_file.read_text(encoding="utf-8") == STALE
    assert not list(case_file.parent.glob(".jitterbit-*"))


def test_updating_does_not_go_with_exploring(run_cases):
    assert run_cases(STALE, UPDATE, "--jitterbit-explore").ret == pytest.ExitCode.USAGE_ERROR


TEXTS = st.text("ab #:-'\n\r", max_size=6)
DATA = st.recursive(
    st.none() | st.integers(0, 3) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=6,
)


@given(DATA, DATA, st.sampled_from(["\n", "\r\n"]))
def test_any_data_can_replace_any_other(old, new, line_end):
    cases = {"a": {"run": "A", "expect": {"variables": {"x": old}}}, "b": {"run": "B"}}
    comments = {("cases", "a", "expect", "variables", "x", key): f"note {key}" for key in ("a", "b", 0, 1)}
    text = format_cases({"cases": cases}, comments).replace("\n", line_end)

    result, refusals = rewritten(text, Path(), {("cases", "a"): {"variables": {"x": new}}})

    assert not refusals
    assert same(read_cases(result, Path())["cases"]["a"]["expect"]["variables"]["x"], new)
    assert result.count("# note") == text.count("# note")


@pytest.mark.parametrize(
    "case",
    [
        "{run: Fail, expect: {emails: []}}",
        "{run: [Echo, Fail], expect: {status: Success}}",
        "{run: [{operation: Echo, expect: {status: Success}}, Fail]}",
        "{run: Parent, expect: {operations: [Parent, Fail]}}",
        "{run: Parent, expect: {variables: {after: true}}}",
    ],
)
def test_an_update_says_when_a_case_now_expects_an_error(run_cases, case_file, case):
    run_cases(f"cases: {{a: {case}}}", UPDATE).stdout.fnmatch_lines(["Updated *a (it now expects an Error)"])

    assert "Error" in case_file.read_text(encoding="utf-8")
    run_cases(None).assert_outcomes(passed=1)


def test_an_error_that_was_expected_before_is_no_news(run_cases):
    result = run_cases("cases: {a: {run: Fail, expect: {status: Error, emails: []}}}", UPDATE)

    result.stdout.fnmatch_lines(["Updated *::a"])
