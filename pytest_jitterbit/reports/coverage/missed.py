"""Names what never ran, in a few words."""

from itertools import groupby

from .parts import Measure, OperationPart, Part, Point, ScriptPart
from .summary import Entry

EVERYTHING = "all of it"
_MOCKED = " (it was mocked)"


def missed(entry: Entry) -> list[str]:
    if entry.kind == "transformation" and not entry.tally.covered:
        return [EVERYTHING + _MOCKED * entry.mocked]
    return [
        text if not name else name if text == EVERYTHING else f"{name}: {text}"
        for name, part in entry.parts.items()
        for text in _missed_in(part)
    ]


def _missed_in(part: Part) -> list[str]:
    if isinstance(part, ScriptPart) and part.problem:
        return [f"{EVERYTHING} (it {part.problem})"]
    if not any(part.points.values()):
        return [EVERYTHING + _MOCKED * part.mocked]
    if isinstance(part, OperationPart) and not part.started:
        actions = (label for at, label in enumerate(part.actions) if at not in part.fired)
        return ["its steps" + _MOCKED * part.mocked, *actions]
    lines = {point.line: ran for point, ran in part.points.items() if point.measure is Measure.LINES}
    # A line that never ran stands for its branches too.
    others = [point for point, ran in part.points.items() if not ran and lines.get(point.line, True)]
    return [*_line_ranges(lines), *map(_describe, others)]


def _line_ranges(lines: dict[int, bool]) -> list[str]:
    stretches = [list(numbers) for ran, numbers in groupby(lines, lines.__getitem__) if not ran]
    return [f"lines {each[0]}-{each[-1]}" if each[1:] else f"line {each[0]}" for each in stretches]


def _describe(point: Point) -> str:
    return f"line {point.line} ({point.label})" if point.measure is Measure.BRANCHES else point.label
