import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_jitterbit.errors import OperationError, RaisedError, ScriptError, UnsupportedError
from pytest_jitterbit.script import compile_script, current_location
from pytest_jitterbit.script.variables import Variables


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a = 1; {a, a = 2, a++, a, --a}", [1, 2, 2, 3, 2]),
        ("$a = 1; $a + If(true, $a = 10; 5) + $a", 16),
        ("a = 1; a += (a = 5); a", 6),
        ("i = 0; a = {}; a[i++] = i; a", [1]),
        ("a = {1}; {a, a[0] = 2, a}", [[1], 2, [2]]),
        ("a = {1}; ++a[0]; a[0] += 5; a[0] -= 1; a", [6]),
        ('$a = {}; {$a["k"] += "x", $a}', ["x", []]),
        ("a = Null(); IsNull(a)", True),
        ('$d["k"][1] = 1; $d', {"k": [None, 1]}),
        (
            'a = {1}; a["k"] = 2; {a, a["k"], a[0.5], a[9], a[false], $none[1][2]}',
            [[1], None, None, None, 1, None],
        ),
        ("999999999999999 + 1 + ''", "1e+15"),
        ("0.1 + 0.2 + ''", "0.3"),
        ("2 ^ 62 + ''", str(2**62)),
        ("{2 ^ -1, String(10.0 ^ 400), String(-8 ^ 0.5)}", [0.5, "inf", "-nan"]),
        ('"a" + Dict() + HexToBinary("62")', "a[]b"),
        ("String({1, Null(), 'a,b', {'\"'}})", '{1,,"a,b",{""""}}'),
        ('{If("1", 1, 0), If("0.0", 1, 0), If("1kg", 1, 0), If({1} == {1}, 1, 0)}', [1, 0, 0, 0]),
        ('{!"true", !"abc", !"5kg", !Null(), !{0, 1}}', [False, True, False, True, [True, False]]),
        ('s = "1.5x"; t = true; s++; t--; {s, t}', ["2.5", False]),
        ('{Date("2020-01-02") > "2020-01-01", Date(5) == 5, Date(5) == "5"}', [True, True, True]),
        ('{0 == "abc", true == "T", true > "true", Dict() == false, Dict() == 0}', [True] * 4 + [False]),
        ('a["k"] = "1"; b["k"] = 1; {a == b, a < b, a == Dict()}', [True, False, False]),
        ('b = HexToBinary("01"); {b == b, b != HexToBinary("02"), b == true}', [True, True, False]),
        ("String(Date(10) - 0.5)", "1970-01-01 00:00:09.500"),
        ("{Eval(1 + 1, 0), Eval(1 / 0, true), Eval(Null(), 0), Eval({1}, 0)}", ["2", "1", None, [1]]),
        ("Eval(a = 1; a = a / 0, a)", "1"),
        ("IsValid(1 / 0); GetLastError()", "Illegal operation: division by 0."),
        ("IsValid(1 / 0); ResetLastError(); GetLastError()", ""),
        ("{IfNull(Null(), 1), IfNull('', 1), IfEmpty(Null(), 2), IfEmpty(false, 2)}", [1, "", 2, False]),
        ("{MapCache(d, 1, 5), MapCache(d, 1, 6), d}", ["5", 5, {"1": 5}]),
        ('Set("$A", 1, 0); Set("a", 2, -1); name = "A"; {Get(name, "1"), $a}', [2, [1, 2]]),
        ('{GetName($Ab), GetName(ParseURL("?x=1")[0]), GetName(1 + 1)}', ["Ab", "x", ""]),
        ("{AddToDict(Dict(), 1, 1), RemoveKey(5, 1)}", [True, False]),
        ('s = "a"; i = 0; While(i++ < 2, s = s + i + {"x", "y"}); s', ["a1x2x", "a1y2y"]),
        ('$s = "a"; Eval($s = $s + "b" + 1 / 0, 0); $s', "a"),
        ('$s = "a"; t = ($s += "b"); $s += "c"; {t, $s}', ["ab", "abc"]),
    ],
)
def test_result(run, source, expected):
    assert run(source) == expected


