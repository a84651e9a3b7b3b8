"""Guards ask a script's syntax tree, so neither a comment nor a lookalike can satisfy one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_jitterbit import Csv, Harmony, Invoke, JitterbitError, Project, UnknownNameError
from pytest_jitterbit.script import usage_of

WORDS = [
    "Zebra(1)",
    "qtty = 2",
    "$dryrun",
    'RunScript("Helper")',
    "<TAG>operation:Send</TAG>",
    "Write",
    "IsNil(qty)",
    "$jitterbit.source.file_limt",
    "<javascript>",
    "orders$order.sku$",
    "[unset]",
    "'",
]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)
COMMENTS = st.one_of(TEXTS.map("// {}\n".format), TEXTS.map("/* {} */".format))


def unknown_function(jitterbit, comment):
    jitterbit.project.operation("A", f"{comment} $a = 1;")
    jitterbit.mock("Zebra")
    return jitterbit.run("A").variables


def wrong_operation(jitterbit, comment):
    jitterbit.project.operation("Send", '"data"', jitterbit.project.ftp("Partner").write("out.txt"))
    jitterbit.project.operation("Main", f'{comment} WriteToOperationLog("Write");', Invoke("Send"))
    jitterbit.mock("Write", operation="Main")
    return jitterbit.run("Main").log


def function_in_the_wrong_operation(jitterbit, comment):
    jitterbit.project.operation("Send", "$id = GUID()")
    jitterbit.project.operation("Main", f"{comment} 1;", Invoke("Send"))
    jitterbit.mock("GUID", operation="Main")
    return jitterbit.run("Main").log


def misspelt_field(jitterbit, comment):
    jitterbit.project.transformation(
        "T", source=Csv("qty"), target="csv", mappings={"q": f"{comment} qtty + 1"}
    )
    return jitterbit.transform("T", "1\n")


def misspelt_variable(jitterbit, comment):
    jitterbit.project.operation("A", f"{comment} $dry_run;")
    return jitterbit.run("A", {"dryrun": "true"}).variables


def sound_mapping(jitterbit, comment):
    mappings = {"json$n$": f"{comment} Int(qty) * 2 {comment}"}
    jitterbit.project.transformation("T", source=Csv("qty"), target="json", mappings=mappings)
    return jitterbit.transform("T", "4\n")


def outcome(scenario, comment):
    try:
        with Harmony(project=Project(variables={"dry_run": "false"})) as jitterbit:
            result = scenario(jitterbit, comment)
    except JitterbitError as error:
        return error.message
    return result


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        (unknown_function, "named no component, and no function"),
        (wrong_operation, "is limited to 'Main', which didn't use it"),
        (function_in_the_wrong_operation, "is limited to 'Main', which didn't use it"),
        (misspelt_field, "Did you mean 'qty'?"),
        (misspelt_variable, "Did you mean 'dry_run'?"),
        (sound_mapping, '{"n": 8}'),
    ],
)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(comment=COMMENTS)
def test_a_comment_changes_no_result_and_no_verdict(scenario, expected, comment):
    assert expected in outcome(scenario, "")
    assert outcome(scenario, comment) == outcome(scenario, "")


def test_an_operation_may_use_what_it_names_by_a_computed_reference():
    with Harmony() as jitterbit:
        jitterbit.project.script("Helper", "1;")
        jitterbit.project.operation("Other", 'RunScript("Helper")')
        jitterbit.project.operation("Main", 'If($wanted != "", RunScript($wanted))', Invoke("Other"))
        helper = jitterbit.mock("Helper", operation="Main")

        jitterbit.run("Main", {"wanted": ""})

    helper.assert_not_called()


def test_a_variable_that_only_a_setting_uses_is_no_slip():
    project = Project(variables={"folder1": "a"})
    project.operation("A", '"x"', project.temporary_storage().write("[folder2]/f"))
    with Harmony(project=project) as jitterbit:
        assert list(jitterbit.run("A", {"folder2": "b"}).agent.files) == ["b/f"]
        assert jitterbit.evaluate("$folder3", {"folder3": "c"}) == "c"
        with pytest.raises(UnknownNameError, match="Did you mean 'folder1'"):
            jitterbit.run("A", {"folder3": "c"})


def test_what_a_script_writes():
    usage = usage_of(
        '$a = 1; $b++; Set("C", 1); Set("d_" + x, 1); RegExMatch("", "", "e", name); AddToDict(f, 1, $g);'
        'DBExecute("db", "", $h); ArgumentList(i, $j); Get("k")'
    )

    assert list(usage.written_globals.values()) == ["a", "b", "C", "e", "h", "j"]
    assert (usage.written_prefixes, usage.written_locals) == (["d_"], {"f", "i"})
    assert usage.globals.keys() - usage.written_globals.keys() == {"g", "k"}
