"""A project as stable text with no secrets: to read, and to compare with another version of it."""

from os import PathLike

from ...exports.fingerprints import StoredExport
from ...model.components import Component
from ...project import load_project
from ...secrets.stored import redacted
from .writer import Writer

_ORDER = ("operation", "transformation", "script")


def describe_export(path: str | PathLike[str]) -> str:
    """The whole of an export, with fingerprints for what it stores and the model doesn't hold."""
    project, stored = redacted(load_project(path)), StoredExport(path).fingerprints()
    writer = Writer(project, stored, plain=Writer(project, stored))
    ranked = {(_rank(each), writer.text(each)) for each in project.components}
    return "\n".join([writer.heading(), *(text for _, text in sorted(ranked))])


def _rank(component: Component) -> int:
    return (*_ORDER, component.kind).index(component.kind)
