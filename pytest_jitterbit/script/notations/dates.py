"""Reading dates from text, and the format language of `FormatDate` and `CVTDate`."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from ...errors import OperationError
from ..registry import unsupported
from ..running.limits import check_pieces
from ..values import LONG_LIMIT, Date, Value, conversion_error
from .zones import zone as named_zone

# Spelt out because `strftime` follows the locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTH_NUMBERS = {
    spelling.lower(): number for number, name in enumerate(_MONTHS, 1) for spelling in (name, name[:3])
}
_CENTURY_PIVOT = 70


class _Code(NamedTuple):
    field: str
    pattern: str
    write: Callable[[datetime], str]


_CODES = {
    "yyyy": _Code("year", r"\d{4}|\d\d", lambda t: f"{t.year:04}"),
    "yy": _Code("year", r"\d\d", lambda t: f"{t.year % 100:02}"),
    "Month": _Code("month", "[a-z]{3,9}", lambda t: _MONTHS[t.month - 1]),
    "Mon": _Code("month", "[a-z]{3}", lambda t: _MONTHS[t.month - 1][:3]),
    "mm": _Code("month", r"\d\d?", lambda t: f"{t.month:02}"),
    "m": _Code("month", r"\d\d?", lambda t: str(t.month)),
    "dd": _Code("day", r"\d\d?", lambda t: f"{t.day:02}"),
    "d": _Code("day", r"\d\d?", lambda t: str(t.day)),
    "DOY": _Code("day_of_year", r"\d{1,3}", lambda t: f"{t.timetuple().tm_yday:03}"),
    "HH": _Code("hour", r"\d\d?", lambda t: f"{t.hour:02}"),
    "hh": _Code("hour", r"\d\d?", lambda t: f"{t.hour % 12 or 12:02}"),
    "MM": _Code("minute", r"\d\d?", lambda t: f"{t.minute:02}"),
    "SS": _Code("second", r"\d\d?", lambda t: f"{t.second:02}"),
    "zzz": _Code("fraction", r"\d{1,3}", lambda t: f"{t.microsecond // 1000:03}"),
    "AP": _Code("half", "[ap]m", lambda t: "AM" if t.hour < 12 else "PM"),
}
# A longer run of one letter, such as `mmm`, isn't two codes.
_CODE = re.compile(
    "("
    + "|".join(f"(?<!{code[0]}){code}(?!{code[0]})" if len(set(code)) == 1 else code for code in _CODES)
    + ")"
)

NAMED_FORMATS = {
    "GeneralDate": "mm/dd/yyyy hh:MM:SS AP",
    "LongDate": "Month d, yyyy",
    "MediumDate": "dd-Mon-yy",
    "ShortDate": "m/d/yy",
    "LongTime": "hh:MM:SS AP",
    "MediumTime": "hh:MM AP",
    "ShortTime": "HH:MM",
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_TIME = (
    r"(?:(?:T| {1,9})(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:\.(?P<fraction>\d{1,9}))?)?"
    r"(?: ?(?P<half>[ap]m))?)?(?: ?(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?"
)
_TIME_FIELDS = frozenset(("hour", "minute", "second", "fraction", "half"))
_LAYOUTS = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4}|\d\d)",
    _WEEKDAY + r"(?P<month>[a-z]{3,9}) (?P<day>\d\d?),? (?P<year>\d{4})",
    _WEEKDAY + r"(?P<day>\d\d?)[- ](?P<month>[a-z]{3,9})[- ](?P<year>\d{4}|\d\d)",
)


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII | re.IGNORECASE)


def date_from_seconds(seconds: float, zone: tzinfo) -> Date:
    if not abs(seconds) < LONG_LIMIT:
        raise conversion_error(seconds, "a date")
    return Date(round(seconds * 1000), zone)


def to_date(value: Value, zone: tzinfo) -> Date:
    """A number counts seconds since 1970. Text without a zone is in `zone`."""
    if isinstance(value, Date):
        return value
    if isinstance(value, str) and (date := read_date(value, zone)):
        return date
    if isinstance(value, int | float) and not isinstance(value, bool):
        return date_from_seconds(value, zone)
    raise conversion_error(value, "a date")


def read_date(text: str, zone: tzinfo) -> Date | None:
    """The date in a text of one of the layouts that `Date` knows."""
    for layout in _LAYOUTS:
        if match := _compiled(layout + _TIME).fullmatch(text.strip()):
            return _date_from_fields(match, zone)
    return None


def read_formatted(text: str, layout: str, zone: tzinfo) -> Date | None:
    """The date in a text that has this format, or None if the text doesn't fit or the format is unusable."""
    pattern = _input_pattern(layout)
    match = pattern.fullmatch(text.strip()) if pattern else None
    return _date_from_fields(match, zone) if match else None


