"""Where activities and transformations stand in operations, which decides their roles and schemas."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from .stored import ACTIVITY, OPERATION, TRANSFORMATION, Stored
from .tools import read_invoke


class Surroundings(NamedTuple):
    """A step, with the nearest activity or transformation on each side of it. That is {} at either end."""

    operation: Stored
    number: int
    before: Stored
    after: Stored


NOWHERE = Surroundings({}, 0, {}, {})


def step_name(operation: Stored, number: int) -> str:
    return f"{operation['name']}, step {number}"


def steps_by_id(by_id: Mapping[str, Stored]) -> dict[str, list[Stored]]:
    """The entries of operations that name each component."""
    steps = defaultdict(list)
    for operation in _operations(by_id):
        for step in operation["steps"]:
            if isinstance(step, dict) and isinstance(step.get("id"), str):
                steps[step["id"]].append(step)
    return dict(steps)


def _operations(by_id: Mapping[str, Stored]) -> list[Stored]:
    return [
        each for each in by_id.values() if each["type"] == OPERATION and isinstance(each.get("steps"), list)
    ]


def surroundings_by_id(by_id: Mapping[str, Stored]) -> dict[str, list[Surroundings]]:
    places = defaultdict(list)
    for operation in _operations(by_id):
        numbered = _data_steps(operation, by_id)
        row: list[Stored] = [{}, *numbered.values(), {}]
        for (number, step), before, after in zip(numbered.items(), row, row[2:], strict=False):
            places[step["id"]].append(Surroundings(operation, number, before, after))
    return dict(places)


def _data_steps(operation: Stored, by_id: Mapping[str, Stored]) -> dict[int, Stored]:
    """By their numbers. Scripts and tools let data pass."""
    steps = {}
    for number, step in enumerate(operation["steps"], 1):
        match step:
            case {"id": str(step_id)}:
                stored = by_id.get(step_id, step)
                is_activity = stored.get("type") == ACTIVITY and not read_invoke(step, stored, by_id)
                if is_activity or stored.get("type") == TRANSFORMATION:
                    steps[number] = stored
    return steps
