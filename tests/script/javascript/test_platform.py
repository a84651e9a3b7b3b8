import sqlite3
from datetime import UTC, datetime
from math import inf

import pytest

from pytest_jitterbit import (
    Csv,
    Harmony,
    OperationError,
    ScriptError,
    ScriptFailedError,
    Status,
    UnsupportedError,
    explore,
)

# Globals


def test_globals_cross_both_ways(jitterbit):
    code = "<javascript>var $cart = {lines: {n: $Count + 1}, tags: ['a']}; $count = 5</javascript>"
    jitterbit.project.operation("Main", "$count = 1", code, '$seen = $cart["lines"]["n"] + $count')
    variables = jitterbit.run("Main").variables
    assert (variables["seen"], variables["cart"]) == (7, {"lines": {"n": 2}, "tags": ["a"]})


def test_only_var_at_the_top_makes_a_global(run_js):
    code = (
        "$plain = 1; function f() { var $inner = 2 } f(); if (true) { var $made = $plain } var $kept, $empty"
    )
    variables = run_js(code, kept="old").variables
    assert {"plain", "inner"}.isdisjoint(variables)
    assert (variables["made"], variables["kept"], variables["empty"]) == (1, "old", None)


def test_a_strict_script_makes_globals_too(run_js):
    variables = run_js(
        "'use strict'; var $a = $old + 1, $old, $b; for (var $key in {k: 1}) $b = $key", old=1
    ).variables
    assert [variables[name] for name in ("a", "old", "b", "key")] == [2, 1, "k", "k"]


def test_a_global_that_does_not_exist_is_undeclared(result_of):
    assert result_of("typeof $missing") == "undefined"
    with pytest.raises(ScriptFailedError, match=r"ReferenceError: \$missing is not defined"):
        result_of("$missing")


def test_a_change_inside_a_global_reaches_no_copy_of_it(jitterbit):
    code = "<javascript>$order.lines.push(2)</javascript>"
    jitterbit.project.operation("Main", "$copy = $order", code)
    variables = jitterbit.run("Main", {"order": {"lines": [1]}}).variables
    assert (variables["order"], variables["copy"]) == ({"lines": [1, 2]}, {"lines": [1]})


def test_a_global_that_is_only_read_keeps_its_types(run_js):
    given = {"id": 2**60 + 1, "data": b"ab"}
    assert run_js("var $text = $row.data", row=given).variables["row"] == given


@pytest.mark.parametrize(
    "value",
    [
        None,
        True,
        3,
        2.5,
        -inf,
        "a\0é😀",
        [],
        [1, [None]],
        {"__proto__": 1, "": {}},
        datetime(2024, 2, 29, tzinfo=UTC),
    ],
)
def test_a_value_survives_the_round_trip(result_of, value):
    [returned] = result_of("[$value]", value=value)
    assert (returned, type(returned)) == (value, type(value))


def test_what_jitterbit_script_lacks_is_null(result_of):
    assert result_of("[undefined, {a: undefined}, parseInt, new Date(NaN), '\\ud800']") == [
        *(None, {"a": None}, None, None, "\ufffd")
    ]


def test_a_global_that_holds_itself_stops_the_test(run_js):
    with pytest.raises(UnsupportedError, match=r"\$loop can't leave JavaScript .*circular"):
        run_js("var $loop = {}; $loop.self = $loop")


def test_get_var_and_set_var_carry_strings(run_js):
    code = """
        Jitterbit.SetVar("$a.b", 1 + 1); Jitterbit.SetVar("private", 3); Jitterbit.SetVar("$n", $n + 1);
        Jitterbit.SetVar("$fresh", true); var $list = [1]; $list.push(2);
        var $seen = ["$a.b", "private", "n", "$unset", "$list", "$jitterbit.operation.name"]
            .map(Jitterbit.GetVar);
        $seen.push($n, $fresh);
    """
    variables = run_js(code, n=1).variables
    assert variables["seen"] == ["2", "3", None, None, "{1,2}", "Main", "2", "true"]
    assert (variables["a.b"], "private" in variables) == ("2", False)


def test_a_project_variable_is_a_global(jitterbit, result_of):
    jitterbit.project.variables["region"] = "EU"
    assert result_of("$region + this['$region'] + eval('$' + 'Region')") == "EUEUEU"


def test_a_misspelt_system_variable_is_refused(run_js):
    with pytest.raises(ScriptError, match="jitterbit.operation.name"):
        run_js('Jitterbit.GetVar("$jitterbit.operation.nme")')


# Functions


def test_run_script_passes_arguments_and_takes_the_result(jitterbit):
    jitterbit.project.script("Sum", "<javascript>SetScriptResult([_1 + _2[0], _3]); 7</javascript>")
    jitterbit.project.script("Silent", "<javascript>7</javascript>")
    assert jitterbit.evaluate('RunScript("<TAG>script:Sum</TAG>", 1, {2})') == [3, None]
    assert jitterbit.evaluate('RunScript("<TAG>script:Silent</TAG>")') is None


