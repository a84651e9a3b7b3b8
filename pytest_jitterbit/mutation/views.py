"""A ledger as lines for the terminal, and as the missed edits of the page. What matters most comes first."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby

from ..formats.brief import first_few
from ..reports.page.edits import MissedEdit, Mutation, Piece
from ..reports.printable import one_line
from ..secrets.showing import Mask
from .advice import advice_for
from .bearings import Stake
from .edits import Edit
from .ledger import Ledger, Verdict
from .marking import marked
from .ranking import foremost, ranked
from .telling import Told

_TOLD = "Survived, though an input shows the difference:"
_SURVIVED = {
    Stake.LEAVES: "Survived, and may change data that leaves the project:",
    Stake.STEERS: "Survived, and may change what runs or how it ends:",
    Stake.INSIDE: "Survived, and seem to change only variables, logs or temporary files:",
}
_NOT_TOLD = "Survived, and no input that was tried shows a difference:"
_HEADINGS = {
    Verdict.UNREACHED: "Unreached: no test gets as far as these edits.",
    Verdict.STOPPED: "Stopped: with these edits a run loops, or can't be simulated. They aren't scored.",
    Verdict.CAUGHT: "Caught: a test failed.",
}
_END_OF_SENTENCE = re.compile(r"(?<=\.)\s|\n")
_MOST_LISTED, _MOST_COUNTED, _MOST_EFFECTS, _LINES_AROUND = 20, 5, 2, 3


class Views:
    """An edit that was `replayed` by its id is listed whatever its verdict, and in full."""

    def __init__(self, ledger: Ledger, told: Mapping[Edit, Told], replayed: Collection[str]) -> None:
        self._ledger, self._told, self._replayed = ledger, told, replayed
        self._mask = Mask(ledger.secrets, ledger.hidden_names, ledger.sources)
        self._listing = cache(self._mask.lines)
        self._has_several = len({edit.project for edit in ledger.outcomes} - {""}) > 1

    def summary(self) -> str:
        score, others = self._ledger.score, []
        for verdict in (Verdict.SURVIVED, Verdict.UNREACHED, Verdict.STOPPED, Verdict.SILENCED):
            if count := len(self._ledger.with_verdict(verdict)):
                others.append(f"{count:,} {verdict.name.lower()}")
        rest = f" ({', '.join(others)})" if others else ""
        return f"Score: {score.percent}. The tests caught {score.covered:,} of {score.total:,} edits{rest}."

    def page(self) -> Mutation:
        missed = {name.rstrip(":"): [*map(self._shown, edits)] for name, edits in self._missed.items()}
        return Mutation(self._ledger.score, self.summary(), missed, self._unused)

    @cached_property
    def _missed(self) -> dict[str, list[Edit]]:
        edits = self._ledger.with_verdict(Verdict.SURVIVED, Verdict.UNREACHED, Verdict.STOPPED)
        order = [_TOLD, *_SURVIVED.values(), _NOT_TOLD, *_HEADINGS.values()]
        edits = sorted(ranked(edits, self._ledger), key=lambda each: order.index(self._heading(each)))
        return {heading: list(group) for heading, group in groupby(edits, self._heading)}

    def _heading(self, edit: Edit) -> str:
        if told := self._told.get(edit):
            return _TOLD if told.input else _NOT_TOLD
        return _HEADINGS.get(
            self._ledger.outcomes[edit].verdict, _SURVIVED[self._ledger.bearings[edit].stake]
        )

    @cached_property
    def _unused(self) -> dict[str, int]:
        return Counter(map(self._title, self._ledger.with_verdict(Verdict.UNUSED)))

    def _title(self, edit: Edit) -> str:
        project = f" of {edit.project!r}" if self._has_several and edit.project else ""
        return self._mask.text(edit.component + project)

    def _shown(self, edit: Edit) -> MissedEdit:
        """Texts are masked first, or a secret could be cut and missed."""
        outcome, bearing, mask = self._ledger.outcomes[edit], self._ledger.bearings[edit], self._mask
        told, first = self._told.get(edit, Told()), max(edit.line - _LINES_AROUND, 1)
        last = edit.line + edit.before.count("\n") + _LINES_AROUND
        lines = self._listing(edit.source)[first - 1 : last] if edit.source else []
        return MissedEdit(
            edit.id,
            [outcome.verdict.name.lower(), bearing.stake.name.lower(), *["has-case"] * bool(told.case)],
            self._title(edit),
            mask.text(", ".join(filter(None, (edit.part, f"line {edit.line}" * bool(edit.line), edit.kind)))),
            edit.line,
            list(enumerate(lines, first)),
            *marked(mask(edit.before), mask(edit.after), is_code=bool(edit.source)),
            sorted(bearing.operations),
            sorted(outcome.tests),
            self._advice(edit),
            [*map(mask.text, told.effects)],
            mask.text(told.case),
        )

    def _advice(self, edit: Edit) -> str:
        outcome, told = self._ledger.outcomes[edit], self._told.get(edit, Told())
        if told.input:
            return self._mask.text(f"Add a test that runs {told.input}.")
        if outcome.verdict is Verdict.SURVIVED:
            return self._mask.text(advice_for(edit, self._ledger.bearings[edit].stake))
        if outcome.verdict is Verdict.UNREACHED:
            return "Add a test that gets as far as this, with no mock in its place."
        return _END_OF_SENTENCE.split(self._mask.text(outcome.reason))[0]

    # The terminal

    def lines(self, verbose: bool) -> Iterator[str]:
        return map(one_line, self._lines(verbose))

    def _lines(self, verbose: bool) -> Iterator[str]:
        caught = [each for each in self._ledger.with_verdict(Verdict.CAUGHT) if each.id in self._replayed]
        room = _MOST_LISTED
        for heading, edits in (self._missed | {_HEADINGS[Verdict.CAUGHT]: caught}).items():
            most = 0 if heading == _HEADINGS[Verdict.UNREACHED] else room
            asked = {each for each in edits if verbose or each.id in self._replayed}
            asked.update(foremost(edits, self._ledger, most))
            room = max(room - len(asked), 0)
            if edits:
                yield heading
                yield from self._listed([each for each in edits if each in asked], verbose)
                yield from self._counted([each for each in edits if each not in asked])
                yield ""
        if self._unused:
            yield f"Not in use, and so not scored: {_some(list(self._unused), verbose)}."
            yield ""
        if self._ledger.unsteady:
            yield "These tests fail when they are rerun with no edit, so they can catch nothing:"
            yield from (f"  {self._mask.text(name)}" for name in sorted(self._ledger.unsteady))
            yield ""

    def _counted(self, edits: list[Edit]) -> Iterator[str]:
        if counts := Counter(map(self._title, edits)):
            yield f"  Add -v to list {len(edits):,} more:"
            yield from (f"    {title}: {count}" for title, count in counts.most_common(_MOST_COUNTED))
            yield from [f"    and in {len(counts) - _MOST_COUNTED} more"] * (len(counts) > _MOST_COUNTED)

    def _listed(self, edits: list[Edit], verbose: bool) -> Iterator[str]:
        for title, group in groupby(map(self._shown, edits), lambda each: each.title):
            own, by_advice = list(group), dict[str, list[MissedEdit]]()
            yield f"  {title}"
            for edit in own:
                is_apart = edit.effects or edit.id in self._replayed
                by_advice.setdefault(edit.id if is_apart else edit.advice, []).append(edit)
            for alike in by_advice.values():
                for edit in alike:
                    yield f"    {edit.id}  {edit.place}:  {_plain(edit.before)}  ->  {_plain(edit.after)}"
                yield from (f"        {line}" for line in self._remarks(alike[0], verbose) if line)
            yield from (
                f"    {self._mask.text(line)}"
                for line in _whereabouts(own, verbose or own[0].id in self._replayed)
            )

    def _remarks(self, edit: MissedEdit, verbose: bool) -> Iterator[str]:
        yield edit.advice
        yield from (f"With the edit, and without:  {each}" for each in edit.effects[:_MOST_EFFECTS])
        if verbose or edit.id in self._replayed:
            yield from (f"  {line}" for line in edit.case.splitlines())
        elif edit.case:
            yield f"For that test as a case file, use --jitterbit-mutate-only={edit.id}."


def _whereabouts(edits: list[MissedEdit], in_full: bool) -> Iterator[str]:
    operations = sorted({name for each in edits for _, name in each.operations})
    if operations and not edits[0].title.startswith("operation "):
        yield f"Used by {_some([repr(each.rpartition('/')[2]) for each in operations], in_full)}."
    if tests := sorted({name for each in edits for name in each.tests}):
        yield f"Tried on {_some(tests, in_full, most=1)}."


def _plain(pieces: Iterable[Piece]) -> str:
    return "".join(f"«{text}»" if is_changed else text for text, is_changed in pieces)


def _some(names: Sequence[str], in_full: bool, most: int = 3) -> str:
    return first_few(names, None if in_full else most)
