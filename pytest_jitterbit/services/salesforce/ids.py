"""Record ids: 15 characters in which case matters, and 3 more that spell out their case."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from string import ascii_uppercase, digits
from zlib import crc32

from .naming import KEY_PREFIXES

_ID = re.compile(r"[0-9A-Za-z]{15}(?:[A-Za-z0-5]{3})?")
_CASE_CODES = ascii_uppercase + digits[:6]


def is_id(text: str) -> bool:
    """A long one whose case was changed no longer agrees with its last three characters."""
    return _ID.fullmatch(text) is not None and (len(text) == 15 or long_id(text[:15]) == text)


def long_id(text: str) -> str:
    """The 18-character form of a 15-character id. Any other text stays as it is."""
    if len(text) != 15 or not _ID.fullmatch(text):
        return text
    return text + _case_code(text[:5]) + _case_code(text[5:10]) + _case_code(text[10:])


def id_key(text: str) -> str:
    """What all the ways to write one id have in common."""
    return long_id(text).lower()


def new_ids(org: str, object: str) -> Iterator[str]:
    """Ids that depend only on the two names, so that those of one org mean nothing in another."""
    prefix = KEY_PREFIXES.get(object) or f"a{_digest(object.lower(), 2)}"
    head = prefix + _digest(org, 4)
    suffix = long_id(f"{head:0<15}")[15:]
    return (f"{head}{number:08}{suffix}" for number in count(1))


@lru_cache(maxsize=256)
def _case_code(five: str) -> str:
    return _CASE_CODES[sum(1 << place for place, character in enumerate(five) if character.isupper())]


def _digest(name: str, length: int) -> str:
    number = crc32(name.encode())
    return "".join(_CASE_CODES[number >> 5 * place & 31] for place in range(length))
