"""What an edit is: a description that any process can compare, and its place in one project."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

from ..formats.references import REFERENCE
from ..model.components import Component, Script

ID_LENGTH = 8

# Given what a test has made of the component, the fields to change. None if the test has set them itself.
Change = Callable[[Any], Mapping[str, Any] | None]


@dataclass(frozen=True, slots=True)
class Edit:
    """One change that a colleague might make. Equal edits are one, whichever test or process listed them.

    `before` and `after` are whole lines of `source` from `line`, or else a setting. `source` isn't masked.
    `part` names one script of a transformation, or one step of an operation. A script file has no `project`.
    """

    id: str
    project: str
    owner: str
    # An export may give two components one name, and then only their ids there tell them apart.
    stored_id: str
    # The script's text, unless it is an export's, whose credentials may be stored or invented.
    version: str
    source: str = field(compare=False)
    kind: str = field(compare=False)
    component: str = field(compare=False)
    part: str = field(compare=False)
    line: int = field(compare=False)
    before: str = field(compare=False)
    after: str = field(compare=False)
    is_wording: bool = field(compare=False)

    @property
    def is_of_file(self) -> bool:
        return not self.project


class Draft(NamedTuple):
    """An edit that has no id yet. It can't matter to a test whose trace doesn't have `point`."""

    kind: str
    before: str
    after: str
    target: Component
    change: Change
    point: Hashable
    part: str = ""
    source: str = ""
    line: int = 0
    is_wording: bool = False

    @property
    def subject(self) -> Component:
        """The one script that is edited, if it is a part of the `target`."""
        match self.point:
            case (Script() as script, _):
                return script
        return self.target


def identified(drafts: Iterable[Draft], project: str, owner: str, component: str) -> dict[Edit, Draft]:
    """An id comes from names and from the edited text, less its spacing, so no other change moves it."""
    edits, seen = {}, Counter[str]()
    for draft in drafts:
        # The number of a step changes when another is put before it.
        mapping = draft.part if draft.target.kind == "transformation" else ""
        text = ascii((owner, mapping, "".join(draft.before.split()), "".join(draft.after.split())))
        # A reference to something that the export lacks still has its id, which the next export changes.
        text = REFERENCE.sub(r"\g<prefix>", text)
        seen[text] += 1
        digest = sha256(f"{text}{seen[text]}".encode()).hexdigest()[:ID_LENGTH]
        place = (component, draft.part, draft.line, draft.before, draft.after, draft.is_wording)
        stored_id, version = draft.target.id, "" if draft.target.id else draft.source
        edits[Edit(digest, project, owner, stored_id, version, draft.source, draft.kind, *place)] = draft
    return edits
