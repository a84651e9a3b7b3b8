"""A script's text, with what was reached on each line."""

from collections import defaultdict
from typing import Literal, NamedTuple

from ..coverage.parts import Point, ScriptPart, lines_of
from .masking import Mask

_LONGEST_LINE = 1000


class Line(NamedTuple):
    number: int
    text: str
    state: Literal["", "ran", "partly", "missed"]
    missed_branches: list[str]


def listing(part: ScriptPart, mask: Mask) -> list[Line]:
    points: defaultdict[int, dict[Point, bool]] = defaultdict(dict)
    for point, ran in part.points.items():
        points[point.line][point] = ran
    texts = lines_of(mask("\n".join(lines_of(part.source))).rstrip())
    return [_line(number, text, points[number]) for number, text in enumerate(texts, 1)]


def _line(number: int, text: str, points: dict[Point, bool]) -> Line:
    if len(text) > _LONGEST_LINE:
        text = text[:_LONGEST_LINE] + "…"
    if not any(points.values()):
        return Line(number, text, "missed" if points else "", [])
    missed = [point.label for point, ran in points.items() if not ran]
    return Line(number, text, "partly" if missed else "ran", missed)
