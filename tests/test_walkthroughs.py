"""A reader who follows the README or docs/start.md, block by block, sees what the page shows."""

import os
import shlex
import shutil

import pytest

from tests.support.manual import FENCED, ROOT, missing_lines, read

EXPORTS = ROOT / "examples/exports"
FAILING = (" failed", " findings", " differently")
GENERATED = "tests/test_send_orders.jitterbit.yaml"


def edit(folder, diff):
    """It replaces the lines that it removes. If it removes none, it adds to the end of the file."""
    name, *lines = diff.splitlines()
    path = folder / name.removeprefix("--- ")
    old, new = ("\n".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new) if old else f"{text}{new}\n", encoding="utf-8")


def follow(text, pytester):
    for kind, block in FENCED.findall(text):
        if block == "pip install CHECKOUT\n":
            continue
        if kind == "console":
            commands = [shlex.split(line) for line in block.splitlines()]
            assert {command[0] for command in commands} == {"pytest"}
            *earlier, result = (pytester.runpytest_subprocess(*command[1:]) for command in commands)
            assert not any(each.ret for each in earlier)
        elif kind == "text":
            assert missing_lines(block, result.stdout.str().replace(os.sep, "/")) == []
            assert result.ret == any(words in block for words in FAILING)
        elif kind == "yaml":
            assert missing_lines(block, read(pytester.path / GENERATED)) == []
        else:
            edit(pytester.path, block)


@pytest.fixture
def exports(pytester):
    shutil.copy(EXPORTS / "Shop.json", pytester.path)
    for name in ("orders", "orders-new"):
        shutil.copytree(EXPORTS / "orders", pytester.path / name)


def test_the_readmes_first_screen(pytester, exports):
    edit(
        pytester.path, next(block for kind, block in FENCED.findall(read("docs/start.md")) if kind == "diff")
    )

    follow(read("README.md").partition("\n## ")[0], pytester)


def test_getting_started(pytester, exports):
    follow(read("docs/start.md"), pytester)

    assert (pytester.path / "report.html").exists()


def test_the_workflow_runs_the_last_command_of_getting_started():
    command = [block for kind, block in FENCED.findall(read("docs/start.md")) if kind == "console"][-1]

    assert command in read("examples/ci/jitterbit.yml").replace(" --strict-markers", "")


def test_ci_and_windows_use_the_readmes_commands():
    blocks = dict(FENCED.findall(read("README.md")))
    posix = blocks["console"]

    assert posix.splitlines()[-1] in read(".ci/run").splitlines()
    assert blocks["powershell"] == (
        posix.replace("python3", "py").replace(" &&", ";").replace(".venv/bin/", ".venv\\Scripts\\")
    )
