"""The mock that a generated case gives a Salesforce activity. It shows as much as an org would."""

from ...engine.api import Feed
from ..outside.model import ConnectorActivity
from .selection import understood

_ACCEPTED = {"success": True, "errors": None}
_REFUSED = {
    "id": None,
    "success": False,
    "errors": [{"statusCode": "FIELD_CUSTOM_VALIDATION_EXCEPTION", "message": "The sample was refused."}],
}


def mock_for(activity: ConnectorActivity) -> Feed:
    feed = Feed("mock", is_outside=True)
    if activity.query:
        query = understood(activity.query.partition("[")[0]) or understood(activity.query)
        return feed._replace(fields=tuple(map(".".join, query.fields)) if query else ("Id",))
    return feed._replace(fields=("id",), accepted=_ACCEPTED, refused=_REFUSED)
