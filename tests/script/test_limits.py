import sys
import tracemalloc
from itertools import product

import pytest

from pytest_jitterbit.errors import OperationError, ScriptError, SimulationError, UnsupportedError
from pytest_jitterbit.script import compile_script
from pytest_jitterbit.script.functions import patterns
from pytest_jitterbit.script.running import limits


def nested(opening, innermost, closing, depth):
    return "".join(opening.format(level) for level in range(depth)) + innermost + closing * depth


LARGE = {
    "5,000 lines": ("n = 0;\n" + "n++;\n" * 5000 + "n", 5000),
    "2,000 terms": ('a = "x"; ' + " + ".join(["a"] * 2000), "x" * 2000),
    "2,000 conditions": ("a = 1; " + " && ".join(["a", "(a = 2)"] * 1000), True),
    "1,000 branches": ("a = 999; Case(" + ", ".join(f"a == {n}, {-n}" for n in range(1000)) + ")", -999),
    "If": ("a = 0; " + nested("If(a < 0, 0, a++; 1 + ", "a", ")", 100), 200),
    "While": ("n = 0; " + nested("i{0} = 0; While(i{0}++ < 1, ", "$g = ++n", ")", 30) + "; n + $g", 2),
    "Eval": (nested("Eval(", "1 / 0", ", RaiseError(1))", 29).join(["Eval(", ", 7)"]), "7"),
    "Case": (nested("Case(false, 0, true, ", "_1", ")", 100), None),
    "every precedence": (nested("If(0 || 1 && 0 < 1 + 1 * 1 ^ ", "1", ", 1)", limits.MAX_NESTING - 1), 1),
}


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize("name", LARGE)
def test_a_large_script_works(host, name, traced):
    source, expected = LARGE[name]
    limit = sys.getrecursionlimit()
    assert compile_script(source, name, traced=traced).run(host, hits=set()) == expected
    assert sys.getrecursionlimit() == limit


def test_a_failure_deep_in_nested_loops_is_located(run):
    with pytest.raises(OperationError) as raised:
        run(nested("While(true,\n", "1 / 0", ")", 30))
    assert raised.value.location[1:3] == (31, 3)


@pytest.mark.parametrize("opening", ["(", "{", "!", "- ", "a = ", "a[", "Trim("])
def test_deeper_nesting_is_refused(opening):
    with pytest.raises(ScriptError, match="limit of 250 levels"):
        compile_script(opening * 2000, "test")


def test_a_longer_script_is_refused():
    with pytest.raises(ScriptError, match="limit of 2,000,000 characters"):
        compile_script("1;" * 1_000_001, "test")


@pytest.mark.parametrize(
    "source",
    [
        'LPad("", 999999999999)',
        "Round(1, 999999999999)",
        'Format("%999999999d", 1)',
        "RandomString(999999999999)",
        "a[999999999999] = 1",
        'a = LPad("", 100000); Replace(a, " ", a)',
        'RegExMatch("a", "((a{1000}){1000}){1000}")',
        'RegExMatch("a", LPad("", 5000))',
        "i = 0; a = {}; While(i++ < 5000, a = {a}); String(a)",
    ],
)
def test_a_giant_value_stops_the_test_even_inside_eval(run, source):
    with pytest.raises(SimulationError, match="simulator") as raised:
        run(f"Eval({source}, 0)")
    assert raised.value.location.script == "test"


@pytest.mark.parametrize("step", ["s += s", "s = SumString({s, s})", 's = RegExReplace(s, ".+", "$&$&")'])
@pytest.mark.jitterbit(max_text_length=1000)
def test_a_string_that_keeps_doubling_is_stopped(jitterbit, step):
    with pytest.raises(SimulationError, match=r"limit of 1,000.*max_text_length"):
        jitterbit.evaluate(f's = "x"; While(true, {step})')


def test_each_organization_has_its_own_limit_on_arrays(harmony):
    with pytest.raises(SimulationError, match=r"limit of 10\..*max_array_length"):
        harmony(max_array_length=10).evaluate("a[10] = 1")
    assert harmony().evaluate("a[10] = 1; Length(a)") == 11


def test_a_result_that_is_too_deep_is_refused(run):
    with pytest.raises(SimulationError, match="nested too deeply"):
        run("i = 0; a = {}; While(i++ < 5000, a = {a}); a")


