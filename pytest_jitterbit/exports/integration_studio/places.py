"""Where activities and transformations stand in operations, which decides their roles and schemas."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from .stored import ACTIVITY, OPERATION, TRANSFORMATION, Stored


class Surroundings(NamedTuple):
    """A step, with the nearest activity or transformation on each side of it. That is {} at either end."""

    operation: Stored
    number: int
    before: Stored
    after: Stored


NOWHERE = Surroundings({}, 0, {}, {})


def step_name(operation: Stored, number: int) -> str:
    return f"{operation['name']}, step {number}"


def surroundings_by_id(by_id: Mapping[str, Stored]) -> dict[str, list[Surroundings]]:
    places = defaultdict(list)
    for operation in by_id.values():
        if operation["type"] == OPERATION and isinstance(operation.get("steps"), list):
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
            case {"id": str(step_id)} if by_id.get(step_id, step).get("type") in (ACTIVITY, TRANSFORMATION):
                steps[number] = by_id.get(step_id, step)
    return steps
