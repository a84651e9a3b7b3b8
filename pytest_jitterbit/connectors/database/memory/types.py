"""The types of columns and expressions, and how a value becomes one of a type."""

import re
import struct
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any, NamedTuple

from .problems import RefusalError, UndecidedError, differing

# Wide enough for the product of two of any server's largest numbers.
EXACT = Context(prec=120, rounding=ROUND_HALF_UP)
MOST_DIGITS = 38

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_NUMBER_SOMEWHERE = re.compile(
    r"[-+$.,\s\d_eE]*|[-+]?(?:nan|inf|infinity|0[xob]\w+)|true|false", re.IGNORECASE
)
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,6})?)?"
_MOMENT = re.compile(rf"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?:[ T]{_TIME})?")
_FLAGS = {"1": True, "true": True, "0": False, "false": False}


class Type(NamedTuple):
    """`kind` is "number", "text", "date", "timestamp", "time", "boolean", "binary" or "untyped".

    `size` counts characters or digits, and `scale` those after the point. `whole` has the values of an
    integer type, and `bits` the width of a floating one. A type is `guessed` if no statement declares it.
    """

    kind: str
    size: int | None = None
    scale: int | None = None
    whole: range | None = None
    bits: int = 0
    padded: bool = False
    national: bool = False
    guessed: bool = False

    @property
    def settled(self) -> "Type":
        """A literal that meets nothing is text."""
        return TEXT if self == LITERAL else self


def _integer(bits: int) -> Type:
    return Type("number", whole=range(-(2 ** (bits - 1)), 2 ** (bits - 1)))


INTEGER, BIGINT, DECIMAL = _integer(32), _integer(64), Type("number")
TEXT, BOOLEAN, BINARY = Type("text"), Type("boolean"), Type("binary")
DATE, TIMESTAMP, TIME = Type("date"), Type("timestamp"), Type("time")
# Text in quotes, NULL and a target's values take the type of whatever they meet. So does an UNKNOWN column.
LITERAL, UNKNOWN = Type("untyped"), Type("untyped", guessed=True)

NAMED = {
    name: each
    for names, each in {
        "INT, INTEGER, INT4, SERIAL": INTEGER,
        "BIGINT, INT8, BIGSERIAL": BIGINT,
        "SMALLINT, INT2": _integer(16),
        "TINYINT": Type("number", whole=range(256)),
        "BIT": Type("number", whole=range(2)),
        "DECIMAL, DEC, NUMERIC, NUMBER": DECIMAL,
        "REAL, FLOAT4": Type("number", bits=32),
        "FLOAT, FLOAT8, DOUBLE, DOUBLE PRECISION, BINARY_DOUBLE": Type("number", bits=64),
        "VARCHAR, VARCHAR2, CHARACTER VARYING, TEXT, CLOB": TEXT,
        "NVARCHAR, NVARCHAR2, NTEXT, NCLOB": Type("text", national=True),
        "CHAR, CHARACTER": Type("text", 1, padded=True),
        "NCHAR": Type("text", 1, padded=True, national=True),
        "DATE": DATE,
        "TIMESTAMP, DATETIME2": TIMESTAMP,
        "DATETIME": Type("timestamp", scale=2),
        "TIME": TIME,
        "BOOLEAN, BOOL": BOOLEAN,
        "BLOB, BYTEA, VARBINARY, RAW": BINARY,
    }.items()
    for name in names.split(", ")
}


def common(types: Iterable[Type]) -> Type:
    """The type in which values of these can be compared, or stand in one column."""
    types = list(types)
    if not (typed := [each for each in types if each.kind != "untyped"]):
        return UNKNOWN if UNKNOWN in types else TEXT
    kinds = {each.kind for each in typed}
    # A column of true and false may as well be a BIT.
    if kinds == {"boolean", "number"} and all(each.guessed for each in typed if each.kind == "boolean"):
        return INTEGER
    if kinds == {"date", "timestamp"}:
        return TIMESTAMP
    if len(kinds) > 1:
        advice = ADVICE if any(each.guessed for each in typed) else ""
        raise UndecidedError(f"Servers differ on mixing {' and '.join(sorted(kinds))} values.{advice}")
    wholes = [each.whole for each in typed if each.whole]
    return Type(
        typed[0].kind,
        whole=max(wholes, key=lambda each: each.stop) if len(wholes) == len(typed) else None,
        bits=max(each.bits for each in typed),
        padded=all(each.padded for each in typed),
        guessed=all(each.guessed for each in typed),
    )


ADVICE = " A column's type is guessed from its rows, unless a CREATE TABLE in `sql` states it."


def guess(cells: Iterable[object]) -> Type:
    """The type of a column that has these cells. A blank one says nothing."""
    if not (found := {_type_of(cell) for cell in cells if cell not in (None, "")}):
        return UNKNOWN
    return (found.pop() if len(found) == 1 else TEXT)._replace(guessed=True)


def _type_of(cell: object) -> Type:
    if not isinstance(cell, str):
        return BOOLEAN if isinstance(cell, bool) else BINARY if isinstance(cell, bytes) else DECIMAL
    # A case file reads 10.50 as text, so that it keeps its zero.
    if "." in cell and _PLAIN_NUMBER.fullmatch(cell):
        return DECIMAL
    for each in (DATE, TIMESTAMP):
        try:
            if str(convert(cell, each)) == cell:
                return each
        except (RefusalError, UndecidedError):
            continue
    return TEXT


