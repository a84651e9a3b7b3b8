"""Which missed edits are shown, in what order, and with what help."""

import re
from textwrap import dedent

import pytest

from pytest_jitterbit import Csv, Project
from pytest_jitterbit.analysis.control import situations
from pytest_jitterbit.analysis.graph import graph_of
from pytest_jitterbit.mutation import telling
from pytest_jitterbit.mutation.campaign import Campaign
from pytest_jitterbit.mutation.marking import marked
from pytest_jitterbit.script import usage_of
from tests.salesforce.test_exports import add_upsert, connector  # noqa: F401
from tests.salesforce.test_wizard_scripts import HEADER, SESSION, signed

RANKED = """
def test_it(jitterbit):
    project = jitterbit.project
    files, staging = project.ftp("Files"), project.temporary_storage("Staging")
    notes = project.transformation("Notes", target="csv", mappings={"n": "1"})
    prices = project.transformation("Prices", target="csv", mappings={"total": "// Why.\\n$rate"})
    scripts = {"Count": "$count = 1", "Guard": "If($closed, RaiseError('Closed'))", "Rate": "$rate = 2"}
    steps = [project.script(*each) for each in scripts.items()]
    keep, send = staging.write("n-[unique].csv"), files.write("out-[unique].csv")
    project.operation("Keep", notes, keep)
    project.operation("Send", *steps, Invoke("Keep"), prices, send)
    jitterbit.remote("Files")
    jitterbit.run("Send")
"""


def components_by_heading(result):
    blocks = (block.splitlines() for block in result.section.split("\n\n"))
    return {
        first: [each.split("'")[1] for each in rest if re.match(r"  \w+ '", each)] for first, *rest in blocks
    }


def test_survivors_are_ranked_by_whether_they_change_data_that_leaves(mutate):
    found = components_by_heading(mutate(RANKED))

    assert list(found.items())[:3] == [
        ("Survived, and may change data that leaves the project:", ["Prices", "Rate"]),
        ("Survived, and may change what runs or how it ends:", ["Send", "Guard"]),
        ("Survived, and seem to change only variables, logs or temporary files:", ["Notes", "Count"]),
    ]


def test_a_dropped_mapping_is_shown_by_its_code_with_its_operation_its_tests_and_advice(mutate):
    assert re.sub(r"\b[0-9a-f]{8}\b", "ID", mutate(RANKED).section).splitlines()[1:6] == [
        "  transformation 'Prices'",
        "    ID  mapping total, line 2, dropped mapping:  «$rate»  ->  (nothing)",
        "        Add a test in which this field has a value, and check what is sent.",
        "    Used by 'Send'.",
        "    Tried on test_inner.py::test_it.",
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("a >= 10", "a > 10", ["a >«=» 10", "a > 10"]),
        ("f(false)", "f(true)", ["f(«false»)", "f(«true»)"]),
        ("x = Trim(i);", "x = i;", ["x = «Trim(»i«)»;", "x = i;"]),
        ("If(a,", "If(!(a),", ["If(a,", "If(«!(»a«)»,"]),
        ("Send(a);", "Null();", ["«Send(a)»;", "«Null()»;"]),
        ("'http://a' // b", "'http://aX' // b", ["'http://a'", "'http://a«X»'"]),
        ("/* It's\nlong. */ a", "", ["«a»", "(nothing)"]),
        (
            "http://<trans>1</trans>",
            "http://<trans>2</trans>",
            [f"http://<trans>«{n}»</trans>" for n in "12"],
        ),
    ],
)
def test_the_characters_that_change_are_marked(before, after, expected):
    sides = marked(before, after, is_code=True)

    assert ["".join(f"«{text}»" if changes else text for text, changes in each) for each in sides] == expected


def test_mappings_that_differ_only_in_comments_are_not_swapped(edits_of):
    project = Project()
    project.transformation("T", source=Csv("a"), target="csv", mappings={"x": "a // One.", "y": "a // Two."})

    assert [each.kind for each in edits_of(project)] == ["dropped mapping"] * 2


def test_what_the_wizard_wrote_is_edited_only_if_the_user_changed_it(export, connector, edits_of):  # noqa: F811
    off, on = f"{HEADER}AllOrNoneHeader$allOrNone$", f"{HEADER}EmailHeader$triggerUserEmail$"
    session = signed('Get("__Salesforce.SessionID")')
    add_upsert(export, connector, {SESSION: session, off: signed("false"), on: signed("true")})

    parts = {each.part for each in edits_of(export.load()) if HEADER in each.part}

    assert parts == {f"mapping {on}"}


