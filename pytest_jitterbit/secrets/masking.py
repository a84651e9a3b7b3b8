"""Takes secrets out of text. It knows nothing of where they come from, or of where the text goes."""

import html
import json
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Self
from urllib.parse import quote, quote_plus

from .classifying import INVENTED, SCHEME, digest

MASK = "********"
# This many characters in a row give a secret away.
PIECE = 8
# Masking a shorter value would garble unrelated text, and the pattern of masks would give it away.
_SHORTEST = 3
# What only its name makes a secret is more often a flag or a page number if it is shorter.
_SHORTEST_CREDENTIAL = 6
_LONGEST_ENCODED = 10_000
_KEPT_IN_URLS = "!#$%&'()*+,/:;=?@[]~"
_KEPT_BY_JAVASCRIPT = "!'()*"
_COMMON_WORDS = re.compile(
    r"default|development|disabled|enabled|example|hidden|jitterbit|password|production|sandbox|secret|staging"
    r"|testing|username",
    re.IGNORECASE,
)
# What stands for a secret already.
_HARMLESS = re.compile(rf"{INVENTED.pattern}|\{{\{{secret [\w#-]+\}}\}}")
_WORD = re.compile(rf"[^\W_]{{{PIECE},}}")
# As pytest cuts the middle out of a quoted text.
_ELLIPSIS = re.compile(r"""(?<=[^.'"])\.\.\.(?=[^.'"\n][^\n]{0,300}?['"])""")
# Up to this many texts, a search for each is quicker than one walk that looks for them all.
_FEW = 64

Span = tuple[int, int]


class MaskedText(str):
    """Text with masks in it, which still equals what it was, so that masking changes no verdict."""

    # The original, and any other way of masking it.
    readings: tuple[object, ...]

    def __new__(cls, masked: str, *readings: object) -> Self:
        text = super().__new__(cls, masked)
        text.readings = readings
        return text

    def __eq__(self, other: object) -> bool:
        if isinstance(other, MaskedText):
            return self.readings[:1] == other.readings[:1]
        return str(self) == other or other in self.readings

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __contains__(self, part: Any) -> bool:
        return any(part in str(each) for each in (self, *self.readings))

    __hash__ = str.__hash__


