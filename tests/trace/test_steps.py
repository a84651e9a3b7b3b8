from contextlib import redirect_stdout
from io import BytesIO, TextIOWrapper

import pytest

from pytest_jitterbit import Chunking, Csv, Invoke, ScriptError, SimulationError
from pytest_jitterbit.engine import snapshots
from pytest_jitterbit.reports.tree import render_tree

ROWS = "".join(f"SKU-{number},{number}\n" for number in range(1, 21))
FAILS_ON_17 = 'If(qty == "17", RaiseError("No"), sku)'


def priced(project, mapping, **options):
    step = project.transformation("Price", source=Csv("sku", "qty"), target="csv", mappings={"n": mapping})
    rows, out = project.variable_endpoint("rows"), project.variable_endpoint("out")
    return project.operation("Load", rows.read(), step, out.write(), **options)


def test_each_step_has_what_went_in_and_came_out(jitterbit):
    priced(jitterbit.project, "$last = sku; ToLower(sku)")

    steps = jitterbit.run("Load", {"rows": "A,1\nB,2\n"})["Load"].steps

    assert [(step.kind, step.input, step.output) for step in steps] == [
        ("source", None, "A,1\nB,2\n"),
        ("transformation", "A,1\nB,2\n", "a\nb\n"),
        ("target", "a\nb\n", None),
    ]
    assert [step.variables for step in steps] == [{}, {"last": "B"}, {"out": "a\nb\n"}]
    assert steps[1].name == "Price"


def test_a_scripts_value_is_its_output_and_feeds_a_target(jitterbit):
    project = jitterbit.project
    project.operation("Child", project.script("Note", "$noted = true"))
    sink = project.variable_endpoint("out").write()
    project.operation("Greet", project.script("Make", '"hello"'), Invoke("Child"), sink)

    steps = jitterbit.run("Greet")["Greet"].steps

    assert [(step.name, step.kind, step.input, step.output) for step in steps[:2]] == [
        ("Make", "script", None, "hello"),
        ("Child", "invoke", None, None),
    ]
    assert steps[1].variables == {"noted": True}
    assert steps[2].input == "hello"


def test_a_collection_changed_in_place_is_kept_as_each_step_left_it(jitterbit):
    project = jitterbit.project
    first, second = (
        project.script("A", "$list = {1}; $same = 1"),
        project.script("B", "$list[1] = 2; $same = 1"),
    )
    project.operation("Grow", first, second)

    steps = jitterbit.run("Grow")["Grow"].steps

    assert [step.variables for step in steps] == [{"list": [1], "same": 1}, {"list": [1, 2]}]


def test_the_step_that_fails_is_the_last_and_shows_its_data(jitterbit):
    priced(jitterbit.project, FAILS_ON_17)

    steps = jitterbit.run("Load", {"rows": ROWS})["Load"].steps

    assert [(step.input, step.output) for step in steps] == [(None, ROWS), (ROWS, None)]
    tree = render_tree(jitterbit.trace)
    assert "step 2, 'Price' failed\n    in:  SKU-1,1\n         SKU-2,2" in tree
    assert f"... {len(ROWS)} characters in all" in tree


def test_data_past_the_limit_is_refused_rather_than_given_as_none(jitterbit, monkeypatch):
    monkeypatch.setattr(snapshots, "_MOST_KEPT_BYTES", 5000)
    project = jitterbit.project
    project.operation("Big", *(project.script(name, 'LPad("", 3000)') for name in "AB"))

    kept, dropped = jitterbit.run("Big")["Big"].steps

    assert len(kept.output) == 3000
    with pytest.raises(SimulationError, match="'B' wasn't kept"):
        assert dropped.output is None


@pytest.mark.parametrize(
    ("chunking", "name"),
    [(None, "record 17"), (Chunking(5), "record 2 of chunk 4")],
    ids=["whole", "chunked"],
)
def test_a_failed_mapping_names_its_record_without_changing_the_error(jitterbit, chunking, name):
    priced(jitterbit.project, FAILS_ON_17, chunking=chunking)

    run = jitterbit.run("Load", {"rows": ROWS})

    assert run["Load"].error_location.record == f"{name}: qty = '17', sku = 'SKU-17'"
    assert "17" not in run.error


def test_a_record_of_a_tree_is_named_by_each_loop(jitterbit):
    mappings = {"n": 'If(orders$order.line.qty$ == "x", RaiseError("No"))'}
    jitterbit.project.transformation("Lines", source="xml", target="csv", mappings=mappings)
    line = "<line><qty>{}</qty></line>".format
    data = f"<orders><order>{line(1)}</order><order>{line(2)}{line('x')}</order></orders>"

    with pytest.raises(ScriptError, match=r"for order 2, line 2: orders\$order.line.qty\$ = 'x'"):
        jitterbit.transform("Lines", data)


def test_a_normalized_row_keeps_its_own_number(jitterbit):
    mappings = {"out$row.id$": 'If(sku == "B", RaiseError("No"), sku)'}
    jitterbit.project.transformation("Group", source=Csv("sku", "qty"), target="xml", mappings=mappings)

    with pytest.raises(ScriptError, match="for record 3: sku = 'B'"):
        jitterbit.transform("Group", "A,1\nA,2\nB,3\n")


def test_debug_break_prints_locals_globals_and_the_record(jitterbit, capsys):
    priced(
        jitterbit.project, 'twice = qty + qty; $api_key = "k-123456789"; DebugBreak(qty == "3"); later = 1'
    )

    jitterbit.run("Load", {"rows": "A,2\nB,3\n"})

    assert capsys.readouterr().out.splitlines()[1:] == [
        "  twice = '33'",
        "  $rows = 'A,2\\nB,3\\n'",
        "  $api_key = '********'",
        "  record 2: {'qty': '3', 'sku': 'B'}",
    ]


def test_debug_break_in_a_long_loop_stops_printing(jitterbit, capsys):
    jitterbit.evaluate("i = 0; While(i < 500, DebugBreak(); i++)")

    printed = capsys.readouterr().out
    assert printed.count("DebugBreak in 'script', at script, line 1") == 50
    assert "Give it a condition" in printed


def test_debug_break_suits_a_terminal_that_is_not_utf_8(jitterbit):
    with redirect_stdout(TextIOWrapper(BytesIO(), "cp1252", write_through=True)) as terminal:
        jitterbit.evaluate('city = "Łódź"; DebugBreak()')

    assert b"city = '\\u0141\xf3d\\u017a'" in terminal.buffer.getvalue()
