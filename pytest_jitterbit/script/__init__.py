"""Jitterbit Script and JavaScript, and the built-in functions that need nothing of the platform."""

from . import forms, functions  # noqa: F401  (they fill the registry)
from .compiler import Probe
from .languages import compile_script, usage_of
from .locations import current_location
from .program import Program

__all__ = ["Probe", "Program", "compile_script", "current_location", "usage_of"]
