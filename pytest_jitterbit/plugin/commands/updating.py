"""--jitterbit-update. Workers only gather, and one process rewrites each file once, at the end."""

from pathlib import Path
from typing import Any, NamedTuple

import pytest

from ...cases.history import note_acceptance, note_update
from ...cases.migrating import is_old_suite, without_entries
from ...cases.text.reading import digest, read_file
from ...cases.text.rewriting import Changes, rewritten, save
from ...cases.text.writing import Keys
from ...errors import CaseError, JitterbitError
from ...generation.writing import shortened_text
from ...grammar.files import encoding_of
from ..reporting.accounts import by_suite, is_narrowed
from ..stash import ACCOUNT, fail_run
from ..workers import hand_over, handed_over, is_worker

UPDATER: "pytest.StashKey[Updater]" = pytest.StashKey()
_FROM_WORKER = "jitterbit_updates"
_MOST_NAMED = 20
_NEW_ERROR = " (it now expects an Error)"


class Update(NamedTuple):
    """One case's new expectations. `digest` is that of its file, and `text` what the case was read from."""

    path: Path
    digest: str
    text: str
    changes: Changes
    expects_new_error: bool
    # What release 0.2.0 gave it in vain.
    vain: list[Keys]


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
        self._moved = 0
        self._accounts: list[dict[str, Any]] = []

    def offer(self, nodeid: str, update: Update) -> None:
        self._offered[nodeid] = update

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._accounts += [vars(report)[ACCOUNT]] if ACCOUNT in vars(report) else []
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
        by_file: dict[tuple[Path, str, str], dict[str, Changes]] = {}
        for nodeid, update in sorted(self._updates.items()):
            by_file.setdefault((update.path, update.digest, update.text), {})[nodeid] = update.changes
        for file, cases in by_file.items():
            self._write(*file, cases)
        fail_run(session, self._problems)
        if session.exitstatus == pytest.ExitCode.OK and not is_narrowed(session.config):
            for (folder, export), accounts in by_suite(self._accounts).items():
                note_acceptance(folder, export, {Path(each["path"]).name for each in accounts})

    def _write(self, path: Path, digest_when_run: str, text: str, cases: dict[str, Changes]) -> None:
        changes = {keys: expect for each in cases.values() for keys, expect in each.items()}
        try:
            if digest(old := read_file(path)) != digest_when_run:
                raise CaseError("It changed while its cases ran, so run them again.", 1)
            new, refusals = rewritten(text, path.parent, changes)
            if is_old_suite(old) and not is_old_suite(new):
                vain = {keys for nodeid in cases for keys in self._updates[nodeid].vain}
                new = shortened_text(without_entries(new, vain), path.parent)
            if new != old:
                save(path, new.encode(encoding_of(path)))
                note_update(path, old, new)
        except (JitterbitError, OSError) as error:
            self._problems.append(f"{path} wasn't updated. {error}")
            return
        self._problems += [f"{path}:{each.line}: {each}" for each in refusals.values()]
        if digest(text) != digest_when_run:
            self._moved += 1
        for nodeid, own in cases.items():
            if own and not own.keys() <= refusals.keys():
                has_failed = self._updates[nodeid].expects_new_error
                self._updated.append(nodeid + _NEW_ERROR if has_failed else nodeid)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("Jitterbit update")
        # A case that now expects an error is always named.
        is_brief = len(self._updated) > _MOST_NAMED and terminalreporter.verbosity <= 0
        for line in self._updated:
            if not is_brief or line.endswith(_NEW_ERROR):
                terminalreporter.line(f"Updated {line}")
        if is_brief:
            terminalreporter.line(f"Updated {len(self._updated)} cases in all, which -v lists.")
        if self._moved:
            terminalreporter.line(
                f"Files that release 0.2.0 wrote, and that now have today's form: {self._moved}."
            )
        for line in self._problems:
            terminalreporter.line(line, red=True)
        if self._updated:
            terminalreporter.line("They now expect what happened, right or wrong. Read the changes.")
        else:
            terminalreporter.line("No case was updated.")