def test_a_mapping_may_call_javascript_but_not_hold_it(jitterbit):
    project = jitterbit.project
    project.script("Twice", "<javascript>SetScriptResult(_1 + _1)</javascript>")
    for name, mapping in [
        ("Calls", 'RunScript("<TAG>script:Twice</TAG>", a)'),
        ("Holds", "<javascript>1</javascript>"),
    ]:
        project.transformation(name, source=Csv("a"), target="csv", mappings={"b": mapping})
    assert jitterbit.transform("Calls", "x\n").split() == ["xx"]
    with pytest.raises(ScriptError, match="no JavaScript in a transformation"):
        jitterbit.transform("Holds", "x\n")


def test_a_file_can_be_read_straight_back(jitterbit, run_js):
    files = jitterbit.project.temporary_storage()
    code = f"""var $name = "a"; Jitterbit.WriteFile("{files.write("[name].txt").tag}", 12);
        WriteToOperationLog(Jitterbit.ReadFile("{files.read("a.txt").tag}"))"""
    assert run_js(code)["Main"].log == ["12"]


@pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")
def test_a_failed_read_ends_only_the_script(jitterbit):
    absent = jitterbit.project.temporary_storage().read("a")
    code = f'var $before = 1; Jitterbit.ReadFile("{absent.tag}"); $before = 2'
    jitterbit.project.operation("Main", f"<javascript>{code}</javascript>", "$after = $before")
    assert jitterbit.run("Main").variables["after"] == 1


def test_the_database_functions(jitterbit, result_of):
    shop = jitterbit.project.database("Shop")
    connection = sqlite3.connect(":memory:")
    jitterbit.connect(shop.name, connection)
    before = f"""var db = "{shop.tag}", seen = [$sku];
        var rows = Jitterbit.DbExecute(db, "select 'a' as sku, 'x'");
        seen.push(rows, rows[0].sku, Jitterbit.DbLookup(db, "select 'b'"));
        seen.push(Jitterbit.DbExecute(db, "select 'c', 'd'", "$sku", "other"), $sku, $other)"""
    assert result_of("seen", before, sku="old") == ["old", [["a", "x"]], "a", "b", 1, "c", "d"]
    connection.close()


def test_the_mock_of_a_function_applies(jitterbit, result_of):
    lookup = jitterbit.mock("DBLookup", return_value="7", sets={"found": True})
    assert result_of("[Jitterbit.DbLookup('db', 'select 1'), $found]", "$found", found=False) == ["7", True]
    lookup.assert_called_once_with("db", "select 1")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("Jitterbit.RunOperation('a')", "JavaScript has no function Jitterbit.RunOperation"),
        ("Jitterbit.DBLookup('a', 'b')", "Did you mean 'DbLookup'"),
        ("Jitterbit.DbLookup('a')", "can't take 1 argument"),
        ("var read = Jitterbit.ReadFile; read()", "can't take 0 arguments"),
        ("Jitterbit.ReadFile('<TAG>Sources/None</TAG>')", "Sources/None"),
    ],
)
def test_a_wrong_call_is_a_broken_script(run_js, call, message):
    with pytest.raises(ScriptError, match=message) as raised:
        run_js(f"try {{\n{call}\n}} catch (e) {{}}")
    assert raised.value.location.line == 2


def test_a_function_that_we_lack_takes_a_stand_in(jitterbit, result_of):
    jitterbit.mock("Newer", kind="function", side_effect=lambda items: len(items))
    assert result_of("Jitterbit.Newer([1, 2])") == 2


# Failures


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("var a = 1;\nthrow new Error('No stock')", "Error: No stock"),
        ("\nthrow 'No stock'", "No stock"),
        ("\nthrow {code: 7}", '{"code":7}'),
        ("\nthrow null", "null"),
        ("function f() { return null }\nf().name", "TypeError: cannot read property 'name' of null"),
        ("function f() {\nmissing()\n}\nf()", "ReferenceError: missing is not defined"),
        ("try {\nmissing\n} finally {\nvar a = 1\n}", "ReferenceError: missing is not defined"),
        ("var a = [[1]], i = 0;\nwhile (a[i][0])\ni++", "TypeError: cannot read property '0' of undefined"),
        ("try { throw 'a' } catch (e) {}\nthrow 'a'", "a"),
    ],
)
def test_an_uncaught_exception_fails_the_operation_at_its_line(run_js, code, message):
    run = run_js(f"var $reached = 1; {code}")
    assert (run["Main"].status, run["Main"].error) == (Status.ERROR, message)
    assert (run["Main"].error_location.line, run.variables["reached"]) == (2, 1)


