"""Invented values that suit a field's name and type. Each holds a serial number, so no two are alike."""

import re
from base64 import b64encode
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from ...script.notations.dates import read_date, read_formatted, write_date
from ...script.values import Date, is_numeric

# Serial numbers all have six digits, so that none is found inside another or in a count.
_FIRST_SERIAL, _FIELDS = 100_000, 90_000
_OLDEST_DAYS = 7307
_COMBINATIONS = 32
# Dates go back from here, which is before the simulated clock starts.
_LATEST = datetime(2024, 12, 31, 8, tzinfo=UTC)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")

# One boolean of the sample data, by the number of the combination.
Flag = Callable[[int], bool]


class Kind(NamedTuple):
    """What a value looks like. `form` is a template of text, a date's layout or the separator of parts."""

    name: str
    form: str = ""


TEXT = Kind("text", "{name} {serial}")
INTEGER = Kind("integer")
DECIMAL = Kind("decimal")
# For what a loop counts up to.
FEW = Kind("few")
BOOLEAN = Kind("boolean")
SUCCESS = Kind("success")
DATE = Kind("date", "yyyy-mm-dd")
TIMESTAMP = Kind("date", "yyyy-mm-ddTHH:MM:SSZ")
TIME = Kind("date", "HH:MM:SS")
BASE64 = Kind("base64")
DICTIONARY = Kind("dictionary")
TABLE = Kind("table")
_BYTE = Kind("byte")
URL = Kind("text", "https://example.com/{serial}")
ROOT_FOLDER = Kind("text", "/")

_BY_WORD = {
    word: kind
    for kind, words in {
        Kind("text", "person{serial}@example.com"): "email mail recipient recipients sender",
        Kind("text", "555-{serial}"): "phone fax mobile telephone tel",
        Kind("text", "{serial} Example Street"): "street address",
        Kind("text", "Springfield {serial}"): "city town",
        Kind("text", "{serial}"): "zip zipcode postcode postal",
        Kind("text", "Id{serial}"): "id guid uuid",
        Kind("text", "Code{serial}"): "code key sku ref",
        Kind("text", "host{serial}.example.com"): "host hostname server domain",
        Kind("text", "folder{serial}"): "folder path directory dir",
        Kind("text", "file{serial}.txt"): "file filename",
        URL: "url uri website link",
        Kind("list"): "filelist dirlist",
        TABLE: "lookupall",
        INTEGER: "number num no count quantity qty year days size",
        DECIMAL: "amount amt price cost total rate discount weight revenue tax balance percent",
        DATE: "date birthdate dob",
        TIMESTAMP: "time timestamp datetime modstamp",
    }.items()
    for word in words.split()
}
_BY_XSD_TYPE = {
    "byte": _BYTE,
    "unsignedByte": _BYTE,
    "short": Kind("short"),
    "unsignedShort": Kind("short"),
    "date": DATE,
    "dateTime": TIMESTAMP,
    "time": TIME,
    "base64Binary": BASE64,
    "anyURI": URL,
}
_BY_TYPE = {"integer": INTEGER, "double": DECIMAL, "boolean": BOOLEAN, "date": TIMESTAMP}
_SUCCESSES = {"success", "successful", "succeeded", "ok", "done"}
_FLAGS = {"is", "has", "use", "enable", "enabled", "active", "debug", "flag"}


def words_in(name: str) -> list[str]:
    """In lower case, without numbers or Salesforce's `__c`."""
    return [word.lower() for word in _WORD.findall(name.removesuffix("__c")) if not word.isdigit()]


