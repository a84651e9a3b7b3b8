"""Salesforce. Most of it is imported on demand, since it brings the org and the readers of XML with it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from ...engine.api import Connector, Feed, Host, Need
from ...engine.document import Document
from ...engine.placeholders import fill_setting
from ...engine.state import Lifetime, State
from ...model.components import Component
from ...model.project import BaseProject
from ...trace.events import Called
from ..outside import OutsideSystems, with_retries
from ..outside.faults import WEB_SERVICE
from ..outside.model import ConnectorActivity
from ..replies import NO_REPLY, call_mocked_server, reporting_code
from . import functions, hazards  # noqa: F401  (registers them)
from .builder import SalesforceEndpoint
from .model import BulkLoad, BulkQuery, SalesforceWrite, WizardResponse, action_of, is_salesforce
from .orgs import org_for, over_the_network

if TYPE_CHECKING:
    from ...services.salesforce.soql.nodes import Query


class Queries(State, dict[Component, "Query | None"]):
    """What each query activity last asked for, if it could be read."""

    lifetime = Lifetime.CHAIN


class Sending(State):
    """The request of the call that is under way."""

    lifetime = Lifetime.STEP
    request: Document | None = None


class Salesforce(OutsideSystems):
    """Calls an org or a mock, and does what the platform does around each call."""

    endpoints: ClassVar = {"salesforce": SalesforceEndpoint}
    descriptions: ClassVar = {
        "salesforce": ("salesforce", ("query", {"soql": "SELECT ..."}), ("insert", {"object": "Object"}))
    }

    def runs(self, component: Component) -> bool:
        return isinstance(component, ConnectorActivity) and is_salesforce(component.endpoint)

    def needs(self, component: ConnectorActivity) -> Need | None:
        from .selection import understood

        # What a variable will put into a query isn't known before it runs.
        is_simulated = "[" in component.query or not component.query or understood(component.query)
        return (
            Need("org", records=True)
            if _fits_an_org(component) and is_simulated
            else super().needs(component)
        )

    def envelope(self, host: Host, component: ConnectorActivity) -> dict[str, object]:
        from .requests import envelope

        return envelope(host, component, host.state(Sending).request)

    def feed(self, component: ConnectorActivity) -> Feed:
        from .samples import mock_for

        return mock_for(component)

    def objection(self, project: BaseProject, component: ConnectorActivity, field: str, value: object) -> str:
        from .samples import objection

        return objection(project, component, field, value)

    def witness(self, old: ConnectorActivity, new: ConnectorActivity) -> str:
        from .witnesses import witness

        return witness(old.query, new.query) if old.query != new.query else ""

    def read_step(self, host: Host, source: ConnectorActivity) -> list[Document]:
        from .calls import after_query

        return after_query(host, source, super().read_step(host, source))

    def receive(self, host: Host, source: ConnectorActivity) -> list[Document]:
        from .selection import understood

        soql = fill_setting(host, source.query, f"the query of {source.name!r}")
        host.state(Queries)[source] = understood(soql)
        # The org says best what it can't do with a query.
        if _fits_an_org(source) and not host.stand_in(source):
            return self.read(host, source)
        return super().receive(host, source)

    def read(self, host: Host, source: ConnectorActivity) -> list[Document]:
        from .serving import answer_query

        org = org_for(host, source.endpoint, source)
        return [
            Document(self._call_org(host, source, partial(answer_query, host, org, source)), origin=source)
        ]

    def read_mocked(self, host: Host, source: ConnectorActivity) -> list[Document]:
        from .selection import selected

        query, (reply,) = host.state(Queries)[source], super().read_mocked(host, source)
        if query and isinstance(reply.content, list) and not isinstance(source, BulkQuery):
            reply.content = selected(query, reply.content)
        return [reply]

    def as_mapped(self, host: Host, document: Document, fields: Iterable[Sequence[str]]) -> Document:
        from .selection import as_read

        source = document.origin
        if source is None or isinstance(source, BulkQuery) or not (query := host.state(Queries).get(source)):
            return document
        return replace(document, content=as_read(host, source.name, query, document.content, fields))

    def write_step(self, host: Host, target: ConnectorActivity, documents: list[Document]) -> list[Document]:
        from .calls import after_write, as_records

        if isinstance(target, BulkLoad):
            documents = [as_records(host, target, each) for each in self.adjust_source(target, documents)]
            host.payload.written = documents
        replies = self.send(host, target, documents)
        after_write(host, target, replies)
        return replies

    def send(self, host: Host, target: ConnectorActivity, documents: list[Document]) -> list[Document]:
        from .requests import as_request

        sending, replies = host.state(Sending), []
        for document in documents:
            sending.request = as_request(host, target, document)
            replies += super().send(host, target, [sending.request])
        return replies

    def write(self, host: Host, target: ConnectorActivity, documents: list[Document]) -> list[Document]:
        from .serving import answer_write

        if target.query:
            return self.receive(host, target)
        (request,) = documents
        answer = partial(answer_write, host, org_for(host, target.endpoint, target), target, request=request)
        results = self._call_org(host, target, answer, records=request.content)
        return [Document(results, origin=target, request=request)]

    def call_mock(self, host: Host, component: ConnectorActivity, *arguments: object) -> Any:
        return _call(host, component, partial(call_mocked_server, host, component, WEB_SERVICE, *arguments))

    def _call_org(
        self,
        host: Host,
        activity: ConnectorActivity,
        answer: Callable[[dict[str, object]], Any],
        **data: object,
    ) -> Any:
        def call() -> Any:
            facts = self.envelope(host, activity)
            with reporting_code(host, WEB_SERVICE):
                reply = answer(facts)
            host.record(Called(host.run, activity.name, facts | data))
            return reply

        return _call(host, activity, call)

    def adjust_source(self, target: ConnectorActivity, documents: list[Document]) -> list[Document]:
        """Operations can share a source, and each wizard says for itself where the records start."""
        skipped = target.skipped_lines if isinstance(target, SalesforceWrite) else 0
        for file in documents:
            if file.origin and file.origin.text.ignore_first < skipped:
                file.origin = replace(file.origin, text=replace(file.origin.text, ignore_first=skipped))
        return documents


def _fits_an_org(activity: ConnectorActivity) -> bool:
    """Whether the activity says all that an org has to know."""
    return bool(activity.query or (action_of(activity) and activity.object_name)) and not activity.unsupported


def _call(host: Host, activity: ConnectorActivity, call: Callable[[], Any]) -> Any:
    def attempt() -> Any:
        host.system[WEB_SERVICE.code] = NO_REPLY
        return over_the_network(host, activity.name, call, writes=activity.role != "source")

    return with_retries(host, activity, attempt)


class WizardResponses(Connector):
    """Logs the records that Salesforce refused, as the last step of a wizard's write."""

    components = (WizardResponse,)

    def run_step(self, host: Host, step: WizardResponse) -> None:
        from .calls import log_refusals

        if host.stand_in(step):
            super().run_step(host, step)
        else:
            log_refusals(host, host.payload.for_target())
