"""Which step hands data to which: within an operation, and through files and variables between them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..formats.grouping import by_key
from ..formats.placeholders import PLACEHOLDER
from ..model.activities import Activity, PreviousTarget
from ..model.components import Component, Invoke, Operation, PythonScript, Script, Step
from ..model.stores import COMPUTED, Store
from ..model.transformation import Delimited, Transformation
from ..script.registry import Trait, function_named, has_trait
from ..script.syntax import nodes
from .graph import Graph, kept
from .references import Reference, closure

_MOVES_DATA = Trait.READS_DATA | Trait.LISTS_FILES | Trait.WRITES_DATA
# The parameters of functions that take the place of an activity's setting.
_REPLACING = {"filename": ("filename", "filter"), "path": ("path",)}


def is_source(step: Step) -> bool:
    return isinstance(step, PreviousTarget) or (isinstance(step, Activity) and step.role == "source")


def is_target(step: Step) -> bool:
    """Whether it is given data to write or to send."""
    if isinstance(step, Activity):
        return step.role != "source"
    return isinstance(step, Component) and step.kind == "email"


def takers(operation: Operation, position: int) -> Iterator[int]:
    """The steps that are given this one's data. A script leaves it as it is, and so does a plain target."""
    for at, step in enumerate(operation.steps[position + 1 :], position + 1):
        if not (isinstance(step, Script | PythonScript | Invoke) or is_source(step)):
            yield at
        if _makes_data(step):
            return


def taker(operation: Operation, position: int) -> int | None:
    return next(takers(operation, position), None)


def giver(operation: Operation, position: int) -> int | None:
    """The step that made the data which this one is given. With no other, that is the last script."""
    earlier = list(enumerate(operation.steps[:position]))[::-1]
    scripts = (at for at, step in earlier if isinstance(step, Script | PythonScript))
    return next((at for at, step in earlier if _makes_data(step)), next(scripts, None))


def _makes_data(step: Step) -> bool:
    if is_target(step):
        return isinstance(step, Activity) and step.responds
    return not isinstance(step, Script | PythonScript | Invoke)


class Use(NamedTuple):
    """One use of an activity: as the step at `position`, by a script's `reference`, or for a response."""

    operation: Operation
    activity: Activity | PreviousTarget
    position: int | None = None
    reference: Reference | None = None

    @property
    def giver(self) -> int | None:
        return None if self.position is None else giver(self.operation, self.position)

    @property
    def store(self) -> Store | None:
        store = self.activity.store if isinstance(self.activity, Activity) else None
        if store and self.reference and (given := given_settings(self.reference)):
            return replace(
                store, name=given.get("filename", store.name), folder=given.get("path", store.folder)
            )
        return store

    @property
    def is_temporary(self) -> bool:
        return bool((store := self.store) and not store.lasts)


def given_settings(reference: Reference) -> dict[str, str]:
    """What a call puts in place of its activity's settings. A computed one is shown as a placeholder."""
    if not (reference.call and has_trait(reference.function, _MOVES_DATA)):
        return {}
    function = function_named(reference.function)
    given = {
        setting: argument.value if isinstance(argument, nodes.String) else COMPUTED
        for setting, names in _REPLACING.items()
        if (position := function.position(*names))
        for argument in reference.call.arguments[position : position + 1]
    }
    return {setting: text for setting, text in given.items() if text}


@kept
def uses(graph: Graph, operation: Operation) -> list[Use]:
    """Its sources and targets, those that take responses, and those that its scripts read, list or write."""
    steps, parts = enumerate(operation.steps), graph.parts(operation)
    found = [Use(operation, step, at) for at, step in steps if isinstance(step, Activity | PreviousTarget)]
    for part in parts:
        found += (Use(operation, held) for held in part.parts if isinstance(held, Activity))
        for each in graph.references(part) if isinstance(part, Script) else ():
            # With no call, the reference is kept in a variable, and may be used for anything.
            if isinstance(each.target, Activity) and (not each.call or has_trait(each.function, _MOVES_DATA)):
                found.append(Use(operation, each.target, None, each))
    return found


def reads(graph: Graph) -> list[Use]:
    """Each use of a source, anywhere in the project."""
    return [use for each in graph.operations for use in uses(graph, each) if is_source(use.activity)]


