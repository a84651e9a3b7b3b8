"""The table of built-in functions. A function's annotations say how its arguments are converted."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import Any, NamedTuple, NewType, TypeVar

from ..errors import Location, Missing, ScriptError, UnsupportedError, mock_of, suggestion

# A parameter of this type receives the key of a global, given as `$name` or as text.
VariableName = NewType("VariableName", str)

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Support(StrEnum):
    """How far a function is simulated."""

    RUNS = "runs"
    NEEDS_MOCK = "needs a mock"


class Trait(Flag):
    """What a function does, for the tools that reason about scripts."""

    NONE = 0
    # Nothing but a log shows that it was called.
    ONLY_LOGS = auto()
    # It ends the operation or its chain, and its first argument is a message for people.
    RAISES = auto()
    READS_ERROR = auto()
    CALLS_OUTSIDE = auto()
    NEEDS_ORG = auto()
    SENDS_EMAIL = auto()
    USES_CACHE = auto()
    # What it does with the source or the target that it names.
    READS_DATA = auto()
    LISTS_FILES = auto()
    WRITES_DATA = auto()
    # It makes a value safe to put there. No function does that for XML.
    ESCAPES_SQL = auto()
    ESCAPES_JSON = auto()
    ESCAPES_URL = auto()
    # It gives its first argument back tidied, so a script still runs without it.
    TIDIES = auto()
    # An ordinary value may well come back from it unchanged.
    SELDOM_ALTERS = auto()
    # It answers yes or no about its arguments.
    TESTS = auto()


class Parameter(NamedTuple):
    """`type` names the conversion, and `nullable` exempts null from it."""

    name: str = ""
    type: str = "Value"
    nullable: bool = False
    optional: bool = False
    repeats: bool = False


NO_ARGUMENTS, FIRST_ARGUMENT, ALL_ARGUMENTS = slice(0), slice(1), slice(None)
LATER_ARGUMENTS = slice(1, None)


@dataclass(frozen=True)
class Builtin:
    """One function of the language: how to call it, and what the function page says of it.

    `assumed` states the behaviour that the vendor doesn't document. `builtin` makes one of a function.
    """

    name: str
    signature: str
    summary: str
    parameters: tuple[Parameter, ...]
    # None for a special form, which the compiler writes out itself and which can't be mocked.
    function: Callable[..., Any] | None
    returns: str = "Value"
    takes_host: bool = False
    reads_only: bool = False
    assumed: str = ""
    support: Support = Support.RUNS
    # What each leading argument names: a kind of component, "" for any kind, or None for no component.
    refers_to: tuple[str | None, ...] = ()
    # The arguments that it writes to: variables, or the names of globals.
    outputs: slice = field(default_factory=lambda: NO_ARGUMENTS)
    # The arguments that are tested for truth, and those that are evaluated only in some cases.
    conditions: slice = field(default_factory=lambda: NO_ARGUMENTS)
    branches: slice = field(default_factory=lambda: NO_ARGUMENTS)
    traits: Trait = Trait.NONE
    # What its first argument should hold, where it takes any value: "int", "float", "Date" and so on.
    expects: str = ""

    @property
    def query(self) -> int | None:
        """The position of the argument that is SQL or SOQL."""
        return self.position("sql", "soql")

    def position(self, *names: str) -> int | None:
        """That of the first parameter with one of these names."""
        return next((at for at, each in enumerate(self.parameters) if each.name in names), None)

    @property
    def special(self) -> bool:
        return self.function is None

    def parameter(self, index: int) -> Parameter:
        return self.parameters[min(index, len(self.parameters) - 1)]

    def accepts(self, count: int) -> bool:
        required = sum(not (parameter.optional or parameter.repeats) for parameter in self.parameters)
        repeats = bool(self.parameters) and self.parameters[-1].repeats
        return count >= required and (repeats or count <= len(self.parameters))

    def wrong_count(self, count: int) -> str:
        given = "1 argument" if count == 1 else f"{count} arguments"
        return f"{self.name} can't take {given}. It is called as {self.signature}."


FUNCTIONS: dict[str, Builtin] = {}
_UNKNOWN = Builtin("", "", "", (), None)


def function_named(name: str) -> Builtin:
    """A name that isn't known gives one with no parameters and no traits."""
    return FUNCTIONS.get(name.lower(), _UNKNOWN)


def has_trait(name: str, traits: Trait) -> bool:
    """Whether the function has any of them."""
    return bool(function_named(name).traits & traits)


