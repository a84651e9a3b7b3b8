import sys
from contextlib import nullcontext

import pytest

from pytest_jitterbit import Harmony, ScriptError, SimulationError, Status
from pytest_jitterbit.script.javascript import engine, session

from .test_platform import SWALLOWERS

TWO_LOOPS = "var $n = 0, i; for (i = 0; i < 25000; i++) $n++; do $n++; while ($n < $total)"


def test_the_loops_of_a_script_may_make_50_000_passes(run_js):
    assert run_js(TWO_LOOPS, total=50_000).variables["n"] == 50_000


@pytest.mark.parametrize("swallower", ["%s", *SWALLOWERS[:3]])
def test_one_more_pass_fails_the_operation(run_js, swallower):
    run = run_js(swallower % TWO_LOOPS.replace("var $n = 0,", "var"), total=50_001, n=0)
    assert (run["Main"].status, run.variables["n"]) == (Status.ERROR, 50_000)
    assert "maximum of 50000 iterations" in run["Main"].error


@pytest.mark.jitterbit(javascript_max_iterations=2)
@pytest.mark.parametrize("code", ["for (var key in 'abc');", "eval('for (;;);')", "(0, eval)('while (1);')"])
def test_the_limit_is_a_setting_and_covers_every_loop(run_js, code):
    assert "maximum of 2 iterations" in run_js(code)["Main"].error


@pytest.mark.parametrize("swallower", SWALLOWERS)
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("(function f() { f() })()", "nested too deeply"),
        ("(function f() { /a/.test(1); [1].map(f) })()", "nested too deeply"),
        ("(function () { var a = []; a[0] = a; return a + 1 })()", "nested too deeply"),
        ("(function f(s) { f(s + s) })(String(1))", "of memory"),
        ("(function () { for (var a = []; ; ) a.push(Array(1e5).join(1).split(1)) })()", "of memory"),
        ("(function () { for (var a; ; ) a = [a, {}, {}, {}, {}, {}, {}, {}, {}, {}] })()", "of memory"),
        ("/(a+)+$/.test(Array(40).join(String.fromCharCode(97)) + 1)", "regular expression"),
        ("(Array(40).join(1) + 2).replace(/(1+)+$/g, 0)", "regular expression"),
        ("(Array(40).join(1) + 2).split(/(1+)+$/)", "regular expression"),
        ("(Array(40).join(1) + 2).search(/(1+)+$/.source)", "regular expression"),
        ("Array(4e9).join(1)", "An array of 4,000,000,000"),
    ],
)
def test_our_limits_stop_the_test(run_js, monkeypatch, swallower, code, message):
    monkeypatch.setattr(engine, "MAX_MEMORY", 16 * 2**20)
    monkeypatch.setattr(engine, "REGEX_SECONDS", 0.01)
    with pytest.raises(SimulationError, match=message) as raised:
        run_js("\n" + swallower % code)
    assert raised.value.location.line == 2


@pytest.mark.jitterbit(max_script_steps=100_000, javascript_max_iterations=10**12)
@pytest.mark.parametrize(
    "code",
    [
        "for (;;) try { for (;;); } catch (e) {}",
        "(function f(n) { if (n) { f(n - 1); f(n - 1) } })(99)",
        "for (var a = [], i = 0; i < 30; i++) a = [a, a]; String(a)",
        "for (var a = [], i = 0; i < 60; i++) a = [a, a]; var $vast = a",
        "for (var a = [], i = 0; i < 60; i++) a = [a, a]; JSON.stringify(a)",
        "for (;;) WriteToOperationLog(1)",
    ],
)
def test_a_script_that_goes_on_stops_the_test(run_js, code):
    with pytest.raises(SimulationError, match="max_script_steps"):
        run_js(code)


@pytest.mark.parametrize(("limit", "fits"), [(31_000, True), (30_999, False)])
def test_steps_are_counted_and_not_timed(limit, fits):
    with (
        Harmony(max_script_steps=limit) as harmony,
        nullcontext() if fits else pytest.raises(SimulationError),
    ):
        harmony.evaluate("<javascript>function f() {} for (var i = 0; i < 15000; i++) f()</javascript>")


@pytest.mark.jitterbit(max_script_steps=100_000)
def test_a_few_steps_that_take_very_long_stop_the_test(run_js, monkeypatch):
    monkeypatch.setattr(session, "LEAST_SECONDS", 0.01)
    with pytest.raises(SimulationError, match="has worked for .* max_script_steps"):
        run_js("var text = Array(1e6).join('a'); for (var i = 0; i < 40000; i++) text.toUpperCase()")


@pytest.mark.jitterbit(max_script_steps=100_000)
def test_many_short_scripts_add_up(jitterbit):
    jitterbit.project.script("Short", "<javascript>1</javascript>")
    with pytest.raises(SimulationError, match="max_script_steps"):
        jitterbit.evaluate('i = 0; While(i++ < 2000, RunScript("<TAG>script:Short</TAG>"))')


@pytest.mark.jitterbit(max_array_length=1000)
def test_the_limit_on_arrays_is_a_setting(run_js):
    with pytest.raises(SimulationError, match="An array of 1,001 elements"):
        run_js("Array(1001).join()")


def test_ordinary_recursion_and_long_chains_fit(result_of):
    depth = 100 if sys.platform == "win32" else 500
    assert result_of(f"depth({depth})", "function depth(n) { return n && 1 + depth(n - 1) }") == depth
    assert result_of("+".join(["1"] * 5000)) == 5000


def test_a_script_too_deep_to_parse_is_refused(result_of):
    with pytest.raises(ScriptError, match="nested too deeply"):
        result_of("[" * 20_000 + "]" * 20_000)
