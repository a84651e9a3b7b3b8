"""E-mail in a case file."""

from typing import ClassVar

from ...grammar.keys import Keys
from ...grammar.literals import EXPECTED_FILES, TEXT
from ...grammar.parts import Fields, ListOf, Record
from ...script.registry import Trait, has_trait
from ...trace.events import Called
from . import Email, EmailTarget

_EMAIL = Record(
    {
        **dict.fromkeys(("to", "cc", "bcc", "sender", "reply_to", "subject", "body"), TEXT),
        "attachments": EXPECTED_FILES,
    }
)


class EmailKeys(Keys):
    expect: ClassVar = {"emails": ListOf(_EMAIL)}
    steps: ClassVar = {"email": Record(dict.fromkeys(("to", "cc", "sender", "subject", "body"), TEXT))}

    def bypassing(self, expected: list[object]) -> Called | None:
        def sends(call: Called) -> bool:
            return isinstance(call.replaced, Email | EmailTarget) or has_trait(call.name, Trait.SENDS_EMAIL)

        return None if expected else next(filter(sends, self.calls), None)

    def step(self, name: str, described: Fields) -> Email:
        return self.project.add(Email(f"{name} (replaced)", **described))
