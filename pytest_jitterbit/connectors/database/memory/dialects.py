"""Where the three servers, as they are installed by default, give different meanings to the same SQL."""

import unicodedata
from collections.abc import Callable, Sequence
from decimal import ROUND_DOWN, ROUND_UP, Decimal
from typing import Any, NamedTuple, TypeVar

from .problems import UndecidedError
from .types import ADVICE, EXACT, TIMESTAMP, Type, as_written, convert, guess, is_number, single, trimmed

_T = TypeVar("_T", bound=Sequence[Sequence[Any]])


def folded(text: str) -> str:
    """Texts that any server takes for equal are equal in this form."""
    return text.rstrip(" ").casefold()


def _unaccented(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def _symbols_first(text: str) -> object:
    return [(each.isalpha(), each.isdigit(), each) for each in _unaccented(folded(text))], folded(text)


def _as_in_a_dictionary(text: str) -> object:
    return "".join(filter(str.isalnum, _unaccented(text.casefold()))), text.swapcase()


class Dialect(NamedTuple):
    """A quotient's digits depend on its operands' types, so `places` and `rounding` only enclose them."""

    name: str
    text_identity: Callable[[str], str] = str
    text_order: Callable[[str], object] = str
    nulls_are_low: bool = False
    empty_is_null: bool = False
    divides_wholes: bool = True
    places: int = 38
    rounding: str = ROUND_DOWN

    def divide(self, dividend: int | Decimal, divisor: int | Decimal) -> int | Decimal:
        if self.divides_wholes and isinstance(dividend, int) and isinstance(divisor, int):
            return int(EXACT.divide_int(dividend, divisor))
        quotient = EXACT.divide(dividend, divisor)
        return trimmed(quotient.quantize(Decimal(1).scaleb(-self.places), self.rounding, EXACT))

    def identity(self, of: Type) -> Callable[[Any], Any]:
        """What two values that aren't NULL have in common if they are equal."""
        if of.kind == "untyped":
            return lambda value: self.text_identity(str(as_written(value)))
        if of.kind == "text":
            return (lambda text: self.text_identity(text.rstrip(" "))) if of.padded else self.text_identity
        return lambda value: value

    def order(self, of: Type) -> Callable[[Any], Any]:
        """What values that aren't NULL are sorted by."""
        if of.kind == "untyped":
            return self._untyped_order
        if of.kind == "text":
            return (lambda text: self.text_order(text.rstrip(" "))) if of.padded else self.text_order
        return lambda value: value

    def _untyped_order(self, value: object) -> object:
        if isinstance(value, int | Decimal):
            return 0, value
        if guess([text := str(value)]).kind in ("date", "timestamp"):
            return 1, convert(text, TIMESTAMP)
        if is_number(text) or text[:1].isdigit():
            raise UndecidedError(f"{text!r:.60} may be sorted as a number or as text.{ADVICE}")
        return 2, self.text_order(text)

    def widened(self, of: Type) -> Callable[[Any], Any] | None:
        """What a REAL becomes when it meets another number. Oracle keeps it as a decimal."""
        return single if of.bits == 32 and self is not ORACLE else None


POSTGRESQL = Dialect("PostgreSQL", text_order=_as_in_a_dictionary, places=16, rounding=ROUND_UP)
SQL_SERVER = Dialect("SQL Server", folded, _symbols_first, nulls_are_low=True, places=6)
ORACLE = Dialect("Oracle", empty_is_null=True, divides_wholes=False)
DIALECTS = (POSTGRESQL, SQL_SERVER, ORACLE)


def agreed(answers: Sequence[_T], verb: str = "gives") -> _T:
    """The rows that each of the dialects came to. Empty text passes for the NULL that Oracle makes of it."""
    first = answers[0]
    for dialect, other in zip(DIALECTS, answers, strict=True):
        if other != first and (ours := _blanked(first)) != (theirs := _blanked(other)):
            at = next((n for n, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), 0)
            if len(first) != len(other):
                one, another = (f"{len(each)} row{'s' * (len(each) != 1)}" for each in (first, other))
            else:
                one, another = (_shown(each[at]) for each in (first, other))
            raise UndecidedError(
                f"{POSTGRESQL.name} {verb} {one} where {dialect.name} {verb} {another}. {_HABITS[dialect]}"
            )
    return first


_HABITS = {
    SQL_SERVER: "SQL Server ignores letter case and spaces at the end, sorts NULL first, has its own order "
    "of text, and keeps fewer digits of a quotient or an average.",
    ORACLE: "Oracle takes empty text for NULL, joins NULL as empty text, sorts text by its bytes, and keeps "
    "the fraction when it divides whole numbers.",
}


def _blanked(rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
    return [[None if cell == "" else cell for cell in row] for row in rows]


def _shown(row: Sequence[Any]) -> str:
    cells = ("NULL" if cell is None else repr(cell) if isinstance(cell, str) else str(cell) for cell in row)
    return f"({', '.join(cells):.120})"
