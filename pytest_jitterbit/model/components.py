"""Scripts and operations, and what all components share."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar
from zlib import crc32

from ..errors import check_flags, holds_login
from .schedule import Schedule


def full_name_of(name: str, folder: str = "", twin: str = "", is_endpoint: bool = False) -> str:
    """An endpoint is often named after a person's login, and then an alias takes the place of its name."""
    full = f"{folder}/{name}" if folder else name
    if is_endpoint and holds_login(name):
        full = f"org-{crc32(full.encode()):08x}"
    return f"{full} ({twin})" if twin else full


@dataclass(frozen=True)
class Reading:
    """How a step of an Integration Studio export was read.

    `by` is "label" or "structure" for a form that no real export has shown, and `settings`
    are those that were found. One that can't be read has a `shape`. `as_stored` changes with any edit.
    """

    by: str = ""
    settings: tuple[str, ...] = ()
    shape: str = ""
    as_stored: str = field(default="", compare=False)


@dataclass(frozen=True, eq=False, repr=False)
class Component:
    """A named part of a project. Components compare by identity, and their `repr` shows no setting."""

    kind: ClassVar[str] = "component"

    name: str
    _: KW_ONLY
    folder: str = ""
    # Such as "1 of 2", where an export has several of one kind, folder and name.
    twin: str = ""
    # How the export refers to it, such as "op.<uuid>". The next export has another, so it is never shown.
    id: str = ""
    # The names of the settings that the export stores a value for, and that we know nothing about.
    unknown_settings: tuple[str, ...] = ()
    reading: Reading | None = None

    def __repr__(self) -> str:
        return f"<{self.kind} {self.full_name!r}>"

    @property
    def full_name(self) -> str:
        return full_name_of(self.name, self.folder, self.twin, self.kind == "endpoint")

    @property
    def tag(self) -> str:
        """The reference that a script uses for it."""
        return f"<TAG>{self.kind}:{self.full_name}</TAG>"

    @property
    def parts(self) -> Sequence["Component | str | None"]:
        """What may run whenever it does: the components that it holds, and the e-mails that it names."""
        return ()


@dataclass(frozen=True)
class Encrypted:
    """Stands where an export holds ciphertext, which is never kept. `setting` is its key in `overrides`."""

    setting: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Script(Component):
    """Jitterbit Script, or JavaScript in its `<javascript>` wrapper. `file` is where it was read from."""

    kind = "script"

    source: str = ""
    file: str = ""
    # Whether the designer wrote it, as it does in every such project, and the user left it alone.
    is_boilerplate: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class PythonScript(Component):
    """A stand-in or a probe. It is called with a context and any `RunScript` arguments."""

    kind = "script"

    function: Callable[..., Any]


@dataclass(frozen=True, eq=False, repr=False)
class Unsupported(Component):
    """Something in an export that can't be run. `reason` completes "It can't be run because ...".

    A reference to something that the export should hold, and doesn't, says what is `missing`.
    """

    reason: str
    missing: str = ""

    @property
    def dangling(self) -> bool:
        return bool(self.missing)


@dataclass(frozen=True)
class Invoke:
    """The Invoke Operation tool."""

    operation: "str | Operation"
    _: KW_ONLY
    asynchronous: bool = False
    raise_error: bool = False
    cancel_chain: bool = False
    # Only an export's has these.
    tool_name: str = field(default="", compare=False, repr=False)
    reading: Reading | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        check_flags(
            asynchronous=self.asynchronous, raise_error=self.raise_error, cancel_chain=self.cancel_chain
        )
        if self.asynchronous and (self.raise_error or self.cancel_chain):
            raise ValueError(
                "raise_error and cancel_chain need a synchronous call: "
                "the caller of an asynchronous operation never learns that it failed."
            )


@dataclass(frozen=True)
class Chunking:
    """An operation's chunking: records are transformed `size` at a time, on up to `threads` threads.

    A target file holds at most `records_per_file` instances of `target_node`. A limit of 0 is none.
    """

    size: int = 0
    threads: int = 1
    source_node: str = ""
    records_per_file: int = 0
    target_node: str = ""

    def __post_init__(self) -> None:
        for name, least in (("size", 0), ("threads", 1), ("records_per_file", 0)):
            if type(number := getattr(self, name)) is not int:
                raise TypeError(f"Chunking's {name} is a whole number, not {number!r}.")
            if number < least:
                raise ValueError(f"Chunking's {name} is at least {least}, not {number}.")
        for name in ("source_node", "target_node"):
            if not isinstance(path := getattr(self, name), str):
                raise TypeError(f"Chunking's {name} is a path, such as 'orders$order.', not {path!r}.")


Step = Component | Invoke
# An operation or an e-mail, or the name or id of one.
Action = Component | str
# The fields of an operation that hold actions, each with the designer's words for when those run.
CONDITIONS = {"on_success": "On Success", "on_fail": "On Fail", "on_soap_fault": "On SOAP Fault"}


@dataclass(frozen=True, eq=False, repr=False)
class Operation(Component):
    """Steps that run in order, and the actions that follow their success or failure."""

    kind = "operation"

    steps: tuple[Step, ...]
    on_success: tuple[Action, ...] = ()
    on_fail: tuple[Action, ...] = ()
    # With none of these, a SOAP fault is followed by `on_fail`.
    on_soap_fault: tuple[Action, ...] = ()
    # Actions of an export whose condition isn't known. A run that gets as far as its actions refuses them.
    unknown_actions: tuple[Unsupported, ...] = ()
    timeout_seconds: float = 7200
    run_success_without_files: bool = False
    chunking: Chunking | None = None
    schedule: Schedule | Unsupported | None = None
    # Where each step stands in the designer, which may show steps that do nothing. Empty means 1, 2, 3...
    numbers: tuple[int, ...] = ()

    @property
    def actions(self) -> tuple[Action, ...]:
        return (*self.on_success, *self.on_fail, *self.on_soap_fault, *self.unknown_actions)

    @property
    def labelled_actions(self) -> list[tuple[str, Action]]:
        known = [(when, action) for name, when in CONDITIONS.items() for action in getattr(self, name)]
        return known + [("Unknown condition", action) for action in self.unknown_actions]

    def number_of(self, index: int) -> int:
        return self.numbers[index] if self.numbers else index + 1


def schedule_in_words(operation: Operation) -> str:
    schedule = operation.schedule
    return (
        f"one that can't be simulated: {schedule.reason}"
        if isinstance(schedule, Unsupported)
        else str(schedule)
    )
