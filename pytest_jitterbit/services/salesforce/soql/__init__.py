"""SOQL, from text to a tree. Nothing here needs an org."""

from .nodes import Comparison, Condition, Junction, LikePattern, Literal, Negation, Ordering, Path, Query
from .parser import parse_query
from .periods import Period

__all__ = [
    "Comparison",
    "Condition",
    "Junction",
    "LikePattern",
    "Literal",
    "Negation",
    "Ordering",
    "Path",
    "Period",
    "Query",
    "parse_query",
]
