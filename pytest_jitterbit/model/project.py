"""All of `Project` that needs no connector."""

import re
from collections import ChainMap, Counter
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from copy import deepcopy
from difflib import get_close_matches
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self, TypeGuard, TypeVar

from ..errors import ScriptError, UnsupportedError, unknown
from ..formats.script_tags import as_javascript
from ..safeguards.assertions import Sealed
from ..safeguards.watching import announce
from .activities import Activity, Endpoint
from .catalog import Catalog, Place, untagged
from .components import Action, Chunking, Component, Invoke, Operation, PythonScript, Script, Step
from .decisions import Decision
from .endpoints import EndpointBuilder
from .hand_written import Csv, Format, check_paths, structure_of
from .schedule import Schedule
from .transformation import Transformation

_C = TypeVar("_C", bound=Component)
ScriptSource = str | PathLike[str] | Callable[..., Any]

# Words with nothing that a statement needs: a component's name or tag, or a file's path.
_ONLY_A_NAME = re.compile(r"(?!(?i:true|false)$|/[/*])(?:<TAG>.*</TAG>|(?=.*[^\W\d_])[\w./\\:~ -]+(?<!--))")


class Named(dict[str, _C]):
    """Components by name. Names that several share are prefixed with the folder."""

    def __init__(self, kind: str, components: Sequence[_C]) -> None:
        self._kind = kind
        names = Counter(each.name for each in components)
        for each in components:
            name = each.name if names[each.name] == 1 else each.full_name
            self[f"{name} ({len(self)})" if name in self else name] = each

    def __missing__(self, name: str) -> _C:
        raise unknown(self._kind, name, self)


