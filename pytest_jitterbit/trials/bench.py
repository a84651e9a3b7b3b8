"""Runs the scenarios that start from one operation."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ..cases.recording import Recorder
from ..errors import CaseError
from ..scheduling.chooser import Chooser
from ..settings import DEFAULTS
from .givens import Givens
from .samples.documents import Samples
from .scenario import Scenario
from .supplying import Supplier
from .trial import Trial

# Far below the defaults, so that sample data which keeps a loop going is noticed quickly.
_LIMITS = {"max_repeats": 20, "max_script_steps": 400_000}
# Runs allowed for getting one scenario going, and more for each of its operations.
_ROUNDS, _ROUNDS_FOR_EACH = 40, 4


def agents_in(settings: Mapping[str, Any]) -> int:
    return int(settings.get("agents", DEFAULTS["agents"]))


class Bench:
    """What its scenarios share is set up only once. `work` counts the runs of operations so far."""

    def __init__(
        self, supplier: Supplier, settings: Mapping[str, object], samples: Samples | None = None
    ) -> None:
        self.supplier = supplier
        self._project = supplier.project
        self.settings = {**settings, **_LIMITS}
        self._samples = samples or Samples()
        self._shared: Givens | None = None
        self._recorder = Recorder(self._project, {"settings": self.settings})
        self.work = 0

    def prepare(self, scenario: Scenario) -> Scenario:
        return self.supplier.prepare(scenario)

    def share(self, trial: Trial) -> None:
        """Every later scenario must have all of this one's inputs."""
        given = {**trial.givens.beyond(), "settings": self.settings}
        self._shared, self._recorder = trial.givens, Recorder(self._project, given)

    def attempt(self, scenario: Scenario, parent: Trial | None = None) -> Trial:
        """Run it again and again, until it lacks nothing. A variation has a `parent`."""
        earlier, tried = None, []
        while True:
            trial = self.run(scenario)
            tried.append(scenario)
            if earlier and isinstance(trial.stop, CaseError):
                return earlier
            improved = self.improve(trial, parent)
            most = _ROUNDS + _ROUNDS_FOR_EACH * len(trial.operations)
            if improved is None or improved in tried or len(tried) > most:
                return trial
            scenario, earlier = improved, trial

    def improve(self, trial: Trial, parent: Trial | None) -> Scenario | None:
        return self.supplier.improve(trial, parent)

    def givens_of(self, scenario: Scenario) -> Givens:
        return Givens(scenario, self._samples, self._project.components)

    def run(self, scenario: Scenario) -> Trial:
        """Just as it is."""
        return self.run_under(None, scenario)

    def run_under(self, chooser: Chooser | None, scenario: Scenario) -> Trial:
        givens = self.givens_of(scenario)
        case = {"given": givens.beyond(self._shared), "run": givens.run}
        trial = Trial(scenario, givens, partial(self._recorder.record, case, chooser=chooser))
        self.work += len(trial.trace.runs) or 1
        return trial
