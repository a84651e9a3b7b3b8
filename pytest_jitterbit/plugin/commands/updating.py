"""--jitterbit-update. Workers only gather, and one process rewrites each file once, at the end."""

from pathlib import Path
from typing import Any, NamedTuple

import pytest

from ...cases.text.rewriting import Changes, update_file
from ...errors import CaseError
from ..stash import fail_run
from ..workers import hand_over, handed_over, is_worker

UPDATER: "pytest.StashKey[Updater]" = pytest.StashKey()
_FROM_WORKER = "jitterbit_updates"


class Update(NamedTuple):
    """One case's new expectations. `digest` is that of its file, as the case was read from it."""

    path: Path
    digest: str
    changes: Changes
    expects_new_error: bool


class Updater:
    """Keeps what a case offers only if the case then passes, teardown and all."""

    def __init__(self, config: pytest.Config) -> None:
        for option in ("--jitterbit-explore", "--jitterbit-replay"):
            if config.getoption(option):
                raise pytest.UsageError(
                    f"--jitterbit-update records one ordinary run, so leave out {option}."
                )
        config.stash[UPDATER] = self
        self._offered: dict[str, Update] = {}
        self._updates: dict[str, Update] = {}
        self._updated: list[str] = []
        self._problems: list[str] = []

    def offer(self, nodeid: str, path: Path, digest: str, changes: Changes, expects_new_error: bool) -> None:
        self._offered[nodeid] = Update(path, digest, changes, expects_new_error)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            self._offered.pop(report.nodeid, None)
        elif report.when == "teardown" and report.nodeid in self._offered:
            self._updates[report.nodeid] = self._offered.pop(report.nodeid)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if (updates := handed_over(node, _FROM_WORKER)) is not None:
            self._updates |= updates
        else:
            self._problems.append("A worker was lost, and the cases that it ran weren't updated.")

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if is_worker(session.config):
            hand_over(session.config, _FROM_WORKER, self._updates)
            return
        by_file: dict[tuple[Path, str], dict[str, Changes]] = {}
        for nodeid, (path, digest, changes, _) in sorted(self._updates.items()):
            by_file.setdefault((path, digest), {})[nodeid] = changes
        for (path, digest), cases in by_file.items():
            self._write(path, digest, cases)
        fail_run(session, self._problems)

    def _write(self, path: Path, digest: str, cases: dict[str, Changes]) -> None:
        changes = {keys: expect for each in cases.values() for keys, expect in each.items()}
        try:
            refusals = update_file(path, digest, changes)
        except (CaseError, OSError) as error:
            self._problems.append(f"{path} wasn't updated. {error}")
            return
        self._problems += [f"{path}:{each.line}: {each}" for each in refusals.values()]
        for nodeid, own in cases.items():
            if not own.keys() <= refusals.keys():
                has_failed = self._updates[nodeid].expects_new_error
                self._updated.append(f"{nodeid} (it now expects an Error)" if has_failed else nodeid)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("Jitterbit update")
        for line in self._updated:
            terminalreporter.line(f"Updated {line}")
        for line in self._problems:
            terminalreporter.line(line, red=True)
        if self._updated:
            terminalreporter.line("They now expect what happened, right or wrong. Read the changes.")
        else:
            terminalreporter.line("No case was updated.")
