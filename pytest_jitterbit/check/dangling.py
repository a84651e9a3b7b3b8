"""References to nothing: in steps, in actions and in scripts."""

import re
from collections.abc import Iterator

from ..analysis.graph import Graph
from ..analysis.references import Reference
from ..errors import UnknownNameError
from ..model.activities import Activity
from ..model.catalog import is_kind, untagged
from ..model.components import Component, Operation, Unsupported
from ..model.transformation import Transformation
from .findings import Finding, label, location_of

_RULE = "missing-reference"
_ID = re.compile(r"(\w+\.)?[0-9a-f-]{36}")
_IN_ANOTHER_PROJECT = re.compile(r"<TAG>Projects?/")


def missing_references(graph: Graph) -> Iterator[Finding]:
    # Reading schemas is most of the check's work, so those of unused transformations are left alone.
    for component in filter(graph.used.__contains__, graph.components):
        for place, part in _held_by(component):
            if isinstance(part, Unsupported) and part.dangling:
                message = f"{place} refers to nothing: the export doesn't hold its {part.missing}."
                yield Finding(_RULE, component, message, fails=True, subject=re.sub(r" \d+", "", place))
    for script in graph.owners:
        for each in graph.references(script):
            if each.call and not each.target and (finding := _unresolved(graph, each)):
                yield finding


def _held_by(component: Component) -> Iterator[tuple[str, object]]:
    if isinstance(component, Operation):
        yield from ((f"Step {component.number_of(at)}", step) for at, step in enumerate(component.steps))
        yield from component.labelled_actions
    elif isinstance(component, Transformation):
        yield from (("Its source", component.source), ("Its target", component.target))


def _unresolved(graph: Graph, reference: Reference) -> Finding | None:
    text, kind, catalog = reference.literal.value, reference.kind, graph.project.components
    lookalike = next((each for each in catalog if _may_mean(text, kind, each)), None)
    if _IN_ANOTHER_PROJECT.match(text) or isinstance(lookalike, Unsupported):
        return None
    try:
        catalog.find(text, kind)
    except UnknownNameError as error:
        message = " ".join(error.message.split())
    owner, location = graph.owners[reference.script], location_of(reference.literal, reference.script)
    subject = reference.function if _ID.fullmatch(text) else f"{reference.function} {untagged(text)}"
    finding = Finding(_RULE, owner, message, location, fails=True, subject=subject)
    if lookalike:
        return finding.doubted(f"The platform may take it for the {label(lookalike)}.")
    if kind == "email":
        return finding.doubted("E-mails can be left out of an export.")
    return finding


def _may_mean(text: str, kind: str, component: Component) -> bool:
    """Not all of the platform's spellings are known, nor whether it minds case or an activity's role."""
    wanted = "activity" if kind in ("source", "target") else kind
    if not (is_kind(component, wanted) or (isinstance(component, Unsupported) and not component.dangling)):
        return False
    text, name = untagged(text).lower(), component.name.lower()
    if component.id and text.rpartition(".")[2] == component.id.lower().rpartition(".")[2]:
        return True
    if isinstance(component, Activity) and text.startswith("activity:"):
        return text.endswith(f"/{name}") and f"/{component.endpoint.name.lower()}/" in text
    return text == name or text.endswith((f"/{name}", f":{name}"))
