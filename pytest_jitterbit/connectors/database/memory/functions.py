"""The operators and functions. Each takes a scope and the terms of its arguments, and gives a term."""

import fnmatch
import operator
import re
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import lru_cache, partial
from typing import Any

from .dialects import ORACLE, SQL_SERVER, Dialect
from .problems import UndecidedError, differing
from .scopes import Scope, Term
from .tables import Row
from .terms import applied, as_text, assignable, attempted, coerced, comparable, expecting, unified
from .types import (
    BOOLEAN,
    DATE,
    DECIMAL,
    EXACT,
    INTEGER,
    MOST_DIGITS,
    TEXT,
    TIME,
    TIMESTAMP,
    Type,
    common,
    rounded,
    single,
)

Number = int | Decimal

_ARITHMETIC = {
    "+": (operator.add, EXACT.add),
    "-": (operator.sub, EXACT.subtract),
    "*": (operator.mul, EXACT.multiply),
    "/": (operator.truediv, EXACT.divide),
    "%": (operator.mod, EXACT.remainder),
}


def condition(term: Term, dialect: Dialect) -> Callable[[Row], bool | None]:
    return expecting(term, BOOLEAN, dialect).of


def _connective(decisive: bool, scope: Scope, *terms: Term) -> Term:
    tests = [condition(term, scope.dialect) for term in terms]

    def of(row: Row) -> bool | None:
        answer: bool | None = not decisive
        for test in tests:
            if (value := test(row)) is decisive:
                return decisive
            if value is None:
                answer = None
        return answer

    return Term(of, BOOLEAN)


def _comparison(compare: Callable[[Any, Any], bool], scope: Scope, left: Term, right: Term) -> Term:
    left, right = comparable(left, right, scope.dialect)
    key = (scope.dialect.identity if compare in (operator.eq, operator.ne) else scope.dialect.order)(
        left.type
    )
    return applied(lambda one, other: compare(key(one), key(other)), BOOLEAN, left, right)


def _like(scope: Scope, text: Term, pattern: Term, escape: Term | None = None) -> Term:
    def matches(text: str, pattern: str, escape: str | None = None) -> bool:
        wildcards = _wildcards(pattern, escape)
        if scope.dialect is not SQL_SERVER:
            return fnmatch.fnmatchcase(text, wildcards)
        return any(fnmatch.fnmatchcase(each.lower(), wildcards.lower()) for each in (text, text.rstrip(" ")))

    # Here the padding of a CHAR counts on PostgreSQL too.
    terms = [text._replace(type=text.type._replace(padded=False)), pattern, *filter(None, [escape])]
    return applied(matches, BOOLEAN, *(expecting(term, TEXT, scope.dialect) for term in terms))


@lru_cache(maxsize=256)
def _wildcards(pattern: str, escape: str | None) -> str:
    if escape is not None and len(escape) != 1:
        raise differing(f"the escape {escape!r}")
    parts, characters = [], iter(pattern)
    for each in characters:
        if each == escape:
            if (each := next(characters, "")) not in ("%", "_", escape):
                raise differing(f"an escape before {each!r}")
        elif each == "[" or (each == "\\" and escape is None):
            raise differing(f"what {each} means in a pattern")
        elif each in "%_":
            parts.append("*" if each == "%" else "?")
            continue
        parts.append(f"[{each}]" if each in "*?[" else each)
    return "".join(parts)


def _case(scope: Scope, *terms: Term) -> Term:
    tests = [condition(term, scope.dialect) for term in terms[:-1:2]]
    *values, otherwise = unified([*terms[1::2], terms[-1]], scope.dialect)
    branches = list(zip(tests, values, strict=True))
    for term, (test, value) in zip(terms[:-1:2], branches, strict=True):
        if not term.is_constant:
            break
        if test(()):
            return value
    return Term(
        lambda row: next((value for test, value in branches if test(row)), otherwise).of(row), otherwise.type
    )


def _coalesce(scope: Scope, first: Term, second: Term, *rest: Term) -> Term:
    terms = unified([first, second, *rest], scope.dialect)
    return Term(
        lambda row: next((v for term in terms if (v := term.of(row)) is not None), None), terms[0].type
    )


def _is_null_then(scope: Scope, first: Term, second: Term) -> Term:
    """SQL Server's ISNULL has the type of its first argument."""
    return _coalesce(
        scope, first, cast(scope, second, first.type) if first.type.kind != "untyped" else second
    )


def _null_if(scope: Scope, first: Term, second: Term) -> Term:
    is_equal = _comparison(operator.eq, scope, first, second)
    value, _ = unified([first, second], scope.dialect)
    if first.type.kind != "untyped" and (first.type.kind, first.type.bits) != (
        value.type.kind,
        value.type.bits,
    ):
        raise differing("the type that NULLIF gives for two different ones")
    return Term(lambda row: None if is_equal.of(row) else value.of(row), value.type)


