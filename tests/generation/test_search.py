"""The cases that are found, and the edits that they notice."""

import re
from itertools import combinations

import pytest


@pytest.mark.parametrize(
    "condition",
    [
        'kind == "Closed"',
        'ToUpper(Trim(kind)) == "A" && other != ""  && Int(total) <= 20',
        'Left(kind, 2) == "XY"',
        'ToUpper(Left(kind, 6)) == "PREFIX"',
        "Length(kind) > 40",
        'Index(kind, "-") >= 0',
        'RegExMatch(kind, "[A-C]{2}\\\\d+") >= 0 && IsInteger(other)',
        'InList(kind, "a", "b") > 0',
        'kind + "/" + other == other + "/" + other',
        "Date(sent) > Now()",
        "Bool(other)",
        '$mode == "full"',
        'x = Split(kind, ":"); x[1] == "b"',
    ],
)
def test_a_condition_comes_out_both_ways(generate, rows, condition):
    *before, test = condition.split("; ")
    rows(["kind", "other", "total", "sent"], {"a": "; ".join([*before, f'If({test}, "yes", "no")'])})

    assert generate().is_complete


def test_every_arm_and_boundary_is_tried_and_named(generate, rows):
    arms = 'Case(kind == "a", 1, kind == "b", 2, kind == "c", 3, kind == "d", 4)'
    rows(["kind", "total"], {"a": arms, "b": "If(Double(total) >= 500, $big = total)"})

    suite = generate()

    assert suite.is_complete
    assert "500" in suite.values_of("big")
    assert any(name.startswith("kind is a") for name in suite.cases)


def test_a_function_that_leaves_ordinary_data_alone_gets_some_that_it_changes(export, generate, rows):
    rows(["name", "note"], {"a": "Left(name, 50)", "b": 'Replace(note, ";", "")'})
    suite = generate()
    stored = dict(export.files)

    for old, new in (("name, 50", "name, 51"), ('";"', '":"')):
        export.files = {name: text.replace(old, new) for name, text in stored.items()}
        export.pack()
        assert not suite.passes()


def test_the_cache_is_tried_with_and_without_an_entry(export, generate):
    export.running("Since", '$since = ReadCache("last") + If(IsNull(ReadCache("last")), "ever")')

    assert {re.sub(r"\d+", "", each) for each in generate().values_of("since")} == {"Last ", "ever"}


def test_a_value_is_traced_back_through_another_operation(export, generate, rows):
    second = export.running("Judge", 'If($last == "<Closed>", $shut = 1)')
    rows(["state"], {"a": '$last = "<" + state + ">"'}, success_operation_id=second)

    assert "state is Closed" in generate().cases


def test_a_lookup_finds_a_key_that_another_file_gave(export, generate, rows):
    orders = rows(["plant", "bin"], {"a": "$sites[ToUpper(plant + bin)]"}, "Orders")
    sites = rows(
        ["a", "b", "label"], {"c": "$sites[ToUpper(a + b)] = label"}, "Sites", success_operation_id=orders
    )
    export.running("Start", "$sites = Dict()", success_operation_id=sites)

    assert generate().typical["files"]["Temporary Storage"]["Orders.out"].startswith("Label ")


@pytest.mark.parametrize(
    "read",
    ["$sites[key]", "$sites[key][2]", '$sites[key]["town"]', "site = $sites[key]; Int(site[6]) + 1"],
)
def test_a_dictionary_that_is_given_has_the_first_key_that_is_looked_up(generate, rows, read):
    rows(["plant", "bin"], {"a": f'key = ToUpper(plant + bin); If(HasKey($sites, key), {read}, "none")'})

    found, *missed = generate().typical["files"]["Temporary Storage"]["Load.out"].split()

    assert found.isdigit() and missed == ["none", "none"]


def test_a_record_is_repeated_for_a_condition_that_drops_duplicates(export, generate, rows):
    load = rows(["sku"], {"/PRECONDITION/": "new = !HasKey($seen, sku); $seen[sku] = 1; new", "a": "sku"})
    export.running("Start", "$seen = Dict()", success_operation_id=load)

    files = generate().cases["sku is repeated"]["expect"]["files"]

    assert len(files["Temporary Storage"]["Load.out"].splitlines()) == 2


