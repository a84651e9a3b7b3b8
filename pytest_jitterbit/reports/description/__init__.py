"""A project as stable text with no secrets: to read, and to compare with another version of it."""

from os import PathLike

from ...exports.fingerprints import stored_fingerprints
from ...model.components import Component, Script
from ...model.project import BaseProject
from ...project import load_project
from .redaction import Redactor
from .writer import DistinguishingWriter, Writer

_ORDER = ("operation", "transformation", "script")


def describe(component: Component, project: BaseProject) -> str:
    """One component. The project gives names to the ids in it."""
    scripts = [each for each in (component, *component.parts) if isinstance(each, Script)]
    return Writer(project, Redactor(project, scripts), {}).text(component)


def describe_export(path: str | PathLike[str]) -> str:
    """The whole of an export, with fingerprints for what it stores and the model doesn't hold."""
    project = load_project(path)
    writer = DistinguishingWriter(
        project, Redactor(project, project.components.all_scripts()), stored_fingerprints(path)
    )
    ranked = {(_rank(each), writer.text(each)) for each in project.components}
    return "\n".join([writer.heading(), *(text for _, text in sorted(ranked))])


def _rank(component: Component) -> int:
    return (*_ORDER, component.kind).index(component.kind)
