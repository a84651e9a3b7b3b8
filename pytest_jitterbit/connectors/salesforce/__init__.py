"""Salesforce. `calls` is imported on demand, since it brings the readers of XML with it."""

from dataclasses import replace

from ...engine.api import Connector, Host
from ...engine.document import Document
from ...model.components import Component
from ..outside import OutsideSystems
from ..outside.model import ConnectorActivity
from .model import BulkLoad, SalesforceWrite, WizardResponse


class Salesforce(OutsideSystems):
    """An outside system, with what the platform does around each call."""

    def runs(self, component: Component) -> bool:
        return isinstance(component, ConnectorActivity) and component.endpoint.adapter == "salesforce"

    def read_step(self, host: Host, source: ConnectorActivity) -> list[Document]:
        from .calls import after_query

        return after_query(host, source, super().read_step(host, source))

    def write_step(self, host: Host, target: ConnectorActivity, documents: list[Document]) -> list[Document]:
        from .calls import after_write, as_records

        if isinstance(target, BulkLoad):
            documents = [as_records(host, target, each) for each in self.adjust_source(target, documents)]
            host.payload.written = documents
        replies = self.send(host, target, documents)
        after_write(host, target, replies)
        return replies

    def adjust_source(self, target: ConnectorActivity, documents: list[Document]) -> list[Document]:
        """Operations can share a source, and each wizard says for itself where the records start."""
        skipped = target.skipped_lines if isinstance(target, SalesforceWrite) else 0
        for file in documents:
            if file.origin and file.origin.text.ignore_first < skipped:
                file.origin = replace(file.origin, text=replace(file.origin.text, ignore_first=skipped))
        return documents


class WizardResponses(Connector):
    """Logs the records that Salesforce refused, as the last step of a wizard's write."""

    components = (WizardResponse,)

    def run_step(self, host: Host, step: WizardResponse) -> None:
        from .calls import log_refusals

        if host.stand_in(step):
            super().run_step(host, step)
        else:
            log_refusals(host, host.payload.for_target())
