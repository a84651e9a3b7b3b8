import codecs
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_jitterbit.cases.comparing import same
from pytest_jitterbit.cases.text.reading import read_cases, read_file
from pytest_jitterbit.cases.text.writing import format_cases
from pytest_jitterbit.errors import CaseError

CLEAN = (
    "cases:\n  café:\n    given:\n      files:\n        Text: |\n          é\n          b\n    run: Echo\n"
)
SCALARS = (
    st.none() | st.booleans() | st.integers(-(2**63) + 1, 2**63 - 1) | st.floats(allow_nan=False) | st.text()
)
DATA = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)


def read(text):
    return read_cases(text, Path())


def variable(spelling):
    return read(f"given:\n  variables:\n    x: {spelling}\ncases: {{a: {{run: A}}}}")["given"]["variables"][
        "x"
    ]


@pytest.mark.parametrize(
    "spelling",
    [
        "NO",
        "yes",
        "off",
        "True",
        "NULL",
        "0047",
        "0x1F",
        "1_000",
        "1.10",
        "2.0",
        "1e3",
        "+1",
        "-0",
        "09:30",
        "2025-01-06",
    ],
)
def test_a_value_stays_as_typed(spelling):
    assert variable(spelling) == spelling


@pytest.mark.parametrize(
    ("spelling", "value"),
    [("2", 2), ("-1.5", -1.5), ("true", True), ("null", None), ('"2"', "2"), ("9" * 20, "9" * 20)],
)
def test_a_value_has_a_type_only_if_nothing_is_lost(spelling, value):
    assert (variable(spelling), type(variable(spelling))) == (value, type(value))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        f"---\n{CLEAN}\n\n".encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "a").write_bytes(data)

    assert read(read_file(path)) == read(CLEAN)
    assert read(CLEAN)["cases"]["café"]["given"]["files"] == {"Text": "é\nb\n"}


def test_another_encoding_is_refused(tmp_path):
    (path := tmp_path / "a").write_bytes(CLEAN.encode("cp1252"))

    with pytest.raises(CaseError, match="Save the file as UTF-8") as refusal:
        read_file(path)
    assert refusal.value.line == 2


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("    expcet: {}", "no key 'expcet' here. Did you mean 'expect'"),
        ("    run: B", "'run' is here twice. The first is on line 3"),
        ("\texpect: {}", "indented with a tab"),
        ("    expect: {status: Sucess}", "Did you mean 'Success'"),
        ("    expect: {requests: [{bdy: a}]}", "Did you mean 'body'"),
        ("    expect: {files: {...: }}", "would hold whatever happened"),
        ("    given: !!python/object/apply:os.getcwd []", "takes no tags"),
        ("    given: &a [*a]", "No &a is complete"),
        ("    given: {settings: {agnets: 1}}", "Did you mean 'agents'"),
        ("    given: {settings: {cloud: no}}", "true or false"),
        ("    given: {variables: {a: 1, $A: 2}}", "same name"),
        ("    given: {variables: {a: 1,5}}", "A value is missing"),
        ("    given: {variables: {a: “x”}}", "word processors"),
        ("    given: {variables: {a: \0}}", "U\\+0000"),
        ("    given: {files: {Inbox: {file: missing.csv}}}", "There is no file"),
        ("    given: {files: {Inbox: {repeat: ab, times: 999999999}}}", "Repeated text"),
        ("    given: {files: {Inbox: {text: a, encoding: utf-9}}}", "unknown encoding"),
        ("    given: {mocks: {A: {returns: 1, fails: b}}}", "not both"),
        ("    given: {http: [{method: GET}]}", "needs the key 'url'"),
        ("    given: {variables: {a: " + "[" * 200 + "]" * 200 + "}}", "nested more than"),
        ("    skip: not\xa0now", "word processors"),
        ("    skip:\xa0now\n    xfail: a", "no-break space"),
        ("```", "backticks"),
        ("---\ncases: {}", "one YAML document"),
    ],
    ids=lambda text: text[:40].strip().replace("\0", ""),
)
def test_a_slip_is_refused_at_its_line(rest, message):
    with pytest.raises(CaseError, match=message) as refusal:
        read(f"cases:\n  a:\n    run: A\n{rest}\n")
    assert refusal.value.line == 4


@pytest.mark.parametrize(
    "text", ["", "# Nothing\n", "cases:\n", "- a", "cases: {a: {}}", "cases: {a: {run: []}}"]
)
def test_a_file_with_nothing_to_run_is_refused(text):
    with pytest.raises(CaseError):
        read(text)


def test_aliases_share_text_but_cannot_blow_up():
    shared = read("cases:\n  a: &a {run: A, skip: why}\n  b: {<<: *a, run: B}")["cases"]["b"]
    levels = "".join(f"    v{n + 1}: &v{n + 1} [{f'*v{n}, ' * 10}]\n" for n in range(12))

    assert shared == {"run": [{"operation": "B"}], "skip": "why"}
    with pytest.raises(CaseError, match="aliases stand for more than"):
        read(f"given:\n  variables:\n    v0: &v0 a\n{levels}")


@given(DATA)
def test_what_is_written_reads_back(data):
    text = format_cases({"cases": {"a": {"run": "A", "expect": {"variables": {"x": data}}}}})

    assert same(read(text)["cases"]["a"]["expect"]["variables"]["x"], data)


def test_nothing_can_be_expected_of_what_is_only_queued():
    with pytest.raises(CaseError, match="only queues"):
        read("cases: {a: {run: {start: A, expect: {emails: []}}}}")
