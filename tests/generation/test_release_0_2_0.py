"""Files that release 0.2.0 generated, byte for byte, with the ids of the export that it was given."""

import re
from pathlib import Path

import pytest

from pytest_jitterbit.cases.migrating import without_ids
from pytest_jitterbit.generation.writing import shortened_text

from .conftest import Generated, data_in
from .depot import Depot

WRITTEN = sorted(Path(__file__).with_name("release_0_2_0").glob("*.off"))
CASES = sum(len(data_in(each.read_text("utf-8"))["cases"]) for each in WRITTEN)


@pytest.fixture
def folder(pytester):
    folder = pytester.mkdir("cases")
    for path in WRITTEN:
        (folder / path.stem).write_bytes(path.read_bytes())
    return folder


def run(pytester, *options):
    return pytester.runpytest_inprocess("-p", "no:cacheprovider", "-W", "error", "cases", *options)


def text_in(folder):
    return "".join(each.read_text("utf-8") for each in sorted(folder.glob("*.yaml")))


def test_they_pass_as_they_are(pytester, folder):
    Depot(pytester.path, seed=1).pack()
    before = text_in(folder)

    run(pytester).assert_outcomes(passed=CASES)

    assert text_in(folder) == before
    assert re.search(r"\bs\.\w{8}-", before) and re.search(r"\bso\.\w{8}-", before)


def test_what_it_gave_in_vain_is_let_pass_until_an_update_takes_it_out(pytester, folder):
    Depot(pytester.path).pack()
    path = folder / "test_load_orders.jitterbit.yaml"
    nothing = "000000000011: {}\n"
    path.write_text(
        path.read_text("utf-8").replace(nothing, f"{nothing}      variables: {{spare: 1}}\n"), "utf-8"
    )
    assert "spare" in text_in(folder)

    for options in ((), ("--jitterbit-update",), ()):
        run(pytester, *options).assert_outcomes(passed=CASES)

    assert "spare" not in text_in(folder)


@pytest.mark.parametrize(("seed", "generates_first"), [(1, False), (2, False), (2, True)])
def test_one_update_moves_them_to_todays_form(pytester, folder, seed, generates_first):
    Depot(pytester.path, seed).pack()
    # Nothing but the id in their own export tells two namesakes apart.
    for path in folder.glob("test_tidy*") if seed != 1 else ():
        path.unlink()
    if generates_first:
        Generated(pytester, "Orders.jpk")

    result = run(pytester, "--jitterbit-update")

    passed = result.parseoutcomes()["passed"]
    assert result.ret == 0 and passed >= CASES - 2
    text = text_in(folder)
    assert "-0000-4000-" not in text and "# This is" not in text
    assert "emails: []" not in text
    assert text.count("nothing_else: true") == passed
    Depot(pytester.path, seed=3, steps=['WriteToOperationLog("Posting")']).pack()
    run(pytester).assert_outcomes(passed=passed)
    Depot(pytester.path, seed=3).edit("ToUpper(sku)", "ToLower(sku)").pack()
    assert run(pytester).ret == 1


def test_what_they_repeat_is_then_stated_once():
    case = f"    run: Load\n    expect:\n      variables:\n        a: {'x' * 200}\n      nothing_else: true\n"
    text = f"given:\n  credentials: invented\ncases:\n  # Mine\n  a:\n{case}  b:\n{case}"

    short = shortened_text(text, Path())

    assert short.count("x" * 200) == 1 and "  # Mine\n  a:" in short
    assert data_in(short)["cases"] == data_in(text)["cases"]


def test_an_id_with_no_comment_is_known_by_the_case_in_which_it_fails(tmp_path):
    id = "t.00000000-0000-4000-8000-000000000099"
    mock = f"{id} in Load orders: {{name: {id}, operation: Load orders, fails: Down}}"
    text = f"cases:\n  Orders fails:\n    given: {{mocks: {{{mock}}}}}\n    run: Load orders\n"

    assert without_ids(text, Depot(tmp_path).load()) == text.replace(id, "Targets/Orders")