class BaseProject(Sealed):
    """A project's components and variables, with the builders of scripts, operations and transformations."""

    def __init__(
        self, name: str = "Project", variables: Mapping[str, object] | None = None, hidden: Sequence[str] = ()
    ) -> None:
        self.name = name
        self.variables: MutableMapping[str, object] = dict(variables or {})
        self.hidden = (hidden,) if isinstance(hidden, str) else tuple(hidden)
        self.components = Catalog()
        # The export that it was read from.
        self._path: Path | None = None
        # Whether `invent_credentials` made it.
        self._is_invented = False
        if self.hidden:
            announce(self)
        known = [name.lower() for name in self.variables]
        for each in self.hidden:
            # A global that a script sets can be hidden too, so only a near miss is refused.
            if each.lower() not in known and get_close_matches(each.lower(), known, cutoff=0.85):
                raise unknown("project variable", each, self.variables)

    def __repr__(self) -> str:
        return f"<Project {self.name!r}>"

    def copy(self) -> Self:
        """A project that starts with all of this one. What is added to it stays there."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        if other.hidden:
            announce(other)
        changeable: dict[str, object] = {
            name: value for name, value in self.variables.items() if isinstance(value, list | dict)
        }
        other.variables = ChainMap(deepcopy(changeable) if changeable else {}, self.variables)
        other.components = Catalog(self.components)
        return other

    @property
    def operations(self) -> Mapping[str, Operation]:
        return Named("operation", [each for each in self.components if isinstance(each, Operation)])

    @property
    def scripts(self) -> Mapping[str, Component]:
        return Named("script", [each for each in self.components if each.kind == "script"])

    def add(self, component: _C) -> _C:
        """Add a component under a name that is still free."""
        if self.components.under(untagged(component.tag)):
            raise ValueError(
                f"The project already has the {component.kind} {component.name!r}. "
                "To replace it in one test, use jitterbit.mock() or project.replace()."
            )
        self.components.add(component)
        return component

    def script(self, name: str, source: ScriptSource) -> Component:
        """Add a script, from its text, its file or a Python callable."""
        return self.add(_script(name, source))

    def operation(
        self,
        name: str,
        *steps: Step | Decision | ScriptSource,
        on_success: Action | Sequence[Action] | None = None,
        on_fail: Action | Sequence[Action] | None = None,
        on_soap_fault: Action | Sequence[Action] | None = None,
        timeout_seconds: float = 7200,
        run_success_without_files: bool = False,
        chunking: Chunking | None = None,
        schedule: Schedule | None = None,
    ) -> Operation:
        """Add an operation. An action is an operation or an e-mail, its name, or a list with one of each."""
        if not steps:
            raise ValueError(f"Operation is empty. Give {name!r} at least one step.")
        if not timeout_seconds > 0:
            raise ValueError(f"The timeout_seconds of {name!r} must be positive, not {timeout_seconds!r}.")
        if not isinstance(schedule, Schedule | None):
            raise TypeError(f"The schedule of {name!r} must be a Schedule, not {schedule!r}.")
        built = tuple(self._step(f"{name}, step {number}", step) for number, step in enumerate(steps, 1))
        if chunking:
            _check_chunking(name, chunking, built)
        operation = Operation(
            name,
            built,
            _actions(on_success),
            _actions(on_fail),
            _actions(on_soap_fault),
            timeout_seconds=timeout_seconds,
            run_success_without_files=run_success_without_files,
            chunking=chunking,
            schedule=schedule,
        )
        return self.add(operation)

    def replace(
        self, name: str, step: Step | Decision | ScriptSource, *, kind: str = "", as_stored: str = ""
    ) -> None:
        """Put a described step where another was. References to the old one reach the new.

        :param name: a step's name or tag, or its place, as in "Load orders, step 2".
        :param kind: narrows an ambiguous name: "script", "transformation", "source" and so on.
        :param as_stored: the old step's fingerprint, so that an edit to it in a later export stops the test.
        """
        if places := self._places_named(name, kind):
            for place in places:
                _check_as_stored(name, place.step, as_stored)
                self.components.put(self.components.place(str(place)) or place, self._step(name, step))
            return
        old = self._replaceable(name, kind)
        _check_as_stored(name, old, as_stored)
        new = self._step(old.name, step)
        if old.kind == "email" and not _is_email(new):
            raise TypeError(f"{name!r} is an e-mail, so only project.email(...) can replace it.")
        if not (isinstance(new, Component) or self.components.places(old)):
            raise TypeError(f"{name!r} is no operation's step, so an Invoke can't replace it.")
        self.components.substitute(old, new)

    def _places_named(self, name: str, kind: str) -> list[Place]:
        """The one that the name spells out, or else those of an export's Invoke Operation of that name."""
        if place := self.components.place(name):
            return [place]
        if kind or any(not isinstance(each, Operation | Endpoint) for each in self.components.matches(name)):
            return []
        places = (Place(each, at) for each in self.operations.values() for at in range(len(each.steps)))
        return [each for each in places if isinstance(each.step, Invoke) and each.step.tool_name == name]

    def _replaceable(self, name: str, kind: str) -> Component:
        named = self.components.matches(name, kind)
        found = [each for each in named if not isinstance(each, Operation | Endpoint)]
        if len(found) > 1:
            raise self.components.ambiguous(
                name, found, 'Add a `kind`, name its place ("Operation, step 2"), or use one of these:'
            )
        if named and not found:
            raise TypeError(
                f"{name!r} is an {named[0].kind}, and only a step can be replaced. Name one of its steps or "
                "activities, or mock it."
            )
        return found[0] if found else self.components.find(name, kind)

    def _step(self, name: str, step: Step | Decision | ScriptSource) -> Step:
        if isinstance(step, Operation):
            raise TypeError(f"{name}: an operation can't be a step. Use Invoke({step.name!r}).")
        if isinstance(step, Decision):
            return step.as_step(name)
        if isinstance(step, Activity):
            self.components.add(step)
        return step if isinstance(step, Component | Invoke) else _script(name, step)

    def transformation(
        self,
        name: str,
        *,
        source: Format | None = None,
        target: Format,
        mappings: Mapping[str, str],
        loops: Mapping[str, str] | None = None,
        conditions: Mapping[str, str] | None = None,
        prescripts: Mapping[str, str] | None = None,
    ) -> Transformation:
        """Add a transformation. Each dictionary is keyed by target path; the node of a flat target is ""."""

        def scripts(role: str, sources: Mapping[str, str] | None) -> dict[str, Script]:
            texts = (sources or {}).items()
            return {path: Script(f"{name}, {role} {path}".strip(), text) for path, text in texts}

        if source == "csv":
            raise ValueError(f'{name}: a CSV source needs its fields, as in source=Csv("sku", "quantity").')
        built = Transformation(
            name,
            source=None if source is None else structure_of(source),
            target=structure_of(Csv(*mappings) if target == "csv" else target),
            mappings=scripts("mapping", mappings),
            loops=dict(loops or {}),
            conditions=scripts("condition", conditions),
            prescripts=scripts("pre-script", prescripts),
        )
        check_paths(built)
        return self.add(built)


