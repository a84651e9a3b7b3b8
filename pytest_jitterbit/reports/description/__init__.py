"""A project as stable text with no secrets: to read, and to compare with another version of it."""

from os import PathLike

from ...exports.fingerprints import StoredExport
from ...model.components import Component
from ...model.project import BaseProject
from ...project import load_project
from ...secrets.stored import redacted
from .writer import DistinguishingWriter, Writer

_ORDER = ("operation", "transformation", "script")


def describe(component: Component, project: BaseProject) -> str:
    """One component. The project gives names to the ids in it."""
    shown, counterpart = redacted(project)
    return Writer(shown, {}).text(counterpart(component))


def describe_export(path: str | PathLike[str]) -> str:
    """The whole of an export, with fingerprints for what it stores and the model doesn't hold."""
    project, _ = redacted(load_project(path))
    writer = DistinguishingWriter(project, StoredExport(path).fingerprints())
    ranked = {(_rank(each), writer.text(each)) for each in project.components}
    return "\n".join([writer.heading(), *(text for _, text in sorted(ranked))])


def _rank(component: Component) -> int:
    return (*_ORDER, component.kind).index(component.kind)
