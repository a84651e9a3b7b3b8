"""One of the user's files, as the data of one step."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os.path import isabs, isfile, relpath
from pathlib import Path
from typing import Any, NamedTuple

from ...formats.wire import wire_text
from ...grammar.files import AS_ROWS, CHANGED, DELIMITER, FIRST, QUALIFIER
from ...model.components import Operation

# The search runs many times, so it has only this many of a file's records. One trial has them all.
MOST_RECORDS = 10


class Reference(dict[str, Any]):
    """A case's `{file: path}`."""


class Value(NamedTuple):
    """`place` is as in `with_values`. The rest is as in a `Slot`."""

    place: str
    field: tuple[str, ...]
    instance: tuple[int, ...]
    value: object


class Reading(NamedTuple):
    """What a file holds, as one step reads it. `form` has the keys by which a case reads it.

    `likeness` is the share of the fields in use that it has. A `problem` keeps it from being read.
    """

    form: dict[str, Any]
    values: tuple[Value, ...] = ()
    # The rows before its first record.
    header: int = 0
    is_long: bool = False
    likeness: float = 0
    lacking: tuple[str, ...] = ()
    problem: str = ""
    # Invented values for the places that hold credentials, and whether each is among its first records.
    credentials: tuple[tuple[Value, bool], ...] = ()


class Outlet(NamedTuple):
    """Where data comes into an operation: from the step at `position`, or from what a script reads."""

    operation: Operation
    component: Any
    position: int | None


@dataclass(frozen=True)
class RealData:
    """`name` is the file's path in its folder.

    Files from one run of the platform have the same `log`. One that isn't `is_sound` can't be read as the
    step's data, and one that `is_wrapped` holds more than the other system sent.
    """

    name: str
    outlet: Outlet
    reading: Reading = field(compare=False)
    is_sound: bool = True
    is_wrapped: bool = False
    log: str | None = None
    # The variable that its step reads, if it reads one.
    variable: str = ""
    is_whole: bool = False

    def values_in(self, size: int) -> list[Value]:
        """`size` is 1 for the first record alone."""
        return [each for each in self.reading.values if size != 1 or not any(each.instance)]

    def reference(self, edits: Mapping[Value, object], size: int, as_text: bool, hides: bool) -> Reference:
        """If it `hides` its credentials, they can reach no expectation and no page."""
        form = Reference(self.reading.form)
        if size == 1 and len(self.values_in(1)) < len(self.reading.values):
            form[FIRST] = self.reading.header + 1
        elif self.reading.is_long and not self.is_whole:
            form[FIRST] = self.reading.header + MOST_RECORDS
        changed = {
            each.place: wire_text(new) if isinstance(each.value, str) and new is not None else new
            for each, new in edits.items()
        }
        changed = {
            each.place: each.value
            for each, is_early in self.reading.credentials * hides
            if FIRST not in form or (is_early and not (size == 1 and any(each.instance)))
        } | changed
        if changed:
            form[CHANGED] = changed
        if not (changed or FIRST in form):
            # Just as it is, byte for byte, wherever bytes can go.
            unneeded = (DELIMITER, QUALIFIER, *(() if as_text or AS_ROWS in form else ["encoding"]))
            return Reference({key: each for key, each in form.items() if key not in unneeded})
        return form


class Pair(NamedTuple):
    """A transformation's input and output, as the platform logged them."""

    input: RealData
    transformation: str
    position: int
    output: Path


def referring_from(folder: Path, data: Any) -> Any:
    """Part of a case, with the paths that it has in a file in that folder."""
    if isinstance(data, dict) and isabs(path := str(data.get("file"))) and isfile(path):
        return {**data, "file": path_from(folder, path)}
    if isinstance(data, dict):
        return {key: referring_from(folder, each) for key, each in data.items()}
    return [referring_from(folder, each) for each in data] if isinstance(data, list) else data


def path_from(folder: Path, path: Path | str) -> str:
    try:
        return Path(relpath(Path(path).resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, there is no relative path to another drive.
        return Path(path).as_posix()