@kept
def writers(graph: Graph, read: Use) -> list[Use]:
    """The writes whose data a source gets. One name often serves for several files, so the nearest count."""
    if isinstance(read.activity, PreviousTarget):
        return list(_previous_targets(graph, read.operation))
    if not (is_source(read.activity) and (store := read.store)):
        return []
    if writes := [each for each in writes_named_by(graph, store) if not _comes_after(each, read)]:
        related = (each for each in writes if are_related(graph, each, read))
        return _nearest(graph, writes, read.operation) or list(related) or writes
    for listed in _listings(graph, read.operation) if PLACEHOLDER.fullmatch(store.name) else ():
        # A name that is in a variable is as a rule one from FileList, whose filter says what it may be.
        if store.may_take(listed) and (writes := writes_named_by(graph, replace(listed, folder=None))):
            return _nearest(graph, writes, read.operation) or writes
    writes = [each for each in writes_that_may_feed(graph, store) if not _comes_after(each, read)]
    return _nearest(graph, writes, read.operation)


@kept
def readers(graph: Graph) -> dict[Use, list[Use]]:
    """The sources that get the data of each write."""
    return by_key((write, read) for read in reads(graph) for write in writers(graph, read))


def _listings(graph: Graph, operation: Operation) -> Iterator[Store]:
    """Those on the way to it, nearest first."""
    for use in (use for caller in graph.leading_to(operation) for use in uses(graph, caller)):
        if use.reference and has_trait(use.reference.function, Trait.LISTS_FILES) and use.store:
            yield use.store


@kept
def writes_named_by(graph: Graph, store: Store) -> list[Use]:
    """All those, anywhere in the project, that a source with this store is sure to name."""
    writes = _writes(graph)
    groups = [writes.get(store.key, [])] if store.is_exact else writes.values()
    return [each for group in groups for each in group if each.store and store.takes(each.store)]


@kept
def writes_that_may_feed(graph: Graph, store: Store) -> list[Use]:
    writes = _writes(graph)
    keys = (
        dict.fromkeys([store.key, *_open_names(graph)])
        if store.is_exact and "[" not in store.name
        else writes
    )
    return [each for key in keys for each in writes.get(key, ()) if each.store and store.may_take(each.store)]


def are_related(graph: Graph, one: Use, other: Use, *, in_chain: bool = False) -> bool:
    """Whether some operation leads to both."""
    if one.operation in graph.callers(other.operation, in_chain=in_chain):
        return True
    first, second = (graph.leading_to(each.operation, in_chain=in_chain) for each in (one, other))
    return not set(first).isdisjoint(second)


def layout_read(operation: Operation, position: int) -> Delimited | None:
    """The columns that a step expects in the text that it is given."""
    step = operation.steps[position]
    layout = step.source if isinstance(step, Transformation) else getattr(step, "layout", None)
    return layout if isinstance(layout, Delimited) and not is_source(step) else None


def layout_made(operation: Operation, position: int) -> Delimited | None:
    step = operation.steps[position]
    layout = step.target if isinstance(step, Transformation) else getattr(step, "layout", None)
    return layout if isinstance(layout, Delimited) and not is_target(step) else None


@kept
def _writes(graph: Graph) -> dict[tuple[str, str], list[Use]]:
    every = (use for operation in graph.operations for use in uses(graph, operation))
    return by_key((use.store.key, use) for use in every if is_target(use.activity) and use.store)


@kept
def _open_names(graph: Graph) -> list[tuple[str, str]]:
    return [key for key in _writes(graph) if "[" in key[1]]


def _comes_after(write: Use, read: Use) -> bool:
    if write.operation is not read.operation or write.position is None or read.position is None:
        return False
    return write.position > read.position


def _nearest(graph: Graph, writes: list[Use], reader: Operation) -> list[Use]:
    """On each way that leads to the reader, those of the last operation that has any."""
    writing = {each.operation for each in writes}
    on_the_way = set(
        closure([reader], lambda each: () if each in writing or not writes else graph.callers(each))
    )
    return [each for each in writes if each.operation in on_the_way]


def _previous_targets(graph: Graph, operation: Operation) -> Iterator[Use]:
    for caller in graph.callers(operation):
        for position in {each.position for each in graph.triggers(caller) if each.target is operation}:
            steps = enumerate(caller.steps[:position])
            targets = [
                Use(caller, step, at) for at, step in steps if isinstance(step, Activity) and is_target(step)
            ]
            yield from targets[-1:]
