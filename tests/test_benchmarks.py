"""The benchmark's wiring. Nothing is timed here."""

from importlib import import_module
from pathlib import Path
from subprocess import CompletedProcess

import pytest

from tests.benchmarks.__main__ import main, parts


def test_every_part_is_in_the_one_command():
    files = Path(__file__).with_name("benchmarks").glob("[!_]*.py")
    assert {each.stem for each in files if '"__main__"' in each.read_text("utf-8")} == set(parts())


@pytest.mark.parametrize("part", parts())
def test_a_part_can_be_imported(part):
    assert import_module(f"tests.benchmarks.{part}").__doc__


def test_a_part_that_lacks_its_exports_is_skipped_by_name(capsys):
    main(["--list", "--only=history", "--only=field_map", "Orders.jpk"])
    assert [*filter(None, capsys.readouterr().out.splitlines())] == [
        "python -m tests.benchmarks.field_map Orders.jpk",
        "Skipped a run of history, which needs two --revisions.",
    ]


def test_the_parts_after_a_failure_still_run(monkeypatch):
    monkeypatch.setattr("subprocess.run", lambda command: CompletedProcess(command, 1))
    assert main(["--only=scale", "--only=graph"]) == "These parts failed: scale, graph."
