"""Gives a scenario's doors the user's files that are for them."""

from ...formats.paths import path_name
from ...grammar.files import CHANGED
from ...script.variables import variable_key
from ..calling import is_in_request
from ..naming import identity
from ..scenario import Input, Scenario, Slot
from .data import RealData, Reference


def real_for(given: Input, scenario: Scenario) -> RealData | None:
    """An input in an unusual state or of a chosen size is invented, since no file has that."""
    if given.state not in ("", "once") or given.size > 1:
        return None
    return next((each for each in scenario.real if serves(each, given, scenario)), None)


def serves(data: RealData, given: Input, scenario: Scenario) -> bool:
    door, (operation, component, _) = given.door, data.outlet
    if given.stands_for is not None:
        return given.stands_for == data.outlet
    if door.by == "variable":
        is_its_own = not is_in_request(door.name) or identity(operation) == identity(scenario.entry)
        return is_its_own and variable_key(door.name) == variable_key(data.variable)
    if not given.is_for(component):
        return False
    if door.operation and not f"/{operation.full_name}".endswith(f"/{door.operation}"):
        return False
    if door.by == "query":
        # Of the queries that go to one database, it answers the one that asks for most of its columns.
        queries = scenario.queries(door)
        own = [each for each in queries if each.readers] or queries
        return bool(own) and max(own, key=lambda each: _shared_columns(data, each)).door == door
    return not (door.by == "route" and data.is_wrapped)


def _shared_columns(data: RealData, query: Input) -> int:
    asked = {name.lower() for name, _ in query.shape.children} if query.shape else set()
    return len(asked.intersection(path_name(each.field[-1]).lower() for each in data.reading.values))


def served(data: RealData, given: Input, scenario: Scenario) -> tuple[Reference, dict[Slot, object]]:
    """What a case says in order to give it with the scenario's edits, and the values that it then has."""
    slots = {Slot(given.door, each.field, each.instance): each for each in data.values_in(given.size)}
    edits = {each: scenario.edits[slot] for slot, each in slots.items() if slot in scenario.edits}
    as_text = given.door.by not in ("file", "route") and not is_in_request(given.door.name)
    reference = data.reference(edits, given.size, as_text, hides=not (scenario.logged and data.is_whole))
    changed = reference.get(CHANGED, {})
    return reference, {slot: changed.get(each.place, each.value) for slot, each in slots.items()}
