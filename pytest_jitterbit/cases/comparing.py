"""Compares what happened with what a case expects."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import Any

from ..errors import JitterbitError
from ..formats.grouping import by_key
from ..formats.json import read_json
from ..formats.sql import normalized, same_statement
from ..grammar.literals import LARGEST_WHOLE, JsonDocument, is_form
from ..grammar.parts import Fields
from ..secrets.masking import MaskedText

# In an expected text, this stands for one or more characters.
ANY = "{{any}}"
_END_TAG = re.compile(r"</[\w:.-]+>")
_DEEPEST_JSON = 50
_SNIPPET = 4
# Longer lists that differ in their middles are paired in order, since matching them could take minutes.
_MOST_PAIRS = 4_000_000
_HEADINGS = ("name", "url", "subject", "key", "kind")

Pairs = list[tuple[int | None, int | None]]


class Statement(str):
    """SQL or SOQL, in which spacing and comments are no difference."""


class JsonText(str):
    """Content that reads better as data, if it is JSON."""


def same(one: Any, other: Any) -> bool:
    """Unlike `==`, this tells true from 1, and takes the decimal 0.1 for the float."""
    if isinstance(one, str):
        return bool(one == other)
    if isinstance(one, dict):
        is_alike = isinstance(other, dict) and one.keys() == other.keys()
        return is_alike and all(same(value, other[key]) for key, value in one.items())
    if isinstance(one, list):
        return isinstance(other, list) and len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, JsonDocument):
        return isinstance(other, JsonDocument) and same(one.data, other.data)
    if _is_number(one) and _is_number(other):
        return str(one) == str(other) or Decimal(str(one)) == Decimal(str(other))
    return type(one) is type(other) and one == other


def _is_number(value: object) -> bool:
    return type(value) in (int, float, Decimal)


def as_json(text: object) -> JsonDocument | None:
    """The object or array that some text holds, if data can say all that it says."""
    if not (isinstance(text, str) and text.lstrip().startswith(("{", "["))):
        return None
    try:
        data = read_json(text, "The text", Decimal, Decimal, _with_unique_keys)
    except JitterbitError:
        return None
    level = [data]
    for _ in range(_DEEPEST_JSON):
        collections = [each for each in level if isinstance(each, dict | list)]
        level = [
            inner for each in collections for inner in (each.values() if isinstance(each, dict) else each)
        ]
    return None if level else JsonDocument(data)


def _with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise JitterbitError("A key is there twice.")
    return mapping


def writable(value: Any) -> Any:
    """With nothing that a case file can't hold, or would read back as something else."""
    if isinstance(value, JsonText) and (document := as_json(value)) and not is_form(document.data):
        return writable(document)
    if isinstance(value, str):
        value = normalized(value) if isinstance(value, Statement) else value
        return str(value) if value.isascii() else value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {writable(key): writable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [writable(each) for each in value]
    if isinstance(value, JsonDocument):
        return JsonDocument(writable(value.data))
    return str(value) if type(value) is int and abs(value) > LARGEST_WHOLE else value


def restated(actual: Any, expected: Any) -> Any:
    """What happened, in the form of the expectation: the expectation itself, if it holds.

    It has only the fields that were asked for, and JSON as data where the expectation has it so.
    """
    if isinstance(actual, MaskedText):
        fits = any(same(expected, restated(each, expected)) for each in actual.readings)
        return expected if fits else restated(str(actual), expected)
    if isinstance(expected, JsonDocument):
        data = actual if isinstance(actual, dict | list) else (as_json(actual) or JsonDocument(None)).data
        if data is not None:
            return JsonDocument(restated(data, expected.data))
    elif isinstance(expected, dict) and isinstance(actual, dict):
        return _restated_mapping(actual, expected)
    elif isinstance(expected, list) and isinstance(actual, list):
        pairs = aligned(expected, actual, lambda wanted, got: same(wanted, restated(got, wanted)))
        # A new item gets the fields that the first asks for.
        model = expected[0] if expected and isinstance(expected[0], Fields) else None
        return [
            restated(actual[new], model if old is None else expected[old])
            for old, new in pairs
            if new is not None
        ]
    elif isinstance(expected, str) and isinstance(actual, str) and ANY in expected:
        if isinstance(actual, Statement) and _fits(normalized(expected), normalized(actual)):
            return expected
        return _restated_text(writable(str(actual)), expected)
    elif isinstance(expected, str) and isinstance(actual, Statement) and same_statement(expected, actual):
        return expected
    elif isinstance(expected, str) and isinstance(actual, JsonText):
        actual = str(actual)
    return expected if same(expected, actual) else writable(actual)


def _restated_text(actual: str, expected: str) -> str:
    """The lines that fit keep their gaps, so that neither a failure nor an update shows what fills them."""
    if _fits(expected, actual):
        return expected
    patterns = (line for line in expected.splitlines(keepends=True) if ANY in line and line.strip() != ANY)
    snippets = {each: [one for piece in each.split(ANY) for one in _snippets(piece)] for each in patterns}
    counts = Counter(one for each in snippets.values() for one in each)
    # Each is filed under its rarest snippet, so that a line isn't tried against them all.
    filed = by_key((min(own, key=counts.__getitem__, default=""), each) for each, own in snippets.items())

    def with_gaps(line: str) -> str:
        likely = (each for one in dict.fromkeys(["", *_snippets(line)]) for each in filed.get(one, ()))
        return max((each for each in likely if _fits(each, line)), key=len, default=line)

    return "".join(map(with_gaps, actual.splitlines(keepends=True)))


def _snippets(text: str) -> list[str]:
    return [text[at : at + _SNIPPET] for at in range(len(text) - _SNIPPET + 1)]


def _fits(pattern: str, text: str) -> bool:
    pieces = pattern.split(ANY)
    if not (text.startswith(pieces[0]) and text.endswith(pieces[-1])):
        return False
    starts = [len(pieces[0])]
    for number, (before, piece) in enumerate(pairwise(pieces), 2):
        closer, ends, limit = _closer(before, piece, "\n" in pattern), [], -1
        earliest = len(text) - len(piece) if number == len(pieces) else 0
        for start in starts:
            # Otherwise an earlier start has found all that this one would.
            if start > limit:
                limit = found.start() if closer and (found := closer.search(text, start)) else len(text)
                at = max(start, earliest - 1)
                while (at := text.find(piece, at + 1, limit + len(piece))) >= 0:
                    ends.append(at + len(piece))
        starts = ends
    return bool(starts)


def _closer(before: str, after: str, has_lines: bool) -> re.Pattern[str] | None:
    """What a gap can't hold, since a gap for one value would else take in further rows, elements or keys."""
    is_whole_line = not (before.rpartition("\n")[2] + after.partition("\n")[0]).strip()
    closers = ["\n"] if has_lines and not is_whole_line else []
    if tag := _END_TAG.match(after):
        closers.append(re.escape(tag[0]))
    if after.startswith('"') and before.endswith(('":"', '": "')):
        closers.append(r'(?<!\\)"')
    return re.compile("|".join(closers)) if closers else None


def _restated_mapping(actual: dict[str, Any], expected: dict[Any, Any]) -> dict[Any, Any]:
    actual = {_as_named(key, expected): value for key, value in actual.items()}
    kept = {
        key: None if key is ... else restated(actual[key], wanted)
        for key, wanted in expected.items()
        if key is ... or key in actual
    }
    # If what it names is gone, the rest is all that is left to say.
    if ... in expected and len(kept) > 1:
        return kept
    if isinstance(expected, Fields) and expected and len(kept) == len(expected):
        return kept
    kept.pop(..., None)
    return kept | writable({key: value for key, value in actual.items() if key not in kept})  # type: ignore[no-any-return]


def _as_named(key: str, expected: dict[Any, Any]) -> Any:
    """A key that holds a secret may be spelt out, or have a mask."""
    return next((name for name in expected if key == name), str(key)) if isinstance(key, MaskedText) else key


def aligned(old: list[Any], new: list[Any], alike: Callable[[Any, Any], bool] = same) -> Pairs:
    """Pairs of indexes, with None beside an item that was added or dropped. That doesn't shift the rest."""
    head, tail, shorter = 0, 0, min(len(old), len(new))
    while head < shorter and alike(old[head], new[head]):
        head += 1
    while head + tail < shorter and alike(old[-1 - tail], new[-1 - tail]):
        tail += 1
    olds, news = range(head, len(old) - tail), range(head, len(new) - tail)
    return [
        *zip(range(head), range(head), strict=True),
        *_matched({at: old[at] for at in olds}, {at: new[at] for at in news}, (_content, _heading)),
        *zip(range(olds.stop, len(old)), range(news.stop, len(new)), strict=True),
    ]


def _matched(old: dict[int, Any], new: dict[int, Any], keys: Sequence[Callable[[Any], str]]) -> Pairs:
    """By the first key, and what that leaves by the next. The rest are paired in order."""
    if not (keys and old and new) or len(old) == len(new) == 1 or len(old) * len(new) > _MOST_PAIRS:
        return list(zip_longest(old, new))
    olds, news, pairs = list(old), list(new), Pairs()
    matcher = SequenceMatcher(None, [*map(keys[0], old.values())], [*map(keys[0], new.values())], False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        sides = {at: old[at] for at in olds[start:end]}, {at: new[at] for at in news[new_start:new_end]}
        pairs += _matched(*sides, () if tag == "equal" else keys[1:])
    # Like items that change in place, such as rows, mustn't look as if one went and another came.
    is_in_place = len(old) == len(new) and _differing(pairs, old, new) >= _differing(
        [*zip(old, new, strict=True)], old, new
    )
    return list(zip(old, new, strict=True)) if is_in_place else pairs


def _differing(pairs: Pairs, old: dict[int, Any], new: dict[int, Any]) -> int:
    return sum(
        one is None or other is None or _content(old[one]) != _content(new[other]) for one, other in pairs
    )


def _content(item: Any) -> str:
    if isinstance(item, JsonDocument):
        return _content(item.data)
    if isinstance(item, dict):
        return str(sorted((str(key), _content(each)) for key, each in item.items()))
    return str([*map(_content, item)] if isinstance(item, list) else item)


def _heading(item: Any) -> str:
    """What an item most likely keeps when it changes: its name, or its first field."""
    if isinstance(item, dict) and item:
        return _content(next((item[key] for key in _HEADINGS if key in item), next(iter(item.values()))))
    return _content(item).partition(",")[0]
