"""Which parts of a project have a hand in the data that leaves it, and which only in what runs."""

from collections.abc import Iterator

from ..model.activities import Activity
from ..model.components import Component, Operation, Script
from ..model.transformation import Transformation
from ..script import usage_of
from ..script.registry import Trait
from ..script.variables import variable_key
from .flow import giver, is_target
from .graph import Graph, kept
from .lineage import deliveries
from .references import any_calls
from .variables import placeholders

_SENDS = Trait.CALLS_OUTSIDE | Trait.SENDS_EMAIL


@kept
def senders(graph: Graph) -> set[Component]:
    """The scripts, mappings and activities that may change what an outside system is sent."""
    found: set[object] = set()
    # Lineage knows what a value has passed through by name.
    stops: set[str] = set()
    for (operation, target, _, _, cell), mix in deliveries(graph).items():
        found.update([target], (origin.source for origin, _ in mix.flows))
        stops.update(stop.lower() for way in mix.flows.values() for stop in way)
        positions = (giver(operation, at) for at, step in enumerate(operation.steps) if step is target)
        found.update((cell.maker,) if cell else (operation.steps[at] for at in positions if at is not None))
    for part in graph.users:
        if part.kind == "email" or (isinstance(part, Activity) and part.is_outside):
            found.add(part)
            stops.update(f"${variable_key(each.name)}" for each in placeholders(part))
    found.update(part for part in graph.users if not stops.isdisjoint(map(str.lower, _names(part))))
    found.update(
        script for each in list(found) if isinstance(each, Transformation) for script in each.scripts
    )
    found.update([each for each in graph.users if isinstance(each, Script) and _sends(graph, each, found)])
    return {each for each in found if isinstance(each, Component)}


def _names(part: Component) -> Iterator[str]:
    """Those of the stops at which it has a say."""
    if isinstance(part, Script):
        yield f"script {part.name}"
        yield from (f"${key}" for key in usage_of(part.source).written_globals)
    elif isinstance(part, Activity):
        yield from (f"${name}" for name in part.variables)
        yield from [f"file {part.store.name}"] if part.store else ()
    elif isinstance(part, Transformation):
        yield part.name


def _sends(graph: Graph, script: Script, sending: set[object]) -> bool:
    targets = (each.target for each in graph.references(script) if each.target in sending)
    return any_calls([script], _SENDS) or any(each and is_target(each) for each in targets)


def steers(graph: Graph, component: Component) -> bool:
    """Whether it has a say in what runs, or in how that ends."""
    if not isinstance(component, Script):
        return isinstance(component, Operation)
    starts = any(isinstance(each.target, Operation | Script) for each in graph.references(component))
    sets_up = any(key.startswith("jitterbit.") for key in usage_of(component.source).written_globals)
    return starts or sets_up or any_calls([component], Trait.RAISES)
