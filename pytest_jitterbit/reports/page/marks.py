"""Finds a failed case's differences in its trace: the step that made each, and its place in the data."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from ...trace.events import Acted, OperationEnded, OperationStarted, StepFinished
from ...trace.trace import Trace

_BEFORE = _AFTER = 300
# The first keys of a way name the effect, and the rest lead into its data.
_EFFECT_KEYS = 3


class Mark(NamedTuple):
    """One difference. `moment` is the place in the trace of what made it, and `way` leads to its `value`."""

    moment: int
    text: str
    way: Sequence[str | int | None] = ()
    value: str = ""


class Excerpt(NamedTuple):
    """Some text, with the part that `differs` if there is one."""

    before: str
    differs: str = ""
    after: str = ""


def by_maker(marks: Iterable[Mark], trace: Trace) -> dict[OperationStarted | StepFinished, list[Mark]]:
    """What never happened has no maker."""
    found: dict[OperationStarted | StepFinished, list[Mark]] = {}
    for mark in marks:
        if 0 <= mark.moment < len(trace.events):
            event = trace.events[mark.moment]
            if isinstance(event, Acted | OperationEnded):
                event = trace.step_around(event, event.run) or event.run
            if isinstance(event, OperationStarted | StepFinished):
                found.setdefault(event, []).append(mark)
    return found


def around(text: str, mark: Mark, most: int) -> Excerpt | None:
    """The part of a masked text that has the difference, if that can be told. A short text stays whole."""
    record = _record_start(text, mark.way[_EFFECT_KEYS:])
    # A query is compared without its own spacing.
    value = re.compile(r"\s*".join(map(re.escape, mark.value.split())) or "(?!)")
    if found := value.search(text, record or 0) or value.search(text):
        at, to = found.span()
    elif record is not None:
        at = to = record
    else:
        return None
    start, end = (0, len(text)) if len(text) <= most else (max(at - _BEFORE, 0), to + _AFTER)
    if start:
        start = text.find("\n", start, start + _BEFORE // 2) + 1 or start
    line = text.count("\n", 0, start) + 1
    opening = f"… from line {line:,}\n" if start and text[start - 1] == "\n" else "…" * bool(start)
    closing = f"… {len(text):,} characters in all" if end < len(text) else ""
    return Excerpt(opening + text[start:at], text[at:to], text[to:end] + closing)


def _record_start(text: str, way: Sequence[str | int | None]) -> int | None:
    """A field's name comes once for each record of JSON or XML, and a row is a line."""
    if not way or way[-1] is None:
        return None
    # The elements of XML that follow the first of their name are numbered from 2.
    counts = (each if isinstance(each, int) else _number_in(each or "") - 1 for each in way)
    index = next((each for each in counts if each >= 0), 0)
    if isinstance(way[-1], int):
        pattern = "(?m)^" if "\n" in text.strip() else "(?!)"
    else:
        name = re.escape(way[-1].lstrip("@").partition(" #")[0])
        pattern = rf'"{name}"\s*:|<(?:[\w.-]+:)?{name}[\s/>]|\s{name}='
    return next((each.start() for each in islice(re.finditer(pattern, text), index, None)), None)


def _number_in(key: str) -> int:
    return int(found[1]) if (found := re.search(r" #(\d+)$", key)) else 0
