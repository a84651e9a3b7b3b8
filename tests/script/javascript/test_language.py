import subprocess
import sys

import pytest

from pytest_jitterbit import ScriptError, ScriptFailedError
from pytest_jitterbit.script import compile_script


@pytest.mark.parametrize(
    "code",
    [
        "let a = 1",
        "const a = 1",
        "for (let i = 0; i < 1; i++);",
        "for (const key in {});",
        "for (var item of []);",
        "var f = x => x",
        "var s = `a`",
        "class A {}",
        "function f(a = 1) {}",
        "function f(...rest) {}",
        "function f(a,) {}",
        "f(1,)",
        "f(...[1])",
        "function* f() {}",
        "async function f() {}",
        "var [a] = [1]",
        "var {a} = {}",
        "var a, b = {a}",
        "var b = {['a']: 1}",
        "var b = {f() {}}",
        "var b = {get() {}}",
        "var b = 2 ** 3",
        "var b = a ?? 1",
        "var b = a?.b",
        "var b = a?.[0]",
        "var b = a?.()",
        "a ||= 1",
        "var n = 0b1",
        "var n = 1_000",
        "var n = 1n",
        r"var s = '\u{41}'",
        "var r = /a/s",
        "var r = /a/gyi",
        "var r = /(?<=a)b/",
        "var r = /[(](?<name>a)/",
        "try {} catch {}",
        "import a from 'a'",
        "import('os')",
        "function f() { new.target }",
    ],
)
def test_newer_syntax_is_refused_even_where_it_would_not_run(jitterbit, code):
    with pytest.raises(ScriptError, match="isn't in ECMAScript 5.1") as raised:
        jitterbit.evaluate(f"<javascript>\nif (false) {{\n{code}\n}}</javascript>")
    assert raised.value.location.line == 3
    assert not isinstance(raised.value, ScriptFailedError)


@pytest.mark.parametrize(
    "code", ["var a = ;", "a b", "break;", "return 1", "var r = /(/", "1 = 2", "var s = “a”", "f('a", "}"]
)
def test_bad_syntax_is_located(jitterbit, code):
    with pytest.raises(ScriptError) as raised:
        jitterbit.evaluate(f"<javascript>\nvar é = '😀';\n{code}\n</javascript>")
    assert raised.value.location.line == 3
    assert not isinstance(raised.value, ScriptFailedError)


def test_columns_count_characters(jitterbit):
    with pytest.raises(ScriptError) as raised:
        jitterbit.evaluate("<javascript>var é = '😀'; let a</javascript>")
    assert raised.value.location.column == 26


@pytest.mark.parametrize("source", ["<javascript>var a", "<javascript>var a</javascript> more"])
def test_the_closing_tag_ends_the_script(jitterbit, source):
    with pytest.raises(ScriptError, match="must end with </javascript>"):
        jitterbit.evaluate(source)


def test_a_script_reads_the_same_however_it_was_saved(jitterbit, tmp_path):
    assert jitterbit.evaluate("\ufeff\r\n<JavaScript>\r\nSetScriptResult(1) // one</JavaScript>\r\n") == 1
    assert jitterbit.evaluate('"<javascript>"') == "<javascript>"
    (tmp_path / "bare.js").write_text("\ufeffSetScriptResult([1].length) // no tags", encoding="utf-8")
    assert jitterbit.evaluate(tmp_path / "bare.js") == 1
    (tmp_path / "other.js").write_text("\n<trans>Length('ab')</trans>", encoding="utf-8")
    assert jitterbit.evaluate(tmp_path / "other.js") == 2


ABSENT = """
    Map Set WeakMap Promise Symbol Proxy Reflect BigInt Uint8Array globalThis Object.assign Object.values
    Object.entries Array.from [].includes [].find [].fill [].flat ''.includes ''.startsWith ''.padStart
    ''.repeat ''.replaceAll Number.isInteger Math.trunc atob performance console setTimeout require std os
    fetch XMLHttpRequest python RunOperation"""


