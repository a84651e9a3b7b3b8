"""Salesforce."""

from ...engine.api import Need
from ...model.components import Component
from ..outside import OutsideSystems
from ..outside.model import ConnectorActivity
from .model import WizardResponse


class Salesforce(OutsideSystems):
    def runs(self, component: Component) -> bool:
        is_call = isinstance(component, ConnectorActivity) and component.endpoint.adapter == "salesforce"
        return is_call or isinstance(component, WizardResponse)

    def needs(self, component: ConnectorActivity | WizardResponse) -> Need | None:
        return None if isinstance(component, WizardResponse) else super().needs(component)
