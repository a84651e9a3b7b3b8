"""What a script asks of the platform, restated as nodes of Jitterbit Script so that `Usage` can read it."""

import re
from collections.abc import Iterator

from ..syntax import nodes
from .functions import COMMON, OF_THE_RUNTIME
from .syntax import FUNCTION_KINDS, Syntax, declared_in, is_global

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "0": "\0", "\n": ""}
_WRITES = {
    ("assignment_expression", "left"),
    ("augmented_assignment_expression", "left"),
    ("for_in_statement", "left"),
    ("update_expression", "argument"),
    ("variable_declarator", "name"),
}


def outline(tree: Syntax) -> nodes.Block:
    """Its globals, strings and calls of the platform's functions, in order. It isn't meant to be run."""
    found: list[nodes.Node] = []
    restated: set[Syntax] = set()
    own = {each.text for each in declared_in(tree)}
    own.update(each["name"].text for each in tree.walk(FUNCTION_KINDS) if each.kind == "function_declaration")
    pending = [(tree, frozenset[str]())]
    while pending:
        node, local = pending.pop()
        if node.kind in FUNCTION_KINDS:
            local |= {each.text for each in (*declared_in(node["body"]), *node["parameters"].parts)}
        elif node.kind == "catch_clause":
            local |= {node["parameter"].text}
        elif node.kind == "identifier" and is_global(node.text) and node.text not in local:
            variable = nodes.Global(node.line, node.column, node.text[1:])
            is_written = node.parent is not None and (node.parent.kind, node.role) in _WRITES
            found.append(_assignment(variable) if is_written else variable)
        elif node.kind == "string" and node not in restated:
            found.append(_value(node))
        elif node.kind == "call_expression" and (name := _platform_function(node["function"], local | own)):
            found += _call(name, node)
            restated.update(node["arguments"].parts if name not in OF_THE_RUNTIME else ())
        pending += ((child, local) for child in reversed(node.children))
    return nodes.Block(tree.line, tree.column, tuple(found))


def _platform_function(callee: Syntax, shadowed: frozenset[str]) -> str:
    if callee.kind == "member_expression" and callee["object"].kind == "identifier":
        is_ours = callee["object"].text == "Jitterbit" and "Jitterbit" not in shadowed
        return callee["property"].text if is_ours and callee["property"].text != "hasOwnProperty" else ""
    name = callee.text if callee.kind == "identifier" else ""
    return name if name in COMMON and name not in shadowed else ""


def _call(name: str, call: Syntax) -> Iterator[nodes.Node]:
    arguments = tuple(map(_value, call["arguments"].parts))
    if name not in OF_THE_RUNTIME:
        yield nodes.Call(call.line, call.column, name, arguments)
        return
    match name, arguments:
        case "GetVar", [nodes.String(value=text) as first, *_] if is_global(text):
            yield nodes.Global(first.line, first.column, text[1:])
        case "SetVar", [nodes.String(value=text) | nodes.Binary(first=nodes.String(value=text)) as first, *_]:
            if text.startswith("$"):
                yield _assignment(first)


def _assignment(target: nodes.Node) -> nodes.Assignment:
    return nodes.Assignment(target.line, target.column, "=", target, nodes.Node(target.line, target.column))


def _value(node: Syntax) -> nodes.Node:
    """A string, a sum that starts with one, or a node that says nothing."""
    first = node
    while first.kind == "binary_expression" and first["operator"].kind == "+":
        first = first["left"]
    if first.kind != "string":
        return nodes.Node(node.line, node.column)
    text = nodes.String(first.line, first.column, _ESCAPE.sub(_unescaped, first.text[1:-1]))
    return text if first is node else nodes.Binary(node.line, node.column, text, ())


def _unescaped(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[3], match[3]) if match[3] else chr(int(match[1] or match[2], 16))
