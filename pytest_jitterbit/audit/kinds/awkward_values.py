"""Ordinary values that break things, and the fields in which each is to be expected."""

from typing import NamedTuple

from ...model.transformation import Delimited
from ...trials.samples.inventing import serials_in, words_in
from ...trials.scenario import Slot
from ...trials.trial import Trial
from ..bases import is_data

_PROSE = (
    *("description", "desc", "descr", "note", "notes", "comment", "comments", "memo", "remark", "remarks"),
    *("message", "text", "instructions", "summary", "reason"),
)
_STREETS = ("street", "address", "addr")
# These come last, since in some systems they are codes.
_NAMES = ("name", "title", "subject", "label", "search", "term", "customer", "supplier", "vendor", "company")
_NOT_FREE_TEXT = {"file", "filename", "user", "username", "host", "hostname", "email", "ip", "type", "status"}


class Awkward(NamedTuple):
    """It is tried only in fields whose names have one of the `endings`. The first is the likeliest."""

    name: str
    text: str
    endings: tuple[str, ...]

    def value(self, sample: str) -> str:
        """The serial number keeps it apart from the other fields' values."""
        return self.text and " ".join([self.text, *serials_in(sample)])

    def columns(self, base: Trial, used: list[Slot]) -> list[Slot]:
        ranks = {each: rank for each in used if (rank := self._rank(each)) and self._fits_format(base, each)}
        return sorted(ranks, key=ranks.__getitem__)

    def _rank(self, column: Slot) -> int:
        words = words_in(column.name)
        if not words or (self.text and _NOT_FREE_TEXT.intersection(words)):
            return 0
        return next((rank for rank, each in enumerate(self.endings, 1) if words[-1].endswith(each)), 0)

    def _fits_format(self, base: Trial, column: Slot) -> bool:
        """A sample file mustn't be broken already, nor be in another encoding than the real one."""
        given = base.scenario.inputs.get(column.door)
        for layout in (each.structure for each in given.readers) if given else ():
            if isinstance(layout, Delimited):
                special = {"\\"} if layout.escape_sequences else set()
                if not special.union(() if layout.qualifier else (layout.delimiter, "\n")).isdisjoint(
                    self.text
                ):
                    return False
        return column.door.by != "file" or self.text.isascii()


_ANY_TEXT = (_NAMES[0], *_PROSE, *_STREETS, *_NAMES[1:])
AWKWARD = (
    Awkward("an apostrophe", "O'Brien", (*_ANY_TEXT, "city", "town")),
    Awkward("a comma", "Smith, Jones", _ANY_TEXT),
    Awkward("a quote", '5" pipe', _ANY_TEXT),
    Awkward("an ampersand", "Smith & Sons", _ANY_TEXT),
    Awkward("a line break", "Unit 2\nMill Lane", (*_STREETS, *_PROSE)),
    Awkward("a backslash", "In\\Out", _PROSE),
    Awkward("an accent", "Zoë", (*_ANY_TEXT, "city", "town")),
    Awkward("300 characters", "Long " * 60, _PROSE),
    Awkward("nothing", "", (*_PROSE, "phone", "fax", "mobile", "email")),
)
PLAIN = Awkward("other plain text", "Plain", ())


def columns_used(base: Trial) -> list[Slot]:
    """The fields of free text whose values get into something that the run writes or sends."""
    scenario, seen = base.scenario, set(serials_in(repr(base.behaviour)))
    texts = ((slot, value) for slot, value in base.origins.values.items() if isinstance(value, str))
    used = (
        slot for slot, text in texts if seen.intersection(serials_in(text)) and slot not in scenario.edits
    )
    columns = {slot.column: None for slot in used if is_data(slot.door)}
    return [
        each for each in columns if (each.field or each.door.by == "variable") and each not in scenario.kinds
    ]
