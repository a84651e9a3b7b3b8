"""Design Studio projects: an index, and an XML file for each entity."""

from .project import read_project

__all__ = ["read_project"]
