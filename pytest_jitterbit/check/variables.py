"""Placeholders whose globals nothing sets."""

from collections.abc import Iterable, Iterator

from ..analysis.flow import given_settings
from ..analysis.graph import Graph
from ..analysis.variables import Placeholder, globals_of, nearest_name, placeholders
from ..errors import Location
from ..model.components import Component
from ..script.system_variables import misspelling
from ..script.variables import variable_key
from .findings import Finding, location_of


def unset_placeholders(graph: Graph) -> Iterator[Finding]:
    for component in graph.components:
        yield from _findings(graph, component, placeholders(component))
    for script, owner in graph.owners.items():
        for each in graph.references(script):
            if each.target and (given := given_settings(each)):
                location = location_of(each.literal, script)
                yield from _findings(graph, owner, placeholders(each.target, given), location)


def _findings(
    graph: Graph, component: Component, found: Iterable[Placeholder], location: Location | None = None
) -> Iterator[Finding]:
    for name, setting in ((each.name, each.setting) for each in found if each.is_needed):
        if message := _complaint(graph, name, setting):
            subject, cause = f"[{name}] in {setting}", f"[{variable_key(name)}]"
            yield Finding("unset-placeholder", component, message, location, subject=subject, cause=cause)


def _complaint(graph: Graph, name: str, setting: str) -> str:
    key, known = variable_key(name), globals_of(graph)
    if slip := misspelling(key):
        return f"[{name}] is in the {setting}. {slip}"
    if key in map(variable_key, graph.project.variables) or known.may_set(key):
        return ""
    assigned = (known.spellings[each] for each in known.setters)
    nearest = nearest_name(key, [*graph.project.variables, *assigned])
    # In prose, a word in brackets is as likely to be a label, such as [URGENT].
    if not nearest and setting in ("subject", "body"):
        return ""
    hint = f" Did you mean [{nearest}]?" if nearest else ""
    return f"Nothing sets [{name}], which is in the {setting}.{hint}"
