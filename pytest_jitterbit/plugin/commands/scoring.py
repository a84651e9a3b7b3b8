"""At the end of a run: the edits that the tests missed, the score and its gate."""

from typing import Any

import pytest

from ...errors import JitterbitError
from ...mutation.inventory import Inventories, Inventory
from ...mutation.selection import Selection
from ...mutation.telling import tell_apart
from ...mutation.views import Views
from ...project import load_project
from ..reporting.thresholds import Threshold
from ..stash import INI_SETTINGS, MUTATION, fail_run
from ..workers import handed_over, is_worker
from .mutating import FROM_WORKER, Mutator

# With these, a rerun would pass whatever happened, and could store what an edit did as what is expected.
_UPDATING = ("--jitterbit-update", "--snapshot-update")
_INLINE_UPDATES = {"create", "fix", "review", "trim", "update"}


def start_mutating(config: pytest.Config) -> None:
    option = config.getoption
    threshold = Threshold(config, "--jitterbit-mutate-fail-under")
    updates_inline = _INLINE_UPDATES.intersection((option("inline_snapshot", None) or "").split(","))
    if updates_inline or any(option(name, False) for name in _UPDATING):
        raise pytest.UsageError(
            "Update what the tests expect first, and use --jitterbit-mutate in a run of its own."
        )
    try:
        selection = Selection(
            option("jitterbit_mutate_only") or (),
            config.getini("jitterbit_mutate_ignore"),
            bool(option("jitterbit_mutate_logs")),
            _earlier_export(config),
        )
    except (ValueError, JitterbitError) as error:
        raise pytest.UsageError(str(error)) from None
    if option("collectonly") or option("setuponly", False) or option("setupplan", False):
        return
    mutator = Mutator(config, selection)
    config.pluginmanager.register(mutator, "jitterbit-mutator")
    if not is_worker(config):
        config.pluginmanager.register(Scorer(config, mutator, selection, threshold), "jitterbit-scorer")


def _earlier_export(config: pytest.Config) -> Inventory | None:
    if (path := config.getoption("jitterbit_mutate_since")) is None:
        return None
    return Inventories(config.rootpath).of_project(load_project(config.invocation_params.dir / path))


class Scorer:
    """Adds up the ledgers of all processes, and shows the result."""

    def __init__(
        self, config: pytest.Config, mutator: Mutator, selection: Selection, threshold: Threshold
    ) -> None:
        self._config = config
        self._mutator = mutator
        self._selection = selection
        self._ledger = mutator.campaign.ledger
        self._threshold = threshold
        self._lost_a_worker = False
        self._views: Views | None = None

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if ledger := handed_over(node, FROM_WORKER):
            self._ledger.merge(ledger)
        else:
            self._lost_a_worker = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """It comes before the page is written."""
        problems = self._threshold.problems
        if session.testsfailed:
            problems.append("There is no score, because the tests fail with no edit.")
        elif self._lost_a_worker or not self._mutator.has_finished:
            problems.append("There is no score, because the run ended before every edit was tried.")
        else:
            self._threshold.count_configured_project(self._mutator.campaign.add_project, "edited")
            told = tell_apart(self._ledger, self._config.rootpath, self._config.stash[INI_SETTINGS])
            self._views = Views(self._ledger, told, self._selection.only)
            if self._config.getoption("jitterbit_report"):
                self._config.stash[MUTATION] = self._views.page()
            self._judge()
        fail_run(session, [f"Mutation testing: {each}" for each in problems])

    def _judge(self) -> None:
        known, score, threshold = self._ledger.known, self._ledger.score, self._threshold
        notes, problems = threshold.notes, threshold.problems
        for entry in self._selection.silenced:
            if entry not in known:
                notes.append(f"{entry} in jitterbit_mutate_ignore matches no edit. Has its line changed?")
        for name in self._selection.only:
            if name not in known:
                problems.append(f"--jitterbit-mutate-only={name} matches no edit, component or script file.")
        if score.total:
            threshold.judge("The score", score)
        else:
            (notes if threshold.required is None else problems).append("There was no edit to score.")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("Jitterbit mutation")
        if (views := self._views) and self._ledger.outcomes:
            for line in (*views.lines(terminalreporter.verbosity > 0), views.summary()):
                terminalreporter.line(line)
        self._threshold.show(terminalreporter)
