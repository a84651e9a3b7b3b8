"""Transformations, whose schemas may depend on where they stand."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.components import Reading, Unsupported
from ...model.transformation import Json, Message, Transformation
from ..structures import from_rules
from ..xsd import IncompleteSchemaError
from .places import NOWHERE, Surroundings, step_name
from .rules import Rules, UnreadableRuleError
from .schemas import Schema, Schemas
from .stored import Stored, identity, other_keys

_KEYS = {
    *("source", "target", "mappingRules", "loopMappingRules", "options"),
    *("duplicateNodesInfo", "srcExtendedNodesInfo", "tgtExtendedNodesInfo"),
}

Found = Schema | Unsupported | None


def read_transformations(
    stored: Stored, places: Sequence[Surroundings], schemas: Schemas
) -> list[Transformation]:
    """One for each place, or one if it has none. Places that give it the same schemas share one."""
    sides: list[tuple[object, object]] = []
    result: list[Transformation] = []
    for place in places or [NOWHERE]:
        source = schemas.find(stored, "source", place.before)
        target = schemas.find(stored, "target", place.after)
        sides.append((_comparable(source), _comparable(target)))
        if (first := sides.index(sides[-1])) < len(result):
            result.append(result[first])
        else:
            transformation = _read(stored, source, target, schemas)
            # They share a name, so only its place can tell a later one from the first.
            own_id = step_name(place.operation, place.number) if result else stored["id"]
            result.append(replace(transformation, id=own_id))
    return result


def _comparable(found: Found) -> object:
    if isinstance(found, Schema):
        return found.adapter, found.document.get("root"), found.document.get("O"), found.upload
    return found and found.reason


def _read(stored: Stored, source: Found, target: Found, schemas: Schemas) -> Transformation:
    name = stored["name"]
    no_schema = "it has no {} schema, and no activity beside it has one in a known form"
    reads = schemas.structure(name, "source", source) if source else None
    writes = schemas.structure(name, "target", target or Unsupported(name, no_schema.format("target")))
    unknown = [*other_keys(stored, _KEYS), *other_keys(stored.get("options") or {})]
    unknown += [key for each in (source, target) if isinstance(each, Schema) for key in each.unknown_settings]
    try:
        rules = Rules(stored)
        if reads is None and rules.read_a_source:
            reads = Unsupported(name, no_schema.format("source"))
        rules.check_json(reads, writes)
        loops, scripts = rules.loops(reads, writes), rules.scripts(writes)
        unknown += rules.unknown_settings
    except (UnreadableRuleError, IncompleteSchemaError) as error:
        writes, loops, scripts = Unsupported(name, error.reason), {}, []
    if isinstance(writes, Message) and writes.rows:
        writes = Message(rows=True)
    built = from_rules(identity(stored), reads, writes, loops, scripts, tuple(dict.fromkeys(unknown)))
    sides = [("source", source, reads), ("target", target, writes)]
    read = [
        f"the {'tree' if found.document else 'sample'} of its JSON {side}"
        for side, found, structure in sides
        if isinstance(found, Schema) and isinstance(structure, Json)
    ]
    return replace(built, reading=Reading("structure", tuple(read))) if read else built
