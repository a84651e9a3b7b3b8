"""Narrows a source to the records that a diff finds added, updated or deleted."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from ...engine.document import Record
from ...errors import ScriptError, UnsupportedError, suggestion
from ...formats.paths import parse_path, path_name
from ...formats.wire import wire_text
from ...script.values import is_numeric, to_number
from ..functions.diff import Change, Session
from ..mapping.source import Data, Siblings
from ..paths import TEXT
from .markup import ELEMENT

Key = tuple[str, ...]


def keep_changes(data: Data, session: Session, wanted: Change) -> None:
    """The first source of a session is compared, and later transformations share the result."""
    holder, name = (data.tree, "") if data.names is not None else _place_of_node(data, session)
    held = holder[name]
    if session.rows is None and not session.blocked:
        session.rows = [held] if isinstance(held, dict) else list(held or ())
        session.changes = _compare(session, session.rows)
    rows = session.changes.get(wanted, [])
    holder[name] = Siblings(rows) if isinstance(held, dict | Siblings) else rows
    if data.names is not None:
        data.names = tuple(dict.fromkeys(chain(data.names, *rows)))


def unknown_result(session: Session, cause: str) -> UnsupportedError:
    return UnsupportedError(
        f"The diff {session.id!r} {cause}. It isn't known what the platform does then. Correct that, or use "
        "a mock of the transformation."
    )


def _place_of_node(data: Data, session: Session) -> tuple[Record, str]:
    if data.complete:
        raise unknown_result(session, "is given joined tables, which the platform doesn't support")
    if not session.node:
        raise unknown_result(session, "is given a tree, and no DiffNode names its repeating node")
    names = [part.name for part in parse_path(session.node)]
    # The items of a JSON array lie under the array's own name.
    name = names[-2] if data.json and names[-1] == "item" and names[:-1] else names[-1]
    holders = [each for each in _records_in(data.tree) if name in each]
    if len(holders) != 1:
        raise unknown_result(session, f"finds the node {name!r} under {len(holders)} parents, and needs one")
    return holders[0], name


def _records_in(value: object) -> Iterator[Record]:
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _records_in(inner)


def _compare(session: Session, rows: list[Record]) -> dict[Change, list[Record]]:
    if not session.keys:
        raise unknown_result(session, "has no key, because nothing called DiffKeyList")
    old, new = _by_key(session, session.snapshot), _by_key(session, rows)
    if session.ascending and not _is_sorted(list(new), session.ascending):
        raise unknown_result(session, "is given records that aren't in the order of its OrderedDiffKeyList")
    return {
        "added": [row for key, row in new.items() if key not in old],
        "updated": [row for key, row in new.items() if key in old and _content(row) != _content(old[key])],
        "deleted": [row for key, row in old.items() if key not in new],
    }


def _by_key(session: Session, rows: list[Record]) -> dict[Key, Record]:
    if not all(isinstance(row, dict) for row in rows):
        raise unknown_result(session, f"is given the node {session.node!r}, which has no fields")
    names = dict.fromkeys(chain.from_iterable(rows))
    known = {path_name(name.removeprefix("@")).lower(): name for name in names}
    fields = [known.get(path_name(key).lower(), "") for key in session.keys]
    if rows and "" in fields:
        key = session.keys[fields.index("")]
        raise ScriptError(
            f"The source of the diff {session.id!r} has no key {key!r}.{suggestion(key, names)}"
        )
    keyed: dict[Key, Record] = {}
    for row in rows:
        values = tuple(_text(row.get(name)) for name in fields)
        if values in keyed:
            raise unknown_result(session, f"is given two records with the key {', '.join(values)!r:.80}")
        keyed[values] = row
    return keyed


def _text(value: object) -> str:
    return wire_text(value.get(TEXT) if isinstance(value, dict) else value)


def _content(value: Any) -> Any:
    """Without the XML elements that some functions need, which never compare equal."""
    if isinstance(value, dict):
        return {name: _content(inner) for name, inner in value.items() if name != ELEMENT}
    return list(map(_content, value)) if isinstance(value, list) else value


def _is_sorted(keys: list[Key], ascending: tuple[bool, ...]) -> bool:
    """The source's own rule of sorting isn't known, so any usual one will do."""

    def precedes(first: Key, second: Key) -> bool:
        one, other, up = next(
            each for each in zip(first, second, ascending, strict=True) if each[0] != each[1]
        )
        low, high = (one, other) if up else (other, one)
        as_numbers = is_numeric(low) and is_numeric(high) and to_number(low) <= to_number(high)
        return as_numbers or low < high or low.lower() < high.lower()

    return all(precedes(*pair) for pair in pairwise(keys))
