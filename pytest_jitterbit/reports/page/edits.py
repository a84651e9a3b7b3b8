"""The edits that the tests missed, each beside the lines that it changes."""

from collections.abc import Sequence
from typing import NamedTuple

from ..coverage.summary import Tally


class Piece(NamedTuple):
    """A part of the text before or after an edit."""

    text: str
    is_changed: bool = False


class MissedEdit(NamedTuple):
    """Its texts are masked, but not the names that links are made of: those of `operations` and `tests`.

    `lines` are the numbered lines around it. `effects` are what differs with the input that `advice` names.
    """

    id: str
    badges: Sequence[str]
    title: str
    place: str
    line: int
    lines: Sequence[tuple[int, str]]
    before: Sequence[Piece]
    after: Sequence[Piece]
    operations: Sequence[tuple[str, str]]
    tests: Sequence[str]
    advice: str
    effects: Sequence[str]
    case: str


class Mutation(NamedTuple):
    """All that the page shows of mutation testing. `missed` goes by heading, and `unused` by component."""

    score: Tally
    summary: str
    missed: dict[str, list[MissedEdit]]
    unused: dict[str, int]
