"""Turns the files that Jitterbit exports into a `Project`."""

from .loading import load_project

__all__ = ["load_project"]
