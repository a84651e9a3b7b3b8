"""Date and time functions."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta, tzinfo

from ...errors import OperationError, SimulationError
from ..host import ScriptHost
from ..notations.dates import NAMED_FORMATS, is_usable, read_formatted, to_date, write_date
from ..notations.zones import zone
from ..registry import Trait, builtin, unsupported
from ..values import Date, Value

_PLAIN_FORMAT = "yyyy-mm-dd HH:MM:SS"
_MONTHS_IN = {"yyyy": 12, "year": 12, "mm": 1, "month": 1}
_MILLISECONDS_IN = {
    "hh": 3_600_000,
    "hour": 3_600_000,
    "mi": 60_000,
    "minute": 60_000,
    "ss": 1000,
    "second": 1000,
    "ms": 1,
    "millisecond": 1,
}
_DAYS_IN = {"dd": 1, "day": 1, "week": 7}
_FLAGS = "The flags must be false: what they do is unknown."


@builtin("Now", reads_only=True)
def now(host: ScriptHost) -> Date:
    """The simulated time, in whole seconds."""
    date = host.now()
    return Date(date.ms - date.ms % 1000, date.zone)


@builtin("Now_", assumed="It always prints milliseconds, and a repeat is 1 ms later.", reads_only=True)
def precise_now(host: ScriptHost) -> Date:
    """The simulated time, with milliseconds."""
    date = host.distinct_now()
    return Date(date.ms, date.zone, shows_ms=True)


@builtin("DayOfMonth")
def day_of_month(date: Date) -> int:
    """The day, from 1 to 31."""
    return date.to_datetime().day


@builtin("DayOfWeek")
def day_of_week(date: Date) -> int:
    """The weekday, from 0 for Sunday to 6 for Saturday."""
    return date.to_datetime().isoweekday() % 7


@builtin("MonthOfYear")
def month_of_year(date: Date) -> int:
    """The month, from 1 to 12."""
    return date.to_datetime().month


@builtin("LastDayOfMonth", assumed="The time is midnight.")
def last_day_of_month(date: Date) -> Date:
    """The last day of the date's month."""
    moment = date.to_datetime()
    last_day = monthrange(moment.year, moment.month)[1]
    return Date.from_datetime(datetime(moment.year, moment.month, last_day), date.zone)


def _declare_named_format(name: str) -> None:
    def write(date: Date | None) -> str | None:
        return None if date is None else write_date(date, name)

    write.__doc__ = f"The date in the form `{write_date(Date(1_657_224_245_000, UTC), name)}`."
    builtin(name, assumed="The layout, and that null stays null.")(write)


for _name in NAMED_FORMATS:
    _declare_named_format(_name)


@builtin(
    "FormatDate",
    Trait.TIDIES,
    assumed="Null stays null. See [date formats](../platform/script.md#date-formats).",
)
def format_date(date: Date | None, format: str) -> str | None:
    """The date written in a format."""
    return None if date is None else write_date(date, format)


@builtin(
    "CVTDate",
    Trait.TIDIES,
    expects="Date",
    assumed="A date value, or text with a named or unusable input format, is read as `Date` reads it. "
    "Null stays null. Text that doesn't fit its format is an error.",
    reads_only=True,
)
def convert_date(host: ScriptHost, date: Value, input_format: str, output_format: str) -> str | None:
    """The date read in one format and written in another."""
    if date is None:
        return None
    if isinstance(date, str | int) and is_usable(input_format):
        if read := read_formatted(str(date), input_format, host.zone):
            return write_date(read, output_format, "CVTDate")
        # These formats can't disagree with `Date` about which number is the month.
        if input_format not in NAMED_FORMATS and not (input_format[:10] == "yyyy-mm-dd" and "-" in str(date)):
            raise OperationError(f"{date!r:.80} isn't a date in the format {input_format!r:.80}.")
    return write_date(to_date(date, host.zone), output_format, "CVTDate")


@builtin(
    "DateAdd",
    Trait.TIDIES,
    assumed="The parts are `yyyy`, `mm`, `dd`, `hh`, `mi`, `ss`, `ms` and the English words. A day past the "
    "month's end becomes its last. The result is `yyyy-mm-dd HH:MM:SS`, and null stays null.",
)
def date_add(part: str, number: int, date: Date | None) -> str | None:
    """The date with a number of years, months, days or smaller parts added."""
    if date is None:
        return None
    unit = part.lower().removesuffix("s") if len(part) > 2 else part
    if unit in _MILLISECONDS_IN:
        return write_date(Date(date.ms + number * _MILLISECONDS_IN[unit], date.zone), _PLAIN_FORMAT)
    if unit not in _DAYS_IN and unit not in _MONTHS_IN:
        raise unsupported("DateAdd", f"has no known part {part!r:.40}, only yyyy, mm, dd, hh, mi, ss and ms")
    moment = date.to_datetime()
    try:
        if unit in _DAYS_IN:
            moment += timedelta(days=number * _DAYS_IN[unit])
        else:
            year, month = divmod(moment.year * 12 + moment.month - 1 + number * _MONTHS_IN[unit], 12)
            moment = moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))
    except (ValueError, OverflowError):
        raise SimulationError("DateAdd gives a date outside the simulator's years, 1 to 9999.") from None
    return write_date(Date.from_datetime(moment, date.zone), _PLAIN_FORMAT)


def _moved(host: ScriptHost, value: Value, source: tzinfo, target: tzinfo) -> Date:
    """The value's clock time, taken to be in one zone and shown in another."""
    if isinstance(value, str):
        return Date(to_date(value, source).ms, target)
    clock_time = to_date(value, host.zone).to_datetime().replace(tzinfo=source)
    return Date.from_datetime(clock_time, target)


@builtin(
    "ConvertTimeZone",
    Trait.TIDIES,
    expects="Date",
    assumed=f"The result is `yyyy-mm-dd HH:MM:SS`. {_FLAGS}",
    reads_only=True,
)
def convert_time_zone(
    host: ScriptHost, date: Value, from_: str, to: str, european: bool = False, ignore_dst: bool = False
) -> str:
    """The time in one zone, as it is in another."""
    if european or ignore_dst:
        raise unsupported("ConvertTimeZone", "has no known result when one of its flags is true")
    return write_date(_moved(host, date, zone(from_), zone(to)), _PLAIN_FORMAT)


def _declare_utc_format(name: str, layout: str) -> None:
    def write(host: ScriptHost, date: Value, zone_: str, european: bool = False) -> str:
        """The time in a zone, as it is in UTC."""
        if european:
            raise unsupported(name, "has no known result when its flag is true")
        return write_date(_moved(host, date, zone(zone_), UTC), layout)

    assumed = f"The direction, and the layout `{layout}`. The flag must be false: what it does is unknown."
    builtin(name, assumed=assumed, reads_only=True, expects="Date")(write)


_declare_utc_format("GetUTCFormattedDate", "yyyy-mm-dd")
_declare_utc_format("GetUTCFormattedDateTime", "yyyy-mm-ddTHH:MM:SSZ")
