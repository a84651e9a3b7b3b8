"""Finds the sample data that a script's value came from. No two samples are alike, so their text tells."""

from collections.abc import Mapping
from functools import cached_property

from ...formats.grouping import by_key
from ...script.values import Date, to_string
from ..scenario import Slot
from .inventing import words_in

_SHORTEST = 4


def text_of(value: object) -> str:
    """A plain value, as a script would join it to text. Anything else gives ""."""
    return to_string(value) if type(value) in (str, int, float, Date) else ""  # type: ignore[arg-type]


class Origins:
    """The values of one trial's slots, and ways to look a slot up."""

    def __init__(self, values: Mapping[Slot, object]) -> None:
        self.values = values

    @cached_property
    def _by_text(self) -> dict[str, list[Slot]]:
        texts = ((text_of(value).lower(), slot) for slot, value in self.values.items())
        return by_key((text, slot) for text, slot in texts if len(text) >= _SHORTEST)

    @cached_property
    def _by_name(self) -> dict[str, list[Slot]]:
        return by_key((_bare(slot.name), slot) for slot in self.values)

    def equal_to(self, value: object) -> list[Slot]:
        """Several, if an edit has copied a value. Case is ignored, since scripts often change it."""
        return self._by_text.get(text_of(value).lower(), [])

    def within(self, value: object) -> list[list[Slot]]:
        """The pieces that a value was joined from, in order."""
        text = text_of(value).lower()
        if text in self._by_text:
            return [self._by_text[text]]
        pieces = [piece for piece in self._by_text if piece in text]
        whole = [piece for piece in pieces if not any(piece in other != piece for other in pieces)]
        return [self._by_text[piece] for piece in sorted(whole, key=text.find)]

    def around(self, value: object) -> list[Slot]:
        """Those that a value was cut from."""
        text = text_of(value).lower()
        holders = (slots for whole, slots in self._by_text.items() if text in whole)
        return [slots[0] for slots in holders] if len(text) >= _SHORTEST else []

    def named(self, name: str) -> list[Slot]:
        """For a value that is too plain to trace, such as a boolean."""
        return self._by_name.get(_bare(name), [])


def _bare(name: str) -> str:
    return "".join(words_in(name)) + "".join(filter(str.isdigit, name))
