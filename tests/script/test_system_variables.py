import pytest

from pytest_jitterbit import Harmony, ScriptError, UnknownNameError, UnsupportedError
from pytest_jitterbit.script.system_variables import SystemVariables
from pytest_jitterbit.script.variables import Variables

from .variable_page import PAGE, page


def test_the_page_is_current():
    assert PAGE.read_text("utf-8") == page(), "Run: python tests/script/variable_page.py"


@pytest.mark.parametrize(
    "script",
    [
        "$jitterbit.source.file_limt = 1",
        "$Jitterbit.Source.FileLimit",
        "$jiterbit.source.file_limit = 1",
        'Set("jitterbit.source.file_limits", 1)',
        'Eval(Get("$jitterbit.source.files_limit"), 0)',
    ],
)
def test_a_near_miss_in_a_script_stops_the_test(jitterbit, script):
    with pytest.raises(ScriptError, match=r"Did you mean \$jitterbit.source.file_limit\?"):
        jitterbit.evaluate(script)


def test_a_near_miss_given_to_a_run_stops_the_test(jitterbit):
    with pytest.raises(UnknownNameError, match=r"Did you mean \$jitterbit.target.xml.prettify\?"):
        jitterbit.evaluate("1", {"jitterbit.target.xml.prettyfy": False})


@pytest.mark.parametrize(
    "name",
    ["jitterbit.connect.batch.ids", "jitterbit.api.request.parameters.name", "jitter", "jitney.source.size"],
)
def test_any_other_name_is_an_ordinary_global(jitterbit, name):
    assert jitterbit.evaluate(f"/* $jitterbit.source.file_limt */ ${name} = 3; ${name}") == 3


def test_a_near_miss_can_be_let_through():
    with Harmony(ignored_variables="$jitterbit.source.file_limt, Jitterbit.Source.Sizez") as jitterbit:
        assert jitterbit.evaluate("$jitterbit.source.file_limt = 1", {"jitterbit.source.sizez": 1}) == 1


def test_one_that_is_not_simulated_is_refused_only_when_set_and_not_ignored():
    name = "md5.hash.use.file.mode.string.only"
    on, off = (Variables({f"jitterbit.{name}": value}) for value in ("true", 0))

    SystemVariables(off).refuse(name)
    SystemVariables(on, {f"jitterbit.{name}"}).refuse(name)
    with pytest.raises(UnsupportedError, match=f'ignored_variables="jitterbit.{name}"'):
        SystemVariables(on).refuse(name)


def test_a_null_element_can_go_without_its_nil_attribute(jitterbit):
    jitterbit.project.transformation("Blank", target="xml", mappings={"order$note$": "Null()"})
    without = {"jitterbit.target.xml.include_nil_attribute": False}

    assert "<note xsi:nil" in jitterbit.transform("Blank")
    assert "<note/>" in jitterbit.transform("Blank", variables=without)


def test_a_dated_success_file_stops_the_test(jitterbit):
    read = jitterbit.project.temporary_storage().read("a.csv", success_folder="/done")
    jitterbit.project.operation("Load", "$jitterbit.target.append_date_to_success_file = true", read)
    jitterbit.agents.write("a.csv", "pen")

    with pytest.raises(UnsupportedError, match="append_date_to_success_file is set"):
        jitterbit.run("Load")
