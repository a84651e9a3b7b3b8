"""Changes that are in the exports, but not in the projects that are run."""

from collections.abc import Iterator
from functools import cache, partial

from ..analysis.changes import VARIABLE, by_address, changes_between, outlines_of
from ..analysis.contents import UsedSchema, formats_of
from ..analysis.graph import Graph, graph_of
from ..analysis.variables import templates_of
from ..exports.fingerprints import stored_fingerprints
from ..formats.references import without_prefix
from ..model.activities import Activity, Endpoint
from ..model.components import Component, Unsupported
from ..project import Project
from ..script.variables import variable_key
from .comparison import Comparison
from .versions import Edit


def hidden_changes(comparison: Comparison) -> Iterator[tuple[Edit, str]]:
    """Each with the reason why it can't be tried."""
    versions = comparison.exported
    old, new = map(by_address, versions.graphs)
    stored = changes_between(*(outlines_of(graph_of(each)) for each in versions.stored))
    for address in stored.edited:
        if address not in versions.changes.edited and (address.startswith(VARIABLE) or address in old):
            edit = Edit(address, {}, old.get(address), new.get(address))
            yield edit, "A credential that it stores has changed. Runs have invented ones in their place."
    for edit in comparison.versions.edits.values():
        if endpoint := comparison.read_by_endpoints.get(variable_key(edit.variable)):
            reason = f"The endpoint {endpoint.name!r} reads it, and no run connects to that."
            yield Edit(edit.address, {}, endpoint, endpoint), reason
    exported = by_address(graph_of(versions.stored[0]))
    pairs = ((exported.get(before), new[after]) for before, after in versions.changes.renamed.items())
    names = {each.name for pair in pairs for each in pair if each}
    fingerprints = [
        cache(partial(stored_fingerprints, each, names)) for each in (comparison.old, comparison.new)
    ]
    for address in filter(old.__contains__, new):
        pair = old[address], new[address]
        unknown = sorted({name for each in pair for name in each.unknown_settings})
        is_unread = any(isinstance(each, Unsupported) or getattr(each, "unsupported", "") for each in pair)
        validates = address not in versions.edits and _validates(versions.graphs[1], pair[1])
        if validates and len({read().get("") for read in fingerprints}) > 1:
            yield Edit(address, {}, *pair), "It validates, and the export's schema files have changed."
        is_replaced = _is_replaced(versions.stored[1], comparison.versions.stored[1], address)
        is_login = _holds_a_login(versions.graphs[1], *pair)
        if not (unknown or is_unread or is_replaced or is_login):
            continue
        before, after = (
            read().get(without_prefix(each.id)) for read, each in zip(fingerprints, pair, strict=True)
        )
        if is_replaced and (before != after or address in versions.edits):
            yield Edit(address, {}, *pair), "It has changed, and your `replace` stands in for it."
        elif before != after and (is_unread or address not in versions.edits):
            what = (
                "It can't be run." if is_unread else "That is in settings that no run uses, such as a login."
            )
            what = f"These settings aren't understood: {', '.join(unknown)}." if unknown else what
            yield Edit(address, {}, *pair), f"What the export stores about it has changed. {what}"


def _holds_a_login(graph: Graph, old: Component, new: Component) -> bool:
    """In Design Studio a source is its own endpoint. A respaced query would change what it stores too."""
    is_own_endpoint = isinstance(new, Activity) and new.endpoint not in graph.project.components
    return isinstance(new, Endpoint) or (is_own_endpoint and [*templates_of(old)] == [*templates_of(new)])


def _validates(graph: Graph, component: Component) -> bool:
    """Of a schema, only the nodes that mappings use are compared, and none of their restrictions."""
    formats = formats_of(graph, component).values() if component in graph.used else ()
    return any(isinstance(each.value, UsedSchema) and each.value.is_validated for each in formats)


def _is_replaced(exported: Project, given: Project, address: str) -> bool:
    """An override keeps a component's id, and a replacement has none."""
    if given is exported or not (component := by_address(graph_of(exported)).get(address)):
        return False
    current = given.components.current(component)
    return current not in given.components or current.id != component.id
