"""What the connectors say of a test's events."""

from ...engine.api import Note
from ...engine.organization import Organization
from ...model.activities import Activity
from ...trace.events import Called, Event

# A step shows these itself.
_DATA = ("query", "body")


def notes_of(org: Organization) -> dict[Event, Note]:
    calls = [_call(each) for each in org.trace.events if isinstance(each, Called)]
    own = [note for connector in org.connectors for note in connector.notes(org)]
    return {note.event: note for note in (*calls, *own)}


def _call(call: Called) -> Note:
    told = {"endpoint": call.replaced.endpoint.name} if isinstance(call.replaced, Activity) else {}
    told |= {key: each for key, each in call.envelope.items() if isinstance(each, str) and key not in _DATA}
    remark = ", ".join(f"{key}: {each}" for key, each in told.items() if each)
    return Note(call, call.run, "call", call.name, remark)
