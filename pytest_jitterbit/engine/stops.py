"""What a test is told when its run reaches a step that can't be simulated."""

from collections.abc import Iterable

from ..errors import UnsupportedError
from ..model.activities import Activity
from ..model.catalog import Catalog
from ..model.components import Component, Unsupported
from .api import Connector, Need

_INVOKE = 'Invoke("Operation", asynchronous=False, raise_error=False, cancel_chain=False)'


def needs_mock(
    component: Component, need: Need, catalog: Catalog, connectors: Iterable[Connector]
) -> UnsupportedError:
    name = catalog.name_of(component)
    kind = ', kind="activity"' if isinstance(component, Activity) else ""
    message = f"{component.name!r} can't be run because {need.reason}. Stand in for it:\n"
    message += f"  jitterbit.mock({name!r}{kind}, return_value={'[{...}]' if need.records else '...'})"
    if description := _description(component, connectors):
        message += f"\nOr say what it does, so that it runs:\n  project.replace({name!r}, {description})"
        if component.unknown_settings:
            message += f"\nThe designer shows its stored settings: {', '.join(component.unknown_settings)}."
    return UnsupportedError(message)


def _description(component: Component, connectors: Iterable[Connector]) -> str:
    """A step of an unknown type is most likely the one tool that projects can't do without."""
    if not isinstance(component, Activity):
        return "" if isinstance(component, Unsupported) and component.dangling else _INVOKE
    adapter = component.endpoint.adapter.lower()
    if "invoke" in adapter:
        return _INVOKE
    known = (forms for each in connectors for word, forms in each.descriptions.items() if word in adapter)
    return next(known, ("", ""))[component.role != "source"]
