"""The ways in which terms are converted and combined."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from .dialects import POSTGRESQL, Dialect
from .problems import RefusalError, UndecidedError, differing
from .scopes import Term
from .tables import Row
from .types import LITERAL, TEXT, Type, common, convert


def applied(function: Callable[..., Any], result: Type, *terms: Term) -> Term:
    """It is NULL if any of the terms is."""
    readers = [term.of for term in terms]

    def of(row: Row) -> Any:
        values = [read(row) for read in readers]
        return None if None in values else function(*values)

    # A server works out constants first, and so finds their faults even if there are no rows.
    if all(term.is_constant for term in terms):
        return constant(of(()), result)
    return Term(of, result)


def constant(value: Any, type: Type) -> Term:
    return Term(lambda row: value, type, is_constant=True)


def attempted(value: Any, to: Type) -> Any:
    """Whether a server meets a bad value in a query depends on the order in which it works."""
    try:
        return convert(value, to)
    except RefusalError as refusal:
        raise UndecidedError(f"A server refuses it if it gets as far as this: {refusal}.") from None


def coerced(term: Term, to: Type, dialect: Dialect) -> Term:
    """As a value of a type that it has in common with others."""
    if term.type.kind != to.kind and (term.type != LITERAL or to.kind != "untyped"):
        return applied(lambda value: attempted(value, to), to, term)
    if term.type.padded and not to.padded and dialect is POSTGRESQL:
        return applied(lambda text: text.rstrip(" "), to, term)
    return term._replace(type=to)


def unified(terms: Sequence[Term], dialect: Dialect) -> list[Term]:
    """As the values of one column."""
    to = common(term.type for term in terms)._replace(padded=False)
    if to.bits and any(term.type.bits != to.bits and not term.is_constant for term in terms):
        raise differing("mixing exact numbers and floating ones")
    if to.bits:
        return [applied(lambda number: attempted(number, to), to, term) for term in terms]
    return [coerced(term, to, dialect) for term in terms]


def comparable(left: Term, right: Term, dialect: Dialect) -> list[Term]:
    to = common([left.type, right.type])
    terms = [coerced(term, to, dialect) for term in (left, right)]
    for at, term in enumerate((left, right)):
        if widened := dialect.widened(to if term.type.kind == "untyped" else term.type):
            terms[at] = applied(widened, to, terms[at])
    return terms


def expecting(term: Term, wanted: Type, dialect: Dialect) -> Term:
    """As an argument that must be of some kind."""
    common([term.type if wanted.kind == "boolean" else term.type.settled, wanted])
    keeps_its_own = term.type.kind == wanted.kind == "number"
    return term if keeps_its_own else coerced(term, wanted, dialect)


def as_text(term: Term, dialect: Dialect) -> Term:
    """As text, which a number becomes only if every server writes it alike."""
    if term.type.kind != "number":
        return expecting(term, TEXT, dialect)

    def written(number: int | Decimal) -> str:
        text = format(Decimal(number), "f")
        # The zeros at the end of a calculated decimal aren't known.
        is_calculated = not (
            isinstance(number, int) or term.type.whole or term.type.size or term.type.guessed
        )
        if term.type.bits or is_calculated or ("." in text and (text.endswith("0") or -1 < number < 1)):
            raise differing(f"how {text} is written as text")
        return text

    return applied(written, TEXT, term)


def assignable(term: Term, to: Type, dialect: Dialect) -> Term:
    """As a value for a column, which has yet to check it."""
    if "untyped" in (term.type.kind, to.kind):
        return term
    if to.kind == "text":
        return as_text(term, dialect)
    common([term.type, to])
    return term
