"""What each asserting marker means, and is judged on. The constructors' signatures are the markers' own."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TypeVar

from ...connectors.variable import VariableCarried
from ...errors import JitterbitError, check_flags, suggestion, unknown
from ...harmony import Harmony
from ...model.components import Operation
from ...script.variables import variable_key
from ...secrets.masking import as_shown
from ...trace.events import ActionFired, Event, OperationStarted, Status
from ...trace.hazards import HAZARD_KINDS, Hazard
from ...trace.results import OperationRun
from ...trace.trace import Trace

_E = TypeVar("_E", bound=Event)
# Words or a number in brackets, and a bar that parts no two alternatives.
_PASTED = re.compile(r"(?<!\\)(?:\[[\w .:]{3,}\](?![*+?{])| \| |^\||\|\||\|$)")


class Evidence:
    """What happened in all the organizations of a test. Each comes with the number of events to pass over."""

    def __init__(self, harmonies: Mapping[Harmony, int]) -> None:
        self._events = {harmony: harmony.trace.events[start:] for harmony, start in harmonies.items()}
        self.hazards = self.of(Hazard) if any(each.trace.hazards for each in harmonies) else []
        self.projects = [project for harmony in harmonies for project in harmony.projects]
        self.unfinished = [name for harmony in harmonies for name in harmony.unfinished]

    def of(self, kind: type[_E]) -> list[_E]:
        return [event for events in self._events.values() for event in events if type(event) is kind]

    @cached_property
    def runs(self) -> dict[OperationStarted, Harmony]:
        """Each run of an operation, with the organization that it was in."""
        return {
            event: harmony
            for harmony, events in self._events.items()
            for event in events
            if type(event) is OperationStarted
        }

    def could_arise(self, kind: str) -> bool:
        return any(kind in harmony.trace.exercised for harmony in self._events)

    def doubt(self, kind: str) -> str | None:
        return next(filter(None, (harmony.trace.doubts.get(kind) for harmony in self._events)), None)


class Expectation:
    """A marker that asserts something of what ran."""

    @property
    def asserts_absence(self) -> bool:
        """Whether work that is still to come could make it false."""
        return False

    def problem(self, evidence: Evidence) -> str | None:
        """Why it doesn't hold, if it doesn't."""
        raise NotImplementedError

    def concerns(self, hazard: Hazard) -> bool:
        """Whether it says that this hazard arises or, if it `asserts_absence`, that it doesn't."""
        return False

    def expects(self, hazard: Hazard) -> bool:
        return not self.asserts_absence and self.concerns(hazard)


def _runs_of(evidence: Evidence, name: str | Operation) -> dict[OperationStarted, Harmony]:
    found: list[object] = [name]
    if isinstance(name, str):
        found = [
            each for project in evidence.projects for each in project.components.matches(name, "operation")
        ]
        found = found or [evidence.projects[0].components.find(name, "operation")]
    ran = evidence.runs
    if runs := {run: harmony for run, harmony in ran.items() if run.operation in found}:
        return runs
    names = list(dict.fromkeys(run.name for run in ran))
    raise JitterbitError(f"{name!r} never ran, so there is nothing to judge. What ran: {names or 'nothing'}.")


@dataclass
class HazardArose(Expectation):
    """The marker `jitterbit_hazard`."""

    kind: str
    _: KW_ONLY
    expected: bool = True

    def __post_init__(self) -> None:
        check_flags(expected=self.expected)
        if self.kind not in HAZARD_KINDS:
            raise unknown("kind of hazard", str(self.kind), HAZARD_KINDS)

    @property
    def asserts_absence(self) -> bool:
        return not self.expected

    def problem(self, evidence: Evidence) -> str | None:
        arisen = [hazard for hazard in evidence.hazards if hazard.kind == self.kind]
        if self.expected:
            others = sorted({hazard.kind for hazard in evidence.hazards})
            return None if arisen else f"No {self.kind} hazard arose. Those that did: {others or 'none'}."
        if arisen:
            return f"This hazard arose: {arisen[0]}"
        if not evidence.could_arise(self.kind):
            return f"There is nothing to judge: it means something only once {HAZARD_KINDS[self.kind]}."
        return evidence.doubt(self.kind)

    def concerns(self, hazard: Hazard) -> bool:
        return hazard.kind == self.kind


