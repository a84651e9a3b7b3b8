"""The source that reads what the operation before wrote."""

from ..engine.api import Connector, Host
from ..engine.document import Document
from ..exports.design_studio.reader import EntityReader, Slot
from ..model.activities import PreviousTarget
from ..model.components import Component


class DesignStudio(EntityReader):
    """The source is built into Design Studio, under a fixed id."""

    def read_step(self, slot: Slot) -> Component | None:
        return PreviousTarget(slot.name) if slot.content == "d1b5723a-3aaa-4205-846d-dcca925e901e" else None


class PreviousOperation(Connector):
    """Hands on what the last target of the operation before was given."""

    components = (PreviousTarget,)

    def is_source(self, step: Component) -> bool:
        return True

    def read(self, host: Host, source: PreviousTarget) -> list[Document]:
        if not host.payload.inherited:
            host.log("No matching source files. No operation before this one in the chain wrote a target.")
        return list(host.payload.inherited)