@lru_cache(maxsize=4096)
def guess_kind(name: str, declared: str | None, xsd_type: str = "") -> Kind:
    """A schema's type comes first, and then the last word of the name, or the one before it."""
    words = words_in(name)
    if words and words[-1] in _SUCCESSES and declared in (None, "string", "boolean"):
        return SUCCESS
    if kind := _BY_XSD_TYPE.get(xsd_type) or _BY_TYPE.get(declared or ""):
        return kind
    if declared is None and _FLAGS.intersection(words[:2] + words[-1:]):
        return BOOLEAN
    endings = ["".join(words[-2:]), *words[-1:], *(words[-2:-1] if words[-1:] != ["name"] else ())]
    if "postal" in words:
        endings.insert(0, "postal")
    return next((_BY_WORD[each] for each in endings if each in _BY_WORD), TEXT)


def sample(kind: Kind, name: str, serial: int) -> object:
    match kind.name:
        case "integer":
            return serial
        case "decimal":
            return serial + 0.25
        case "byte":
            return serial % 127 + 1
        case "short":
            return serial % 30_000 + 1000
        case "list":
            return [f"file{serial}{letter}.txt" for letter in "ab"]
        case "few":
            return 2
        case "success":
            return True
        case "date":
            moment = (
                _LATEST - timedelta(days=serial % _OLDEST_DAYS) + timedelta(seconds=serial * 3671 % 36_000)
            )
            return write_date(Date.from_datetime(moment, UTC), kind.form)
        case "parts":
            return kind.form.join(f"{serial}{digit}" for digit in "123")
        case "base64":
            return b64encode(f"Text {serial}".encode()).decode()
        case "table":
            return [[f"{serial}{row}{column}" for column in "123"] for row in "12"]
        case "dictionary":
            return {f"Key{serial}": f"Value {serial}"}
    return kind.form.format(name=" ".join(words_in(name)[-3:]).capitalize() or "Text", serial=serial)


def serials_in(text: str) -> list[str]:
    """They outlive most of what scripts do to a sample, URL encoding too."""
    return re.findall(r"\d{6}(?!\d)", text)


def fits(text: str, kind: Kind) -> bool:
    """Whether a sample that was made as something else will do as this kind."""
    if kind in (INTEGER, DECIMAL):
        return is_numeric(text)
    if kind.name == "date":
        return bool(read_date(text, UTC) if kind == TIMESTAMP else read_formatted(text, kind.form, UTC))
    return kind.name == "parts" and kind.form in text


class Serials:
    """Gives each field ten serial numbers, one for each row. They follow from its address, so they stay the
    same when other fields come and go. Only the rare field whose numbers are taken gets the next free ones.
    """

    def __init__(self) -> None:
        self._first: dict[Hashable, int] = {}
        self._taken: set[int] = set()

    def of(self, field: Hashable, address: str) -> int:
        if field not in self._first:
            drawn = _drawn(address)
            number = next(each for each in count(drawn % _FIELDS) if each not in self._taken)
            self._taken.add(number)
            self._first[field] = _FIRST_SERIAL + 10 * number
        return self._first[field]


def flag(address: str, instance: int, instances: int, combination: int) -> bool:
    """Each `combination` draws other booleans, so a few of them tell any two fields apart."""
    drawn = _drawn(f"{address} {combination}")
    if instances < 2:
        return not (combination and drawn % 2)
    # Neither all true nor all false, which a constant could pass for.
    return bool(drawn % 6 + 1 >> instance % 3 & 1) if instances > 2 else drawn % 2 == instance


def telling_combinations(fields: Sequence[Sequence[Flag]]) -> Iterator[int]:
    """Each tells apart two fields that all before it left alike. A field has a boolean for each row."""
    patterns = [[each(0) for each in field] for field in fields]
    distinct = len(set(map(tuple, patterns)))
    for combination in range(1, _COMBINATIONS):
        if distinct == len(fields):
            return
        longer = [
            [*old, *(each(combination) for each in field)]
            for old, field in zip(patterns, fields, strict=True)
        ]
        if (now := len(set(map(tuple, longer)))) > distinct:
            patterns, distinct = longer, now
            yield combination


def _drawn(text: str) -> int:
    return int.from_bytes(sha256(text.encode(errors="replace")).digest()[:6])