def test_a_runaway_pattern_is_stopped(run, monkeypatch):
    monkeypatch.setattr(patterns, "REGEX_SECONDS", 0.01)
    with pytest.raises(SimulationError, match="Nested repeats"):
        run('RegExMatch(RPadChar("", "a", 60) + "!", "(a|aa)+")')


APPENDS = ["{0} += _1", "{0} = {0} + _1 + Length({0}) * 0 + Left(GUID(), 0)", "Eval({0} += _1, 0)"]


@pytest.mark.parametrize("traced_by_python", [False, True])
@pytest.mark.parametrize(("text", "step"), list(product(["s", "$s", '$d["k"]'], APPENDS)))
def test_appending_to_a_string_doesnt_copy_it(host, text, step, traced_by_python):
    source = f'{text} = ""; i = 0; While(i++ < 500, {step.format(text)}); Length({text})'
    program, tracer = compile_script(source, "test"), sys.gettrace()
    program.run(host, ["x"])
    tracemalloc.start()
    sys.settrace(tracer or (lambda *_: None) if traced_by_python else tracer)
    try:
        length = program.run(host, ["x" * 2000])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        sys.settrace(tracer)
        tracemalloc.stop()
    # A copy would need room for the string twice.
    assert 1_000_000 <= length < peak < 1.5 * length


@pytest.mark.parametrize(
    "step",
    [
        "$c[Length($c)] = i",
        "Set($c, i, -1); Get($c, 0); FindByPos(1, $c)",
        'Set("c", i, -1)',
        "If(!HasKey($c, i), AddToDict($c, i, i))",
        "MapCache($c, i, i)",
        '$c["k" + i]["n"] = i',
    ],
)
def test_appending_to_a_collection_doesnt_copy_it(host, step):
    seen = []
    host.mocks["look"] = lambda: seen.append(host.variables["c"])
    host.run(f"i = 0; While(i++ < 50, {step}; Look())")
    assert len(seen[-1]) == 50
    assert all(collection is seen[-1] for collection in seen[1:])


@pytest.mark.parametrize("source", ['DateAdd("dd", 1, "9999-12-31")', "String(Date(999999999999))"])
def test_a_date_past_our_years_stops_the_test(run, source):
    with pytest.raises(SimulationError, match="simulator's years"):
        run(f"Eval({source}, 0)")


def test_the_old_way_of_hashing_stops_only_a_hash_of_a_binary(run):
    script = "$jitterbit.md5.hash.use.file.mode.string.only = _1; Left(MD5(_2), 8)"
    assert (run(script, False, b"\xff"), run(script, True, "a")) == ("00594fd4", "0cc175b9")
    with pytest.raises(UnsupportedError, match="ignored_variables"):
        run(script, True, b"\xff")


@pytest.mark.jitterbit(max_array_length=500)
@pytest.mark.parametrize(
    ("call", "piece"),
    [
        ('Format($s + "%d", 1)', "%"),
        ("FormatDate(Now(), $s)", "-"),
        ('URLDecode("?a=" + $s, "a")', "%41"),
        ('ParseURL("?" + $s)', "a=1&"),
        ("SplitCSV($s)", '"a",'),
        ('ReadArrayString("{" + $s + "}")', "a,"),
        ('JSONParser("[" + $s + "1]")', "1,"),
        ('GetJSONString("[" + $s + "1]", "/")', "1,"),
        ('SelectNodes("<a>" + $s + "</a>", "b")', "<b/>"),
    ],
)
def test_a_text_of_too_many_pieces_is_not_taken_apart(jitterbit, call, piece):
    assert jitterbit.evaluate(call, {"s": piece * 90})
    with pytest.raises(
        SimulationError, match="pieces is past the simulator's limit of 100.*max_array_length"
    ):
        jitterbit.evaluate(call, {"s": piece * 101})


@pytest.mark.jitterbit(max_text_length=100)
@pytest.mark.parametrize("call", ["Attribute($s, $s)", "ToUpper($s)", "ToLower($s)", "URLEncode($s)"])
def test_a_function_that_needs_room_checks_the_length_first(jitterbit, call):
    with pytest.raises(SimulationError, match="max_text_length"):
        jitterbit.evaluate(call, {"s": "é" * 60})
