"""What a component says, part by part, without its name, its id, its comments or its spacing."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

from ..errors import ScriptError
from ..formats.paths import parse_path, path_name
from ..formats.references import REFERENCE
from ..formats.sql import tokenize as sql_tokens
from ..model.activities import Endpoint
from ..model.components import CONDITIONS, Component, Encrypted, Invoke, Operation, Script, Unsupported
from ..model.transformation import Json, Message, SchemaNode, Transformation, Xml
from ..script import usage_of
from ..script.syntax.lexer import string_value, tokenize
from ..script.syntax.source import Source
from .graph import Graph, kept
from .references import resolve_action

# These say which component it is, or where it stands.
_NOT_CONTENT = {"reading", "name", "folder", "twin", "id", "file", "numbers", "is_boilerplate"}
_STATEMENTS = ("sql", "query")
_LINK = "<link>"


class Part(NamedTuple):
    """One script or setting. In its `form`, each of its `links` to other components is only a blank."""

    value: Any
    form: str
    links: tuple[Component, ...]


@kept
def contents_of(graph: Graph, component: Component) -> dict[str, Part]:
    """By names such as "step 2", "mapping sku" and "filename"."""
    found = {}
    for name, value in _parts(graph, component):
        links: list[Component] = []
        found[name] = Part(value, _form(graph, value, links, name), tuple(links))
    return found


@kept
def formats_of(graph: Graph, component: Component) -> dict[str, Part]:
    """The two structures of a transformation, if it is in use. Schemas are slow to read."""
    if not (isinstance(component, Transformation) and component in graph.used):
        return {}
    read = [path for script in component.scripts for path in usage_of(script.source).paths]
    formats = {
        "source format": _as_used(component.source, [*sorted(read), *component.loops.values()]),
        "target format": _as_used(component.target, list(component.mappings)),
    }
    return {name: Part(value, _form(graph, value, []), ()) for name, value in formats.items()}


def _parts(graph: Graph, component: Component) -> Iterator[tuple[str, object]]:
    if isinstance(component, Script):
        yield "script", _Code(component)
    elif isinstance(component, Transformation):
        kinds = {"pre-script": component.prescripts, "condition": component.conditions}
        for kind, scripts in {**kinds, "mapping": component.mappings}.items():
            yield from ((f"{kind} {path}".strip(), _Code(each)) for path, each in scripts.items())
        yield from ((f"loop {path}".strip(), source) for path, source in component.loops.items())
    else:
        for each in fields(component):
            value = getattr(component, each.name)
            if isinstance(component, Operation) and each.name == "steps":
                yield from ((f"step {component.number_of(at)}", step) for at, step in enumerate(value))
            elif each.name in CONDITIONS:
                yield each.name, tuple(resolve_action(graph.project, action) or action for action in value)
            elif each.repr and each.name not in _NOT_CONTENT:
                yield each.name, value


class _Code(NamedTuple):
    """A script's own text, rather than a link to it."""

    script: Script


def script_in(part: Part | None) -> Script | None:
    return part.value.script if part and isinstance(part.value, _Code) else None


class UsedSchema(NamedTuple):
    """Each of the `nodes` is a path, and what the schema says about it."""

    format: str
    is_validated: bool
    nodes: list[tuple[str, list[str]]]


def _as_used(structure: object, paths: list[str]) -> object:
    """A schema may have thousands of nodes, and only those on these paths count, in their order."""
    if not isinstance(structure, Xml | Json | Message):
        return structure
    # With no schema, the order of the mappings is the order of the output.
    nodes = _nodes(structure.root, paths) if structure.root else {path: [] for path in paths}
    checks = isinstance(structure, Xml) and bool(structure.validate)
    return UsedSchema(type(structure).__name__, checks, list(nodes.items()))


def _nodes(root: SchemaNode, paths: list[str]) -> dict[str, list[str]]:
    found: dict[SchemaNode, str] = {root: root.name}
    for path in paths:
        node = root
        for part in parse_path(path)[1:]:
            for child in node.by_path_name.get(path_name(part.name), ())[:1]:
                found.setdefault(child, f"{found[node]}/{child.name}")
                node = child
    ordered = [root, *(child for node in sorted(found, key=found.__getitem__) for child in node.children)]
    return {found[each]: _facts(each) for each in ordered if each in found}


def _facts(node: SchemaNode) -> list[str]:
    flags = (name for name in ("repeats", "attribute", "array") if getattr(node, name))
    return [*filter(None, (node.type, *flags, node.namespace))]


def _form(graph: Graph, value: Any, links: list[Component], name: str = "") -> str:
    match value:
        case _Code():
            return _code(graph, value.script, links)
        case str() if REFERENCE.fullmatch(value):
            links += graph.project.components.matches(value)
            return _LINK
        case str():
            return repr([each.text for each in sql_tokens(value)] if name in _STATEMENTS else value)
        case Unsupported() if not value.id:
            return value.reason
        case Component() if value in graph.project.components:
            links.append(value)
            return _LINK
        case Endpoint():
            return value.adapter
        case Script():
            return _code(graph, value, links)
        case Invoke():
            target = resolve_action(graph.project, value.operation) or value.operation
            flags = value.asynchronous, value.raise_error, value.cancel_chain
            return f"Invoke {_form(graph, target, links)} {flags}"
        case Encrypted() | SchemaNode():
            return type(value).__name__
        case Mapping():
            return str([(key, _form(graph, value[key], links)) for key in sorted(value)])
        case tuple() | list():
            return str([_form(graph, each, links) for each in value])
        case _ if is_dataclass(value):
            skipped = _NOT_CONTENT if isinstance(value, Component) else ()
            own = (each.name for each in fields(value) if each.repr and each.name not in skipped)
            return str([(key, _form(graph, getattr(value, key), links, key)) for key in own])
    return "" if callable(value) else repr(value)


def _code(graph: Graph, script: Script, links: list[Component]) -> str:
    references = graph.references(script) if "<TAG>" in script.source else []
    targets = {each.literal.value: each.target for each in references if each.target}
    try:
        tokens = tokenize(Source(script.source, ""))
    except ScriptError:
        return script.source
    words = []
    for token in tokens:
        if token.kind == "string" and (target := targets.get(string_value(token.text))):
            links.append(target)
            words.append(_LINK)
        elif token.kind not in ("open", "close") and token.text.strip():
            words.append(token.text)
    return " ".join(words)