@dataclass
class Truncation(Expectation):
    """The marker `jitterbit_truncation`."""

    variable: str | None = None
    _: KW_ONLY
    kept: int | None = None
    expected: bool = True

    def __post_init__(self) -> None:
        check_flags(expected=self.expected)
        if not isinstance(self.variable, str | None):
            raise TypeError(f"variable is the name of a variable, not {self.variable!r}.")
        if self.kept is not None and not self.expected:
            raise ValueError("kept is the size after a cut, so it can't go with expected=False.")

    @property
    def asserts_absence(self) -> bool:
        return not self.expected

    def _covers(self, variable: str) -> bool:
        return self.variable is None or variable == variable_key(self.variable)

    def problem(self, evidence: Evidence) -> str | None:
        everything = [each for each in evidence.of(VariableCarried) if each.size]
        carried = [each for each in everything if self._covers(each.variable)]
        if not carried:
            hint = suggestion(self.variable or "", [each.variable for each in everything])
            what = f"${self.variable.removeprefix('$')}" if self.variable else "any data"
            return f"There is nothing to judge: no Variable endpoint carried {what}.{hint}"
        cuts = [each for each in carried if each.kept < each.size]
        if self.expected and not cuts:
            largest = max(carried, key=lambda each: each.size)
            how = "an asynchronous" if largest.run.chain.is_asynchronous else "a synchronous"
            return (
                f"Nothing was cut. The most carried was {largest.size:,} bytes of ${largest.variable}, in "
                f"{largest.run.name!r}, {how} operation. The limit is 7,168 bytes if asynchronous, "
                "else 50 MB."
            )
        for cut in cuts:
            if not self.expected or self.kept not in (None, cut.kept):
                return f"${cut.variable} was cut from {cut.size:,} to {cut.kept:,} bytes in {cut.run.name!r}."
        return None

    def concerns(self, hazard: Hazard) -> bool:
        return hazard.kind == "truncation" and self._covers(hazard.subject)


class Affinity(Expectation):
    """The marker `jitterbit_affinity`."""

    def __init__(self, *operations: str | Operation, expected: bool = True) -> None:
        check_flags(expected=expected)
        if not all(isinstance(each, str | Operation) for each in operations):
            raise TypeError("Give the names of operations as separate arguments.")
        self.operations = operations
        self.expected = expected

    @property
    def asserts_absence(self) -> bool:
        return self.expected

    def problem(self, evidence: Evidence) -> str | None:
        if not self.operations:
            return HazardArose("agent-affinity", expected=not self.expected).problem(evidence)
        runs = {name: _runs_of(evidence, name) for name in self.operations}
        chains = defaultdict(set)
        for name, each in runs.items():
            for run in each:
                chains[run.chain].add(name)
        if len(runs) == 1 and len(runs[self.operations[0]]) == 1:
            return "There is nothing to judge: one run is always on one agent. Name a second operation."
        # Running a whole chain twice is no reason to doubt that its operations stay together.
        each_has_all = all(len(names) == len(runs) for names in chains.values())
        together = each_has_all if len(runs) > 1 else len(chains) == 1
        has_one_agent = all(len(harmony.agents) == 1 for each in runs.values() for harmony in each.values())
        if self.expected and not (together or has_one_agent):
            places = dict.fromkeys(
                f"{run.name!r} on {run.agent.label}" for each in runs.values() for run in each
            )
            return (
                f"They ran in separate chains ({', '.join(places)}), and only one chain is sure to "
                "stay on one agent. Link them with an action or a synchronous call."
            )
        if not self.expected and (together or has_one_agent):
            reason = "they ran in one synchronous chain" if together else "the group has only one agent"
            return f"They are guaranteed one agent, because {reason}."
        return None

    def concerns(self, hazard: Hazard) -> bool:
        if hazard.kind != "agent-affinity" or (self.expected and self.operations):
            return False
        names = {each if isinstance(each, str) else each.name for each in self.operations}
        run = hazard.run
        # The read may be in a named operation, or in one that it led to within its chain.
        while run:
            spellings = {run.name, run.name.rpartition("/")[2], run.operation.full_name, run.operation.tag}
            if not names or names & spellings:
                return True
            run = run.parent if run.parent and run.parent.chain is run.chain else None
        return False


