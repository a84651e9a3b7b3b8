"""The stored settings of one component, in either format."""

import codecs
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NotRequired, TypedDict, TypeVar

from ..model.activities import Role, TextOptions
from ..model.components import Encrypted, Unsupported

_T = TypeVar("_T")

_CIPHERTEXT = re.compile(r"\$00[A-Za-z0-9+/=\s]{8,}")
_FLAGS = {"": False, "0": False, "-1": False, "false": False, "1": True, "true": True}
_LINE_ENDS = {"0": "", "1": "\r\n", "2": "\n", "default": "", "windows": "\r\n", "unix": "\n"}


class Identity(TypedDict):
    """The arguments that every component takes."""

    name: str
    folder: str
    id: str
    twin: NotRequired[str]


def revealed(stored: object, encrypted: bool = False) -> str | Encrypted:
    """A stored value as text, unless it is ciphertext."""
    text = "" if stored is None else str(stored)
    return Encrypted() if text and (encrypted or (text[0] == "$" and _CIPHERTEXT.fullmatch(text))) else text


class StoredSettings:
    """One component's settings, which remember what has been read of them.

    Keys are in lower case, because the two formats capitalize them differently.
    A value that can't be simulated is no reason not to load. The first such is noted in `problem`, which
    completes "It can't be run because ...".
    """

    def __init__(self, values: Iterable[tuple[str, str | Encrypted]]) -> None:
        self._values = {key.lower(): value for key, value in values}
        self._asked: set[str] = set()
        self.problem = ""

    def __iter__(self) -> Iterator[str]:
        """The keys that have a value."""
        return (key for key, value in self._values.items() if value)

    def unknown(self, without_effect: Collection[str] = ()) -> tuple[str, ...]:
        """The keys that hold a value which nothing has read, unless it is known not to matter offline."""
        return tuple(
            key
            for key, value in self._values.items()
            if key not in self._asked and key not in without_effect and _FLAGS.get(str(value).lower(), True)
        )

    def refuse(self, reason: str) -> None:
        self.problem = self.problem or reason

    def checked(self, name: str, result: _T) -> _T | Unsupported:
        return Unsupported(name, self.problem) if self.problem else result

    def stored(self, key: str) -> str | Encrypted:
        self._asked.add(key)
        return self._values.get(key, "")

    def title(self, key: str) -> str:
        """What a message calls the setting."""
        return key

    def location(self, key: str, override: str) -> str | Encrypted:
        """A value that a test can supply, as the setting `override`, when it is encrypted."""
        value = self.stored(key)
        return Encrypted(override) if isinstance(value, Encrypted) else value

    def text(self, key: str, default: str = "") -> str:
        value = self.stored(key)
        if isinstance(value, Encrypted):
            self.refuse(f"its setting {self.title(key)} is encrypted")
            return default
        return value if key in self._values else default

    def number(self, key: str, default: int = 0) -> int:
        text = self.text(key).strip()
        if text.isdecimal() and len(text) <= 18:
            return int(text)
        if text:
            self.refuse(f"its setting {self.title(key)} isn't a whole number")
        return default

    def code(self, key: str) -> str:
        return self.text(key).lower()

    def choice(self, key: str, meanings: Mapping[str, _T]) -> _T:
        """What the stored code means. The first meaning is the default."""
        code = self.code(key)
        if code and code not in meanings:
            self.refuse(f"its setting {self.title(key)} has the unknown code {code[:20]!r}")
        return meanings[code] if code in meanings else next(iter(meanings.values()))

    def flag(self, *spellings: str) -> bool:
        return any(self.choice(key, _FLAGS) for key in spellings)


def text_options(settings: StoredSettings, role: Role) -> TextOptions:
    """Sources can carry a target's leftover keys, and the reverse, so each role reads only its own."""
    encoding = settings.text("character_encoding")
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        settings.refuse(f"Python doesn't know its character encoding, {encoding!r}")
    if role == "source":
        return TextOptions(encoding, settings.number("ignore_first"), settings.number("ignore_last"))
    line_end = settings.choice("endoflinetype", _LINE_ENDS)
    return TextOptions(encoding, write_headers=settings.flag("writeheaders"), line_end=line_end)


def refuse_compression(settings: StoredSettings, role: Role) -> None:
    format_key = "uncompress_format" if role == "source" else "compress_format"
    if settings.text(format_key) or settings.flag(f"{role}_data"):
        settings.refuse("compression isn't simulated")


def project_variables(stored: Iterable[tuple[str, object]]) -> dict[str, object]:
    """Names ignore case. Where two share a name and disagree, the test must say which value holds."""
    found: dict[str, tuple[str, object]] = {}
    for name, value in stored:
        first_name, first = found.setdefault(name.lower(), (name, value))
        if first != value:
            found[name.lower()] = first_name, Encrypted()
    return dict(found.values())
