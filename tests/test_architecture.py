"""docs/contributing/architecture.md is true: its guide works, and the files that it names exist."""

import re
import shutil
from pathlib import Path

import pytest

import pytest_jitterbit
from tests.support.design_studio import DesignStudioExport
from tests.test_layers import LAYERS

ROOT = Path(__file__).parent.parent
PACKAGE = Path(pytest_jitterbit.__file__).parent
PAGE = (ROOT / "docs/contributing/architecture.md").read_text(encoding="utf-8")
# A block names its file on its first line.
EDITS = re.findall(r"^```(py|yaml|diff)\n# (\S+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)

FROM_AN_EXPORT = """
@pytest.mark.jitterbit(project="export")
def test_an_export_uses_it(jitterbit):
    assert jitterbit.run("Send").variables["got"] == "Hello"
"""


def follow_the_guide(folder):
    for kind, name, block in EDITS:
        path = folder / name
        text = path.read_text(encoding="utf-8") if path.exists() else ""
        if kind != "diff":
            text += block
        else:
            lines = block.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            assert text.count(old) == 1
            text = text.replace(old, new)
        path.write_text(text, encoding="utf-8")


def save_export(pytester, name, outgoing="orders"):
    export = DesignStudioExport(pytester.mkdir(f"scratch-{name}"))
    export.source("In", "Topics", topic="orders")
    export.operation(
        "Send",
        export.script("Greet", '"Hello"'),
        export.target("Out", "Topics", topic="orders"),
        export.script("Look", '$got = ReadFile("<TAG>Sources/In</TAG>")'),
    )
    returns = export.source("Returns", "Topics", topic="returns")
    export.operation("Forward", returns, export.target("Onward", "Topics", topic=outgoing))
    shutil.move(export.save(), pytester.path / name)


@pytest.fixture
def run_pytest(pytester):
    """Runs pytest with a copy of the package to which the guide has been applied."""
    shutil.copytree(PACKAGE, pytester.path / PACKAGE.name)
    follow_the_guide(pytester.path)
    save_export(pytester, "export")
    return pytester.runpytest_subprocess


def test_the_guide_adds_a_connector_a_hazard_and_a_function(pytester, run_pytest):
    with open(pytester.path / "test_topics.py", "a", encoding="utf-8") as tests:
        tests.write(FROM_AN_EXPORT)

    run_pytest("test_topics.py", "--jitterbit-strict").assert_outcomes(passed=4)


def test_the_connector_is_given_expected_and_replaced(pytester, run_pytest):
    case = (pytester.path / "test_topics.jitterbit.yaml").read_text(encoding="utf-8")
    (pytester.path / "a.jitterbit.yaml").write_text(case.replace("text: A parcel", "text: A letter"))
    (pytester.path / "b.jitterbit.yaml").write_text(case.replace("returns:", "retruns:"))

    result = run_pytest("--ignore=test_topics.py")

    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(
        ["*messages #1*expected A letter, got A parcel*", "*uses the topic 'retruns'*"]
    )


def test_the_connector_is_generated_for_and_mutated(pytester, run_pytest):
    save_export(pytester, "changed", outgoing="elsewhere")

    assert run_pytest("--jitterbit-project=export", "--jitterbit-generate=suite").ret == 0

    run_pytest("suite", "--jitterbit-mutate-only=Onward").stdout.fnmatch_lines(["*caught 1 of 1 edit*"])
    run_pytest("suite", "--jitterbit-project=changed").stdout.fnmatch_lines(
        ["*expected orders, got elsewhere*"]
    )


def test_the_connector_is_compared(pytester, run_pytest):
    save_export(pytester, "changed", outgoing="elsewhere")

    result = run_pytest("--jitterbit-compare=export", "--jitterbit-project=changed")

    result.stdout.fnmatch_lines(["  target 'Onward'", "*messages #1 > topic: orders -> elsewhere"])


def test_the_guide_edits_no_other_file_than_the_list_of_connectors():
    assert {name for _, name, _ in EDITS} == {
        "pytest_jitterbit/connectors/topics.py",
        "pytest_jitterbit/connectors/__init__.py",
        "test_topics.py",
        "test_topics.jitterbit.yaml",
    }


def test_the_files_that_it_names_exist():
    named = re.findall(r"`([\w./]+(?:/|\.py|\.toml))`", PAGE)

    assert len(named) > 30
    assert [name for name in named if not ((PACKAGE / name).exists() or (ROOT / name).exists())] == []


def test_its_table_has_the_layers_in_their_order():
    rows = re.findall(r"^\| (`.*?`) \|", PAGE, re.MULTILINE)

    assert [" ".join(re.findall(r"`(\w+(?:/\w+)?)", row)).replace("/", ".") for row in rows] == LAYERS