def _check_as_stored(name: str, old: Step, expected: str) -> None:
    if not expected:
        return
    if not (found := old.reading and old.reading.as_stored):
        raise TypeError(f"as_stored is for an Integration Studio activity or tool, and {name!r} is neither.")
    if found != expected:
        raise UnsupportedError(
            f"{name!r} has changed in the export since its replacement was written. Look at it in the "
            f"designer, bring the replacement up to date, and change as_stored to {found!r}."
        )


def _is_email(value: object) -> TypeGuard[Component]:
    return isinstance(value, Component) and value.kind == "email"


def _check_chunking(operation: str, chunking: Chunking, steps: Sequence[Step]) -> None:
    """Only for a test's own operations, since an export keeps settings that are switched off."""
    if not any(isinstance(step, Transformation) for step in steps):
        raise ValueError(f"Chunking applies to a transformation, and {operation!r} has none.")
    if not chunking.size and (chunking.threads > 1 or chunking.source_node):
        raise ValueError(f"The chunking of {operation!r} needs a size for threads or source_node to apply.")


def _actions(given: Action | Sequence[Action] | None) -> tuple[Action, ...]:
    actions = () if given is None else tuple(given) if isinstance(given, list | tuple) else (given,)
    checked = tuple(each for each in actions if isinstance(each, str | Operation) or _is_email(each))
    if checked != actions:
        raise TypeError(f"An action is an operation or an e-mail, or the name of one, not {given!r}.")
    return checked


def _script(name: str, source: ScriptSource) -> Component:
    if isinstance(source, str):
        if len(source) < 300 and _ONLY_A_NAME.fullmatch(source):
            raise ValueError(
                f"{name}: {source!r} is a name or a path, not Jitterbit Script. Use Invoke({source!r}) "
                f"for an operation, project.scripts[{source!r}] for a script, or Path({source!r}) for a file."
            )
        return Script(name, source)
    if isinstance(source, PathLike):
        return Script(name, read_script(source), fspath(source))
    owner = getattr(getattr(source, "func", source), "__self__", None)
    if isinstance(source, type) or isinstance(owner, EndpointBuilder | BaseProject):
        raise TypeError(f"{name}: this makes a step, but isn't one. Call it, with parentheses.")
    if callable(source):
        return PythonScript(name, source)
    hint = " Use one of its activities, such as .read()." if isinstance(source, EndpointBuilder) else ""
    raise TypeError(f"{name}: a {type(source).__name__} can't be a step or a script.{hint}")


def read_script(path: PathLike[str]) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return as_javascript(file.read()) if fspath(path).lower().endswith(".js") else file.read()
    except UnicodeDecodeError as error:
        raise ScriptError(f"{fspath(path)} isn't UTF-8 text ({error}). Save it as UTF-8.") from None
