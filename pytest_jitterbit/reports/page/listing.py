"""A script's lines, each with what the tests reached of it."""

from collections import defaultdict
from typing import Literal, NamedTuple

from ...secrets.showing import Mask
from ..coverage.parts import Point, ScriptPart


class Line(NamedTuple):
    number: int
    text: str
    state: Literal["", "ran", "partly", "missed"]
    missed_branches: list[str]


def listing(part: ScriptPart, mask: Mask) -> list[Line]:
    points: defaultdict[int, dict[Point, bool]] = defaultdict(dict)
    for point, ran in part.points.items():
        points[point.line][point] = ran
    texts = mask.lines(part.source)
    return [_line(number, text, points[number]) for number, text in enumerate(texts, 1)]


def _line(number: int, text: str, points: dict[Point, bool]) -> Line:
    if not any(points.values()):
        return Line(number, text, "missed" if points else "", [])
    missed = [point.label for point, ran in points.items() if not ran]
    return Line(number, text, "partly" if missed else "ran", missed)
