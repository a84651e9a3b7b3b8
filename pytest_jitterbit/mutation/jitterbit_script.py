"""The edits of a Jitterbit Script."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..script.registry import FUNCTIONS, Support, Trait, function_named, has_trait
from ..script.syntax import nodes
from ..script.syntax.nodes import Node, function_of
from ..script.syntax.source import Source
from ..script.syntax.spans import Span, Spans
from ..script.usage import Usage
from .splices import ANYWHERE, Splice, cache_splices, changed_constant, changed_text, operator_splices


def splices_of(source: Source, is_mapping: bool) -> Iterator[Splice]:
    return _Editor(source, is_mapping).splices()


def _acts(node: Node) -> bool:
    """Whether the node itself does more than give a value."""
    if not isinstance(node, nodes.Call):
        return isinstance(node, nodes.Assignment | nodes.Increment)
    name = function_of(node)
    if (function := FUNCTIONS.get(name)) is None or function.support is not Support.RUNS:
        return True
    changes_platform = function.takes_host and not (function.reads_only or name.startswith("get"))
    writes = bool(node.arguments[function.outputs])
    return changes_platform or writes or Trait.RAISES in function.traits or name == "resetlasterror"


def _has_effect(tree: Node) -> bool:
    return any(map(_acts, nodes.walk(tree)))


def _only_logs(node: Node) -> bool:
    if isinstance(node, nodes.Block):
        return all(map(_only_logs, node.statements))
    function, arguments = function_of(node), node.children()
    if function in ("if", "case"):
        form = FUNCTIONS[function]
        conditions, branches = arguments[form.conditions], arguments[form.branches]
        return not any(map(_has_effect, conditions)) and all(map(_only_logs, branches))
    return has_trait(function, Trait.ONLY_LOGS) and not any(map(_has_effect, arguments))


class _Editor:
    """Goes through one script, parents first, so that a node can settle what becomes of those below it."""

    def __init__(self, source: Source, is_mapping: bool) -> None:
        self._text = source.text
        self._spans = Spans(source)
        self._tree = tree = self._spans.tree
        self._is_mapping = is_mapping
        self._mentions = Counter(each.name.lower() for each in nodes.walk(tree) if type(each) is nodes.Name)
        # Nodes that no general rule edits: references, and what has a rule of its own.
        self._settled: set[Node] = {mention.literal for mention in Usage(tree).mentions}
        self._statements: set[Node] = set()
        # Statements with another after them, those whose value is lost, and those that give the result.
        self._followed: set[Node] = set()
        self._unused: set[Node] = set()
        self._results: set[Node] = {tree}
        self._messages: set[Node] = set()

    def splices(self) -> Iterator[Splice]:
        pending: list[tuple[Node, tuple[int, int], bool]] = [(self._tree, ANYWHERE, False)]
        while pending:
            node, place, is_wording = pending.pop()
            if node in self._statements and not isinstance(node, nodes.Block):
                place = node.line, node.column
            if self._is_dead(node):
                continue
            is_wording = self._is_wording(node, is_wording)
            for splice in self._edits(node):
                yield splice._replace(statement=place, is_wording=is_wording)
            pending += [(child, place, is_wording) for child in reversed(node.children())]

    def _is_dead(self, node: Node) -> bool:
        """Whether nothing can depend on it: its value is lost, or goes to a local that is never read."""
        match node:
            case _ if node not in self._unused:
                return False
            case nodes.Assignment(target=nodes.Name(name=name)) if self._mentions[name.lower()] == 1:
                return not _has_effect(node.value)
        return not _has_effect(node)

    def _is_wording(self, node: Node, inherited: bool) -> bool:
        """A log call gives its message back. That matters in a mapping, and hardly ever to a caller."""
        is_statement = node in self._unused or (node in self._results and not self._is_mapping)
        if is_statement and _only_logs(node):
            return True
        return (inherited or node in self._messages) and not _has_effect(node)

    def _pass_on(self, node: Node, outcomes: Sequence[Node]) -> None:
        """The node's value is that of one of these statements."""
        self._statements.update(outcomes)
        for group in (self._unused, self._results):
            if node in group:
                group.update(outcomes)

    def _edits(self, node: Node) -> Iterator[Splice]:
        if isinstance(node, nodes.Block):
            for group in (self._statements, self._followed, self._unused):
                group.update(node.statements[:-1])
            self._pass_on(node, node.statements[-1:])
        elif isinstance(node, nodes.Binary):
            operands = (node.first, *(term.operand for term in node.terms))
            if any(isinstance(each, nodes.String) for each in operands):  # Nobody subtracts text.
                self._settled.update(term for term in node.terms if term.operator == "+")
        if node in self._statements:
            yield from self._dropped(node)
        if isinstance(node, nodes.Call):
            yield from self._call(node)
        elif node not in self._settled:
            yield from self._changed(node)

    def _dropped(self, node: Node) -> Iterator[Splice]:
        """What is in an `If` or a loop goes a statement at a time, and a mapping's only one goes with it."""
        is_whole = (
            isinstance(node, nodes.Block) or node.children()[function_named(function_of(node)).conditions]
        )
        if is_whole or node not in self._spans or not _has_effect(node):
            return
        if self._is_mapping and self._tree.statements == (node,):
            return
        kind = "dropped RaiseError" if function_of(node) == "raiseerror" else "dropped statement"
        if node in self._followed:
            yield Splice(kind, self._spans.with_semicolon(node), "")
        else:
            yield Splice(kind, self._spans[node], "Null()")

    def _changed(self, node: Node) -> Iterator[Splice]:
        match node:
            case nodes.String() if node in self._spans:
                yield changed_text(self._spans.token(node))
            case nodes.Constant():
                yield changed_constant(self._spans.bare(node), node.value)
            case nodes.Unary():
                yield Splice("changed operator", self._spans.token(node), " ")
            case nodes.Term(operator="+" | "-", operand=nodes.Constant(value=0)):
                pass
            case nodes.Term(operator="*" | "/" | "^", operand=nodes.Constant(value=1)):
                pass
            case nodes.Assignment(value=nodes.String() | nodes.Binary(first=nodes.String())):
                pass
            case nodes.Term() | nodes.Assignment() | nodes.Increment():
                yield from operator_splices(self._text, self._spans.token(node))

    def _call(self, call: nodes.Call) -> Iterator[Splice]:
        function, arguments = function_of(call), call.arguments
        if not all(each in self._spans for each in arguments):  # The parser's own, for text outside tags.
            return
        known = function_named(function)
        branches = arguments[known.branches]
        self._pass_on(call, branches)
        if function == "while":
            self._unused.update(branches)
        if Trait.RAISES in known.traits:
            self._messages.update(arguments[:1])
        for condition in arguments[known.conditions]:
            yield from self._negated(condition)
        if Trait.TIDIES in known.traits and arguments:
            kept = self._text[slice(*self._spans[arguments[0]])]
            is_compound = isinstance(
                arguments[0], nodes.Binary | nodes.Unary | nodes.Assignment | nodes.Block
            )
            yield Splice(f"dropped {call.name}", self._spans.bare(call), f"({kept})" if is_compound else kept)
        if (position := known.position("synchronous")) is not None:
            yield from self._waiting(call, position)
        if splices := list(cache_splices(self._text, function, [self._spans[x] for x in arguments])):
            self._settled.update(arguments[1 if function == "readcache" else 2 :])
            yield from splices

    def _negated(self, condition: Node) -> Iterator[Splice]:
        match condition:
            case nodes.Constant() | nodes.Unary(operator="!"):
                return  # Changing the constant, or dropping the operator, is the same edit.
            case nodes.Binary(terms=[nodes.Term(operator="==" | "!=") as term]):
                self._settled.add(term)
                for splice in operator_splices(self._text, self._spans.token(term)):
                    yield splice._replace(kind="negated condition")
            case _:
                span = self._spans[condition]
                yield Splice("negated condition", span, f"!({self._text[slice(*span)]})")

    def _waiting(self, call: nodes.Call, position: int) -> Iterator[Splice]:
        match call.arguments[position:]:
            case [nodes.Constant() as flag]:
                self._settled.add(flag)
                kind = "made asynchronous" if flag.value else "made synchronous"
                yield Splice(kind, self._spans[flag], "false" if flag.value else "true")
            case [] if len(call.arguments) == position:
                end = self._spans[call.arguments[-1]].end if position else self._spans.bare(call).end - 1
                yield Splice("made asynchronous", Span(end, end), ", false" if position else "false")
