"""Has a file state each fact once: what cases have alike, and the rows that a case leaves as they are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..grammar.columns import BY_COLUMN, CHANGED_COLUMNS
from .naming import slug, unique

# In characters. An alias to less than this would be harder to read than the value.
_WORTH_SHARING = 110
_LABELS = ("name", "subject", "key", "url")


def repeated_in(cases: Iterable[dict[str, Any]], shared: Mapping[str, Any]) -> dict[str, Any]:
    """The values that these state more than once and that aren't `shared` yet, by new anchors."""
    facts = [fact for case in cases for fact in _facts(case)]
    counts = Counter(repr(value) for _, value in facts)
    known, found = set(map(repr, shared.values())), dict(shared)
    for label, value in facts:
        if counts[text := repr(value)] > 1 and len(text) > _WORTH_SHARING and text not in known:
            known.add(text)
            anchor = slug(label).encode("ascii", "ignore").decode()[:40].strip("_") or "value"
            found[unique(anchor, found, "{}_{}")] = value
    return {anchor: value for anchor, value in found.items() if anchor not in shared}


def _facts(case: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """None of them holds another."""
    for section, entries in case.get("given", {}).items():
        if section != "settings" and isinstance(entries, dict | list):
            named = (
                entries.items() if isinstance(entries, dict) else [(_label(each), each) for each in entries]
            )
            yield from (each for each in named if CHANGED_COLUMNS not in repr(each))
    for key, value in case.get("expect", {}).items():
        if key == "files":
            yield from (each for files in value.values() for each in files.items())
        elif key == "steps":
            for name, outputs in value.items():
                yield from ((name, each) for each in (outputs if isinstance(outputs, list) else [outputs]))
        elif key == "variables":
            yield from value.items()
        elif isinstance(value, list) and key not in ("operations", "hazards"):
            yield from ((_label(each) or key, each) for each in value)
        else:
            yield key, value


def _label(item: Any) -> str:
    texts = (item.get(key) for key in _LABELS) if isinstance(item, dict) else ()
    return next((each.rpartition("/")[2] for each in texts if isinstance(each, str)), "")


def as_changes(own: Any, drafted: Any, stated: Any) -> Any:
    """A case's entry, with only the columns in which it differs from the one that was `drafted` for its file.

    `stated` is the entry that the file really has.
    """
    versions = own, drafted, stated
    if all(isinstance(each, list) and len(each) == len(own) for each in versions):
        return [*map(as_changes, *versions)]
    if not all(isinstance(each, dict) for each in versions):
        return own
    if list(own) == list(drafted) == list(stated) == [BY_COLUMN]:
        changes = _changed(own[BY_COLUMN], drafted[BY_COLUMN], stated[BY_COLUMN])
        is_as_high = height(own[BY_COLUMN]) == height(stated[BY_COLUMN])
        return {CHANGED_COLUMNS: changes} if changes is not None and is_as_high else own
    return {key: as_changes(each, drafted.get(key), stated.get(key)) for key, each in own.items()}


def _changed(own: dict[str, Any], drafted: Any, stated: Any) -> dict[str, Any] | None:
    """None unless they have the same columns."""
    if not (
        isinstance(drafted, dict)
        and isinstance(stated, dict)
        and own.keys() == drafted.keys() <= stated.keys()
    ):
        return None
    changes = {}
    for name, column in own.items():
        if column != drafted[name]:
            changes[name] = (
                _changed(column, drafted[name], stated[name]) if isinstance(column, dict) else column
            )
    return None if None in changes.values() else changes


def height(table: Any) -> int:
    if isinstance(table, dict):
        return max(map(height, table.values()), default=0)
    return len(table) if isinstance(table, list) else 0
