"""Keeps an export's credentials, logins and e-mail addresses out of files that will be committed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..cases.comparing import ANY
from ..grammar.literals import JsonDocument
from ..model.project import BaseProject
from ..reports.literals import SecretLiterals
from ..reports.secrets import add_written_secrets
from ..script.variables import variable_key
from ..secrets.masking import MASK, SECRET_NAME, Secrets

_LOGIN_NAME = r"login|user(?:[-_. ]?(?:name|id))?|(?:client|consumer|token|app)[-_. ]?(?:id|key)"
# The end of a name says what it holds: `token_url` is no secret.
_PRIVATE_NAME = re.compile(rf"(?:{SECRET_NAME}|{_LOGIN_NAME})[\W\d_]*$", re.IGNORECASE)
# These may be harmless, but a variable loses little by getting a sample value.
_MAYBE_PRIVATE_NAME = re.compile(r"(?:key|auth|pass|pw|signature|account)[\W\d_]*$", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?<![\w.+-])[\w.+-]++(?:@|%40)(?!example\.com\b)[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\b|(?<=://)[^/@\s]+(?=@)",
    re.IGNORECASE,
)
# These are JSON's own annotations, as in "items@odata.count".
_NOT_AN_ADDRESS = "@odata."


def has_address(text: str) -> bool:
    return _without_addresses(text) != text


def _without_addresses(text: str) -> str:
    if "@" not in text and "%40" not in text:
        return text
    return _ADDRESS.sub(lambda found: found[0] if _NOT_AN_ADDRESS in found[0] else MASK, text)


class Privacy:
    """Cases give invented values in place of stored ones. What a script spells out can only be masked."""

    def __init__(self, project: BaseProject) -> None:
        self._hidden = set(map(variable_key, project.hidden))
        self._secrets = Secrets()
        for name, value in project.variables.items():
            if isinstance(value, str) and self.is_private(name, value):
                self._secrets.add_credential(value)
        literals = SecretLiterals([*project.hidden, "login", "username", "user_name"])
        for script in project.components.all_scripts():
            for value in literals.values(script.source):
                self._secrets.add_credential(value)
        add_written_secrets(self._secrets, project, f"{SECRET_NAME}|{_LOGIN_NAME}")

    def is_private(self, name: str, value: object) -> bool:
        """Whether a project variable's stored value must be replaced."""
        is_named = any(pattern.search(name) for pattern in (_PRIVATE_NAME, _MAYBE_PRIVATE_NAME))
        return value != "" and (is_named or variable_key(name) in self._hidden or has_address(str(value)))

    def allows(self, value: object) -> bool:
        return not isinstance(value, str) or self.hide(value) == value

    def hide(self, text: str) -> str:
        return _without_addresses(self._secrets.hide_values(text))

    def masked(self, expected: Any) -> Any:
        """A blank fits any text. It can't stand in a key, so such an entry is left out."""
        if isinstance(expected, str):
            return expected if (hidden := self.hide(expected)) == expected else hidden.replace(MASK, ANY)
        if isinstance(expected, JsonDocument):
            return replace(expected, data=self.masked(expected.data))
        if isinstance(expected, list):
            return [self.masked(each) for each in expected]
        if isinstance(expected, Mapping):
            kept = {key: self.masked(value) for key, value in expected.items() if self.allows(key)}
            return kept if len(kept) == len(expected) else {**kept, ...: None}
        return expected
