"""What markers are judged on."""

from collections.abc import Mapping

from ..harmony import Harmony
from ..trace.events import Trace


class Evidence:
    """What happened in all the organizations of a test. Each comes with the number of events to pass over."""

    def __init__(self, harmonies: Mapping[Harmony, int]) -> None:
        self.trace = Trace()
        for harmony, start in harmonies.items():
            self.trace.events += harmony.trace.events[start:]
            self.trace.exercised |= harmony.trace.exercised
        self.hazards = self.trace.hazards
        self.projects = [project for harmony in harmonies for project in harmony.projects]
        self.unfinished = [chain for harmony in harmonies for chain in harmony.runner.unfinished]
