"""Cloud Datastore's activities in exports."""

from ...exports.integration_studio.fields import words_in
from ...exports.integration_studio.forms import NO_EFFECT, Form
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...model.activities import Activity
from .model import DatastoreActivity

_ACTIONS = ("insert", "update", "delete", "query")
_STORAGE = {
    "storage": "Select storage, Selected storage, Select existent storage, Select existing storage",
    "typed": "Enter storage name manually, Enter storage name, Storage name, Storage",
    NO_EFFECT: "Search, Refresh",
}
_WAYS = {"manually": "typed", "manual": "typed", "existent": "picked", "existing": "picked"}
_FILTERS = {
    "filters": "Filters, Query Filters",
    "key": "Key",
    "alternative_key": "Alternative Key",
    "value": "Value",
    "status": "Status",
}


class IntegrationStudio(FormReader):
    """Insert, Update, Query and Delete Items."""

    payload = "documents"
    endpoints = {"clouddatastore": {NO_EFFECT: "Access Token, Security Token, Token, Base URL, Host"}}
    spellings = {"datastore": "clouddatastore"}

    def read_activity(self, form: ActivityForm) -> Activity | None:
        if form.adapter != "clouddatastore":
            return None
        action = next((each for each in _ACTIONS if each in form.verbs and "storage" not in form.verbs), "")
        settings = form.read(_STORAGE | _FILTERS if action == "query" else _STORAGE)
        if not action:
            settings.refuse("only the activities that insert, update, query and delete items are simulated")
        filters = {key: _shown(settings, key) for key in _FILTERS if key != "filters" and settings.text(key)}
        request = form.own_schema("input", or_copy=True)
        is_source = action == "query" and not (request and form.follows_a_transformation)
        return form.activity(
            DatastoreActivity,
            "source" if is_source else "call",
            action=action,
            storage=_storage(settings),
            filters=settings.table("filters") | filters,
            request_schema=request,
            response_schema=form.own_schema("output", or_copy=True),
        )


def _shown(settings: Form, key: str) -> str:
    """A status is chosen by a label such as "Temporary error"."""
    text = settings.text(key)
    return (
        text if key != "status" or "[" in text else "_".join(words_in(settings.fields(key)[0].shown)).upper()
    )


def _storage(settings: Form) -> str:
    """It is picked from a list or typed, and a choice may say which of the two counts."""
    picked, typed, way = [], settings.names("typed"), ""
    for field in settings.fields("storage"):
        words = set(words_in(field.shown))
        says = {_WAYS[word] for word in words if word in _WAYS}
        if says and (field.stored.get("enumValues") or "storage" in words or len(words) == 1):
            way = says.pop()
        elif not isinstance(field.shown, bool):
            picked += settings.picked(field)
    names = {"typed": typed, "picked": picked}.get(way) or [*picked, *typed]
    if len(set(names)) != 1:
        settings.refuse("it isn't known which storage it works on")
    return next(iter(names), "")
