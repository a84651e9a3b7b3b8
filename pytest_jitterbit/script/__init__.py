"""Jitterbit Script: the language and the built-in functions that need nothing of the platform."""

from . import forms, functions  # noqa: F401  (they fill the registry)
from .compiler import Probe
from .locations import current_location
from .nodes import walk
from .parser import parse
from .program import Program, compile_script
from .source import is_javascript
from .usage import usage_of

__all__ = [
    "Probe",
    "Program",
    "compile_script",
    "current_location",
    "is_javascript",
    "parse",
    "usage_of",
    "walk",
]
