"""SOQL, from text to a tree. Nothing here needs an org."""

from .nodes import (
    Comparison,
    Condition,
    Grouping,
    Junction,
    LikePattern,
    Literal,
    Negation,
    Ordering,
    Path,
    Query,
    Term,
)
from .parser import parse_query
from .periods import Period

__all__ = [
    "Comparison",
    "Condition",
    "Grouping",
    "Junction",
    "LikePattern",
    "Literal",
    "Negation",
    "Ordering",
    "Path",
    "Period",
    "Query",
    "Term",
    "parse_query",
]
