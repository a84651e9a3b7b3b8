"""Takes secrets and logins out of a description, and leaves a fingerprint so that a change still shows."""

import re
from collections.abc import Iterable

from ...model.activities import Endpoint
from ...model.components import Script
from ...model.project import BaseProject
from ...script.variables import variable_key
from ...secrets.masking import MASK, SECRET_NAME, Secrets, fingerprint
from ..literals import SecretLiterals, hide_inside
from ..secrets import add_project_secrets, add_written_secrets

_LOGINS = ("login", "user", "username", "user_name", "client_id", "clientid")
_NAME = "|".join((SECRET_NAME, *_LOGINS))
_PRIVATE_NAME = re.compile(rf"(?:{_NAME})\W*$", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]*\w")
# A long word that keeps changing between digits and letters is a key, whatever it is called.
_RANDOM_WORD = re.compile(r"(?<![a-z\d])(?=[a-z\d]{20})(?:[a-z]*+\d++){5}[a-z\d]*", re.IGNORECASE)


class Redactor:
    """Masks text by its form, and the secrets of the project and of the `scripts` wherever they stand."""

    def __init__(self, project: BaseProject, scripts: Iterable[Script]) -> None:
        self._hidden = set(map(variable_key, project.hidden))
        self._literals = SecretLiterals([*project.hidden, *_LOGINS])
        self._secrets = Secrets()
        add_project_secrets(self._secrets, project)
        add_written_secrets(self._secrets, project)
        credentials = SecretLiterals(project.hidden)
        for source in {script.source for script in scripts}:
            for value in credentials.values(source):
                self._secrets.add_credential(value)
        # A connection is often named after the login that it uses.
        names = [each.name for each in project.components if isinstance(each, Endpoint)]
        self._logins = {login.lower() for name in names for login in _ADDRESS.findall(name)}

    def is_private(self, name: str) -> bool:
        """Whether a variable, a parameter or a field of this name holds a secret or a login."""
        return variable_key(name) in self._hidden or _PRIVATE_NAME.search(name) is not None

    def lines(self, text: str) -> list[str]:
        masked = hide_inside(self._literals.hide(text), _NAME)
        masked = _ADDRESS.sub(self._unless_login, _RANDOM_WORD.sub(MASK, self._secrets.hide_values(masked)))
        if masked.count("\n") != text.count("\n"):
            return [*masked.split("\n"), fingerprint(text)]
        pairs = zip(text.split("\n"), masked.split("\n"), strict=True)
        return [new if new == old else f"{new} {fingerprint(old)}" for old, new in pairs]

    def _unless_login(self, address: re.Match[str]) -> str:
        return MASK if address[0].lower() in self._logins else address[0]


def withheld(value: str) -> str:
    return f"{MASK} {fingerprint(value)}"