class ShownMasked(str):
    """The real text, so that any search or join of it gives a true answer. Its `repr` is masked."""

    masked: MaskedText

    def __new__(cls, text: str, masked: str = "") -> Self:
        shown = super().__new__(cls, text)
        shown.masked = MaskedText(masked, text)
        return shown

    def __str__(self) -> str:
        return self

    def __repr__(self) -> str:
        return repr(self.masked)

    def __eq__(self, other: object) -> bool:
        return self.masked == (other.masked if isinstance(other, ShownMasked) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __contains__(self, part: Any) -> bool:
        return part in self.masked

    __hash__ = str.__hash__


def as_shown(text: str) -> str:
    return str(text.masked) if isinstance(text, ShownMasked) else text


class Secrets:
    """Values that mustn't be shown. Adding one costs nothing until some text is searched."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self._values: dict[str, None] = {}
        self._unindexed: list[str] = []
        # Both go by length. Each spelling leads to its value.
        self._spellings: defaultdict[int, dict[str, str]] = defaultdict(dict)
        self._pieces: defaultdict[int, set[str]] = defaultdict(set)
        self.update(values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def add(self, value: str) -> None:
        if len(value) >= _SHORTEST and value not in self._values:
            self._values[value] = None
            self._unindexed.append(value)

    def update(self, values: Iterable[str]) -> None:
        for value in values:
            self.add(value)

    def add_credential(self, value: str) -> None:
        """Add what has a secret's name. Its last word is a secret on its own.

        `Bearer` and the like stay in sight, or a header that lost its scheme or token would look the same.
        """
        if (scheme := SCHEME.match(value)) and not 0 < len(value) - scheme.end() < _SHORTEST_CREDENTIAL:
            value = value[scheme.end() :]
        self.update(each for each in (value, value.rpartition(" ")[2]) if len(each) >= _SHORTEST_CREDENTIAL)

    def hide(self, text: str) -> str:
        """For display: mask every secret, and any 8 characters in a row of one. Line ends stay."""
        return _masked(text, [*self._find_pieces(text), *self._find_cut(text)]) if self._values else text

    def hide_values(self, text: str, mask: Callable[[str], str] = lambda secret: MASK) -> str:
        """For text that tests assert on: a word that is also in a secret, such as "password", stays."""
        if not self._values:
            return text
        spans = [span for span, _ in self.find(text)]
        if _has_random_word(text):
            pieces = _merged(self._find_pieces(text))
            spans += [(start, end) for start, end in pieces if _has_random_word(text[start:end])]
        return _masked(text, spans, mask)

    def shown(self, text: str) -> str:
        """The same, for a test to compare."""
        return text if (masked := self.hide_values(text)) == text else ShownMasked(text, masked)

    def find(self, text: str) -> Iterator[tuple[Span, str]]:
        """Each place where a whole secret stands, and which one."""
        self._index()
        for start, end in _search(text, self._spellings):
            yield (start, end), self._spellings[end - start][text[start:end]]

    def _find_pieces(self, text: str) -> Iterator[Span]:
        self._index()
        return _search(text, self._pieces)

    def _find_cut(self, text: str) -> Iterator[Span]:
        """pytest shortens a long text before it is masked, and may leave less than a piece of a secret."""
        for cut in _ELLIPSIS.finditer(text):
            start, end = cut.span()
            for length in range(_SHORTEST, PIECE):
                before, after = text[max(start - length, 0) : start], text[end : end + length]
                if len(before) == length and any(value.startswith(before) for value in self._values):
                    yield start - length, start
                if len(after) == length and any(value.endswith(after) for value in self._values):
                    yield end, end + length

    def _index(self) -> None:
        while self._unindexed:
            value = self._unindexed.pop()
            for spelling in (*_spellings(value), *_in_utf_16(value)):
                self._spellings[len(spelling)][spelling] = value
            for piece in _pieces(value):
                self._pieces[len(piece)].add(piece)


def is_telling(value: str) -> bool:
    """Whether other text that holds it is unlikely to do so by chance."""
    return len(value) >= _SHORTEST_CREDENTIAL and not _COMMON_WORDS.fullmatch(value)


def replaced(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """With another text in each span. Of two that overlap, the first stays, or else the longer."""
    pieces, position = [], 0
    for start, end, new in sorted(spans, key=lambda each: (each[0], -each[1])):
        if start >= position:
            pieces += [text[position:start], new]
            position = end
    return "".join([*pieces, text[position:]])


def fingerprint(text: str) -> str:
    """Shows that a text has changed. It is short, so that very many texts share it and it names none."""
    return f"#{digest(text)}"


@lru_cache(maxsize=64)
def _spellings(value: str) -> frozenset[str]:
    """As Python, JSON, XML, SQL, CSV and URLs write it. A host's name goes to lower case."""
    if len(value) > _LONGEST_ENCODED:
        return frozenset((value, repr(value)[1:-1]))
    data = value.encode(errors="replace")
    in_python = (repr(value)[1:-1], repr(value + '"')[1:-2], repr(data)[2:-1])
    kept_in_urls = ("", "/", _KEPT_IN_URLS, _KEPT_BY_JAVASCRIPT)
    in_urls = (*(quote(data, kept) for kept in kept_in_urls), quote_plus(data), value.lower())
    # Base64 takes three bytes at a time, so what comes before a secret shifts it in one of three ways.
    in_base64 = (b64encode(data[shift : len(data) - (len(data) - shift) % 3]).decode() for shift in range(3))
    in_bytes = _as_shown(value.encode("latin-1", "replace")) if max(value) <= "\xff" else ()
    telling = (each for each in in_base64 if len(each) >= PIECE)
    return frozenset((value, *in_python, *_in_documents(value), *in_urls, *telling, *in_bytes))


def _in_documents(value: str) -> Iterator[str]:
    for text in (json.dumps(value), json.dumps(value, ensure_ascii=False)):
        yield from (text[1:-1], text[1:-1].replace("/", "\\/"))
    yield html.escape(value, quote=False)
    for apostrophe in ("'", "&apos;", "&#39;", "&#x27;"):
        yield html.escape(value).replace("&#x27;", apostrophe)
    yield from (value.replace("'", "''"), value.replace("'", "\\'"), value.replace('"', '""'))


def _as_shown(data: bytes) -> tuple[str, str]:
    """As Python shows bytes, and as they read if they are taken for UTF-8."""
    return repr(data)[2:-1], data.decode(errors="replace")


def _in_utf_16(text: str) -> tuple[str, ...]:
    """These have pieces of their own, since 8 characters of one tell nothing. Byte order only shifts them."""
    if len(text) > _LONGEST_ENCODED:
        return ()
    return _as_shown(text.encode("utf-16-le", "replace").removesuffix(b"\0"))


@lru_cache(maxsize=64)
def _pieces(value: str) -> frozenset[str]:
    texts = {line.strip() for spelling in _spellings(value) for line in spelling.splitlines()}
    if PIECE <= len(value) <= _LONGEST_ENCODED:
        data = value.encode(errors="replace")
        texts |= {value.upper(), *(b64encode(data[shift:]).decode() for shift in range(3))}
    lines = [line for text in texts for line in text.splitlines() if len(line) >= _SHORTEST]
    pieces = {line[at : at + PIECE] for line in lines for at in range(max(len(line) - PIECE, 0) + 1)}
    if len(value) <= _LONGEST_ENCODED:
        own = {value[at : at + PIECE] for at in range(len(value))} & pieces
        pieces.update(shown for piece in own if piece.strip(" -=") for shown in _in_utf_16(piece))
    # The rules and the indentation of a key file are everywhere in a report.
    return frozenset(piece for piece in pieces if piece.strip(" -="))


def _has_random_word(text: str) -> bool:
    return any(not (word.isalpha() or word.isdigit()) for word in _WORD.findall(text))


def _search(text: str, wanted_by_length: Mapping[int, Collection[str]]) -> Iterator[Span]:
    for length, wanted in wanted_by_length.items():
        if len(wanted) > _FEW:
            starts = range(len(text) - length + 1)
            yield from ((at, at + length) for at in starts if text[at : at + length] in wanted)
            continue
        for each in wanted:
            at = text.find(each)
            while at >= 0:
                yield at, at + length
                at = text.find(each, at + max(length - PIECE, 0) + 1)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _masked(text: str, spans: Iterable[Span], mask: Callable[[str], str] = lambda secret: MASK) -> str:
    if not (spans := list(spans)):
        return text
    harmless = {at for found in _HARMLESS.finditer(text) for at in range(*found.span())}
    merged = _merged(span for span in spans if not harmless.issuperset(range(*span)))
    return replaced(text, ((start, end, mask(text[start:end])) for start, end in merged))
