"""What a test is told when its run reaches a step that can't be simulated."""

from collections.abc import Iterable

from ..errors import Remedy, UnsupportedError, as_call
from ..model.activities import Activity
from ..model.catalog import Catalog
from ..model.components import Component, Unsupported
from .api import Connector, Need


def needs_mock(
    component: Component, need: Need, catalog: Catalog, connectors: Iterable[Connector]
) -> UnsupportedError:
    remedies = [need.mock_of(component, catalog)]
    message = f"{component.name!r} can't be run because {need.reason}. "
    if replacement := _replacement(catalog.name_of(component), component, connectors):
        remedies.append(replacement)
        if component.unknown_settings:
            message += f"The designer shows its stored settings: {', '.join(component.unknown_settings)}. "
    if component.reading and component.reading.shape:
        message += "--jitterbit-check prints the shape of its form, with no values, for you to send us. "
    message += "Stand in for it, or say what it does so that it runs:" if replacement else "Stand in for it:"
    return UnsupportedError(message, remedies=remedies)


def _replacement(name: str, component: Component, connectors: Iterable[Connector]) -> Remedy | None:
    """A step of an unknown type is most likely the one tool that projects can't do without."""
    if isinstance(component, Unsupported) and component.dangling:
        return None
    step: dict[str, object]
    if not isinstance(component, Activity) or "invoke" in (adapter := component.endpoint.adapter.lower()):
        flags = dict.fromkeys(("asynchronous", "raise_error", "cancel_chain"), False)
        step, python = {"invoke": "Operation", **flags}, as_call("Invoke", "Operation", **flags)
    elif known := [each for one in connectors for word, each in one.descriptions.items() if word in adapter]:
        kind, as_source, otherwise = known[0]
        verb, arguments = as_source if component.role == "source" else otherwise
        step = {kind: "Name", verb: arguments}
        python = f'project.{kind}("Name").{as_call(verb, **arguments)}'
    else:
        return None
    if as_stored := component.reading and component.reading.as_stored:
        step, python = {**step, "as_stored": as_stored}, f"{python}, as_stored={as_stored!r}"
    return Remedy("replace", name, step, f"project.replace({name!r}, {python})")
