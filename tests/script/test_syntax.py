import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_jitterbit.errors import ScriptError
from pytest_jitterbit.script import compile_script
from pytest_jitterbit.script.syntax import nodes
from pytest_jitterbit.script.syntax.nodes import walk
from pytest_jitterbit.script.syntax.parser import parse
from pytest_jitterbit.script.syntax.source import Source

SAVED = '// café\ntext = "crème\nbrûlée"; /* ü */\nIf(True, ToUpper(TEXT) + $Unset)\n'


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("frame", ["{}", "<trans>\n{}</trans>\n", "\n<TRANS>{}</Trans>"])
def test_a_script_gives_one_result_however_it_is_saved(run, mark, line_end, frame):
    assert run(mark + frame.format(SAVED).replace("\n", line_end)) == "CRèME\nBRûLéE"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", None),
        ("<trans> // nothing </trans>", None),
        ("<trans>1 // note</trans>", 1),
        ("<trans>// </trans>\n2</trans>", 2),
        ('<trans>"</trans>"</trans>', "</trans>"),
        ('"<trans>" // <trans>', "<trans>"),
        ("id-<trans>1 + 1</trans>/<trans>{3}</trans>.csv", "id-2/{3}.csv"),
        ("it's <trans>1</trans>", "it's 1"),
        ("<trans>1; /*/ */ 2</trans>", 1),
        (r'"\.\\\b"', "\\.\\\b"),
        (".5 + 2.", 2.5),
        ("(1; 2) * 2", 4),
        ("a = b = 3; a + b", 6),
        ("2 ^ 3 ^ 2", 64),
        ("8 - 2 - 1", 5),
        ("!0 == true", True),
        ("!2 ^ 0", False),
        ("date = 1; Date(date) - Date(0)", 1),
        ("$a`~@#$%:?.b = 1", 1),
        ("99999999999999999999", 1e20),
    ],
)
def test_reading(run, source, expected):
    assert run(source) == expected


@pytest.mark.parametrize(
    ("source", "message", "line", "column"),
    [
        ("1;\n  12abc", "Unknown token: '12abc'", 2, 3),
        ("5 % 2", "use Mod", 1, 3),
        ('a = "open', 'no closing "', 1, 5),
        ("1 /* open", r"no closing \*/", 1, 3),
        ("<trans>1", "Missing closing tag", 1, 9),
        ("1</trans>", "no opening", 1, 2),
        ("If(1,\n2", r"'\(' has no closing '\)'", 1, 3),
        ("a = 1\nb = 2", "Expected an operator or ';', but found 'b'", 2, 1),
        ("1;;2", "Expected a value", 1, 3),
        ("Left(,1)", "Expected a value", 1, 6),
        ("1 +", "found the end of the script", 1, 4),
        ("a = [1, 2]", r"written \{1, 2\}", 1, 6),
        ("1 + a = 2", "left hand side", 1, 7),
        ("a[0]++", "after an element", 1, 5),
        ("--5", "Invalid argument to operator --", 1, 1),
        ("If(false, Lenght(1))", r"Did you mean 'Length'\?.*\n.*mock", 1, 11),
        ("left(1)", r"Left can't take 1 argument. It is called as Left\(text, count\)", 1, 1),
        ("If(1, 2, 3, 4)", "can't take 4 arguments", 1, 1),
        ("SfLookup()", "can't take 0 arguments", 1, 1),
        ("Case(true, 1, 2)", "pairs", 1, 1),
        ("ArgumentList(a, 1)", "must be a variable", 1, 17),
        ("a.__class__()", "Expected an operator", 1, 12),
        ('__import__("os")', "no function named", 1, 1),
    ],
)
def test_a_broken_script_is_refused_before_it_runs(source, message, line, column):
    with pytest.raises(ScriptError, match=message) as raised:
        compile_script(source, "Broken")
    assert raised.value.location[:3] == ("Broken", line, column)


def test_names_that_the_compiled_code_uses_are_ordinary_locals(run):
    assert run("host = 1; variables = 2; local0 = 3; __builtins__ = 4; $g = 5; host + variables + $g") == 8


def test_walking_a_tree_gives_its_nodes_in_order():
    tree = parse(Source('$Out =\n  RunScript("<TAG>script:A</TAG>", $in)', "test"))
    assert [(type(node), node.line, node.column) for node in walk(tree)][1:] == [
        (nodes.Assignment, 1, 6),
        (nodes.Global, 1, 1),
        (nodes.Call, 2, 3),
        (nodes.String, 2, 13),
        (nodes.Global, 2, 36),
    ]


PIECES = [
    *"(){}[],;=+-*/^!<>&|\"'\\$.#?\n 1a",
    "If(",
    "While(",
    "Set(",
    "++",
    "/*",
    "//",
    "<trans>",
    "</trans>",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_a_program_or_a_located_error(source):
    try:
        assert compile_script(source, "any", traced=True).name == "any"
    except ScriptError as error:
        assert 1 <= error.location.column <= len(error.location.text) + 1