@pytest.mark.parametrize(
    ("source", "message", "line", "column"),
    [
        ('1;\n  2 * ("9" - 4)', "SUBTRACT with incompatible data types: string - int", 2, 12),
        ("If(false, a = 1); 1 + A", "Local variable 'A' hasn't been initialized", 1, 23),
        ('Left(\n"abc", Dict())', "DE_TYPE_CONVERT_FAILED", 1, 1),
        ('Trim(RaiseError("no"))', "Fatal Error\nno", 1, 6),
        ("{1} + {1, 2}", "different sizes", 1, 5),
        ("a = {1}; a[-1]", "can't be negative", 1, 10),
        ('a = "text"; a[0] = 1', "Only an array or a dictionary", 1, 18),
        ("Dict()[Null()]", "key can't be NULL", 1, 1),
        ("a = {}; Set(a, 1, 1)", "index 1 of an array of 0", 1, 9),
        ("Set($unset, 1)", "needs the name of a global", 1, 1),
        ("1; While(true, 1)", "maximum of 50000 iterations", 1, 4),
        ("$jitterbit.scripting.while.max_iterations = 3; i = 0;\nWhile(i < 3, i++)", "maximum of 3", 2, 1),
        ("While(true, $n++)", r"\+\+ with an incompatible data type: null", 1, 15),
        ("$s = 1; $s += {Dict()}", "ADD", 1, 12),
    ],
)
def test_a_failure_says_where_it_happened(run, source, message, line, column):
    with pytest.raises(OperationError, match=message) as raised:
        run(source)
    assert raised.value.location == ("test", line, column, source.split("\n")[line - 1])


def test_arguments(run):
    assert run("ArgumentList(a, $b, c); _1 = 9; {a, $b, c, _1, _2, _3}", 1, [2]) == [
        1,
        [2],
        None,
        9,
        [2],
        None,
    ]


@pytest.mark.parametrize("error", [UnsupportedError("no"), ScriptError("no"), AssertionError("no")])
def test_eval_catches_only_the_platforms_failures(host, error):
    def fail():
        raise error

    host.mocks["fail"] = fail
    with pytest.raises(type(error)) as raised:
        host.run("Eval(IsValid(Fail()), 1)")
    assert raised.value is error


def test_a_mock_replaces_a_function_but_not_a_special_form(host):
    host.mocks.update({"left": lambda *given: list(given), "if": None, "regexmatch": lambda *given: given[2]})
    assert host.run("If(true, {Left(1, '2'), RegExMatch(1, 2, $Out)})") == [[1, "2"], "out"]


def test_the_innermost_script_gives_the_location(host):
    seen = []
    host.mocks.update(
        where=lambda: seen.append(current_location()),
        inner=lambda: compile_script("Where();\n RaiseError(1)", "Inner", mocked=frozenset({"where"})).run(
            host
        ),
    )
    with pytest.raises(RaisedError) as raised:
        host.run("1 + Where(); Inner()")
    assert [location[:3] for location in seen] == [("test", 1, 5), ("Inner", 1, 1)]
    assert raised.value.location[:3] == ("Inner", 2, 2)
    assert current_location() is None


def test_a_program_uses_the_variables_of_each_run(make_host):
    program = compile_script("$a", "test")
    assert [program.run(make_host(a=number)) for number in (1, 2)] == [1, 2]


def test_an_unavailable_variable_stops_the_test_until_it_is_set(host):
    host.variables = Variables({"token": "hunter2"}, unavailable={"secret": "It is encrypted."}).snapshot()
    assert "hunter2" not in repr(host.variables)
    with pytest.raises(UnsupportedError, match="It is encrypted") as raised:
        host.run("Eval(1 + $Secret, 0)")
    assert raised.value.location.column == 10
    with pytest.raises(UnsupportedError):
        host.run("IsValid($secret)")
    assert host.run("$secret = 1; $secret") == 1


def test_what_would_hang_an_agent_stops_the_test(run):
    with pytest.raises(UnsupportedError, match="stop responding"):
        run("Eval(-Now(), 0)")


OPERANDS = st.sampled_from(
    [
        "a",
        "$b",
        "2",
        "-0.5",
        "999999999999999",
        "'7'",
        "true",
        "Null()",
        "{1, 2}",
        "a++",
        "($b = a)",
        "($b += a)",
    ]
)
EXPRESSIONS = st.recursive(
    OPERANDS,
    lambda inner: st.builds(
        "({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "/", "<", "==", ">=", "!=", "&&"]), inner
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(OPERANDS.filter(lambda text: "a" not in text), EXPRESSIONS)
def test_the_shortcuts_in_loops_change_no_result(run, start, expression):
    step = f"Eval(a = a + {expression}; r = {expression}, r = GetLastError())"
    plain, looped = (f"a = {start}; {code}; {{r, a, $b}}" for code in (step, f"i = 0; While(!i++, {step})"))
    assert repr(run(looped, b=3)) == repr(run(plain, b=3))


@pytest.mark.parametrize(
    ("first", "expected"), [("1", "1-A1"), ("Null()", "-A1"), ("{1, 2}", ["1-A1", "2-A1"]), ("1 + 2", "3-A1")]
)
def test_texts_are_added_in_order_to_any_value(run, first, expected):
    assert run(f'$n = 0; {first} + "-" + ToUpper($n++; "a") + String($n)') == expected
