"""Which operations and steps belong to Salesforce wizards."""

from collections import defaultdict
from dataclasses import replace

from ...model.activities import Activity
from .entities import Entities, Entity

WIZARD = "salesforce_wizard_guid"


class Wizards:
    """`operations` are by the id of their wizard's entity, and `steps` are the ids of what they hold."""

    def __init__(self, entities: Entities) -> None:
        self.operations: dict[str, Entity] = {}
        self.steps: set[str] = set()
        self._users: dict[str, list[Entity]] = defaultdict(list)
        for operation in entities.values():
            if operation.type == "Operation" and (wizard := operation.settings.text(WIZARD)):
                self.operations[wizard] = operation
                for step in operation.element.iterfind("Pipeline/Activities/*"):
                    self.steps.add(content := step.get("contentId", ""))
                    if wizard in entities:
                        self._users[content].append(entities[wizard])

    def applied_to(self, activity: Activity, entity: Entity) -> Activity:
        """The activity, with its wizard's encoding if it states none of its own."""
        wizards = self._users.get(entity.id, ())
        if activity.text.encoding or not (stated := {_encoding(each, activity) for each in wizards} - {""}):
            return activity
        if len(stated) > 1:
            return replace(activity, unsupported="the wizards that share it disagree on its encoding")
        return replace(activity, text=replace(activity.text, encoding=stated.pop()))


def _encoding(wizard: Entity, activity: Activity) -> str:
    return wizard.settings.text("file_encoding") or wizard.settings.text(f"{activity.role}_encoding")