def cast(scope: Scope, term: Term, to: Type) -> Term:
    def converted(value: Any) -> Any:
        result = attempted(value, to)
        # With no size, SQL Server keeps 30 characters, or no fraction.
        if (to == TEXT and len(result) > 30) or (to == DECIMAL and result != int(result)):
            raise differing("what a CAST to a type with no size keeps")
        return result

    if term.type.bits and not to.bits:
        raise differing("the digits of a floating number")
    return applied(
        converted, to, term if term.type.kind == "text" != to.kind else assignable(term, to, scope.dialect)
    )


def calculation(symbol: str, left: Type, right: Type, dialect: Dialect) -> tuple[Callable[..., Number], Type]:
    result = common([left, right])._replace(guessed=False)
    binary, exact = _ARITHMETIC[symbol]
    if result.bits and symbol == "%":
        raise differing("the remainder of a floating number")

    def calculate(one: Number, other: Number) -> Number:
        if symbol in "/%" and not other:
            raise UndecidedError(
                "It divides by zero, which a server refuses if it gets as far as that row. Only CASE and "
                "NULLIF are sure to keep it from that."
            )
        if result.bits:
            number = exact(one, other)
            operands = (float(single(n) if of.bits == 32 else n) for n, of in ((one, left), (other, right)))
            if Decimal(repr(binary(*operands))) != number or (result.bits == 32 and single(number) != number):
                raise differing(f"the last digits of {one} {symbol} {other} in floating numbers")
            return EXACT.plus(number)
        value = dialect.divide(one, other) if symbol == "/" else EXACT.plus(exact(one, other))
        if abs(value) >= 10**MOST_DIGITS or (result.whole and int(value) not in result.whole):
            raise differing(f"whether {one} {symbol} {other} overflows")
        return int(value) if symbol != "/" and isinstance(one, int) and isinstance(other, int) else value

    return calculate, result


def _arithmetic(symbol: str, scope: Scope, left: Term, right: Term) -> Term:
    kinds = {left.type.kind, right.type.kind}
    if "number" not in kinds or not kinds <= {"number", "untyped"}:
        raise differing(
            f"{symbol} between {left.type.kind} and {right.type.kind} values".replace("untyped", "text")
        )
    # A literal takes the other's type, and a column of unknown type keeps the digits that it has.
    shared = common([left.type, right.type])
    left, right = (
        term
        if term.type.kind == "number"
        else coerced(term, DECIMAL._replace(guessed=True) if term.type.guessed else shared, scope.dialect)
        for term in (left, right)
    )
    return applied(*calculation(symbol, left.type, right.type, scope.dialect), left, right)


def _absolute(scope: Scope, term: Term) -> Term:
    term = expecting(term, DECIMAL, scope.dialect)
    subtract, result = calculation("-", term.type, term.type, scope.dialect)
    return applied(lambda number: subtract(0, number) if number < 0 else number, result, term)


def _round(scope: Scope, term: Term, places: Term | None = None) -> Term:
    def nearest(number: Number, places: int = 0) -> Number:
        if abs(places) > MOST_DIGITS:
            raise differing(f"how {number} is rounded")
        # Only some servers still have a whole number afterwards.
        value = rounded(rounded(number, places), 0 if isinstance(number, int) else max(places, 0))
        return int(value) if isinstance(number, int) and scope.dialect is SQL_SERVER else value

    if term.type.bits:
        raise differing("how a floating number is rounded")
    return applied(nearest, DECIMAL, expecting(term, DECIMAL, scope.dialect), *_wholes(scope, places))


def _to_whole(rounding: str, scope: Scope, term: Term) -> Term:
    def whole(number: Number) -> Number:
        value = EXACT.plus(Decimal(number).to_integral_value(rounding))
        return int(value) if isinstance(number, int) and scope.dialect is SQL_SERVER else value

    # PostgreSQL gives a floating number for a whole one.
    bits = 64 if term.type.whole else term.type.bits
    return applied(whole, Type("number", bits=bits), expecting(term, DECIMAL, scope.dialect))


def _wholes(scope: Scope, *terms: Term | None) -> list[Term]:
    numbers = [expecting(term, INTEGER, scope.dialect) for term in terms if term]
    if not all(term.type.whole or term.type.guessed for term in numbers):
        raise differing("a position or a length that isn't a whole number")
    return [applied(lambda number: attempted(number, INTEGER), INTEGER, term) for term in numbers]


def _joined(scope: Scope, left: Term, right: Term) -> Term:
    if left.type.kind == right.type.kind == "number":
        raise differing("|| between numbers")
    if scope.dialect is ORACLE:
        return _concat(scope, left, right)
    return applied(operator.add, TEXT, as_text(left, scope.dialect), as_text(right, scope.dialect))


def _concat(scope: Scope, first: Term, second: Term, *rest: Term) -> Term:
    terms = [as_text(term, scope.dialect) for term in (first, second, *rest)]
    return Term(lambda row: "".join(term.of(row) or "" for term in terms), TEXT)


def _of_text(function: Callable[[str], Any], result: Type, scope: Scope, term: Term) -> Term:
    return applied(function, result, expecting(term, TEXT, scope.dialect))


