"""What a test is told when its run reaches a step that can't be simulated."""

from ..errors import UnsupportedError
from ..model.activities import Activity, ConnectorActivity
from ..model.components import Component, Unsupported


def needs_mock(component: Component, reason: str, returns: str = "...") -> UnsupportedError:
    name = component.name if isinstance(component, Unsupported) else component.tag
    return UnsupportedError(
        f"{component.name!r} can't be run because {reason}. Stand in for it:\n"
        f"  jitterbit.mock({name!r}, return_value={returns})"
    )


def check_supported(activity: Component) -> Activity:
    if isinstance(activity, Unsupported):
        raise needs_mock(activity, activity.reason)
    assert isinstance(activity, Activity)
    if activity.unsupported:
        raise needs_mock(activity, activity.unsupported)
    if isinstance(activity, ConnectorActivity):
        raise needs_mock(activity, f"it calls an outside system ({activity.endpoint.adapter})", "[{...}]")
    return activity
