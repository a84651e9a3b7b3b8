"""Walks one transformation, and gives the document that it makes."""

from collections.abc import Iterator
from functools import partial

from ...formats.paths import parse_path, path_name
from ...model.components import Script
from ...model.transformation import Delimited, Message, Structure, Tables, Transformation
from .mixes import NOTHING, Cell, Mix, Origin, joined
from .scripts import ScriptWalk, Surroundings

# A wizard's messages: its response repeats the request, and its headers hold the session.
_TRANSACTION, _ECHO = "root$transaction.", "root$transaction.request$"
_HEADERS = f"{_TRANSACTION}header$"
_EMPTY = Mix.of(Origin("nothing", "its mapping gives no value"))


def transformed(around: Surroundings, step: Transformation, data: Mix, request: Mix) -> Mix:
    """`request` is what was sent, if the `data` is a response."""
    columns = step.source.fields if isinstance(step.source, Delimited) else ()
    positions = {path_name(each.name).lower(): at for at, each in enumerate(columns)}
    cells = list(_cells(step))
    made: dict[Cell, Mix] = {}

    def read(path: str) -> Mix:
        if (at := positions.get(path.strip("[]").lower())) is not None:
            return data.field_at(at, columns[at].name)
        if columns or step.source is None:
            return Mix.of(Origin("nothing", f"the source has no {path}"))
        if path.startswith(_ECHO):
            return request.field_at(_place(_TRANSACTION + path.removeprefix(_ECHO)), _place(path)[-1])
        return data.field_at(_place(path), _name(path, step.source), with_all_below=path.startswith("["))

    def walk(script: Script) -> Mix:
        return ScriptWalk(around, script, fields=read).result().flat

    def make_record() -> None:
        for script in step.prescripts.values():
            walk(script)
        tests = {node: walk(script).serving_as("condition") for node, script in step.conditions.items()}
        for cell, default in cells:
            value = [made.get(cell, NOTHING), default]
            test = joined(each for node, each in tests.items() if cell.path.startswith(node))
            if cell.mapping:
                # What a mapping sets, it sets only for the records that its conditions let through.
                mapped = around.memory.choose(test, partial(walk, cell.mapping))
                value.append(joined([mapped, NOTHING if mapped.origins() else _EMPTY]).through(step.name))
            made[cell] = joined(value)

    if step.source is None:
        make_record()
    else:
        around.memory.repeat(make_record, may_skip=False)
    return Mix(items={cell: value for cell, value in made.items() if not cell.path.startswith(_HEADERS)})


def _cells(step: Transformation) -> Iterator[tuple[Cell, Mix]]:
    """Each with what it holds if nothing is mapped to it."""
    if not isinstance(step.target, Delimited):
        for path, script in step.mappings.items():
            yield Cell(_place(path), _name(path, step.target), step, script, path), NOTHING
        return
    mappings = {path_name(path): script for path, script in step.mappings.items()}
    for at, column in enumerate(step.target.fields):
        cell = Cell(at, column.name, step, mappings.get(path_name(column.name)))
        if column.default:
            yield cell, Mix.of(Origin("constant", f'"{column.default}"'))
        else:
            yield (
                cell,
                NOTHING if cell.mapping else Mix.of(Origin("nothing", "not mapped")).through(step.name),
            )


def _place(path: str) -> tuple[str, ...]:
    return tuple(part.name for part in parse_path(path))


def _name(path: str, structure: Structure) -> str:
    """As people would write it: from the record down, and without the nodes that are only in paths."""
    parts = list(parse_path(path))
    record = _place(structure.records) if isinstance(structure, Message) else ()
    if record and _place(path)[: len(record)] == record:
        parts = parts[len(record) :] or parts[-1:]
    elif path.startswith(_TRANSACTION):
        parts = parts[4:] or parts[-1:]
    elif isinstance(structure, Tables):
        parts = parts[-2:]
    elif parts[1:] and parts[0].name == "json":
        parts = parts[1:]
    names = (
        "[]"
        if part.name == "item" and part.repeats
        else f".{part.name}" + (f"#{part.pick}" if part.pick else "")
        for part in parts
        if not part.name.isdecimal()
    )
    return "".join(names).removeprefix(".")