def _recased(change: Callable[[str], str], text: str) -> str:
    """What becomes of other letters than A to Z depends on a server's locale."""
    if any(change(each) != each for each in text if not each.isascii()):
        raise differing(f"the letter case of {text!r:.60}")
    return change(text)


def _substring(scope: Scope, text: Term, start: Term, length: Term | None = None) -> Term:
    def part(text: str, start: int, length: int | None = None) -> str:
        if start < 1 or (length or 0) < 0:
            raise differing("a start before the first character, and a negative length")
        return text[start - 1 :][:length]

    return applied(part, TEXT, expecting(text, TEXT, scope.dialect), *_wholes(scope, start, length))


def _side(is_left: bool, scope: Scope, text: Term, length: Term) -> Term:
    def part(text: str, length: int) -> str:
        if length < 0:
            raise differing("a negative length")
        return text[:length] if is_left else text[max(0, len(text) - length) :]

    return applied(part, TEXT, expecting(text, TEXT, scope.dialect), *_wholes(scope, length))


def _replace(scope: Scope, text: Term, old: Term, new: Term) -> Term:
    def replaced(text: str, old: str, new: str) -> str:
        flags = re.IGNORECASE if scope.dialect is SQL_SERVER else re.NOFLAG
        return re.sub(re.escape(old), lambda _: new, text, flags=flags) if old else text

    text, old, new = (expecting(term, TEXT, scope.dialect) for term in (text, old, new))
    if scope.dialect is ORACLE:
        old, new = (Term(partial(_or_empty, term), TEXT) for term in (old, new))
    return applied(replaced, TEXT, text, old, new)


def _or_empty(term: Term, row: Row) -> Any:
    return term.of(row) or ""


def _date_part(part: str, scope: Scope, term: Term) -> Term:
    # PostgreSQL's EXTRACT gives a decimal, which divides as one.
    number = int if scope.dialect is SQL_SERVER else Decimal
    return applied(
        lambda moment: number(getattr(moment, part)),
        Type("number", 4, 0),
        expecting(term, TIMESTAMP, scope.dialect),
    )


def _clock(result: Type, scope: Scope) -> Term:
    def now(row: Row) -> Any:
        moment = scope.session.now()
        return {DATE: moment.date(), TIME: moment.time()}.get(result, moment)

    return Term(now, result)


FUNCTIONS: dict[str, Callable[..., Term]] = {
    "AND": partial(_connective, False),
    "OR": partial(_connective, True),
    "NOT": lambda scope, term: applied(operator.not_, BOOLEAN, expecting(term, BOOLEAN, scope.dialect)),
    "IS NULL": lambda scope, term: Term(lambda row: term.of(row) is None, BOOLEAN),
    "=": partial(_comparison, operator.eq),
    "<>": partial(_comparison, operator.ne),
    "<": partial(_comparison, operator.lt),
    "<=": partial(_comparison, operator.le),
    ">": partial(_comparison, operator.gt),
    ">=": partial(_comparison, operator.ge),
    "LIKE": _like,
    "CASE": _case,
    "COALESCE": _coalesce,
    "NVL": _is_null_then,
    "ISNULL": _is_null_then,
    "NULLIF": _null_if,
    **{symbol: partial(_arithmetic, symbol) for symbol in _ARITHMETIC},
    "MOD": partial(_arithmetic, "%"),
    "ABS": _absolute,
    "ROUND": _round,
    "FLOOR": partial(_to_whole, ROUND_FLOOR),
    **dict.fromkeys(("CEIL", "CEILING"), partial(_to_whole, ROUND_CEILING)),
    "||": _joined,
    "CONCAT": _concat,
    "UPPER": partial(_of_text, partial(_recased, str.upper), TEXT),
    "LOWER": partial(_of_text, partial(_recased, str.lower), TEXT),
    "TRIM": partial(_of_text, lambda text: text.strip(" "), TEXT),
    "LTRIM": partial(_of_text, lambda text: text.lstrip(" "), TEXT),
    "RTRIM": partial(_of_text, lambda text: text.rstrip(" "), TEXT),
    "LEN": partial(_of_text, lambda text: len(text.rstrip(" ")), INTEGER),
    **dict.fromkeys(("LENGTH", "CHAR_LENGTH"), partial(_of_text, len, INTEGER)),
    **dict.fromkeys(("SUBSTRING", "SUBSTR"), _substring),
    "LEFT": partial(_side, True),
    "RIGHT": partial(_side, False),
    "REPLACE": _replace,
    **{part.upper(): partial(_date_part, part) for part in ("year", "month", "day")},
    "CURRENT_DATE": partial(_clock, DATE),
    "CURRENT_TIME": partial(_clock, TIME),
    **dict.fromkeys(
        ("CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "NOW", "GETDATE", "SYSDATETIME", "SYSDATE", "SYSTIMESTAMP"),
        partial(_clock, TIMESTAMP),
    ),
}
