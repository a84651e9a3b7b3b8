"""Time zones by name."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from io import BytesIO

from ...errors import OperationError

_OFFSET = re.compile(r"(?:UTC|GMT)?([-+])([01]?\d|2[0-3])(?::?([0-5]\d))?", re.ASCII)

# Java's three-letter IDs, apart from those that the list of abbreviations gives to another zone.
_JAVA_CODES = {
    "AET": "Australia/Sydney",
    "AGT": "America/Argentina/Buenos_Aires",
    "BET": "America/Sao_Paulo",
    "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare",
    "CNT": "America/St_Johns",
    "CST": "America/Chicago",
    "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa",
    "IET": "America/Indiana/Indianapolis",
    "IST": "Asia/Kolkata",
    "JST": "Asia/Tokyo",
    "NET": "Asia/Yerevan",
    "PLT": "Asia/Karachi",
    "PNT": "America/Phoenix",
    "PRT": "America/Puerto_Rico",
    "PST": "America/Los_Angeles",
    "VST": "Asia/Ho_Chi_Minh",
}
# The vendor supports the abbreviations that Wikipedia lists. One with several meanings has its commonest.
_ABBREVIATIONS_BY_OFFSET = {
    "-12": "AoE BIT IDLW",
    "-11": "NUT SST",
    "-10": "CKT HST SDT TAHT",
    "-9:30": "MART MIT",
    "-9": "AKST GAMT GIT HDT",
    "-8": "AKDT CIST",
    "-7": "MST PDT",
    "-6": "EAST GALT MDT",
    "-5": "ACT CDT COT EASST ECT EST PET",
    "-4": "AST BOT CLT COST EDT FKT GYT PYT VET",
    "-3:30": "NST NT",
    "-3": "ADT AMST ART BRT CLST FKST GFT PMST PYST ROTT SRT UYT WGT",
    "-2:30": "NDT",
    "-2": "BRST FNT PMDT UYST WGST",
    "-1": "AZOT CVT EGT",
    "+0": "AZOST EGST",
    "+1": "DFT WAT WEST",
    "+2": "CEST HAEC KALT MEST SAST WAST",
    "+3": "EEST FET IDT MSK SYOT TRT VOLT",
    "+3:30": "IRST",
    "+4": "AMT AZT GET GST MUT RET SAMT SCT",
    "+4:30": "AFT IRDT",
    "+5": "AQTT HMT MAWT MVT ORAT PKT TFT TJT TMT UZT YEKT",
    "+5:30": "SLST",
    "+5:45": "NPT",
    "+6": "ALMT BIOT BTT IOT KGT OMST VOST",
    "+6:30": "CCT MMT",
    "+7": "CXT DAVT HOVT ICT KRAT NOVT THA WIB",
    "+8": "AWST BNT CHOT HKT HOVST IRKT MYT PHST PHT SGT TST ULAT WITA WST",
    "+8:45": "ACWST CWST",
    "+9": "CHOST KST PWT TLT ULAST WIT YAKT",
    "+9:30": "ACST",
    "+10": "AEST CHST ChST CHUT DDUT PGT VLAT",
    "+10:30": "ACDT LHST",
    "+11": "AEDT KOST MIST NCT NFT PONT SAKT SBT SRET VUT",
    "+12": "ANAT FJT GILT MAGT MHT NZST PETT TVT WAKT",
    "+12:45": "CHAST",
    "+13": "NZDT PHOT TKT TOT",
    "+13:45": "CHADT",
    "+14": "LINT",
}
_CODES = {
    **{code: offset for offset, codes in _ABBREVIATIONS_BY_OFFSET.items() for code in codes.split()},
    **_JAVA_CODES,
    "CT": "America/Chicago",
    "ET": "America/New_York",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}


@lru_cache(maxsize=256)
def zone(name: str) -> tzinfo:
    """The zone for an IANA name, an offset such as `UTC-8:00`, or an abbreviation."""
    if name in ("UTC", "GMT", "Z"):
        return UTC
    if name in _CODES:
        return zone(_CODES[name])
    if offset := _OFFSET.fullmatch(name):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if name in _iana_names():
        from zoneinfo import ZoneInfo

        return ZoneInfo.from_file(BytesIO(_read(f"zoneinfo/{name}")), key=name)
    raise OperationError(
        f"There is no time zone {name!r:.80}. Names are case-sensitive: use one like 'America/New_York', "
        "'UTC-8:00' or 'PST'."
    )


@cache
def _iana_names() -> frozenset[str]:
    """Looking for the zone's file instead would ignore letter case on Windows and macOS."""
    return frozenset(_read("zones").decode().split())


def _read(path: str) -> bytes:
    from pkgutil import get_data

    # The import system's own reader sees the real disk even while pyfakefs is active.
    return get_data("tzdata", path) or b""
