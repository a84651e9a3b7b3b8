"""Adds to a script the calls through which `runtime.js` follows it, limits it and stops it."""

from collections import defaultdict

from ..compiling.compiler import Probe
from .engine import literal
from .syntax import FUNCTION_KINDS, Syntax, declared_in, directives, is_global

_US = " __jitterbit"
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_NOT_COUNTED = ("statement_block", "empty_statement", "function_declaration")


class Instrumented:
    """The new `code`. It notes the statement under way by its index in `places`, and `probes` likewise.

    Code given to `eval` isn't `located`: its place is that of the call.
    """

    def __init__(self, tree: Syntax, *, traced: bool = False, located: bool = True) -> None:
        self.places = [(tree.line, tree.column)]
        self.probes: list[Probe] = []
        self._traced = traced
        self._located = located
        self._before: dict[Syntax, str] = defaultdict(str)
        self._after: dict[Syntax, str] = defaultdict(str)
        for node in tree.walk():
            if not node.is_token:
                self._visit(node)
        for name in declared_in(tree) if located else ():
            if is_global(name.text):
                self._assign_global(name)
        self.code = literal(self._written(tree))

    def _visit(self, node: Syntax) -> None:
        match node.kind:
            case "program":
                self._statements(node.parts[len(directives(node)) :])
            case "statement_block" if node.is_under(*FUNCTION_KINDS):
                opening = directives(node)
                self._after[(node.children[0], *opening)[-1]] += f";{_US}.tick();"
                self._statements(node.parts[len(opening) :])
            case "statement_block":
                self._statements(node.parts)
            case kind if kind in _LOOPS:
                self._loop(node)
            case "with_statement":
                self._body(node["body"], "")
            case "if_statement":
                self._if(node)
            case "ternary_expression" if self._traced:
                for role, outcome in (("consequence", "true"), ("alternative", "false")):
                    self._wrap(node[role], f"({self._branch(node, '?:', outcome)},", ")")
            case "switch_statement":
                self._switch(node)
            case "try_statement":
                self._try(node)
            case "throw_statement":
                self._wrap(node.parts[0], f"{_US}.throwing((", "))")
            case "call_expression" | "new_expression":
                self._call(node)
            case "identifier" if node.text == "eval" and node.role not in ("function", "name", "parameter"):
                if not node.is_under("formal_parameters"):
                    self._wrap(node, f"{_US}.", "")

    def _assign_global(self, name: Syntax) -> None:
        """The runtime runs a script with `eval`, where a strict `var $name` would hide the global."""
        assert name.parent is not None
        if name.role == "name":
            self._wrap(name, f"{_US}_=", "")
        else:
            self._wrap(name, f"{_US}_", "")
            body = name.parent["body"]
            self._before[body] = f"{{{name.text}={_US}_{name.text};{self._before[body]}"
            self._after[body] += "}"

    def _statements(self, statements: list[Syntax]) -> None:
        for each in statements:
            if self._located and each.kind not in _NOT_COUNTED:
                self._wrap(each, f"{self._move_to(each)};{self._probe(each.line)};", "")

    def _body(self, statement: Syntax, first: str) -> None:
        self._wrap(statement, f"{{{first};", "}")
        self._statements([statement])

    def _loop(self, loop: Syntax) -> None:
        self._body(loop["body"], f"{_US}.pass({self._place(loop)})")
        for part in (loop.get("condition"), loop.get("increment")):
            if self._located and part and part.kind != "empty_statement":
                self._wrap(part, f"({self._move_to(part)},", ")")

    def _if(self, node: Syntax) -> None:
        self._body(node["consequence"], self._branch(node, "if", "true"))
        otherwise = self._branch(node, "if", "false")
        if alternative := node.get("alternative"):
            self._body(alternative.parts[0], otherwise)
        elif otherwise:
            self._wrap(node, "", f"else{{{otherwise}}}")

    def _switch(self, node: Syntax) -> None:
        cases = node["body"].parts
        for number, case in enumerate(cases, 1):
            colon = next(each for each in case.children if each.kind == ":")
            self._after[colon] += self._branch(node, "switch", f"branch {number}") + ";"
            self._statements([each for each in case.parts if each.role == "body"])
        if self._traced and all(case.kind != "switch_default" for case in cases):
            leave = ";break;" if cases else ""
            self._wrap(
                node["body"].children[-1], f"{leave}default:{self._branch(node, 'switch', 'no match')}", ""
            )

    def _try(self, node: Syntax) -> None:
        handler, finalizer = node.get("handler"), node.get("finalizer")
        if handler:
            self._after[handler["body"].children[0]] += f"{_US}.caught({handler['parameter'].text});"
        if finalizer:
            # A `finally` can drop an exception unseen, so it is looked at first.
            if handler:
                self._after[node.children[0]] += "{try"
                self._wrap(handler, "", "}")
            self._wrap(finalizer, f"catch(e){{{_US}.inspect(e);throw e}}", "")
            self._after[finalizer["body"].children[0]] += f"{_US}.tick();"

    def _call(self, call: Syntax) -> None:
        callee, arguments = call.get("function"), call.get("arguments")
        if callee and callee.kind == "identifier" and callee.text == "eval" and arguments and arguments.parts:
            self._wrap(arguments.parts[0], f"{_US}.prepare(", ")")
        if self._located and call.role != "constructor":
            # The statements of a function that it calls leave their own place behind.
            self._wrap(call, f"{_US}.back({_US}.at,", ")")

    def _place(self, node: Syntax) -> str:
        if not self._located:
            return f"{_US}.at"
        self.places.append((node.line, node.column))
        return str(len(self.places) - 1)

    def _move_to(self, node: Syntax) -> str:
        return f"{_US}.at={self._place(node)}"

    def _branch(self, node: Syntax, word: str, outcome: str) -> str:
        return self._probe(node.line, f"{word} at column {node.column}: {outcome}")

    def _probe(self, line: int, branch: str = "") -> str:
        if not self._traced:
            return ""
        self.probes.append(Probe(line, branch))
        return f"{_US}.hits[{len(self.probes) - 1}]=1"

    def _wrap(self, node: Syntax, before: str, after: str) -> None:
        """Each wrapping goes inside the earlier ones."""
        self._before[node] += before
        self._after[node] = after + self._after[node]

    def _written(self, tree: Syntax) -> str:
        pieces, copied = [], 0
        pending = [(tree, False)]
        while pending:
            node, is_leaving = pending.pop()
            if added := (self._after if is_leaving else self._before).get(node):
                position = node.end if is_leaving else node.start
                pieces += [tree.code[copied:position], added]
                copied = position
            if not is_leaving:
                pending += [(node, True), *((child, False) for child in reversed(node.children))]
        return "".join(pieces) + tree.code[copied:]