def as_written(value: Any) -> Any:
    """A value of a guessed column, as it would be read from a case file."""
    if isinstance(value, Decimal):
        text = format(value, "f")
        if "." not in text:
            return int(value)
        return float(text) if repr(float(text)) == text and not text.endswith(".0") else text
    return int(value) if isinstance(value, bool) else str(value) if isinstance(value, date | time) else value


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def single(number: Decimal | int) -> Decimal:
    """The number that 32 bits hold in its place."""
    return Decimal(struct.unpack("f", struct.pack("f", number))[0])


def convert(value: Any, to: Type) -> Any:
    """The value as a column of that type holds it."""
    if value is None:
        return None
    if isinstance(value, float):
        value = Decimal(repr(value).removesuffix(".0"))
    try:
        return _CONVERSIONS[to.kind](value, to)
    except (RefusalError, UndecidedError) as error:
        if not to.guessed:
            raise
        raise UndecidedError(f"{str(error).removesuffix('.')}.{ADVICE}") from None


def shown(value: object) -> str:
    if value is None:
        return "NULL"
    return f"{value!r:.60}" if isinstance(value, str | bytes) else f"{value!s:.60}"


def _unclear(value: object, to: str) -> UndecidedError:
    return differing(f"{shown(value)} as {to}")


def _number(value: Any, to: Type) -> int | Decimal:
    if isinstance(value, str):
        text = value.strip(" ")
        if not (_PLAIN_NUMBER if to.guessed else _NUMBER).fullmatch(text):
            if _NUMBER_SOMEWHERE.fullmatch(text):
                raise _unclear(value, "a number")
            raise RefusalError(f"{shown(value)} isn't a number")
        if to.whole and "." in text:
            raise _unclear(value, "a whole number")
        number = Decimal(text)
    elif isinstance(value, int | Decimal):
        number = Decimal(value)
    else:
        raise _unclear(value, "a number")
    if not number.is_finite() or max(number.adjusted(), -int(number.as_tuple().exponent)) >= MOST_DIGITS:
        raise _unclear(value, "a number")
    if to.whole:
        if number != int(number) or int(number) not in to.whole:
            raise _unclear(value, f"a whole number from {to.whole[0]:,} to {to.whole[-1]:,}")
        return int(number)
    if to.bits:
        if Decimal(f"{number:.6g}" if to.bits == 32 else repr(float(number))) != number:
            raise _unclear(value, f"a number of {to.bits} bits")
        return trimmed(number)
    if to.size is None:
        return int(number) if to.guessed and number.as_tuple().exponent == 0 else number
    if (number := rounded(number, to.scale or 0)).copy_abs() >= 10 ** (to.size - (to.scale or 0)):
        raise RefusalError(f"{shown(value)} is too large for DECIMAL({to.size}, {to.scale or 0})")
    return number


def rounded(number: int | Decimal, places: int) -> Decimal:
    return EXACT.plus(EXACT.quantize(number, Decimal(1).scaleb(-places)))


def trimmed(number: Decimal) -> Decimal:
    """Without zeros at the end of its fraction."""
    return rounded(number, max(0, -int(number.normalize(EXACT).as_tuple().exponent)))


def _text(value: Any, to: Type) -> str:
    if isinstance(value, bytes):
        raise _unclear(value, "text")
    text = value if isinstance(value, str) else str(as_written(value))
    if "\0" in text:
        raise _unclear(text, "text")
    if to.size is not None:
        if len(text.rstrip(" ")) > to.size:
            raise RefusalError(f"{shown(text)} is longer than {to.size} characters")
        if (len(text) if to.national else len(text.encode(errors="replace"))) > to.size:
            raise differing(f"whether {shown(text)} fits a length of {to.size}")
    return text.ljust(to.size or 0) if to.padded else text


def _timestamp(value: Any, to: Type) -> datetime:
    if not (isinstance(value, date) or (isinstance(value, str) and _MOMENT.fullmatch(value))):
        raise _unclear(value, "a date, and agree only on the forms 2025-12-31 and 2025-12-31 23:59:00")
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        raise RefusalError(f"{shown(value)} is no date") from None
    if to.scale is not None and moment.microsecond % 10 ** max(0, 6 - to.scale):
        raise differing(f"how the seconds of {shown(value)} are rounded")
    return moment


def _date(value: Any, to: Type) -> date:
    if (moment := _timestamp(value, to)).time() != time():
        raise differing(f"whether a DATE keeps the time of {shown(value)}")
    return moment.date()


def _time(value: Any, to: Type) -> time:
    if not re.fullmatch(_TIME, str(value)):
        raise _unclear(value, "a time")
    return time.fromisoformat(str(value))


def _boolean(value: Any, to: Type) -> bool:
    if (flag := _FLAGS.get(str(value).lower())) is None:
        raise _unclear(value, "true or false")
    return flag


def _binary(value: Any, to: Type) -> bytes:
    if not isinstance(value, bytes):
        raise _unclear(value, "binary data")
    if to.size is not None and len(value) > to.size:
        raise RefusalError(f"{shown(value)} is longer than {to.size} bytes")
    return value


_CONVERSIONS: dict[str, Callable[[Any, Type], Any]] = {
    "number": _number,
    "text": _text,
    "date": _date,
    "timestamp": _timestamp,
    "time": _time,
    "boolean": _boolean,
    "binary": _binary,
    "untyped": lambda value, to: value,
}
