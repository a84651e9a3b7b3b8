"""`explore`: the function form of the marker."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from ..errors import ExplorationError
from ..harmony import Harmony
from ..settings import check_settings
from .options import Options
from .recorder import Recorder
from .search import Exploration, describe_failure, is_timeout, search
from .token import Replay, ReplayToken, scenario_digest


@dataclass
class RequestedReplay:
    """The token from the command line, and whether a scenario has taken it up."""

    token: ReplayToken | None = None
    used: bool = False


requested = RequestedReplay()


def explore(
    scenario: Callable[[Harmony], object],
    *,
    max_runs: int = 200,
    faults: Sequence[str] = (),
    max_faults: int = 1,
    max_delay: float | timedelta = 60,
    replay: str = "",
    **settings: Any,
) -> Exploration:
    """Call `scenario(jitterbit)` under each schedule. Return a report, or raise the smallest failure."""
    check_settings(settings)
    options = Options(max_runs, faults, max_faults, max_delay=max_delay)
    name = getattr(scenario, "__name__", "scenario")
    if name == "<lambda>":
        name += f" on line {scenario.__code__.co_firstlineno}"
    errors: list[BaseException] = []

    def attempt(chooser: Recorder) -> bool:
        arguments: dict[str, Any] = settings | {"chooser": chooser}
        try:
            with Harmony(**arguments) as jitterbit:
                if scenario(jitterbit) is False:
                    raise AssertionError(f"{name} returned False.")
        except BaseException as error:
            # pytest.fail and pytest.raises signal with an exception outside the Exception family.
            is_failure = isinstance(error, Exception) or type(error).__name__ == "Failed"
            if not is_failure or is_timeout(error):
                raise
            errors[:] = [error]
            return True
        if not chooser.turns:
            raise ExplorationError(f"{name} ran no operation, so there is nothing to explore.")
        return False

    token = ReplayToken.parse(replay) if replay else None
    if token is None and requested.token and requested.token.scenario == scenario_digest(name):
        token, requested.used = requested.token, True
    if token:
        replayed = Replay(options, token)
        report = Exploration(1, False, replayed if attempt(replayed) else None)
        replayed.check()
    else:
        report = search(attempt, options, settings.get("seed", 0))
    if report.failure is None:
        return report
    node_id = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0]
    errors[0].add_note(describe_failure(report.failure, ReplayToken.of(report.failure, node_id, name)))
    raise errors[0]
