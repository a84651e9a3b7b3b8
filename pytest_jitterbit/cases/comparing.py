"""Compares what happened with what a case expects."""

from collections.abc import Callable
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from ..errors import JitterbitError
from ..formats.json import read_json
from ..grammar.literals import LARGEST_WHOLE, JsonDocument
from ..grammar.parts import Fields
from ..secrets.masking import MaskedText

# In an expected text, this stands for one or more characters.
ANY = "{{any}}"
_DEEPEST_JSON = 50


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
    if isinstance(value, str):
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
        return _restated_text(writable(actual), expected)
    return expected if same(expected, actual) else writable(actual)


def _restated_text(actual: str, expected: str) -> str:
    """The lines that fit keep their gaps, so that neither a failure nor an update shows what fills them."""
    if _fits(expected, actual):
        return expected
    patterns = [line for line in expected.splitlines(keepends=True) if ANY in line and line.strip() != ANY]
    lines = actual.splitlines(keepends=True)
    return "".join(next((each for each in patterns if _fits(each, line)), line) for line in lines)


def _fits(pattern: str, text: str) -> bool:
    first, *middle, last = pattern.split(ANY)
    position = len(first)
    for piece in middle:
        if (position := text.find(piece, position + 1)) < 0:
            return False
        position += len(piece)
    return text.startswith(first) and text.endswith(last) and position < len(text) - len(last)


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


def aligned(
    old: list[Any], new: list[Any], alike: Callable[[Any, Any], bool] = same
) -> list[tuple[int | None, int | None]]:
    """Pairs of indexes, with None beside an item that was added or dropped. That doesn't shift the rest."""
    tail = 0
    if len(old) != len(new):
        head, shorter = 0, min(len(old), len(new))
        while head < shorter and alike(old[head], new[head]):
            head += 1
        while head + tail < shorter and alike(old[-1 - tail], new[-1 - tail]):
            tail += 1
    start = zip_longest(range(len(old) - tail), range(len(new) - tail))
    return [*start, *zip(range(len(old) - tail, len(old)), range(len(new) - tail, len(new)), strict=True)]
