"""Relative date literals, such as TODAY and LAST_N_DAYS:7."""

import re
from datetime import date, timedelta
from typing import NamedTuple

_MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}
_SYNONYMS = {
    "YESTERDAY": "N_DAYS_AGO:1",
    "TODAY": "N_DAYS_AGO:0",
    "TOMORROW": "NEXT_N_DAYS:1",
    "LAST_90_DAYS": "LAST_N_DAYS:90",
    "NEXT_90_DAYS": "NEXT_N_DAYS:90",
    **{f"LAST_{unit}": f"LAST_N_{unit}S:1" for unit in ("WEEK", *_MONTHS)},
    **{f"THIS_{unit}": f"N_{unit}S_AGO:0" for unit in ("WEEK", *_MONTHS)},
    **{f"NEXT_{unit}": f"NEXT_N_{unit}S:1" for unit in ("WEEK", *_MONTHS)},
}
_COUNTED = re.compile(r"(LAST_|NEXT_)?N_(DAY|WEEK|MONTH|QUARTER|YEAR)S(?(1)|_AGO)\s*:\s*(\d{1,9})")


class Period(NamedTuple):
    """Whole days, weeks, months, quarters or years, from `start` up to `stop`. The current one is 0."""

    unit: str
    start: int
    stop: int

    def days(self, today: date, *, from_monday: bool = False) -> tuple[date, date]:
        """The first day, and the day after the last."""
        return self._first_day(self.start, today, from_monday), self._first_day(self.stop, today, from_monday)

    def _first_day(self, number: int, today: date, from_monday: bool) -> date:
        try:
            if self.unit == "DAY":
                return today + timedelta(days=number)
            if self.unit == "WEEK":
                return today + timedelta(weeks=number, days=-((today.isoweekday() - from_monday) % 7))
            length = _MONTHS[self.unit]
            year, month = divmod(((today.year * 12 + today.month - 1) // length + number) * length, 12)
            return date(year, month + 1, 1)
        except (OverflowError, ValueError):
            return date.max if number > 0 else date.min


def read_period(text: str) -> Period | None:
    match = _COUNTED.fullmatch(_SYNONYMS.get(text.upper(), text.upper()))
    if not match:
        return None
    direction, unit, count = match[1], match[2], int(match[3])
    if direction == "NEXT_":
        return Period(unit, 1, count + 1)
    if direction == "LAST_":
        # The last days include today, but the last weeks, months and so on leave the current one out.
        return Period(unit, -count, 1 if unit == "DAY" else 0)
    return Period(unit, -count, 1 - count)
