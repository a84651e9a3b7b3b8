"""At the end of a run: the edits that the tests missed, the score and its gate."""

import pickle
from typing import Any

import pytest

from ..errors import JitterbitError
from ..mutation.inventory import Inventories, Inventory
from ..mutation.selection import Selection
from ..mutation.views import Views
from ..project import load_project
from ..reports.page.edits import Mutation
from .fixtures import resolve_project
from .mutating import FROM_WORKER, Mutator
from .stash import INI_SETTINGS, MUTATION, fail_run

# With these, a rerun would pass whatever happened, and could store what an edit did as what is expected.
_UPDATING = ("--jitterbit-update", "--snapshot-update")
_INLINE_UPDATES = {"create", "fix", "review", "trim", "update"}


def start_mutating(config: pytest.Config) -> None:
    option = config.getoption
    required = option("jitterbit_mutate_fail_under")
    if required is not None and not 0 <= required <= 100:
        raise pytest.UsageError(
            f"--jitterbit-mutate-fail-under takes a percentage from 0 to 100, not {required:g}."
        )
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
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Scorer(config, mutator, selection), "jitterbit-scorer")


def _earlier_export(config: pytest.Config) -> Inventory | None:
    if (path := config.getoption("jitterbit_mutate_since")) is None:
        return None
    return Inventories(config.rootpath).of_project(load_project(config.invocation_params.dir / path))


class Scorer:
    """Adds up the ledgers of all processes, and shows the result."""

    def __init__(self, config: pytest.Config, mutator: Mutator, selection: Selection) -> None:
        self._config = config
        self._mutator = mutator
        self._selection = selection
        self._ledger = mutator.campaign.ledger
        self._required: float | None = config.getoption("jitterbit_mutate_fail_under")
        self._lost_a_worker = False
        self._views: Views | None = None
        self._notes: list[str] = []
        self._problems: list[str] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if sent := getattr(node, "workeroutput", {}).get(FROM_WORKER):
            self._ledger.merge(pickle.loads(sent))
        else:
            self._lost_a_worker = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """It comes before the page is written."""
        if session.testsfailed:
            self._problems.append("There is no score, because the tests fail with no edit.")
        elif self._lost_a_worker or not self._mutator.has_finished:
            self._problems.append("There is no score, because the run ended before every edit was tried.")
        else:
            self._add_configured_project()
            self._views = views = Views(self._ledger)
            self._config.stash[MUTATION] = Mutation(
                self._ledger.score, views.summary(), views.missed(), views.mask
            )
            self._judge()
        fail_run(session, [f"Mutation testing: {each}" for each in self._problems])

    def _add_configured_project(self) -> None:
        """It counts even if no test that was selected used it."""
        if path := self._config.stash[INI_SETTINGS].get("project"):
            try:
                self._mutator.campaign.add_project(resolve_project(path, self._config))
            except JitterbitError as error:
                self._problems.append(f"The setting jitterbit_project can't be edited. {error}")

    def _judge(self) -> None:
        known, score, required = self._ledger.known, self._ledger.score, self._required
        for entry in self._selection.silenced:
            if entry not in known:
                self._notes.append(
                    f"{entry} in jitterbit_mutate_ignore matches no edit. Has its line changed?"
                )
        for name in self._selection.only:
            if name not in known:
                self._problems.append(
                    f"--jitterbit-mutate-only={name} matches no edit, component or script file."
                )
        if not score.total:
            (self._notes if required is None else self._problems).append("There was no edit to score.")
        elif required is not None and score.is_below(required):
            self._problems.append(
                f"The score is {score.percent} ({score}), below the required {required:.15g}%."
            )
        elif required is not None and not self._problems:
            self._notes.append(f"The score meets the required {required:.15g}%.")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("Jitterbit mutation")
        if (views := self._views) and self._ledger.outcomes:
            for line in (*views.lines(self._selection.only, terminalreporter.verbosity > 0), views.summary()):
                terminalreporter.line(line)
        for note in self._notes:
            terminalreporter.line(note)
        for problem in self._problems:
            terminalreporter.line(f"FAILED: {problem}", red=True, bold=True)
