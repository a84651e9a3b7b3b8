"""Changes that are in the exports, but not in the projects that are run."""

from collections.abc import Iterator

from ..analysis.changes import VARIABLE, by_address, changes_between, outlines_of
from ..analysis.contents import UsedSchema, formats_of
from ..analysis.graph import Graph, graph_of
from ..analysis.variables import templates_of
from ..formats.references import without_prefix
from ..model.activities import Activity, Endpoint
from ..model.components import Component, Unsupported
from ..project import Project
from ..script.variables import variable_key
from .comparison import Comparison
from .versions import Edit

# What Design Studio stores about a connection. No run uses it, so no edit that was tried answers for it.
_LOGIN = ("login", "port")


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
    yield from _unread_changes(comparison)


def _unread_changes(comparison: Comparison) -> Iterator[tuple[Edit, str]]:
    """Those that only the files show."""
    versions, (before, after) = comparison.exported, comparison.stored
    old, new = map(by_address, versions.graphs)
    exported = by_address(graph_of(versions.stored[0]))
    pairs = ((exported.get(was), new[now]) for was, now in versions.changes.renamed.items())
    renamed = {each.name for pair in pairs for each in pair if each}
    old_prints, new_prints = before.fingerprints(renamed), after.fingerprints(renamed)
    for address in filter(old.__contains__, new):
        pair = old[address], new[address]
        edit, is_edited = Edit(address, {}, *pair), address in versions.edits
        if old_prints.get("") != new_prints.get("") and _validates(versions.graphs[1], pair[1]):
            yield edit, "It validates, and the export's schema files have changed."
        old_id, new_id = (without_prefix(each.id) for each in pair)
        has_changed = old_prints.get(old_id) != new_prints.get(new_id)
        if _is_replaced(versions.stored[1], comparison.versions.stored[1], address) and (
            has_changed or is_edited
        ):
            yield edit, "It has changed, and your `replace` stands in for it."
            continue
        unknown = sorted({name for each in pair for name in each.unknown_settings})
        is_unread = any(isinstance(each, Unsupported) or getattr(each, "unsupported", "") for each in pair)
        # An edit changes the fingerprint even if it makes no difference, and then only single settings tell.
        is_telling = is_unread or (not is_edited and (unknown or _holds_a_login(versions.graphs[1], *pair)))
        unused = [*unknown, *_LOGIN]
        if (is_telling and has_changed) or (
            (unknown or has_changed)
            and before.settings(old_id, unused, renamed) != after.settings(new_id, unused, renamed)
        ):
            what = (
                "It can't be run." if is_unread else "That is in settings that no run uses, such as a login."
            )
            what = f"These settings aren't understood: {', '.join(unknown)}." if unknown else what
            yield edit, f"What the export stores about it has changed. {what}"


def _holds_a_login(graph: Graph, old: Component, new: Component) -> bool:
    """In Design Studio a source is its own endpoint. A respaced query would change what it stores too."""
    is_own_endpoint = isinstance(new, Activity) and new.endpoint not in graph.project.components
    return isinstance(new, Endpoint) or (is_own_endpoint and [*templates_of(old)] == [*templates_of(new)])


def _validates(graph: Graph, component: Component) -> bool:
    """Of a schema, only the nodes that mappings use are compared, and none of their restrictions."""
    formats = formats_of(graph, component).values()
    return any(isinstance(each.value, UsedSchema) and each.value.is_validated for each in formats)


def _is_replaced(exported: Project, given: Project, address: str) -> bool:
    """An override keeps a component's id, and a replacement has none."""
    if given is exported or not (component := by_address(graph_of(exported)).get(address)):
        return False
    current = given.components.current(component)
    return current not in given.components or current.id != component.id
