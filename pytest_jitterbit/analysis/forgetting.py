"""Frees what is kept about scripts."""

from ..script import compile_script, usage_of
from .control import reactions, situations
from .graph import _answers_for


def forget_scripts() -> None:
    """All at once, since each of these knows a script's nodes by identity, and a new parse makes others."""
    for kept in (compile_script, usage_of, situations, reactions, _answers_for):
        kept.cache_clear()