@pytest.mark.parametrize(
    ("use", "total"),
    [
        ("", 2),
        ("""jitterbit.evaluate('RunScript("<TAG>script:Spare</TAG>")')""", 4),
        ("""project.operation("Other", 'RunScript("<TAG>script:Spare</TAG>")')""", 5),
        ("""project.operation("Other", 'RunScript($tag)')""", 5),
        ("""project.operation("Other", spare); project.replace("Spare", lambda context: None)""", 4),
    ],
    ids=["nothing", "a test", "an operation", "a computed tag", "a step that the test replaces"],
)
def test_a_component_counts_only_if_something_uses_it(mutate, use, total):
    result = mutate(f"""
    def test_it(jitterbit):
        project = jitterbit.project
        spare = project.script("Spare", "$b = 1")
        {use}
        jitterbit.run(project.operation("Load", "$a = 1"))
    """)

    assert result.score == (0, total)
    assert ("Not in use, and so not scored: script 'Spare'." in result.section) is (not use)


def test_a_long_list_is_cut_to_the_foremost_of_each_component(mutate):
    source = """
    def test_it(jitterbit):
        long = jitterbit.project.script("Long", ";".join(f"$v{n} = 1" for n in range(15)))
        jitterbit.run(jitterbit.project.operation("Load", long, jitterbit.project.script("Short", "$a = 1")))
    """

    section = mutate(source).section

    assert section.count("  ->  ") == 20
    assert "  Add -v to list 12 more:\n    script 'Long': 12\n" in section
    assert mutate(source, "-v").section.count("  ->  ") == 32


@pytest.fixture
def priced(export, pytester):
    """Its one case checks no price. The rate's first value is never read."""
    mappings = {"price": "$rate = 1; $rate = 5; If(Int(n) >= 10, 4, $rate)"}
    price = export.transformation(
        "Price", mappings, source=export.document("n"), target=export.document("price")
    )
    source = export.source("In", "GlobalData", locator="rows")
    target = export.target("Out", "LocalFile", locator="out", file_name="out.csv")
    export.operation("Load", source, price, target)
    pytester.mkdir("cases").joinpath("test_load.jitterbit.yaml").write_text(
        dedent(f"""
        project: {export.pack().as_posix()}
        cases:
          loads:
            given: {{variables: {{rows: "1\\n50\\n"}}}}
            run: Load
            expect: {{status: Success}}
        """),
        encoding="utf-8",
    )


def test_the_case_that_is_given_catches_its_edit(priced, mutate, pytester):
    first = mutate("")
    told, _, rest = first.section.partition("\n\n")
    boundary = re.search(r"(\w+)  mapping price, line 2, moved boundary", told)[1]
    only = f"--jitterbit-mutate-only={boundary}"
    case = re.search(r"^ {10}project:.*\n(?: {10}.*\n|\s*\n)+", mutate("", only).section, re.M)[0]
    (pytester.path / "cases/test_new.jitterbit.yaml").write_text(dedent(case), encoding="utf-8")

    assert told.startswith("Survived, though an input shows the difference:")
    assert re.search(r"Add a test that runs 'Load' with: .*10.*\n +With the edit, and without: .*5.*4", told)
    assert re.search(r"no input that was tried shows a difference:.*\$rate = «2»", rest, re.S)
    assert mutate("", only).score == (1, 1)


def test_the_searches_are_bounded(priced, mutate, monkeypatch):
    monkeypatch.setattr(telling, "_MOST_SEARCHES", 1)

    section = mutate("").section

    assert section.count("Add a test that runs") == 1
    assert "no input that was tried" not in section


def test_a_campaign_that_frees_its_scripts_leaves_the_search_no_stale_nodes(tmp_path):
    project = Project()
    script = project.script("Start", 'If($go, RunOperation("<TAG>operation:Load</TAG>"))')
    project.operation("Load", script)

    def agree():
        [mention], [reference] = usage_of(script.source).mentions, graph_of(project).references(script)
        return reference.call is mention.call and mention.call in situations(script.source, False)

    assert agree()
    Campaign(tmp_path, None, None)._limit_caches(10**9)
    assert agree()
