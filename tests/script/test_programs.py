"""What the engine sees of a compiled script: its source paths and its probes."""

import traceback

import pytest

from pytest_jitterbit.errors import OperationError, ScriptError
from pytest_jitterbit.script import compile_script

ROW = {"Sku": "A1", "sku": "a1", "Qty": 2, "?no": 3, "PUB:po?line.Id": 4, "r$o#.n$": [5], "[r$o.]": "<o/>"}
FIELDS = frozenset({"Sku", "sku", "Qty"})


@pytest.mark.parametrize(
    ("source", "paths", "expected"),
    [
        ("{Sku, sku, QTY, Qty}", ("Sku", "sku", "Qty"), ["A1", "a1", 2, 2]),
        ("{?no, PUB:po?line.Id, r$o#.n$[0], [r$o.]}", tuple(ROW)[3:], [3, 4, 5, "<o/>"]),
        ("Qty = Qty + 1; Qty", ("Qty",), 3),
        ("qty = 7; {qty, Qty, QTY}", ("Qty",), [7, 2, 7]),
        ("If(false, qty = 7); qty", ("Qty",), 2),
        ("AddToDict(Qty, 1, 1); Qty", ("Qty",), {"1": 1}),
        ("ArgumentList(Qty); {!Qty, Qty}", (), [True, None]),
        ("other = 1; other", (), 1),
    ],
)
def test_a_mapping_reads_its_source(host, source, paths, expected):
    program = compile_script(source, "test", fields=FIELDS)
    assert program.paths == paths
    assert program.run(host, sources=[lambda path=path: ROW[path] for path in paths]) == expected


@pytest.mark.parametrize(
    ("source", "path"),
    [
        ("<trans>\nQty; // as is\n</trans>", "Qty"),
        ("QTY", "Qty"),
        ("a$b.", "a$b."),
        ("other", None),
        ("Qty + 1", None),
        ("", None),
    ],
)
def test_a_lone_path_is_recognized(source, path):
    assert compile_script(source, "test", fields=FIELDS).only_path == path


def test_a_path_outside_a_transformation_fails_when_it_is_reached(run):
    assert run("If(false, order.id, 1)") == 1
    with pytest.raises(ScriptError, match="order.id is a source path") as raised:
        run("Eval(order.id, 1)")
    assert raised.value.location.column == 6


TRACED = """\
i = 0;
While(i++ < 3,
  If(i > _1,
    $big = 1));
Case(_1 == 0,
  RaiseError("zero"));
Case(true, 1)"""


@pytest.mark.parametrize(
    ("argument", "missed"),
    [
        (1, [(5, "Case at column 1: branch 1"), (6, "")]),
        (9, [(3, "If at column 3: true"), (4, ""), (5, "Case at column 1: branch 1"), (6, "")]),
    ],
)
def test_a_traced_program_reports_what_it_reached(host, argument, missed):
    program, hits = compile_script(TRACED, "test", traced=True), set()
    program.run(host, [argument], hits=hits)
    assert [probe[:2] for index, probe in enumerate(program.probes) if index not in hits] == missed


def test_a_failing_run_reports_only_what_it_reached(host):
    program, hits = compile_script(TRACED, "test", traced=True), set()
    with pytest.raises(OperationError):
        program.run(host, [0], hits=hits)
    assert {probe[:2] for index, probe in enumerate(program.probes) if index not in hits} == {
        (3, "If at column 3: false"),
        (5, "Case at column 1: no match"),
        (7, ""),
        (7, "Case at column 1: branch 1"),
    }


def test_programs_are_compiled_once_and_untraced_by_default():
    assert compile_script(TRACED, "test") is compile_script(TRACED, "test")
    assert compile_script(TRACED, "test").probes == ()


def test_a_traceback_shows_the_scripts_name_and_line(host):
    with pytest.raises(OperationError) as raised:
        compile_script("1;\n1 / 0", "Ratio").run(host)
    assert 'File "<jitterbit script Ratio>", line 2' in "".join(traceback.format_exception(raised.value))
