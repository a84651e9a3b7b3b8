"""Rows by column, shared values and `nothing_else`: the forms that keep a generated file short."""

import pytest

from pytest_jitterbit.cases.comparing import restated
from pytest_jitterbit.cases.differences import Where, differences

CONVERT = """
given:
  variables: {{region: EU}}
  files:
    Inbox: {{a.csv: {{by_column: {{sku: [a, b], boxes: 1}}}}}}
cases:
  a:
    given: {{files: {{Inbox: {{a.csv: {}}}}}}}
    run: Convert
    expect:
      files: {{Temporary Storage: {{out/EU.csv: "A,12\\nB,24\\n"}}, ...: }}
"""
SHARING = """\
given: {variables: {text: now}}
shared:
  - &said {out: before}
cases:
  a:
    run: Echo
    expect:
      variables: *said
      nothing_else: true
  b:
    given: {variables: {text: %s}}
    run: Echo
    expect:
      variables: *said
      nothing_else: true
"""


@pytest.mark.parametrize(
    "rows",
    [
        "[{sku: a, boxes: 1}, {boxes: 2, sku: b}]",
        "{by_column: {sku: [a, b], boxes: [1, 2]}}",
        "{changed_columns: {boxes: [1, 2]}}",
    ],
)
def test_delimited_rows_are_given_by_column_name(run_cases, rows):
    run_cases(CONVERT.format(rows)).assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("[{sku: a, boxs: 1}]", "'Inbox' is read with no column 'boxs'. Did you mean 'boxes'?"),
        ("{by_column: {sku: [a, b], boxes: [1]}}", "The column 'boxes' has 1 values, and 'sku' has 2."),
        ("{changed_columns: {box: [1, 2]}}", "has no column 'box' here. Did you mean 'boxes'?"),
    ],
)
def test_a_slip_in_them_is_named(run_cases, rows, message):
    assert message in run_cases(CONVERT.format(rows)).stdout.str()


def test_a_row_that_is_too_short_is_reported(pytester, export):
    layout = export.document("a", "b", "c")
    mapping = export.transformation("Map", {"[]": "[]", "a": "a"}, source=layout, target=layout)
    export.operation("Load", export.source("In", file_name="a.csv"), mapping)
    case = "{given: {files: {In: 'x,y'}}, run: Load, expect: {status: Success}}"
    pytester.makefile(".jitterbit.yaml", f"project: '{export.pack()}'\ncases: {{a: {case}}}")

    pytester.runpytest_inprocess().stdout.fnmatch_lines(["*has 2 fields, and it is read as 3: a, b, c.*"])


def test_with_nothing_else_what_is_not_listed_did_not_happen(run_cases):
    case = (
        "{run: Fail, expect: {status: Error, operations: [{name: Fail, status: Error}], nothing_else: true}}"
    )

    run_cases(f"cases: {{a: {case}}}").stdout.fnmatch_lines(["*emails #1 wasn't expected*"])


@pytest.mark.parametrize(("text", "aliases"), [("now", 2), ("before", 1)])
def test_an_update_changes_a_shared_value_unless_a_case_still_expects_it(run_cases, case_file, text, aliases):
    run_cases(SHARING % text, "--jitterbit-update")

    run_cases(None).assert_outcomes(passed=2)
    assert case_file.read_text("utf-8").count("*said") == aliases


def test_one_added_item_is_one_difference():
    rows = [{"sku": each} for each in "abcd"]

    [found] = differences({"calls": rows}, {"calls": [rows[0], {"sku": "x"}, *rows[1:]]}, Where())

    assert str(found) == "calls #2 wasn't expected: {sku: x}"


def test_each_line_keeps_the_gaps_that_fit_it_best():
    expected = "{{any}},{{any}}\n{{any}},row 2,{{any}}\nend\n"

    assert restated("a,b\nc,row 2,d\nother\n", expected) == expected.replace("end", "other")