def builtin(
    name: str,
    traits: Trait = Trait.NONE,
    *,
    assumed: str = "",
    reads_only: bool = False,
    refers_to: tuple[str | None, ...] = (),
    expects: str = "",
) -> Callable[[_Function], _Function]:
    """Register a typed function. The first paragraph of its docstring goes on the function page.

    A collection is made copy-on-write before it is passed to a function that might keep it. `reads_only`
    spares that for one that changes nothing, and returns no part of its arguments but a single element.
    """

    def register(function: _Function) -> _Function:
        signature = inspect.signature(function)
        declared = list(signature.parameters.values())
        takes_host = bool(declared) and declared[0].name == "host"
        declared = declared[takes_host:]
        returns = _annotation_text(signature.return_annotation)
        is_plain = not takes_host and returns in ("str", "int", "float", "bool", "bytes")
        parameters = tuple(map(_parameter, declared))
        FUNCTIONS[name.lower()] = Builtin(
            name,
            f"{name}({', '.join(map(_shown, declared))})",
            " ".join((function.__doc__ or "").split("\n\n")[0].split()),
            parameters,
            function,
            returns,
            takes_host,
            reads_only or is_plain,
            assumed,
            refers_to=refers_to,
            outputs=_outputs(parameters),
            traits=traits,
            expects=expects,
        )
        return function

    return register


def needs_mock(
    name: str,
    signature: str,
    summary: str,
    refers_to: tuple[str | None, ...] = (),
    outputs: slice = NO_ARGUMENTS,
    traits: Trait = Trait.CALLS_OUTSIDE,
) -> None:
    """Declare a function that only a mock can answer. In `signature`, `x?` is optional and `x...` repeats."""
    facts = {"support": Support.NEEDS_MOCK, "refers_to": refers_to, "outputs": outputs, "traits": traits}
    declare(name, signature, summary, _refusal(name), **facts)


def no_such_function(name: str, location: Location | None = None) -> ScriptError:
    nearest = suggestion(name, (known.name for known in FUNCTIONS.values()))
    message = f"There is no function named {name!r}.{nearest} If the platform has it, give it a stand-in:"
    return ScriptError(message, location, remedies=[mock_of(name, "function")])


def unsupported(name: str, reason: str) -> UnsupportedError:
    """The error for a call that has no known answer. `reason` continues the sentence after `name`."""
    return UnsupportedError(
        f"{name} {reason}. Give it a stand-in:", missing=Missing("function", name), remedies=[mock_of(name)]
    )


def _refusal(name: str) -> Callable[..., None]:
    def refuse(*_: object) -> None:
        raise unsupported(name, "can't run offline")

    return refuse


def declare(
    name: str, signature: str, summary: str, function: Callable[..., Any] | None, **facts: Any
) -> None:
    """Register a function from its signature as text. `facts` are fields of `Builtin`."""
    parameters = tuple(
        Parameter(
            re.split(r"\W", text)[0], optional="=" in text or text.endswith("?"), repeats=text.endswith("...")
        )
        for text in signature.split(", ")
        if text
    )
    FUNCTIONS[name.lower()] = Builtin(name, f"{name}({signature})", summary, parameters, function, **facts)


def _annotation_text(annotation: object) -> str:
    """An annotation as it would be written, whether it is an object or already a string."""
    text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    return re.sub(r"Optional\[(.*)\]", r"\1 | None", re.sub(r"\w+\.", "", text))


def _parameter(declared: inspect.Parameter) -> Parameter:
    text = _annotation_text(declared.annotation)
    return Parameter(
        declared.name.strip("_"),
        text.removesuffix(" | None"),
        nullable=text.endswith(" | None"),
        optional=declared.default is not declared.empty,
        repeats=declared.kind is declared.VAR_POSITIONAL,
    )


def _outputs(parameters: tuple[Parameter, ...]) -> slice:
    for index, parameter in enumerate(parameters):
        if parameter.type == "VariableName":
            return slice(index, None if parameter.repeats else index + 1)
    return NO_ARGUMENTS


def _shown(declared: inspect.Parameter) -> str:
    name, default = declared.name.strip("_"), declared.default
    if declared.kind is declared.VAR_POSITIONAL:
        return f"{name}..."
    if default is declared.empty:
        return name
    if isinstance(default, str):
        return f"{name}={default!r}" if '"' in default else f'{name}="{default}"'
    return f"{name}={str(default).lower()}" if isinstance(default, int | float) else f"{name}?"
