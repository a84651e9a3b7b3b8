"""The shape of JSON or XML that a script takes apart itself, told from the keys and paths that it reads."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ...model.transformation import Json, Xml
from ...script.syntax import nodes
from ..samples.origins import text_of
from ..samples.shapes import Reader
from ..scenario import Door
from ..trial import Seen, Trial

_JSON_PATH_FUNCTIONS = ("getjsonstring", "getjsonstringex")
_XPATH_FUNCTIONS = ("selectsinglenode", "selectnodes")
_SIMPLE_XPATH = re.compile(r"(?:/?/[\w-]+)+(?:/@[\w-]+)?")


def readers_in_scripts(trial: Trial, doors: Mapping[str, Door]) -> Iterator[tuple[Door, Reader]]:
    """`doors` are by the text that each was given."""
    for seen in trial.scripts:
        for call in nodes.walk(seen.tree):
            if not (isinstance(call, nodes.Call) and call.arguments):
                continue
            if not (door := doors.get(text_of(seen.at(call.arguments[0], 0)).strip())):
                continue
            name, path = call.name.lower(), text_of(seen.at(call.arguments[-1], 0))
            if name == "jsonparser":
                yield door, Reader(Json(), tuple(dict.fromkeys(_keys_read(call, seen, trial))))
            elif name in _JSON_PATH_FUNCTIONS:
                parts = re.findall(r"\[\d*\]|[^/\[\]]+", path)
                steps = ("item." if part.startswith("[") else f"{part}$" for part in parts)
                yield door, Reader(Json(), ("json$" + "".join(steps),))
            elif name in _XPATH_FUNCTIONS and _SIMPLE_XPATH.fullmatch(path := path.removesuffix("/text()")):
                *elements, last = re.findall(r"[^/]+", re.sub(r"^//", "/data/", path))
                ending = last[1:] if last.startswith("@") else last + ("." if name == "selectnodes" else "$")
                yield door, Reader(Xml(), ("".join(f"{each}$" for each in elements) + ending,))


def _keys_read(parse: nodes.Call, seen: Seen, trial: Trial) -> Iterator[str]:
    for way in ways_into(parse, [seen, *(each for each in trial.scripts if each is not seen)]):
        yield "json$" + "".join(f"{key.value}$" if isinstance(key, nodes.String) else "item." for key in way)


def ways_into(value: nodes.Node, scripts: Iterable[Seen]) -> Iterator[tuple[nodes.Node, ...]]:
    """The indexes by which they take parts of it. It is followed through globals, and a script's locals."""
    held: dict[str, tuple[nodes.Node, ...]] = {_variable(value): ()} if _variable(value) else {}

    def way_to(node: nodes.Node) -> tuple[nodes.Node, ...] | None:
        if isinstance(node, nodes.Index) and (way := way_to(node.base)) is not None:
            return (*way, *node.keys)
        return () if node is value else held.get(_variable(node))

    for script in scripts:
        for node in nodes.walk(script.tree):
            if isinstance(node, nodes.Assignment) and (name := _variable(node.target)):
                if (way := way_to(node.value)) is not None:
                    held[name] = way
            elif isinstance(node, nodes.Index) and (way := way_to(node)):
                yield way
        held = {name: way for name, way in held.items() if name.startswith("$")}


def _variable(node: nodes.Node) -> str:
    if isinstance(node, nodes.Global):
        return f"${node.key}"
    return node.name.lower() if isinstance(node, nodes.Name) else ""
