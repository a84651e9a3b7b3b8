"""The edits that the tests missed, laid out beside the lines that they change."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...secrets.showing import Mask
from ..coverage.summary import Tally


class MissedEdit(NamedTuple):
    """`part` names one script of a `component`. An edit of a setting has no `source`, and its `line` is 0."""

    project: str
    component: str
    part: str
    source: str
    line: int
    id: str
    verdict: str
    kind: str
    difference: str


class Mutation(NamedTuple):
    """All that the page shows of mutation testing. Its `mask` knows the scripts that coverage doesn't."""

    score: Tally
    summary: str
    missed: Sequence[MissedEdit]
    mask: Mask

    def components(self) -> Iterator[tuple[str, str, list[MissedEdit]]]:
        for (project, component), edits in groupby(self.missed, lambda edit: (edit.project, edit.component)):
            yield project, component, list(edits)

    def parts(self, edits: list[MissedEdit]) -> Iterator[tuple[str, list[tuple[int, str, list[MissedEdit]]]]]:
        """Each part's name, and its lines: their number, their text and their edits."""
        for part, source in dict.fromkeys((edit.part, edit.source) for edit in edits):
            own = [edit for edit in edits if (edit.part, edit.source) == (part, source)]
            lines = enumerate(self.mask.lines(source), 1) if source else [(0, "")]
            yield part, [(at, text, [edit for edit in own if edit.line == at]) for at, text in lines]
