"""The calls that the functions make, of an org or of its endpoint's mock. One that fails raises."""

from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from ...engine.api import Host
from ...engine.document import Record, as_documents
from ...errors import UnsupportedError, mock_of
from ...formats.wire import wire_text
from ...model.activities import Endpoint
from ...services.salesforce.api import ANY_USER
from ...services.salesforce.soql.nodes import Query
from ...services.salesforce.soql.parser import parse_query
from ...trace.events import Called
from ..outside.faults import raising_faults
from ..outside.model import ConnectorActivity
from .orgs import org_for, over_the_network, report_doubts
from .selection import field_of, understood
from .serving import as_sent


class Answer(NamedTuple):
    """A query's result, with a column for each selected field."""

    names: list[str]
    rows: list[list[str | None]]


def look_up(host: Host, function: str, endpoint: Endpoint, soql: str) -> Answer:
    if host.stand_in(endpoint):
        activity = ConnectorActivity(function, endpoint=endpoint, function="query", role="source", query=soql)
        (reply,) = as_documents(_ask_mock(host, activity, soql), activity)
        if not isinstance(reply.content, list):
            raise UnsupportedError(f"{function} needs records from the mock of its endpoint, and not text.")
        return _answer(function, understood(soql), deepcopy(reply.content), len(reply.content))
    org, query = org_for(host, endpoint, function), parse_query(soql)

    def ask() -> Answer:
        records, size = org.query(soql)
        report_doubts(host, org)
        envelope = {"endpoint": endpoint.full_name, "action": "query", "object": query.object, "query": soql}
        host.record(Called(host.run, function, envelope))
        return _answer(function, query, records, size)

    return over_the_network(host, function, ask)


def log_in(host: Host, function: str, endpoint: Endpoint) -> str:
    """The user's id."""
    if host.stand_in(endpoint):
        _ask_mock(
            host, ConnectorActivity(function, endpoint=endpoint, function="login", role="source"), "login"
        )
        return ANY_USER
    user_id = over_the_network(host, function, org_for(host, endpoint, function).log_in)
    host.record(Called(host.run, function, {"endpoint": endpoint.full_name, "action": "login"}))
    return user_id


def _ask_mock(host: Host, activity: ConnectorActivity, question: str) -> Any:
    """To a mock, the function is one more activity of the endpoint."""
    stand_in = host.stand_in(activity.endpoint)
    assert stand_in is not None
    call = partial(stand_in.call, host, activity, question)
    return over_the_network(host, activity.name, partial(raising_faults, host, call))


def _answer(function: str, query: Query | None, records: list[Record], size: int) -> Answer:
    if query and query.children:
        raise UnsupportedError(
            f"It isn't known what {function} gives for a child subquery. Stand in for it:",
            remedies=[mock_of(function)],
        )
    if query and query.is_count:
        return Answer(["size"], [[str(size)]])
    # A mock may answer a query that can't be read.
    paths = query.fields if query else [(name,) for record in records[:1] for name in record]
    rows = [[_text(record, path) for path in paths] for record in as_sent(records)]
    return Answer([".".join(path) for path in paths], rows)


def _text(record: Record, path: tuple[str, ...]) -> str | None:
    value = field_of(record, name := ".".join(path))
    if isinstance(value, Mapping):
        raise UnsupportedError(f"A look-up can't give the compound field {name}. Select its parts.")
    return None if value is None else wire_text(value)
