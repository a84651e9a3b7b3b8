"""Why operations can't run as they are exported."""

from collections.abc import Iterator

from ..analysis.graph import Graph
from ..analysis.references import any_calls, resolve_action
from ..analysis.variables import Globals
from ..connectors import need_of
from ..model.activities import Activity, own_settings
from ..model.components import Component, Encrypted, Operation, Script, Unsupported
from ..model.transformation import Transformation
from ..script import usage_of
from ..script.functions.crypto import runs_unknown_plugin
from ..script.registry import FUNCTIONS, Support, Trait
from ..script.variables import variable_key
from .scripts import compile_error

MISSING = "a part is missing from the export"
BROKEN = "a script doesn't compile"
NOT_SIMULATED = "a step, a setting or a function isn't simulated"
OUTSIDE = "an outside system needs a mock"
ORG = "Salesforce needs an org or a mock"
DATABASE = "a database needs a connection"
ROUTE = "an HTTP request needs a route"
ENCRYPTED = "a value is encrypted"
_ORDER = (MISSING, BROKEN, NOT_SIMULATED, OUTSIDE, ORG, DATABASE, ROUTE, ENCRYPTED)
_SUPPLIED = {"mock": OUTSIDE, "org": ORG, "connection": DATABASE, "route": ROUTE}


def obstacles(graph: Graph) -> dict[str, list[Operation]]:
    """The operations that each cause holds up. One operation may be under several causes."""
    encrypted = {
        variable_key(name) for name, value in graph.project.variables.items() if isinstance(value, Encrypted)
    }
    found: dict[str, list[Operation]] = {cause: [] for cause in _ORDER}
    causes: dict[Component, set[str]] = {}
    for operation in graph.operations:
        actions = (resolve_action(graph.project, each) for each in operation.actions)
        parts = [*graph.parts(operation), *filter(None, actions)]
        for part in parts:
            if part not in causes:
                causes[part] = set(_causes(graph, part, encrypted))
        for cause in {cause for part in parts for cause in causes[part]}:
            found[cause].append(operation)
    return {cause: operations for cause, operations in found.items() if operations}


def _causes(graph: Graph, part: Component, encrypted: set[str]) -> Iterator[str]:
    named = Globals([part] if encrypted else [])
    if encrypted.intersection([*named.spellings, *(() if isinstance(part, Script) else named.quoted)]):
        yield ENCRYPTED
    if isinstance(part, Script):
        yield from _script_causes(graph, part)
    elif need := need_of(part):
        pieces = (part.source, part.target) if isinstance(part, Transformation) else (part,)
        if unread := [each for each in pieces if isinstance(each, Unsupported)]:
            yield from (MISSING if each.dangling else NOT_SIMULATED for each in unread)
        elif isinstance(part, Transformation) or (isinstance(part, Activity) and part.unsupported):
            yield NOT_SIMULATED
        else:
            yield _SUPPLIED[need.what]
            if any(isinstance(value, Encrypted) for value in own_settings(part).values()):
                yield ENCRYPTED


def _script_causes(graph: Graph, script: Script) -> Iterator[str]:
    called = usage_of(script.source).functions
    unknown = called.difference(FUNCTIONS)
    supports = {FUNCTIONS[name].support for name in called - unknown}
    if unknown:
        yield NOT_SIMULATED
    if Support.NEEDS_MOCK in supports or runs_unknown_plugin(usage_of(script.source)):
        yield OUTSIDE
    if any_calls([script], Trait.NEEDS_ORG):
        yield ORG
    if compile_error(script, unknown, in_mapping=graph.owners.get(script, script) is not script):
        yield BROKEN
    if any(each.call and not each.target for each in graph.references(script)):
        yield MISSING
