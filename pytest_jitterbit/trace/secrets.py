"""The secrets that an organization meets as it runs. Scripts, requests, files and e-mail never see a mask."""

import re
from collections.abc import Collection, Iterator, Mapping
from urllib.parse import parse_qsl, unquote, unquote_plus

from ..errors import JitterbitError, Location
from ..script.values import Value, to_string
from ..script.variables import Variables, variable_key
from ..secrets.masking import MASK, PIECE, SECRET_NAME, Secrets, is_telling

_SECRET_NAME = re.compile(SECRET_NAME, re.IGNORECASE)
# The end of a name says what it holds: `token_url` is no secret.
_HOLDS_A_SECRET = re.compile(rf"(?:{SECRET_NAME})$", re.IGNORECASE)
_FORM_FIELD = re.compile(rf"(?:{SECRET_NAME})=([^&\s]+)(?=&|$)", re.IGNORECASE)
_JSON_FIELD = re.compile(rf'(?:{SECRET_NAME})"\s*:\s*"((?:[^"\\]|\\.)+)"', re.IGNORECASE)
# A login is short, and a search of every upload would be slow.
_LONGEST_LOGIN = 4_000
_PASSWORD_IN_URL = re.compile(r"\w+://[^/?#:]*:([^/?#]*)@")


class KnownSecrets(Secrets):
    """Every value that a hidden variable has had, and the credentials that were sent."""

    def __init__(self) -> None:
        super().__init__()
        self.names: set[str] = set()
        # For each project that has run, whether its credentials are invented.
        self.invented: set[bool] = set()
        self._exposable = Secrets()
        self._holders: dict[str, str] = {}
        self._assigned: dict[str, str] = {}

    @property
    def can_be_exposed(self) -> bool:
        return bool(self._holders)

    @property
    def are_real(self) -> bool:
        return self.invented != {True}

    def add(self, value: str) -> None:
        if self.are_real:
            super().add(value)

    def learn(self, variables: Variables) -> None:
        for name in self.names:
            self._learn(name, to_string(variables.get(name)))
        while self._assigned:
            self._learn(*self._assigned.popitem())

    def note_assignment(self, name: str, value: str) -> None:
        """What is still being added to, such as "Bearer ", is no secret yet."""
        if (earlier := self._assigned.get(name, "")) not in value:
            self._learn(name, earlier)
        self._assigned[name] = value

    def _learn(self, name: str, value: str) -> None:
        self.add(value)
        if is_telling(value):
            self._exposable.add(value)
            self._holders[value] = min(name, self._holders.get(value, name))

    def watching(self, variables: Variables) -> Variables:
        """The same globals, telling of each hidden value. If none is hidden, they stay as fast."""
        self.learn(variables)
        return _Watched(variables, self) if self.names else variables

    def learn_request(self, url: str, headers: Mapping[str, str], params: Mapping[str, str]) -> None:
        for name, value in (*headers.items(), *params.items(), *parse_qsl(url.partition("?")[2])):
            if _SECRET_NAME.search(name):
                self.add_credential(value)
        if password := _PASSWORD_IN_URL.match(url):
            self.add_credential(unquote(password[1]))

    def learn_body(self, body: str | bytes) -> None:
        """A login sends its credentials as the fields of a form, or of JSON."""
        if len(body) <= _LONGEST_LOGIN:
            text = body if isinstance(body, str) else body.decode(errors="replace")
            for value in _FORM_FIELD.findall(text):
                self.add_credential(value)
                self.add_credential(unquote_plus(value))
            for value in _JSON_FIELD.findall(text):
                self.add_credential(value)

    def exposed_in(self, text: str) -> Iterator[str]:
        """The hidden variables whose values it holds. A short or plain one must be a word of its own."""
        for (start, end), value in self._exposable.find(text):
            is_distinctive = len(value) >= 2 * PIECE or (
                len(value) >= PIECE and not (value.isalpha() or value.isdigit())
            )
            stands_alone = not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
            is_encoded = text[start:end].lower() != value.lower()
            if is_distinctive or is_encoded or stands_alone:
                yield self._holders[value]

    def show(self, variables: Mapping[str, object]) -> str:
        return self.hide(repr({name: MASK if name in self.names else variables[name] for name in variables}))

    def hide_location(self, location: Location | None) -> Location | None:
        return location and location._replace(text=self.hide(location.text)).for_record(
            self.hide(location.record)
        )

    def scrub(self, error: JitterbitError) -> None:
        """Only for an error that is on its way to the test."""
        if self:
            error.message = self.hide_values(error.message)
            error.args = (error.message,)
            error.remedies = [each._replace(python=self.hide_values(each.python)) for each in error.remedies]
            error.__cause__, error.__suppress_context__ = None, True
            error.location = self.hide_location(error.location)


class _Watched(Variables):
    """A script may set a hidden variable, use it and clear it, all within one step."""

    __slots__ = ("_secrets",)

    def __init__(self, variables: Variables, secrets: KnownSecrets) -> None:
        super().__init__(variables, variables.unavailable)
        self._secrets = secrets

    def __setitem__(self, key: str, value: Value) -> None:
        if key in self._secrets.names and value is not None:
            self._secrets.note_assignment(key, to_string(value))
        dict.__setitem__(self, key, value)

    def snapshot(self) -> Variables:
        return _Watched(super().snapshot(), self._secrets)


def add_variables(secrets: Secrets, variables: Mapping[str, object], hidden: Collection[str]) -> None:
    """The values of those that are hidden, or that have a secret's name."""
    for name, value in variables.items():
        if hidden and variable_key(name) in hidden and type(value) in (str, int, float):
            secrets.add(str(value))
        elif isinstance(value, str) and value and _HOLDS_A_SECRET.search(name):
            secrets.add_credential(value)
