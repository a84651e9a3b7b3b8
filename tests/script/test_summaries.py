"""What is remembered about a large collection, or a document, never gives a stale or another answer."""

import pytest

from pytest_jitterbit.script.functions.aggregates import find_value
from pytest_jitterbit.script.functions.general import in_list

FILL = 'a = Array(); d = Dict(); i = 0; While(i < 30, a[i] = i; d["k" + i] = i; i++);'


@pytest.mark.parametrize(
    ("question", "change", "answers"),
    [
        ("Sum(a)", "a[30] = 5", [435, 440]),
        ("Sum(a)", "a[1] = 5", [435, 439]),
        ("Sum(a)", "++a[1]", [435, 436]),
        ("Sum(a)", "Set(a, 5, 1)", [435, 439]),
        ("Max(a)", "a[0] = 99", [29, 99]),
        ("Min(a)", "Set(a, -4, -1)", [0, -4]),
        ("Count(a)", "a[3] = Null()", [30, 29]),
        ("Count(a)", "a[40] = 1", [30, 31]),
        ("Exist(77, a)", "a[30] = 77", [False, True]),
        ("Exist(7, a)", "a[7] = 0", [True, False]),
        ("FindValue(29, a, a)", "SortArray(a, false)", [29, 29]),
        ("Left(SumCSV(a), 3)", "SortArray(a, false)", ["0,1", "29,"]),
        ("GetKeys(d)[0]", 'd["a"] = 1', ["k0", "a"]),
        ("GetKeys(d)[0]", 'RemoveKey(d, "k0"); d["z"] = 1', ["k0", "k1"]),
        ("GetKeys(d)[0]", 'keys = GetKeys(d); keys[0] = "z"', ["k0", "k0"]),
    ],
)
def test_an_answer_follows_a_change(jitterbit, question, change, answers):
    assert jitterbit.evaluate(f"{FILL} before = {question}; {change}; {{before, {question}}}") == answers


def test_an_answer_follows_a_change_to_an_inner_array(jitterbit):
    script = "a = Array(); i = 0; While(i < 30, a[i][0] = 1; i++); before = Sum(Sum(a)); a[2][1] = 5;"
    assert jitterbit.evaluate(script + "{before, Sum(Sum(a))}") == [30, 35]


def test_each_delimiter_has_its_own_answer(jitterbit):
    script = (
        FILL + '{Right(SumString(a, ";"), 3), Right(SumString(a, "|"), 3), Right(SumString(a, "|", true), 3)}'
    )
    assert jitterbit.evaluate(script) == ["29;", "29|", "|29"]


@pytest.mark.parametrize("value", ["7", "07", "x", "", 7, 7.0, 0, True, None, float("nan")])
@pytest.mark.parametrize(
    "items", [["07", "7", None, "x", "7"], [None, 1, 7.0, 7, 0], ["x", 7, "7", "07"], [1, True, "7"]]
)
def test_an_index_finds_what_a_search_does(value, items):
    keys = items * 10
    assert (find_value(value, keys, list(range(1, len(keys) + 1))) or 0) == in_list(value, *keys)


def test_documents_of_one_length_in_turn(jitterbit):
    script = """r = ""; i = 0; While(i < 12, n = Mod(i++, 6);
        r += GetJSONString('{"n":' + n + "}", "/n");
        r += GetNodeValue(SelectSingleNode("<n>" + n + "</n>", "/n"))); r"""
    assert jitterbit.evaluate(script) == "001122334455" * 2