@dataclass
class Outcome(Expectation):
    """The marker `jitterbit_outcome`."""

    operation: str | Operation
    status: str | None = None
    _: KW_ONLY
    error: str | re.Pattern[str] | None = None
    finished: bool | None = None
    on_success: bool | None = None
    on_fail: bool | None = None
    on_soap_fault: bool | None = None

    def __post_init__(self) -> None:
        flags = {name: getattr(self, name) for name in ("finished", "on_success", "on_fail", "on_soap_fault")}
        given = {name: flag for name, flag in flags.items() if flag is not None}
        check_flags(**given)
        if self.status is not None and self.status not in list(Status):
            raise unknown("status", str(self.status), map(str, Status))
        try:
            re.compile(self.error or "")
        except re.error as error:
            raise ValueError(f"error is a regular expression, and this one is broken: {error}.") from None
        if self.error == "":
            raise ValueError("An empty error fits any. For no error, give the status. For any, write '.'.")

    def problem(self, evidence: Evidence) -> str | None:
        runs = _runs_of(evidence, self.operation)
        fired = {action.run: action.condition for action in evidence.of(ActionFired)}
        for number, (run, harmony) in enumerate(runs.items(), 1):
            if mismatches := self._mismatches(harmony.trace, run, fired.get(run)):
                which = f" (run {number} of {len(runs)})" if len(runs) > 1 else ""
                return f"{run.name!r}{which}: {'; '.join(mismatches)}."
        return None

    def concerns(self, hazard: Hazard) -> bool:
        if hazard.kind != "unseen-failure" or not hazard.run:
            return False
        is_named = hazard.run.operation is self.operation or (
            isinstance(self.operation, str)
            and hazard.run.operation in hazard.run.chain.deployment.project.components.matches(self.operation)
        )
        return is_named and (self.status is not None or self.error is not None)

    def _mismatches(self, trace: Trace, started: OperationStarted, fired: str | None) -> list[str]:
        run, ending = OperationRun(trace, started), trace.endings.get(started)
        if not run.status.ended and self.status != run.status:
            return [f"it is still {run.status}, so call jitterbit.settle()"]
        found = []
        if self.status is not None and run.status != self.status:
            found.append(f"its status is {run.status!r}, not {str(self.status)!r}")
        errors = [
            as_shown(text) for text in (ending.error if ending else None, run.error) if text is not None
        ]
        if self.error is not None and not any(_fits(self.error, text) for text in errors):
            found.append(f"its error is {run.error!r}, which doesn't match {self.error!r}")
        finished, faulted = bool(ending and ending.finished), fired == "on SOAP fault"
        for wanted, actual, yes, no in (
            (self.finished, finished, "its last step ran", "its last step didn't run"),
            (self.on_success, fired == "on success", "On Success fired", "On Success didn't fire"),
            (self.on_fail, fired == "on fail", "On Fail fired", "On Fail didn't fire"),
            (self.on_soap_fault, faulted, "On SOAP Fault fired", "On SOAP Fault didn't fire"),
        ):
            if wanted not in (None, actual):
                found.append(yes if actual else no)
        return found


def _fits(pattern: str | re.Pattern[str], error: str) -> bool:
    """Text that was pasted from a message means itself. As a pattern, "[Timeout]" would fit almost any."""
    if isinstance(pattern, str) and (pattern in error or _PASTED.search(pattern)):
        return pattern in error
    return bool(re.search(pattern, error))
