"""Jitterbit Script and JavaScript, and the built-in functions that need nothing of the platform."""

from . import functions  # noqa: F401  (they fill the registry)
from .compiling import forms  # noqa: F401  (they fill the registry)
from .compiling.compiler import Probe
from .compiling.locations import current_location
from .languages import compile_script, usage_of
from .program import Program

__all__ = ["Probe", "Program", "compile_script", "current_location", "usage_of"]
