"""Time zones by name."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache
from io import BytesIO

from ..errors import OperationError

_OFFSET = re.compile(r"(?:UTC|GMT)?([-+])([01]?\d|2[0-3])(?::?([0-5]\d))?", re.ASCII)
_IANA_NAME = re.compile(r"[A-Z][\w+-]{0,30}(?:/[\w+-]{1,30}){0,2}", re.ASCII)

# Java's three-letter IDs, since the agent's zone names are Java's.
_CODES = {
    "ACT": "Australia/Darwin",
    "AET": "Australia/Sydney",
    "AGT": "America/Argentina/Buenos_Aires",
    "ART": "Africa/Cairo",
    "AST": "America/Anchorage",
    "BET": "America/Sao_Paulo",
    "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare",
    "CNT": "America/St_Johns",
    "CST": "America/Chicago",
    "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa",
    "ECT": "Europe/Paris",
    "EST": "-05:00",
    "HST": "-10:00",
    "IET": "America/Indiana/Indianapolis",
    "IST": "Asia/Kolkata",
    "JST": "Asia/Tokyo",
    "MIT": "Pacific/Apia",
    "MST": "-07:00",
    "NET": "Asia/Yerevan",
    "NST": "Pacific/Auckland",
    "PLT": "Asia/Karachi",
    "PNT": "America/Phoenix",
    "PRT": "America/Puerto_Rico",
    "PST": "America/Los_Angeles",
    "SST": "Pacific/Guadalcanal",
    "VST": "Asia/Ho_Chi_Minh",
}


@lru_cache(maxsize=256)
def zone(name: str) -> tzinfo:
    """The zone for an IANA name, an offset such as `UTC-8:00`, or a three-letter code."""
    if name in ("UTC", "GMT", "Z"):
        return UTC
    if name in _CODES:
        return zone(_CODES[name])
    if offset := _OFFSET.fullmatch(name):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if _IANA_NAME.fullmatch(name) and (found := _load(name)):
        return found
    raise OperationError(
        f"There is no time zone {name!r:.80}. Names are case-sensitive: use one like 'America/New_York', "
        "'UTC-8:00' or 'PST'."
    )


def _load(name: str) -> tzinfo | None:
    from pkgutil import get_data
    from zoneinfo import ZoneInfo

    # The import system's own reader sees the real disk even while pyfakefs is active.
    try:
        return ZoneInfo.from_file(BytesIO(get_data("tzdata", f"zoneinfo/{name}") or b""), key=name)
    except (OSError, ValueError):
        return None
