"""Only the fields that a query selects arrive, and their names ignore case."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from ...engine.api import Host
from ...engine.document import Record
from ...errors import ScriptError, UnsupportedError
from ...services.salesforce.soql.nodes import Query, Tree, tree_of
from ...services.salesforce.soql.parser import parse_query
from .hazards import UNSELECTED_FIELD

_NEAR_MISS = 0.75


def understood(soql: str) -> Query | None:
    """A mock may answer any query, even one that an org can't."""
    try:
        return parse_query(soql)
    except (ScriptError, UnsupportedError):
        return None


def selected(query: Query, records: list[Record]) -> list[Record]:
    """A mock's records, as Salesforce would have sent them."""
    return [_trimmed(record, query.selection) for record in records]


def field_of(record: Any, name: str) -> object:
    """Names ignore case. A parent's field is given as "Account.Name", or in a record of its own."""
    fields = {key.lower(): value for key, value in record.items()} if isinstance(record, Mapping) else {}
    parent, dot, rest = name.lower().partition(".")
    if dot and name.lower() not in fields:
        return field_of(fields.get(parent), rest)
    return fields.get(name.lower())


def _trimmed(value: Any, selection: Tree) -> Any:
    if isinstance(value, list | tuple):
        return [_trimmed(each, selection) for each in value]
    if not (selection and isinstance(value, Mapping)):
        return value
    kept = {
        name: _trimmed(each, below) if below else each
        for name, each in value.items()
        if (below := selection.get(str(name).lower())) is not None
    }
    if len(kept) < min(len(value), len(selection)):
        # What looks like a slip in the mock stays, for the transformation to point out.
        absent = selection.keys() - {name.lower() for name in kept}
        slips = [name for name in value if name not in kept and _is_slip(str(name), value[name], absent)]
        kept |= {name: value[name] for name in slips}
    return kept


def _is_slip(name: str, value: object, absent: set[str]) -> bool:
    """A misspelt field, a parent's field with a dot in its name, or a record that is nested too deeply."""
    if isinstance(value, Mapping) and absent.intersection(str(each).lower() for each in value):
        return True
    return bool(get_close_matches(name.lower().partition(".")[0], absent, n=1, cutoff=_NEAR_MISS))


def as_read(host: Host, source: str, query: Query, records: Any, fields: Iterable[Sequence[str]]) -> Any:
    """The records with each field spelled as the mappings spell it, and null if it isn't selected."""
    host.could_arise(UNSELECTED_FIELD)
    selection = query.selection
    # Most paths name the object before its field.
    named = {query.object.lower(), *(["aggregateresult"] if query.grouping else [])}
    if not isinstance(records, list):
        # Where the records of a raw reply are is known only from that name.
        fields = [path for path in fields if path[0].lower() in named]
    # A mock's "Account.Name" is read as Account?Name.
    fields = [path for path in fields if "?" not in path[0] or not query.selects(path[0].split("?"))]
    paths = [path[1:] if path[0].lower() in named - selection.keys() else path for path in fields]
    for path in dict.fromkeys(".".join(each) for each in paths if not query.selects(each)):
        host.hazard(
            UNSELECTED_FIELD,
            f"A mapping reads {path}, which the query of {source!r} doesn't select, so it is always null. "
            "Add the field to the query, or remove the mapping.",
            path,
        )
    return _respelled(records, tree_of(paths), selection)


def _respelled(value: Any, read: Tree, selection: Tree) -> Any:
    if isinstance(value, list):
        plain = not any(read.values()) and selection.keys() >= set(map(str.lower, read))
        return [
            each
            if plain and isinstance(each, dict) and each.keys() >= read.keys()
            else _respelled(each, read, selection)
            for each in value
        ]
    if not (read and isinstance(value, Mapping)):
        return value
    record = dict(value)
    spellings = {str(name).lower(): name for name in value}
    for name, below in read.items():
        key = name.lower()
        if selection and key not in selection:
            # A mapping's own slip is left for the transformation to point out.
            if key in spellings or not get_close_matches(key, selection, n=1, cutoff=0.85):
                record[name] = None
        elif key in spellings:
            if spellings[key] not in read:
                record.pop(spellings[key], None)
            record[name] = _respelled(value[spellings[key]], below, selection.get(key, {}))
    return record
