"""Every error that the package raises.

An `OperationError` is a failure that the platform would have too: it fails the operation, and `Eval` and
On Fail see it. Every other error is a fault in the test or in the project, and reaches the test.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from operator import attrgetter
from typing import Literal, NamedTuple

_EXCERPT_RADIUS = 60
_as_json = partial(json.dumps, ensure_ascii=False)


class Location(NamedTuple):
    """A place in a script. Lines and columns count from 1."""

    script: str
    line: int
    column: int
    text: str

    @property
    def record(self) -> str:
        """In a mapping, the source's record, and the values that the mapping reads from it."""
        return ""

    def for_record(self, record: str) -> "Location":
        """The same place, so the two are equal."""
        located = _InRecord(*self)
        located.record = record
        return located if record else self

    def __str__(self) -> str:
        return f"{self.script}, line {self.line}, column {self.column}"

    def excerpt(self) -> str:
        """The line, with a caret under the column, and any record."""
        start = max(0, self.column - 1 - _EXCERPT_RADIUS)
        shown = self.text[start : self.column + _EXCERPT_RADIUS].replace("\t", " ")
        record = f"\n  for {self.record}" if self.record else ""
        return f"    {shown}\n    {' ' * (self.column - 1 - start)}^{record}"


class _InRecord(Location):
    record = ""

    def __repr__(self) -> str:
        return f"{Location(*self)!r} for {self.record}"


class Missing(NamedTuple):
    """What a test would have to supply to get past a stop, for a tool to read.

    A "folder" is the setting `name` of the target `owner`.
    """

    what: Literal["variable", "function", "folder"]
    name: str
    owner: object = None


class Remedy(NamedTuple):
    """One way past a stop: `value` goes under `key` and `name` in a case's `given`, or a test runs `python`.

    With no `name`, the value is an item of a list. The key "run" stands for the case's own `run`.
    """

    key: str
    name: str
    value: object
    python: str


def as_call(function: str, *arguments: object, **options: object) -> str:
    """As Python. The text "..." on its own stands for what the user is to fill in."""

    def shown(value: object) -> str:
        return repr(value) if isinstance(value, bool) else "..." if value == "..." else _as_json(value)

    listed = [*map(shown, arguments), *(f"{name}={shown(value)}" for name, value in options.items())]
    return f"{function}({', '.join(listed)})"


def mock_of(name: str, kind: str = "", returns: object = "...") -> Remedy:
    options = {"kind": kind} if kind else {}
    python = as_call("jitterbit.mock", name, **options, return_value=returns)
    return Remedy("mocks", name, {**options, "returns": returns}, python)


def value_for(variable: str, value: str = "...") -> Remedy:
    return Remedy("variables", variable, value, as_call("load_project", "...", variables={variable: value}))


def override_of(name: str, **settings: object) -> Remedy:
    return Remedy("overrides", name, settings, as_call("load_project", "...", overrides={name: settings}))


