"""The steps of a test's operations, with what they sent and a part of their data."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from ...engine.api import Note
from ...errors import JitterbitError
from ...script.variables import Variables, variable_key
from ...secrets.showing import Mask, shortened
from ...trace.events import Acted, Called, Event, OperationStarted, StepData, StepFinished
from ...trace.results import changed_variables, shown_data, step_kind, step_name
from ...trace.trace import Trace
from .marks import Excerpt, Mark, around, by_maker

_T = TypeVar("_T")

_MOST_CHARACTERS = 1000
_LONGEST_VALUE = 120
_MOST_VARIABLES = 12
_MOST_QUERIES = _MOST_NOTES = 3
_LONGEST_NOTE = 300
_LONGEST_SEARCH = 2_000_000
# For one test. It bounds the page, whatever the tests run.
_BUDGET = 40_000
# Most of the platform's own variables only repeat what the data shows.
_TELLING = re.compile(
    r"(?!jitterbit\.)|jitterbit\.api\.response|.*(?:status_code|record_count|rows_affected)$"
)


class StepRow(NamedTuple):
    """`data` has texts by label, or is None if the test had too much to show. `sent` has what went out."""

    number: int
    kind: str
    name: str
    completed: bool
    data: dict[str, Excerpt] | None
    sent: list[str]
    differences: list[str]


class StepRows:
    """Ask first for the runs that matter most, since data is left out once the budget is spent."""

    def __init__(self, trace: Trace, notes: Mapping[Event, Note], marks: Iterable[Mark], mask: Mask) -> None:
        self._trace = trace
        self._mask = mask
        self._left = _BUDGET
        self.marks = by_maker(marks, trace)
        self._notes: defaultdict[StepFinished | None, list[Note]] = defaultdict(list)
        for event in filter(notes.__contains__, trace.events):
            step = trace.step_around(event, event.run) if isinstance(event, Acted) else None
            self._notes[step].append(notes[event])
        self.other_notes = {note.event: note for note in self._notes[None]}

    def of(self, run: OperationStarted) -> list[StepRow]:
        rows, before, made_by = [], run.initial, dict[int, int]()
        for each in self._trace.steps[run]:
            number, data = run.operation.number_of(each.position), None
            if self._left > 0 or each in self.marks:
                data = dict(self._data(each, before))
                if each.completed and "In" in data and id(each.input) in made_by and each not in self.marks:
                    data["In"] = Excerpt(f"(the output of step {made_by[id(each.input)]})")
                made_by[id(each.output)] = number
                self._left -= sum(len(text) for excerpt in data.values() for text in excerpt)
            sent = _listed(self._notes[each], _MOST_NOTES, self._sent)
            kind, name = step_kind(each.step), step_name(each.step)
            rows.append(StepRow(number, kind, name, each.completed, data, sent, self.differences(each)))
            before = each.variables
        return rows

    def differences(self, maker: OperationStarted | StepFinished) -> list[str]:
        return _listed(self.marks.get(maker, []), _MOST_NOTES, lambda mark: self._mask(mark.text))

    def _sent(self, note: Note) -> str:
        return self._text(
            f"{note.verb} {note.subject}" + f" ({note.remark})" * bool(note.remark), _LONGEST_NOTE
        )

    def _data(self, step: StepFinished, before: Variables) -> Iterator[tuple[str, Excerpt]]:
        marks = self.marks.get(step, [])
        calls = (note.event for note in self._notes[step] if isinstance(note.event, Called))
        queries = [query for each in calls if isinstance(query := each.envelope.get("query"), str)]
        if step.input is not None:
            # What made a value doesn't hold it, but is likely to have its record in the same place.
            places = marks if step.output is None else [each._replace(value="") for each in marks]
            yield "In", self._excerpt(step.input, places)
        if queries:
            start = "\n".join(
                _listed(queries, _MOST_QUERIES, lambda each: self._text(each, _MOST_CHARACTERS))
            )
            yield "Queries", self._around("\n".join(queries), marks) or Excerpt(start)
        if step.output is not None:
            yield "Out", self._excerpt(step.output, marks)
        changed = changed_variables(before, step.variables)
        if names := [name for name in changed if _TELLING.match(name)]:
            # One that differs is never among those left out.
            names.sort(
                key=lambda name: all(variable_key(str(key)) != name for each in marks for key in each.way)
            )
            lines = _listed(names, _MOST_VARIABLES, lambda name: self._assignment(name, changed))
            yield "Set", Excerpt("\n".join(lines))

    def _excerpt(self, data: StepData, marks: list[Mark]) -> Excerpt:
        return self._around(data, marks) or Excerpt(self._text(data, _MOST_CHARACTERS) or "(empty)")

    def _around(self, data: StepData, marks: list[Mark]) -> Excerpt | None:
        """All of it is masked before it is cut, or a secret could lose the name that gives it away."""
        text = self._text(data, _LONGEST_SEARCH) if marks else ""
        return next(filter(None, (around(text, mark, _MOST_CHARACTERS) for mark in marks)), None)

    def _assignment(self, name: str, variables: Variables) -> str:
        value = variables.get(name)
        if value is None:
            return f"${name} = null"
        return f"${name} = {self._text(value, _LONGEST_VALUE, name)}"

    def _text(self, data: StepData, most: int, variable: str = "") -> str:
        try:
            return shortened(shown_data(data) or "", most, partial(self._mask.data, variable=variable))
        except JitterbitError:
            return "(too large to show)"


def _listed(items: Sequence[_T], most: int, show: Callable[[_T], str]) -> list[str]:
    others = [f"… and {len(items) - most:,} more"] if len(items) > most else []
    return [*map(show, items[:most]), *others]
