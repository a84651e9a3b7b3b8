"""E-mail in a case file."""

from typing import ClassVar

from ...grammar.keys import Keys
from ...grammar.literals import EXPECTED_FILES, TEXT
from ...grammar.parts import Fields, ListOf, Record
from ...model.components import Component
from ...script.registry import Trait, has_trait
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

    def shows(self, maker: Component | str) -> bool:
        if isinstance(maker, str):
            return has_trait(maker, Trait.SENDS_EMAIL)
        return isinstance(maker, Email | EmailTarget)

    def step(self, name: str, described: Fields) -> Email:
        return self.project.add(Email(f"{name} (replaced)", **described))
