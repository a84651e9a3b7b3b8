"""docs/contributing/architecture.md is true: its guide works, and the files that it names exist."""

import re
import shutil
from pathlib import Path

import pytest_jitterbit
from tests.support.design_studio import DesignStudioExport
from tests.test_layers import LAYERS

ROOT = Path(__file__).parent.parent
PACKAGE = Path(pytest_jitterbit.__file__).parent
PAGE = (ROOT / "docs/contributing/architecture.md").read_text(encoding="utf-8")
# A block names its file on its first line.
EDITS = re.findall(r"^```(py|diff)\n# (\S+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)

FROM_AN_EXPORT = """
@pytest.mark.jitterbit(project="export")
def test_an_export_uses_it(jitterbit):
    assert jitterbit.run("Send").variables["got"] == "Hello"
"""


def follow_the_guide(folder):
    for kind, name, block in EDITS:
        path = folder / name
        text = path.read_text(encoding="utf-8") if path.exists() else ""
        if kind == "py":
            text += block
        else:
            lines = block.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            assert text.count(old) == 1
            text = text.replace(old, new)
        path.write_text(text, encoding="utf-8")


def test_the_guide_adds_a_connector_a_hazard_and_a_function(pytester):
    shutil.copytree(PACKAGE, pytester.path / PACKAGE.name)
    follow_the_guide(pytester.path)
    export = DesignStudioExport(pytester.mkdir("scratch"))
    export.source("In", "Topics", topic="orders")
    export.operation(
        "Send",
        export.script("Greet", '"Hello"'),
        export.target("Out", "Topics", topic="orders"),
        export.script("Look", '$got = ReadFile("<TAG>Sources/In</TAG>")'),
    )
    shutil.move(export.save(), pytester.path / "export")
    with open(pytester.path / "test_topics.py", "a", encoding="utf-8") as tests:
        tests.write(FROM_AN_EXPORT)

    pytester.runpytest_subprocess("test_topics.py", "--jitterbit-strict").assert_outcomes(passed=4)


def test_the_guide_edits_no_other_file_than_the_list_of_connectors():
    assert {name for _, name, _ in EDITS} == {
        "pytest_jitterbit/connectors/topics.py",
        "pytest_jitterbit/connectors/__init__.py",
        "test_topics.py",
    }


def test_the_files_that_it_names_exist():
    named = re.findall(r"`([\w./]+(?:/|\.py|\.toml))`", PAGE)

    assert len(named) > 30
    assert [name for name in named if not ((PACKAGE / name).exists() or (ROOT / name).exists())] == []


def test_its_table_has_the_layers_in_their_order():
    rows = re.findall(r"^\| (`.*?`) \|", PAGE, re.MULTILINE)

    assert [" ".join(re.findall(r"`(\w+)", row)) for row in rows] == LAYERS
