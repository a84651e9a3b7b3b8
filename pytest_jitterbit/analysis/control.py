"""When each piece of a script runs: in which order, in which branch, and whether its value is used."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ..script import usage_of
from ..script.registry import Trait, function_named, has_trait
from ..script.syntax import nodes
from ..script.syntax.nodes import function_of

# What a caller does about a failed operation. One that has "checked" it goes on all the same.
OnFailure = Literal["ignored", "checked", "stops"]

_ERROR_VARIABLES = ("jitterbit.operation.error", "jitterbit.operation.last_error")
# The operators && and || have no name.
_TESTING = ("if", "case", "while", "")


class Branch(NamedTuple):
    """A child of a node, such as an argument of `If`, that runs only in some cases."""

    chooser: nodes.Node
    position: int

    @property
    def tests(self) -> tuple[nodes.Node, ...]:
        """What decides whether it runs."""
        earlier = self.chooser.children()[: self.position]
        return earlier[function_named(function_of(self.chooser)).conditions] or earlier

    @property
    def is_loop(self) -> bool:
        return function_of(self.chooser) == "while"

    def excludes(self, other: "Branch") -> bool:
        is_choice = self.chooser is other.chooser and function_of(self.chooser) in ("if", "case")
        first = min(self.position, other.position)
        # Every later condition of a Case has the earlier ones before it.
        return is_choice and self.position != other.position and first % 2 == 1


class Situation(NamedTuple):
    """Where a node stands. A failed operation never leads to one that `is_recovery`."""

    is_used: bool
    branches: tuple[Branch, ...] = ()
    repeats: bool = False
    in_eval: bool = False
    is_recovery: bool = False


@lru_cache(maxsize=1024)
def situations(source: str, is_used: bool) -> dict[nodes.Node, Situation]:
    """Each node, in the order in which it is evaluated. `is_used` is said of the script's own value."""
    tree = usage_of(source).tree
    pending, found = [(tree, Situation(is_used))] if tree else [], []
    while pending:
        found.append(pending.pop())
        pending += _children(*found[-1])
    return dict(reversed(found))


def _children(node: nodes.Node, outer: Situation) -> Iterator[tuple[nodes.Node, Situation]]:
    children, name = node.children(), function_of(node)
    function, positions = function_named(name), range(len(children))
    is_lazy = isinstance(node, nodes.Binary) and any(each.operator in ("&&", "||") for each in node.terms)
    for at, child in enumerate(children):
        is_branch = at in positions[function.branches]
        if isinstance(node, nodes.Block):
            is_used = outer.is_used and child is children[-1]
        else:
            is_used = (outer.is_used and name != "while") or not (is_branch or name == "eval")
        is_optional = is_branch or (at > 0 and (is_lazy or name == "case"))
        yield (
            child,
            Situation(
                is_used,
                (*outer.branches, Branch(node, at)) if is_optional else outer.branches,
                outer.repeats or name == "while",
                outer.in_eval or name == "eval",
                outer.is_recovery or name == "raiseerror" or (name == "eval" and is_branch),
            ),
        )


def tested_globals(source: str) -> set[str]:
    """The keys of those that are a whole condition."""
    branches = {branch for each in situations(source, False).values() for branch in each.branches}
    tests = (test for each in branches if function_of(each.chooser) in _TESTING for test in each.tests)
    return {test.key for test in tests if isinstance(test, nodes.Global)}


@lru_cache(maxsize=1024)
def reactions(source: str, is_used: bool) -> dict[nodes.Call, OnFailure]:
    """For each `RunOperation`, in order."""
    found: dict[nodes.Call, OnFailure] = {}
    # What the script tests, from here on, before it raises an error.
    guards: set[object] = set()
    reads_error = False
    for node, situation in reversed(situations(source, is_used).items()):
        if situation.is_recovery:
            continue
        reads_error |= _subject(node) == _ERROR_VARIABLES
        if has_trait(function_of(node), Trait.RAISES):
            tests = (test for branch in situation.branches for test in branch.tests)
            guards.update(_subject(each) for test in tests for each in nodes.walk(test))
        elif isinstance(node, nodes.Assignment) and _subject(node.target) in guards:
            guards.update(map(_subject, nodes.walk(node.value)))
        elif isinstance(node, nodes.Call) and function_of(node) == "runoperation":
            is_checked = situation.is_used or reads_error
            found[node] = (
                "stops" if guards & {node, _ERROR_VARIABLES} else "checked" if is_checked else "ignored"
            )
    return dict(reversed(found.items()))


def _subject(node: nodes.Node) -> object:
    """The same for all that name one variable, and for all that read the last error."""
    if has_trait(function_of(node), Trait.READS_ERROR):
        return _ERROR_VARIABLES
    if isinstance(node, nodes.Global):
        return _ERROR_VARIABLES if node.key in _ERROR_VARIABLES else f"${node.key}"
    return node.name.lower() if isinstance(node, nodes.Name) else node
