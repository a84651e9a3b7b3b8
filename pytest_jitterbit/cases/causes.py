"""Works out what is behind a case's differences, so that cases which share a cause can be counted as one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..analysis.changes import VARIABLE, kind_and_name
from ..analysis.graph import graph_of
from ..analysis.references import reached
from ..analysis.variables import Globals
from ..harmony import Harmony
from ..model.activities import Activity
from ..model.components import Component
from ..script.variables import variable_key
from ..trace.results import StepRun
from .differences import NOTHING, Difference, shown
from .makers import Maker, Makers

MOST_DIFFERENCES = 400
_LONGEST_VALUE = 70


class Symptom(NamedTuple):
    """One difference in one case, as plain data. Those with one `cause` are one thing that went wrong.

    `subject` is the same in every case that shows it. `moment` is the place in the trace of what made it.
    `way` leads to the value, and `value` is the start of what was there.
    """

    cause: str
    subject: str
    text: str
    line: int
    place: str = ""
    moment: int = -1
    way: Sequence[str | int | None] = ()
    value: str = ""

    @classmethod
    def of(cls, problem: str, line: int) -> "Symptom":
        """For a case that stopped, or that can't be run as it is."""
        return cls(problem.partition("\n")[0], "", problem.partition("\n")[2], line)


class Cause(NamedTuple):
    """One thing that went wrong, with the cases that it fails and each of its symptoms once."""

    title: str
    cases: list[str]
    symptoms: list[Symptom]


def grouped(failures: Iterable[tuple[str, Iterable[Any]]]) -> list[Cause]:
    """From each case's name and symptoms. The causes that fail the most cases come first."""
    cases: dict[str, dict[str, None]] = {}
    symptoms: dict[str, dict[str, Symptom]] = {}
    for case, found in sorted(failures, key=lambda each: not each[0].endswith("::typical data")):
        for each in map(Symptom._make, found):
            cases.setdefault(each.cause, {})[case] = None
            symptoms.setdefault(each.cause, {}).setdefault(each.subject, each)
    causes = (Cause(title, list(cases[title]), list(symptoms[title].values())) for title in cases)
    return sorted(causes, key=lambda each: (-len(each.cases), each.title))


class Blame:
    """`edited` has the addresses of what is known to have changed since the expectations were written."""

    def __init__(self, jitterbit: Harmony, edited: Collection[str]) -> None:
        self._makers = Makers(jitterbit)
        self._trace, self._graph = jitterbit.trace, graph_of(jitterbit.project)
        self._address = jitterbit.project.components.address
        self._edited = edited
        self._variables = {
            variable_key(name): each
            for each in edited
            for kind, name in [kind_and_name(each)]
            if kind == VARIABLE
        }
        self._suspects = list(self._edits_that_ran()) if edited else []

    def symptoms(self, differences: Iterable[Difference]) -> list[Symptom]:
        """In the order in which they came about, and each kind of place once."""
        made = [(self._makers.of(each), each) for each in differences]
        found: dict[tuple[str, str], Symptom] = {}
        # A value that is handed on differs again wherever it arrives.
        causes: dict[str, str] = {}
        for maker, each in sorted(made, key=lambda pair: pair[0].moment):
            values = repr((each.expected, each.actual))
            follows = maker.run is None or each.where.way[0] == "operations"
            cause = (
                self._edit_of(maker)
                or causes.get(values)
                or (follows and next(iter(causes.values()), ""))
                or self._edit_before(maker, each)
                or self._maker_in_words(maker, each)
            )
            causes.setdefault(values, cause)
            place = f"{maker.place}, mapping {maker.mapping}" if maker.mapping else maker.place
            subject, (line, _, way) = f"{place} {each.kind_of_place}", each.where
            value = str(each.actual)[:_LONGEST_VALUE] if isinstance(each.actual, str | int | float) else ""
            symptom = Symptom(cause, subject, _in_brief(each), line, place, maker.moment, list(way), value)
            found.setdefault((cause, subject), symptom)
        return list(found.values())

    def stop(self, problem: str, line: int) -> Symptom:
        """An edit of the step that stopped the case is the cause, as when the step is new."""
        for _, edit, maker in sorted(self._suspects, key=lambda each: each[2].moment):
            if maker.step and not maker.step.completed and maker.run not in self._trace.endings:
                return Symptom(_changed(edit), maker.place, problem, line, maker.place, maker.moment)
        return Symptom.of(problem, line)

    def _edits_that_ran(self) -> Iterator[tuple[int, str, Maker]]:
        for run in self._trace.runs:
            start = Maker(self._trace.moment_of(run), run)
            actions = (each for each in self._graph.parts(run.operation) if each.kind == "email")
            yield from ((start.moment, each, start) for each in self._edits_among([run.operation, *actions]))
            for step in self._trace.steps[run]:
                maker = Maker(self._trace.moment_of(step), run, step)
                parts = reached(self._graph.project, [step.step])
                yield from ((start.moment, each, maker) for each in self._edits_among(parts))

    def _edits_among(self, components: list[Component]) -> list[str]:
        read = Globals(components).spellings if self._variables else {}
        addresses = (self._address(each) for each in components)
        return [
            *filter(self._edited.__contains__, addresses),
            *(self._variables[key] for key in read if key in self._variables),
        ]

    def _edit_of(self, maker: Maker) -> str:
        """An edit of the very step that made the value, or of an action that did."""
        own = (edit for _, edit, each in self._suspects if (each.run, each.step) == (maker.run, maker.step))
        return next(map(_changed, own), "")

    def _edit_before(self, maker: Maker, difference: Difference) -> str:
        """Of the edits that had run by then, the one whose step gave out the value, or else the latest."""
        text = difference.actual if isinstance(difference.actual, str) else ""

        def likelihood(suspect: tuple[int, str, Maker]) -> tuple[bool, bool, int]:
            step = suspect[2].step
            ran = step and StepRun(self._trace, step)
            gave_it = bool(text and ran and text in f"{ran.output} {dict(ran.variables)}")
            # A mock answers an edited query as it did before.
            return (
                gave_it,
                not (step and isinstance(step.step, Activity)),
                min(suspect[2].moment, maker.moment),
            )

        earlier = [each for each in self._suspects if each[0] <= maker.moment]
        return _changed(max(earlier, key=likelihood)[1]) if earlier else ""

    def _maker_in_words(self, maker: Maker, difference: Difference) -> str:
        if maker.component is None:
            return f"{difference.kind_of_place} differs"
        return f"{self._address(maker.component)} behaves differently"


def _changed(address: str) -> str:
    return f"{address} has changed"


def _in_brief(difference: Difference) -> str:
    expected, actual = (each is not NOTHING and shown(each, _LONGEST_VALUE) for each in difference[1:])
    if not (expected and actual):
        return f"{difference.place}: {f'missing {expected}' if expected else f'new {actual}'}"
    return f"{difference.place}: expected {expected}, got {actual}"