def test_eval_sees_the_failure_of_javascript(jitterbit):
    jitterbit.project.script("Fails", "<javascript>throw 'No stock'</javascript>")
    assert jitterbit.evaluate('Eval(RunScript("<TAG>script:Fails</TAG>"), GetLastError())') == "No stock"


def test_catch_sees_a_failure_of_the_platform(jitterbit, result_of):
    jitterbit.mock("DBLookup", side_effect=OperationError("Deadlock"))
    before = "try { Jitterbit.DbLookup('a', 'b') } catch (e) { var seen = [e instanceof Error, e.message] }"
    assert result_of("seen", before) == [True, "Deadlock"]


SWALLOWERS = [
    "try { %s } catch (e) { WriteToOperationLog('caught') }",
    "(function () { try { %s } finally { return } })()",
    "(function () { try { throw 1 } catch (e) { %s } finally { return } })()",
    "eval('try { %s } catch (e) {}')",
    "Function('try { %s } catch (e) {}')()",
]


@pytest.mark.parametrize("swallower", SWALLOWERS)
@pytest.mark.parametrize(
    "error", [AssertionError("wrong"), UnsupportedError("wrong"), pytest.fail.Exception("wrong")]
)
def test_nothing_swallows_an_error_for_the_test(jitterbit, run_js, swallower, error):
    jitterbit.mock("DBLookup", side_effect=error)
    with pytest.raises(type(error), match="wrong"):
        run_js(swallower % "Jitterbit.DbLookup(1, 2)")


def test_nothing_swallows_a_cancellation(jitterbit):
    import time

    jitterbit.mock("DBLookup", side_effect=lambda *_: time.sleep(100))
    code = "var $at = 1; try { Jitterbit.DbLookup(1, 2) } catch (e) {} finally { $at = 2 }"
    jitterbit.project.operation("Main", f"<javascript>{code}</javascript>", timeout_seconds=10)
    run = jitterbit.run("Main")
    assert (run["Main"].status, run.variables["at"]) == (Status.CANCELED, 1)


# Time, chance and other chains


@pytest.mark.jitterbit(timezone="America/New_York", now="2025-01-06T14:00:00+00:00")
@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("new Date().toISOString()", "2025-01-06T14:00:00.000Z"),
        ("Date.now() === +new Date && new Date instanceof Date", True),
        ("Date()", "Mon Jan 06 2025 09:00:00 GMT-0500"),
        ("[new Date().getHours(), new Date().getTimezoneOffset()]", [9, 300]),
        ("new Date(2025, 6, 1).toISOString()", "2025-07-01T04:00:00.000Z"),
        ("new Date(new Date().setMonth(6)).toJSON()", "2025-07-06T13:00:00.000Z"),
        ("new Date(2025, 2, 9, 2, 30).getHours()", 3),
        ("new Date('2025-07-01').getDate()", 30),
        ("new Date('2025-07-01T10:00:00').getUTCHours()", 10),
        ("new Date('July 1, 2025 10:00').getUTCHours()", 14),
        ("new Date('2025-07-01 10:00:00').getUTCHours()", 14),
        ("new Date('07/01/2025').getUTCHours()", 4),
        ("new Date('Tue, 01 Jul 2025 10:00:00 +0200').getUTCHours()", 8),
        ("Date.parse(String(new Date)) === Date.now()", True),
        ("String(new Date('soon')) + new Date(NaN).getDay()", "Invalid DateNaN"),
        ("new Date(8e15).getFullYear()", 255479),
    ],
)
def test_dates_follow_the_simulated_clock_and_zone(result_of, expression, expected):
    assert result_of(expression) == expected


def test_random_numbers_follow_the_seed():
    def drawn(seed):
        with Harmony(seed=seed) as harmony:
            return harmony.evaluate(
                "<javascript>SetScriptResult([Math.random(), Math.random()])</javascript>"
            )

    assert drawn(1) == drawn(1) != drawn(2)
    assert len(set(drawn(1))) == 2


@pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")
def test_exploration_interleaves_scripts_at_their_calls():
    totals = set()

    def scenario(jitterbit):
        files = jitterbit.project.temporary_storage()
        read, write = files.read("n.txt").tag, files.write("n.txt").tag
        add = f'Jitterbit.WriteFile("{write}", +Jitterbit.ReadFile("{read}") + n)'
        code = f"[1].forEach(function (n) {{ {add} }})"
        jitterbit.project.operation("Count", f"<javascript>{code}</javascript>")
        jitterbit.evaluate(f'WriteFile("{write}", 0)')
        jitterbit.start("Count")
        jitterbit.start("Count")
        jitterbit.settle()
        totals.add(jitterbit.evaluate(f'ReadFile("{read}")'))

    explore(scenario, agents=1)
    assert totals == {"1", "2"}
