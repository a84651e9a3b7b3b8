"""What a script calls, names, reads and writes, told from its syntax tree."""

import re
from typing import NamedTuple

from .registry import FUNCTIONS
from .syntax import nodes
from .variables import variable_key

_TAG_OR_ID = re.compile(r"<TAG>(?:(?!</?TAG>).)+</TAG>|[a-z]+\.[0-9a-f]{8}-[0-9a-f-]{27}")


class Mention(NamedTuple):
    """A tag or an id. `call` is None unless it is the very argument that names a component of that `kind`."""

    literal: nodes.String
    call: nodes.Call | None
    kind: str


class Usage:
    """The facts about one script. With no `tree`, the script couldn't be read, and nothing is known.

    Globals are listed by key, each with the first node that names it. Locals are as they are spelt.
    """

    def __init__(self, tree: nodes.Node | None) -> None:
        self.tree = tree
        self.calls: list[nodes.Call] = []
        self.strings: list[nodes.String] = []
        self.paths: list[str] = []
        self.locals: set[str] = set()
        self.written_locals: set[str] = set()
        self.globals: dict[str, nodes.Node] = {}
        self.written_globals: dict[str, str] = {}
        self.read_globals: dict[str, str] = {}
        self._overwritten: set[nodes.Node] = set()
        # The known starts of names that are computed, as in Set("count_" + region, 1).
        self.written_prefixes: list[str] = []
        self.read_prefixes: list[str] = []
        # The kinds of component that a call names with something other than a literal.
        self.computed_kinds: set[str] = set()
        self._mentions: dict[nodes.String, Mention] = {}
        for node in nodes.walk(tree) if tree else ():
            self._note(node)
        self.functions = frozenset(call.name.lower() for call in self.calls)
        self.mentions = list(self._mentions.values())

    def _note(self, node: nodes.Node) -> None:
        match node:
            case nodes.Name():
                self.locals.add(node.name)
            case nodes.Path():
                self.paths.append(node.path)
            case nodes.Global():
                self.globals.setdefault(node.key, node)
                if node not in self._overwritten:
                    self.read_globals.setdefault(node.key, node.name)
            case nodes.String():
                self.strings.append(node)
                if _TAG_OR_ID.fullmatch(node.value):
                    self._mentions.setdefault(node, Mention(node, None, ""))
            case nodes.Assignment() | nodes.Increment():
                self._note_output(node.target, writes_locals=True)
                if node.operator == "=":
                    self._overwritten.add(node.target)
            case nodes.Call():
                self.calls.append(node)
                self._note_call(node)

    def _note_call(self, call: nodes.Call) -> None:
        function = FUNCTIONS.get(call.name.lower())
        if function is None:
            for argument in call.arguments:
                self._note_output(argument, writes_locals=False)
            return
        for argument, kind in zip(call.arguments, function.refers_to, strict=False):
            if kind is not None and not isinstance(argument, nodes.String):
                self.computed_kinds.add(kind)
            elif kind is not None and isinstance(argument, nodes.String) and argument.value:
                self._mentions[argument] = Mention(argument, call, kind)
        for argument in call.arguments[function.outputs]:
            self._note_output(argument, writes_locals=function.special)
        match call.arguments:
            case [nodes.String() as name, *_] if function.name == "Get":
                self.globals.setdefault(variable_key(name.value), name)
                self.read_globals.setdefault(variable_key(name.value), name.value.removeprefix("$"))
            case [nodes.Binary(first=nodes.String(value=start)), *_] if function.name == "Get":
                self.read_prefixes.append(variable_key(start))
            case [_] if function.name == "Get":
                self.read_prefixes.append("")

    def _note_output(self, target: nodes.Node, writes_locals: bool) -> None:
        match nodes.variable_of(target) or target:
            case nodes.Name(name=name) if writes_locals:
                self.written_locals.add(name)
            case nodes.Global(name=name) | nodes.String(value=name) as node:
                self.globals.setdefault(variable_key(name), node)
                self.written_globals.setdefault(variable_key(name), name.removeprefix("$"))
            case nodes.Binary(first=nodes.String(value=start)):
                self.written_prefixes.append(variable_key(start))

    def may_name(self, key: str) -> bool:
        """Whether it uses this global, or holds its name as text that may be on its way to `Get` or `Set`."""
        return key in self.globals or any(variable_key(each.value) == key for each in self.strings)
