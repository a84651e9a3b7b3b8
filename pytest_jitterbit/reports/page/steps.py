"""The steps of a test's operations, with the start of their data."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...errors import JitterbitError
from ...script.variables import Variables
from ...secrets.showing import Mask, shortened
from ...trace.events import Called, OperationStarted, StepData, StepFinished
from ...trace.results import changed_variables, shown_data, step_kind, step_name
from ...trace.trace import Trace

_MOST_CHARACTERS = 1000
_LONGEST_VALUE = 120
_MOST_VARIABLES = 12
_MOST_QUERIES = 3
# For one test. It bounds the page, whatever the tests run.
_BUDGET = 40_000
# Most of the platform's own variables only repeat what the data shows.
_TELLING = re.compile(
    r"(?!jitterbit\.)|jitterbit\.api\.response|.*(?:status_code|record_count|rows_affected)$"
)


class StepRow(NamedTuple):
    """`data` has texts by label. It is None if the test had too much to show."""

    number: int
    kind: str
    name: str
    completed: bool
    data: dict[str, str] | None


class StepRows:
    """Ask first for the runs that matter most, since data is left out once the budget is spent."""

    def __init__(self, trace: Trace, mask: Mask) -> None:
        self._trace = trace
        self._mask = mask
        self._left = _BUDGET
        self._queries = _queries_by_step(trace)

    def of(self, run: OperationStarted) -> list[StepRow]:
        rows, before, made_by = [], run.initial, dict[int, int]()
        for each in self._trace.steps[run]:
            number, data = run.operation.number_of(each.position), None
            if self._left > 0:
                data = dict(self._data(each, before))
                if each.completed and "In" in data and id(each.input) in made_by:
                    data["In"] = f"(the output of step {made_by[id(each.input)]})"
                made_by[id(each.output)] = number
                self._left -= sum(map(len, data.values()))
            rows.append(StepRow(number, step_kind(each.step), step_name(each.step), each.completed, data))
            before = each.variables
        return rows

    def _data(self, step: StepFinished, before: Variables) -> Iterator[tuple[str, str]]:
        if step.input is not None:
            yield "In", self._text(step.input, _MOST_CHARACTERS) or "(empty)"
        if queries := self._queries[step]:
            yield "Queries", _listed(queries, _MOST_QUERIES, lambda each: self._text(each, _MOST_CHARACTERS))
        if step.output is not None:
            yield "Out", self._text(step.output, _MOST_CHARACTERS) or "(empty)"
        changed = changed_variables(before, step.variables)
        if names := [name for name in changed if _TELLING.match(name)]:
            yield "Set", _listed(names, _MOST_VARIABLES, lambda name: self._assignment(name, changed))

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


def _listed(items: list[str], most: int, show: Callable[[str], str]) -> str:
    others = [f"… and {len(items) - most:,} more"] if len(items) > most else []
    return "\n".join([*map(show, items[:most]), *others])


def _queries_by_step(trace: Trace) -> defaultdict[StepFinished, list[str]]:
    """The SQL and SOQL that each sent, to a mock or not."""
    queries: defaultdict[StepFinished, list[str]] = defaultdict(list)
    pending: defaultdict[OperationStarted, list[str]] = defaultdict(list)
    for event in trace.events:
        if isinstance(event, Called) and isinstance(query := event.envelope.get("query"), str):
            pending[event.run].append(query)
        elif isinstance(event, StepFinished) and event.run in pending:
            queries[event] = pending.pop(event.run)
    return queries
