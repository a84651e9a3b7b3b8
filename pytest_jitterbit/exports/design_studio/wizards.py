"""What a Salesforce wizard stores about its operation's source or target, in its own entity."""

from collections import defaultdict
from dataclasses import replace

from ...model.activities import Activity, TextOptions
from ..storage import checked_encoding
from .entities import Entities, Entity

WIZARD = "salesforce_wizard_guid"


class Wizards:
    """The operations that wizards made, and the files that they use."""

    def __init__(self, entities: Entities) -> None:
        # By the id of the wizard's entity.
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
        """The activity, with the header and the encoding that its wizard gives its file."""
        wizards = self._users.get(entity.id, ())
        stated = {_text_options(wizard, activity) for wizard in wizards}
        problems = [activity.unsupported, *(wizard.settings.problem for wizard in wizards)]
        if len(stated) > 1:
            problems.append("the wizards that share it disagree on its header or its encoding")
        text = stated.pop() if len(stated) == 1 else activity.text
        return replace(activity, text=text, unsupported=next(filter(None, problems), ""))


def _text_options(wizard: Entity, activity: Activity) -> TextOptions:
    settings, own = wizard.settings, activity.text
    is_bulk = wizard.type == "SalesforceBulkLoad"
    encoding = checked_encoding(settings, "file_encoding" if is_bulk else f"{activity.role}_encoding")
    skipped = 0
    if activity.role == "source":
        has_header = is_bulk or settings.flag("source_file_has_header")
        skipped = has_header + max(settings.number("start_at_row") - 1, 0)
    return replace(own, encoding=own.encoding or encoding, ignore_first=max(own.ignore_first, skipped))