def is_usable(layout: str) -> bool:
    """Whether a format can be read with: it has only known codes, and no field twice."""
    return _input_pattern(layout) is not None


@lru_cache(maxsize=256)
def _input_pattern(layout: str) -> re.Pattern[str] | None:
    pieces = _pieces(layout)
    fields = [_CODES[code].field for code in pieces[1::2]]
    if not fields or len(set(fields)) < len(fields) or _unknown_code(pieces):
        return None
    pattern = "".join(
        f"(?P<{_CODES[piece].field}>{_CODES[piece].pattern})" if index % 2 else re.escape(piece)
        for index, piece in enumerate(pieces)
    )
    if not _TIME_FIELDS.intersection(fields):
        pattern += _TIME
    return _compiled(_WEEKDAY + pattern if layout == "LongDate" else pattern)


def _pieces(layout: str) -> list[str]:
    """Literal text and codes in turn, starting and ending with text."""
    check_pieces(layout)
    return _CODE.split(NAMED_FORMATS.get(layout, layout))


def _unknown_code(pieces: list[str]) -> str | None:
    """Letters that may be a code of the platform's that we don't know. `T` and `Z` are known to be text."""
    for text in pieces[::2]:
        for word in re.findall("%?[A-Za-z]+", text):
            if word not in ("T", "Z", "UTC", "GMT"):
                return str(word)
    return None


def _date_from_fields(match: re.Match[str], zone: tzinfo) -> Date | None:
    fields = {name: text for name, text in match.groupdict().items() if text}
    year = int(fields.get("year", 1970))
    if len(fields.get("year", "")) == 2:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    month = fields.get("month", "1").lower()
    hour = int(fields.get("hour", 0))
    if "half" in fields and hour <= 12:
        hour = hour % 12 + (12 if fields["half"].upper() == "PM" else 0)
    try:
        moment = datetime(
            year,
            _MONTH_NUMBERS.get(month) or int(month),
            int(fields.get("day", 1)),
            hour,
            int(fields.get("minute", 0)),
            int(fields.get("second", 0)),
            int(fields.get("fraction", "")[:3].ljust(6, "0")),
            named_zone(fields["zone"].upper()) if "zone" in fields else None,
        )
        if "day_of_year" in fields:
            moment = moment.replace(month=1, day=1) + timedelta(days=int(fields["day_of_year"]) - 1)
    except (ValueError, OverflowError, OperationError):
        return None
    return Date.from_datetime(moment, zone) if moment.year == year else None


def write_date(date: Date, layout: str, function: str = "FormatDate") -> str:
    """`function` is the one to mock if the format has a code that we don't know."""
    moment = date.to_datetime()
    pieces = _output(layout, function)
    text = "".join([_CODES[piece].write(moment) if is_code else piece for piece, is_code in pieces])
    return f"{_WEEKDAYS[moment.weekday()]}, {text}" if layout == "LongDate" else text


@lru_cache(maxsize=256)
def _output(layout: str, function: str) -> list[tuple[str, bool]]:
    pieces = _pieces(layout)
    if unknown := _unknown_code(pieces):
        raise unsupported(
            function,
            f"has no known result for {unknown!r:.40} in the date format {layout!r:.80}. The known codes are "
            f"{', '.join(_CODES)}; mm is the month and MM the minute",
        )
    return [(piece, index % 2 == 1) for index, piece in enumerate(pieces) if piece]
