"""What a test is told when its run reaches a step that can't be simulated."""

from ..connectors.outside.model import ConnectorActivity
from ..errors import UnsupportedError
from ..model.activities import Activity
from ..model.components import Component, Unsupported

_INVOKE = 'Invoke("Operation", asynchronous=False, raise_error=False, cancel_chain=False)'
# By a word in the connector's name: how the same step is described in Python, as a source and otherwise.
_DESCRIPTIONS = {
    "http": (
        'project.http("Name", "https://...").get("path")',
        'project.http("Name", "https://...").post("path")',
    ),
    "datastore": ('project.datastore("Storage").query(key="...")', 'project.datastore("Storage").insert()'),
    "database": ('project.database("Name").query("SELECT ...")', ""),
    "ftp": ('project.ftp("Name").read("*.csv")', 'project.ftp("Name").write("out.csv")'),
    "share": ('project.file_share("Name").read("*.csv")', 'project.file_share("Name").write("out.csv")'),
    "local": ('project.local_storage().read("*.csv")', 'project.local_storage().write("out.csv")'),
}


def needs_mock(component: Component, reason: str, returns: str = "...") -> UnsupportedError:
    name = component.full_name
    kind = ', kind="activity"' if isinstance(component, Activity) else ""
    message = f"{component.name!r} can't be run because {reason}. Stand in for it:\n"
    message += f"  jitterbit.mock({name!r}{kind}, return_value={returns})"
    if description := _description(component):
        message += f"\nOr say what it does, so that it runs:\n  project.replace({name!r}, {description})"
        if component.unknown_settings:
            message += f"\nThe designer shows its stored settings: {', '.join(component.unknown_settings)}."
    return UnsupportedError(message)


def _description(component: Component) -> str:
    """A step of an unknown type is most likely the one tool that projects can't do without."""
    if not isinstance(component, Activity):
        return _INVOKE
    adapter = component.endpoint.adapter.lower()
    forms = next((forms for word, forms in _DESCRIPTIONS.items() if word in adapter), ("", ""))
    return _INVOKE if "invoke" in adapter else forms[component.role != "source"]


def check_supported(activity: Component) -> Activity:
    if isinstance(activity, Unsupported):
        raise needs_mock(activity, activity.reason)
    assert isinstance(activity, Activity)
    if activity.unsupported:
        raise needs_mock(activity, activity.unsupported)
    if isinstance(activity, ConnectorActivity):
        raise needs_mock(activity, f"it calls an outside system ({activity.endpoint.adapter})", "[{...}]")
    return activity