@pytest.mark.parametrize("name", ABSENT.split())
def test_what_is_newer_or_reaches_outside_is_not_there(result_of, name):
    assert result_of(f"typeof {name}") == "undefined"


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("r = 0; if (r) r = 1 // no\nelse r = 2 // yes\n", 2),
        ("r = 0; if (1) if (0) r = 1; else r = 2", 2),
        ("r = 0; if (0) if (0) r = 1\nr += 5", 5),
        ("r = 0; if (0) r = 1; else if (0) r = 2; else if (1) r = 3", 3),
        ("r = 0; a: for (;;) { for (var i = 0; ; i++) { if (++r > 3) break a; continue a } }", 4),
        ("r = 0; a: while (r < 3) { r++; continue a }", 3),
        ("r = 0; do r++; while (r < 3)\nr *= 2", 6),
        ("r = 0; for (var i = 0, j = 5; i < j; i++, j--) r++", 3),
        ("r = 0; while (r++ < 3);", 4),
        ("r = ''; for (var key in {a: 1, b: 2}) r += key", "ab"),
        ("r = ''; for (var key in [7]) r += key; for (key in function () {}) r += key", "0"),
        ("r = ''; switch (1) { case 1: r += 'a'\ncase 2: r += 'b' }", "ab"),
        ("r = ''; switch (9) { case 1: default: r += 'd'; case 2: r += 'b' } switch (1) {}", "db"),
        ("r = 1 ? 0 ? 'a' : 'b' : 'c'", "b"),
        ("r = f(); function f() { return(g)(); function g() { return 1 } }", 1),
        ("function f() { 'use strict'\nreturn this } r = f() === undefined", True),
        ("'use strict'; var r; try { undeclared = 1 } catch (e) { r = e.name }", "ReferenceError"),
        ("function f() { return\n1 } r = typeof f()", "undefined"),
        ("function A() { this.a = 1 } r = new A().a + (new A).a + new (function () { return A }())().a", 3),
        ("function f() { return function () { this.a = 2 } } r = (new new f()).a", 2),
        ("r = {get a() { return this.b }, set a(v) { this.b = v * 2 }, get: 1, }; r.a = 2; r = r.a", 4),
        ("with ({a: 3}) r = a", 3),
        (
            "r = ''; try { try { throw 'a' } finally { r += 'f' } } catch (e) { r += e } finally { r += 1 }",
            "fa1",
        ),
        ("function f() { try { throw null } catch (e) { throw e } finally { return 1 } } r = f()", 1),
        ("try { throw null } catch (e) { r = e === null }", True),
        ("try { new Array(-1) } catch (e) { r = e instanceof RangeError }", True),
        ("var of = 1, async = 2, get = 3; r = {let: of, class: async}.class + get + 010", 13),
        ("function f(a) { return eval('var b = 2; a + b') } r = f(1)", 3),
        ("var e = eval; r = e('({a: 1})').a + this.eval('1;var z') + eval(1)", 3),
        ("r = new Function('a', 'b', 'return a * b')(2, 3) + (Object instanceof Function)", 7),
        ("try { eval('x => x') } catch (e) { r = e.name }", "SyntaxError"),
        (r"r = 'a1b22'.replace(/\d+/g, function (n) { return n.length }) + 'a, b'.split(/,\s*/)", "a1b2a,b"),
        (r"var p = /(\w)[(?<]/g; p.exec('a?b<'); r = p.exec('a?b<')[1] + p.lastIndex", "b4"),
        ("r = [3, 1, 2].sort().concat([4]).map(function (n) { return n * 2 }).join('')", "2468"),
        ("r = Array.prototype.slice.call('abc', 1).join() + 'abc'.substr(-1)", "b,cc"),
        ("var Map = 1, JSON = 2, Error = 3; Array.prototype.at = function () { return 4 }; r = [].at()", 4),
        ("r = 'a\0é😀'.length", 5),
    ],
)
def test_code_means_what_the_standard_says(host, code, expected, traced):
    program = compile_script(f"<javascript>{code}\nSetScriptResult(r)</javascript>", "test", traced=traced)
    assert program.run(host) == expected


def test_a_newer_pattern_made_at_run_time_is_refused(result_of):
    with pytest.raises(ScriptError, match="lookbehind.* isn't in ECMAScript 5.1"):
        result_of("0", "try { new RegExp('(?<=a)b').test('ab') } catch (e) {}")


def test_nothing_lasts_from_one_script_to_the_next(result_of):
    result_of("0", "var kept = 1; Array.prototype.extra = 1")
    assert result_of("typeof kept + typeof [].extra") == "undefinedundefined"


def test_the_engine_is_imported_on_first_use():
    code = """if True:
        import sys, threading
        from pytest_jitterbit import Harmony
        with Harmony() as harmony:
            harmony.evaluate("1 + 1")
            assert not {"_quickjs", "tree_sitter"} & set(sys.modules)
            harmony.evaluate("<javascript></javascript>")
            assert "_quickjs" in sys.modules and threading.active_count() == 1
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_without_the_engine_a_script_is_read_and_only_running_it_stops(pytester):
    program = pytester.makepyfile(
        """
        import sys
        sys.modules["_quickjs"] = None
        from pytest_jitterbit import Harmony
        from pytest_jitterbit.script import usage_of

        script = "<javascript>var $total = 1</javascript>"
        assert "total" in usage_of(script).globals
        with Harmony() as jitterbit:
            print(jitterbit.evaluate("1 + 1"))
            jitterbit.evaluate(script)
        """
    )

    result = pytester.runpython(program)

    assert result.outlines == ["2"]
    result.stderr.fnmatch_lines(["*UnsupportedError: JavaScript needs quickjs-ng*pip install quickjs-ng`."])
