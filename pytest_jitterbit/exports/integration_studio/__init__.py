"""Integration Studio exports: one JSON object with a flat list of components.

Less is known about this format. docs/exports.md says which parts are provisional.
"""

from .project import read_project

__all__ = ["read_project"]
