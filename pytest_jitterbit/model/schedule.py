"""When a scheduled operation is due."""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from ..errors import check_known

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_LONGEST_GAP_DAYS = 366 * 30


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """Runs once a day `at` a time, or `every_minutes` from then `until` a later time, on some days.

    The days are every `interval` days; with `weekdays`, those days of every `interval` weeks; with
    `day_of_month`, that day of every `interval` months; with `week_of_month` (1 to 4, or -1 for the last),
    those `weekdays` of every `interval` months. Intervals count from `start_date`, or else from the day on
    which the schedule is enabled. Times and dates are ISO text.
    """

    at: str = "00:00"
    every_minutes: int = 0
    until: str = "23:59:59"
    interval: int = 1
    weekdays: Sequence[str] = ()
    day_of_month: int = 0
    week_of_month: int = 0
    start_date: str = ""
    end_date: str = ""
    timezone: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.weekdays, str):
            object.__setattr__(self, "weekdays", (self.weekdays,))
        check_known("weekday", self.weekdays, WEEKDAYS)
        if self.interval < 1 or self.every_minutes < 0 or not 0 <= self.day_of_month <= 31:
            raise ValueError("A schedule needs interval >= 1, every_minutes >= 0 and day_of_month up to 31.")
        if self.week_of_month and not (self.weekdays and self.week_of_month in (-1, 1, 2, 3, 4)):
            raise ValueError("week_of_month is 1 to 4, or -1 for the last, and needs weekdays.")
        if self.day_of_month and self.weekdays:
            raise ValueError("A schedule takes day_of_month or weekdays, not both.")
        if self.until != Schedule.until and not self.every_minutes:
            raise ValueError("until is the time of day at which repeats end, so it needs every_minutes.")
        if time.fromisoformat(self.until) < time.fromisoformat(self.at):
            raise ValueError(f"A schedule can't run from {self.at} until {self.until}, which is earlier.")
        dates = [date.fromisoformat(each) for each in (self.start_date, self.end_date) if each]
        if dates != sorted(dates):
            raise ValueError(f"A schedule can't end on {self.end_date}, before it starts.")

    def __str__(self) -> str:
        unit = "month" if self.day_of_month or self.week_of_month else "week" if self.weekdays else "day"
        repeats = f"every {self.every_minutes} minutes from {self.at} until {self.until}"
        parts = {
            f"every {self.interval} {unit}s" if self.interval > 1 else f"every {unit}": True,
            f"on day {self.day_of_month}": self.day_of_month,
            "in its last week"
            if self.week_of_month < 0
            else f"in week {self.week_of_month}": self.week_of_month,
            f"on {' '.join(self.weekdays)}": self.weekdays,
            repeats if self.every_minutes else f"at {self.at}": True,
            self.timezone: self.timezone,
            f"starting {self.start_date}": self.start_date,
            f"ending {self.end_date}": self.end_date,
        }
        return " ".join(text for text, applies in parts.items() if applies)

    def times_after(self, moment: datetime, zone: tzinfo) -> Iterator[datetime]:
        """Every due time later than `moment`, in order."""
        today = moment.astimezone(zone).date()
        first = date.fromisoformat(self.start_date) if self.start_date else today
        last = date.fromisoformat(self.end_date) if self.end_date else today + timedelta(_LONGEST_GAP_DAYS)
        for ordinal in range(max(first, today).toordinal(), last.toordinal() + 1):
            day = date.fromordinal(ordinal)
            if self._runs_on(day, first):
                yield from (due for due in self._times_on(day, zone) if due > moment)

    def _runs_on(self, day: date, first: date) -> bool:
        months = (day.year - first.year) * 12 + day.month - first.month
        if self.day_of_month:
            return day.day == self.day_of_month and months % self.interval == 0
        if not self.weekdays:
            return (day - first).days % self.interval == 0
        if WEEKDAYS[day.weekday()] not in self.weekdays:
            return False
        if not self.week_of_month:
            return ((day - first).days + first.weekday()) // 7 % self.interval == 0
        is_last = day.day + 7 > monthrange(day.year, day.month)[1]
        in_week = is_last if self.week_of_month == -1 else (day.day + 6) // 7 == self.week_of_month
        return in_week and months % self.interval == 0

    def _times_on(self, day: date, zone: tzinfo) -> Iterator[datetime]:
        # In UTC, so that a change to or from summer time neither repeats nor drops a run.
        due = datetime.combine(day, time.fromisoformat(self.at), zone).astimezone(UTC)
        end = datetime.combine(day, time.fromisoformat(self.until), zone).astimezone(UTC)
        yield due
        while self.every_minutes and (due := due + timedelta(minutes=self.every_minutes)) <= end:
            yield due
