"""Catches a slip in `run.status not in {"Failed"}`. A set compares only what has the same hash."""

import ast
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from linecache import getlines


def checked_hash(noun: str) -> Callable[[str], int]:
    """The `__hash__` of a text whose `==` refuses slips, and whose name in a test ends in `noun`."""

    def hashed(word: str) -> int:
        caller = sys._getframe(1)
        if not caller.f_globals.get("__name__", "").startswith("pytest_jitterbit."):
            for node in _compared_with(noun, caller.f_code.co_filename, caller.f_lineno):
                named = caller.f_globals.get(node.id) if isinstance(node, ast.Name) else None
                value = caller.f_locals.get(node.id, named) if isinstance(node, ast.Name) else node.value
                for each in value if isinstance(value, set | frozenset) else [value]:
                    if type(each) is str:
                        word.__eq__(each)
        return str.__hash__(word)

    return hashed


@lru_cache(maxsize=1024)
def _compared_with(noun: str, file: str, line: int) -> list[ast.Constant | ast.Name]:
    """The other side of each comparison on that line that has such a text, or a set of them, on one side."""
    others = (
        other
        for each in _comparisons(file)
        if each.lineno <= line <= (each.end_lineno or 0)
        for other in _sides(each, noun)
    )
    members = (member for each in others for member in (each.elts if isinstance(each, ast.Set) else [each]))
    return [each for each in members if isinstance(each, ast.Constant | ast.Name)]


@lru_cache(maxsize=16)
def _comparisons(file: str) -> list[ast.Compare]:
    try:
        return [
            each for each in ast.walk(ast.parse("".join(getlines(file)))) if isinstance(each, ast.Compare)
        ]
    except SyntaxError:
        return []


def _sides(comparison: ast.Compare, noun: str) -> Iterator[ast.expr]:
    left, right = comparison.left, comparison.comparators[0]
    for side, other in ((left, right), (right, left)):
        is_set = isinstance(side, ast.SetComp)
        is_member = side is left and isinstance(comparison.ops[0], ast.In | ast.NotIn)
        if (is_set or is_member) and ast.unparse(getattr(side, "elt", side)).endswith(noun):
            yield other
