"""The source that reads what the operation before wrote."""

from dataclasses import dataclass

from ..engine.api import Connector
from ..model.components import Component


@dataclass(frozen=True, eq=False, repr=False)
class PreviousTarget(Component):
    """The source "Use Source from Previous Operation": what the operation before this one wrote."""

    kind = "activity"

    name: str = "Source from previous operation"


class PreviousOperation(Connector):
    components = (PreviousTarget,)