def test_on_fail_and_a_callers_handling_run_with_no_outside_call(export, generate):
    child = export.running("Child", "1", failure_operation_id=export.running("Alert", "2"))
    export.running("Main", f'If(!RunOperation("op.{child}"), RaiseError(GetLastError()))')

    suite = generate()

    assert suite.is_complete
    assert list(suite.cases) == ["typical data", "Child fails"]


def test_an_operation_that_its_root_never_starts_is_run_alone(export, generate):
    child = export.running("Child", "$got = $from_main")
    export.running("Main", f'$from_main = 1; If(false, RunOperation("op.{child}"))')

    case = generate().cases["Child runs alone"]

    assert case["expect"]["variables"] == {"got": case["given"]["variables"]["from_main"]}


def test_what_a_global_that_nothing_sets_does_today_is_recorded(export, generate):
    export.operation("Save", export.script("Text", '"a"'), export.target("Out", file_name="[Slip].txt"))

    suite = generate()

    assert "Slip" in suite.given["variables"]
    [hazard] = suite.cases["the globals that nothing sets have no value"]["expect"]["hazards"]
    assert hazard["kind"] == "unset-placeholder"


def swap(export, one, other):
    for name, text in export.files.items():
        if "Transformation" in name:
            parts = (f"\n{one}\n", "\0", f"\n{other}\n")
            export.files[name] = text.replace(*parts[:2]).replace(parts[2], parts[0]).replace(*parts[1:])
    export.pack()


def test_a_swap_of_any_two_booleans_is_noticed(export, generate, rows):
    names = [f"f{number}" for number in range(8)]
    rows([f'<Field name="{name}" type="Boolean"/>' for name in names], {f"to_{name}": name for name in names})
    suite = generate()

    [records] = suite.given["files"]["Load in"].values()
    alike = next((a, b) for a, b in combinations(names, 2) if all(row[a] == row[b] for row in records))

    swap(export, *alike)

    assert not suite.passes()


def test_a_swap_in_output_that_nothing_takes_is_noticed(export, generate):
    layout = export.document("a", "b")
    transformation = export.transformation(
        "Map", {"[]": "[]", "a": "a", "b": "b"}, source=layout, target=layout
    )
    export.operation("Load", export.source("In", file_name="in.csv"), transformation)
    suite = generate()

    swap(export, "a", "b")

    assert list(suite.typical["steps"]) == ["Map"]
    assert not suite.passes()


def test_a_second_run_doesnt_spell_out_a_steps_output_again(export, generate, rows):
    layout = export.document("a")
    dropped = export.transformation(
        "Map", {"[]": "[]", "a": 'a + LPad("!", 99)'}, source=layout, target=layout
    )
    drop = export.operation("Drop", export.source("In", file_name="in.csv"), dropped)
    rows(["sku"], {"a": "sku"}, success_operation_id=drop)

    suite = generate()

    assert len(suite.cases["it runs twice"]["expect"]["steps"]["Map"]) == 2
    assert suite.text.count("!") == 3


def test_a_long_value_is_stated_once_however_many_cases_expect_it(export, generate, rows):
    columns = [f"column{number}" for number in range(30)]
    small = rows(["kind"], {"a": 'If(kind == "x", 1, 2)'}, "Small")
    rows(columns, {name: name for name in columns}, "Wide", success_operation_id=small)

    suite = generate()

    files = suite.cases["kind is x"]["expect"]["files"]["Temporary Storage"]
    assert sorted(files["Small.out"].split()) == ["1", "2", "2"]
    assert files["Wide.out"] == suite.typical["files"]["Temporary Storage"]["Wide.out"]
    assert suite.text.count(files["Wide.out"].splitlines()[0]) == 1


@pytest.mark.parametrize(("append", "written"), [(1, "xx"), (0, "x")])
def test_a_second_run_tells_appending_from_overwriting(export, generate, append, written):
    target = export.target("Journal", file_name="journal", append_file=append)
    export.operation("Note", export.script("Text", '"x"'), target)

    files = generate().cases["it runs twice"]["expect"]["files"]

    assert [*files.values()] == [{"journal": written}]
