"""The secrets that an organization meets as it runs. Scripts, requests, files and e-mail never see a mask."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import unquote, unquote_plus

from ..errors import JitterbitError, Location
from ..script.values import Value, to_string
from ..script.variables import Variables, variable_key
from .classifying import Kind, role_of
from .finding import NAMELESS, Found, in_text, in_value
from .masking import MASK, PIECE, Secrets, is_telling

# A login is short, and a search of every upload would be slow.
_LONGEST_LOGIN = 4_000
# As short as a PIN.
_SHORTEST_EXPOSED = 4


class KnownSecrets(Secrets):
    """Every value that a hidden variable has had, and the credentials that were sent."""

    def __init__(self) -> None:
        super().__init__()
        self.names: set[str] = set()
        # For each project that has run, whether its credentials are invented.
        self.invented: set[bool] = set()
        # Each header and parameter by its name, and each URL and short body.
        self.sent: set[tuple[str, str]] = set()
        self.hidden: set[str] = set()
        self._exposable = Secrets()
        self._holders: dict[str, str] = {}
        self._commonplace: dict[str, str] = {}
        self._assigned: dict[str, str] = {}

    @property
    def can_be_exposed(self) -> bool:
        return bool(self._holders)

    @property
    def are_real(self) -> bool:
        return self.invented != {True}

    def hold(self, value: str) -> None:
        """Add one that is a secret whatever it looks like."""
        if self.are_real:
            self.hidden.add(value)
            self.add(value)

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
        self.hold(value)
        if is_telling(value) or (_SHORTEST_EXPOSED <= len(value) < PIECE and not value.isalpha()):
            self._exposable.add(value)
            self._holders[value] = min(name, self._holders.get(value, name))
        elif value:
            self._commonplace[value] = name

    def watching(self, variables: Variables) -> Variables:
        """The same globals, telling of each hidden value. If none is hidden, they stay as fast."""
        self.learn(variables)
        return _Watched(variables, self) if self.names else variables

    def learn_request(self, url: str, headers: Mapping[str, str], params: Mapping[str, str]) -> None:
        if self.are_real:
            named = {f"header {name}": value for name, value in headers.items()} | dict(params)
            add_variables(self, named, ())
            self.sent.update(named.items())
            self.learn_body(url)

    def learn_body(self, body: str | bytes) -> None:
        """A login sends its credentials as the fields of a form or of a document."""
        if self.are_real and len(body) <= _LONGEST_LOGIN:
            text = body if isinstance(body, str) else body.decode(errors="replace")
            self.sent.add(("", text))
            for value in _credentials(text, in_text(text)):
                for each in (value, unquote(value), unquote_plus(value)):
                    self.add_credential(each)
                with suppress(ValueError):
                    self.add_credential(json.loads(f'"{value}"'))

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

    def perhaps_exposed_in(self, text: str) -> Iterator[str]:
        """Those whose values are words of it, but so short or common that this may be chance."""
        words = (rf"(?<![^\W_]){re.escape(value)}(?![^\W_])" for value in self._commonplace)
        return (
            name
            for word, name in zip(words, self._commonplace.values(), strict=True)
            if re.search(word, text)
        )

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
        elif isinstance(value, str) and role_of(name) and len(value) <= _LONGEST_LOGIN:
            for each in _credentials(value, in_value(name, value)):
                secrets.add_credential(each)


def _credentials(text: str, found: Iterable[Found]) -> Iterator[str]:
    """In data, a random word with no name is far more often a record's id."""
    named = (each for each in found if each.kind is not Kind.PERSON and each.name != NAMELESS)
    return (text[each.start : each.end] for each in named)