class JitterbitError(Exception):
    """The base of our errors. `location` is filled in as the error leaves a script.

    Any one of `remedies` gets past it. The message ends by introducing them.
    """

    def __init__(
        self,
        message: str = "",
        location: Location | None = None,
        missing: Missing | None = None,
        remedies: Iterable[Remedy] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.location = location
        self.missing = missing
        self.remedies = list(remedies)

    def __str__(self) -> str:
        return self.worded(attrgetter("python"))

    def worded(self, show: Callable[[Remedy], str]) -> str:
        where = [f"in {self.location}\n{self.location.excerpt()}"] if self.location else []
        return "\n  ".join([self.message, *map(show, self.remedies), *where])


class OperationError(JitterbitError):
    """A platform failure. Raise it in a Python step, or give it to a mock, to fail the operation."""


class ReplyError(OperationError):
    """A server's refusal, for a mock to raise. `code` is an HTTP status or an FTP reply code."""

    def __init__(self, code: int, body: str = "") -> None:
        if not isinstance(code, int) or not 400 <= code < 600 or not isinstance(body, str):
            raise ValueError(
                'ReplyError takes a code from 400 to 599, and then text: ReplyError(503, "Busy").'
            )
        super().__init__(f"The server replied with the status {code}. {body}".rstrip())
        # Copying an error calls its class with these.
        self.args = code, body
        self.code = code
        self.body = body


class SoapFault(ReplyError):
    """A fault of a web service or of Salesforce, for a mock to raise. It ends the operation as SOAP Fault."""

    def __init__(self, fault_code: str, reason: str = "") -> None:
        from html import escape

        if not (isinstance(fault_code, str) and fault_code and isinstance(reason, str)):
            raise ValueError('SoapFault takes two texts: SoapFault("Server", "Try later").')
        parts = f"<faultcode>{escape(fault_code)}</faultcode><faultstring>{escape(reason)}</faultstring>"
        super().__init__(500, f"<Fault>{parts}</Fault>")
        self.args = fault_code, reason
        self.message = f"{fault_code}: {reason}" if reason else fault_code


class RaisedError(OperationError):
    """A call to `RaiseError`."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Fatal Error\n{reason}\nThis error was raised by a call to the RaiseError function."
        )
        self.reason = reason


class UnsetLocalError(OperationError):
    """A script read the local variable `name` before giving it a value."""

    def __init__(self, name: str) -> None:
        super().__init__(f"Local variable '{name}' hasn't been initialized.")
        self.name = name


class FileFunctionError(OperationError):
    """A failed `ReadFile`, `WriteFile` or `ArchiveFile`: it ends the script but not the operation."""


class CacheError(OperationError):
    """The cloud cache refused a call."""


class DatastoreError(OperationError):
    """Cloud Datastore refused a call."""


class ScriptError(JitterbitError):
    """A broken script: bad syntax, an unknown function or tag, or a wrong number of arguments."""


class ScriptFailedError(ScriptError, OperationError):
    """A script given to `evaluate` was sound, but failed as it ran. A typo can't raise this one."""


class UnsupportedError(JitterbitError):
    """The run reached something that can't be simulated. The message says what would stand in for it."""


class SimulationError(JitterbitError):
    """The run can't go on or can't be read: it never ends, no agent can take it, or it is still going."""


class ExplorationError(JitterbitError):
    """A test can't be explored or replayed: it isn't deterministic, or the token is stale or malformed."""


class ExportError(JitterbitError):
    """A file isn't a readable Jitterbit export."""


class CaseError(JitterbitError):
    """Something is wrong at a line of a case file."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line

    @classmethod
    def of(cls, error: Exception, line: int) -> "CaseError":
        """Blame a line for another error."""
        blamed = cls(str(error), line)
        if isinstance(error, JitterbitError):
            blamed.message, blamed.location, blamed.remedies = error.message, error.location, error.remedies
        return blamed


class UnknownNameError(JitterbitError, KeyError):
    """A name matches nothing, or more than one thing."""


class HazardWarning(UserWarning):
    """A hazard that no marker expects."""


def check_flags(**flags: object) -> None:
    """Text such as "false" would count as true."""
    for name, flag in flags.items():
        if not isinstance(flag, bool):
            raise TypeError(f"{name} is True or False, not {flag!r}.")


def holds_login(name: str) -> bool:
    """A connection is often named after a person's login, which no message should spread."""
    return "@" in name and bool(re.search(r"\S@\S", name))


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the known names, or lists a few. It starts with a space."""
    from difflib import get_close_matches

    by_lower = {candidate.lower(): candidate for candidate in known if not holds_login(candidate)}
    if nearest := get_close_matches(name.lower(), by_lower, n=1):
        return f" Did you mean {by_lower[nearest[0]]!r}?"
    if 0 < len(by_lower) <= 12:
        return f" The choices are {', '.join(map(repr, by_lower.values()))}."
    return ""


def check_known(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(what, name, known)


def unknown(what: str, name: str, known: Iterable[str]) -> UnknownNameError:
    return UnknownNameError(f"There is no {what} named {name!r}.{suggestion(name, known)}")
