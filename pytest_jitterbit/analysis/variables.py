"""Who sets and who reads each global, and whether the name of one that a test gives is a slip."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from ..errors import UnknownNameError
from ..formats.placeholders import PLACEHOLDER
from ..model.activities import Activity, own_settings
from ..model.components import Component, Operation, PythonScript, Script
from ..model.project import BaseProject
from ..safeguards.slips import slip_of
from ..script import usage_of
from ..script.variables import is_internal, variable_key
from .graph import Graph, graph_of, kept

_NEAR_MISS = 0.8
_SET_BY_THE_PLATFORM = ("jitterbit.", "salesforce.")
_WORD = re.compile(r"[\w.]+")


class Placeholder(NamedTuple):
    """A `[name]` in a setting. One that `may_quote` is only a global if there is one of that name."""

    name: str
    setting: str
    has_default: bool
    may_quote: bool

    @property
    def is_needed(self) -> bool:
        return not (self.has_default or self.may_quote)


def templates_of(component: Component) -> Iterator[tuple[str, str]]:
    """The names and texts of the settings that may hold placeholders."""
    for name, value in own_settings(component).items():
        for text in value.values() if isinstance(value, Mapping) else [value]:
            if isinstance(text, str):
                yield name, text


def placeholders(component: Component, given: Mapping[str, str] | None = None) -> list[Placeholder]:
    """Those in its settings, or else in the settings that a call has `given` it."""
    keywords, bracketed = (
        (component.keywords, component.bracketed) if isinstance(component, Activity) else ((), ())
    )
    found = (
        Placeholder(match[1], setting, match[2] is not None, setting in bracketed)
        for setting, text in (given.items() if given else templates_of(component))
        for match in PLACEHOLDER.finditer(text)
    )
    return [each for each in dict.fromkeys(found) if each.name.lower() not in keywords]


class Globals:
    """What some scripts, activities and e-mails do with globals. Each is listed by its key."""

    def __init__(self, parts: Iterable[Component]) -> None:
        self.setters: dict[str, list[Component]] = {}
        self.readers: dict[str, list[Component]] = {}
        self.spellings: dict[str, str] = {}
        # Names in brackets that may only quote a name: those in SQL, and in a script's strings.
        self.quoted: set[str] = set()
        # The known starts of names that scripts work out and set.
        self.prefixes: tuple[str, ...] = ()
        self._read_prefixes: tuple[str, ...] = ()
        self._mentioned: set[str] = set()
        self._carried: set[str] = set()
        for part in parts:
            if isinstance(part, Script):
                self._note_script(part)
                continue
            found = placeholders(part)
            self.quoted.update(variable_key(each.name) for each in found if each.may_quote)
            self._note(self.readers, part, (each.name for each in found if not each.may_quote))
            if isinstance(part, Activity):
                self._note(self.readers if part.role == "source" else self.setters, part, part.variables)
                # A target may append to its variable, and a placeholder may be part of the name.
                self._carried.update(map(variable_key, part.variables))
                self._read_prefixes += tuple(
                    variable_key(each.partition("[")[0]) for each in part.variables if "[" in each
                )

    def may_set(self, key: str) -> bool:
        """Whether any of them may, or the platform."""
        is_named = key in self.setters or key in self._mentioned
        return is_named or is_internal(key) or key.startswith((*_SET_BY_THE_PLATFORM, *self.prefixes))

    def may_read(self, key: str) -> bool:
        is_named = key in self.readers or key in self.quoted or key in self._mentioned or key in self._carried
        return is_named or key.startswith(self._read_prefixes)

    def _note_script(self, script: Script) -> None:
        usage = usage_of(script.source)
        self._note(self.setters, script, usage.written_globals.values())
        self._note(self.readers, script, usage.read_globals.values())
        self.prefixes += tuple(usage.written_prefixes)
        self._read_prefixes += tuple(usage.read_prefixes)
        # A name in a string may be on its way to Set, and so may any word of a script that can't be read.
        self._mentioned.update(() if usage.tree else _WORD.findall(script.source.lower()))
        for text in usage.strings:
            self._mentioned.add(variable_key(text.value))
            self.quoted.update(variable_key(found[1]) for found in PLACEHOLDER.finditer(text.value))

    def _note(self, users: dict[str, list[Component]], part: Component, names: Iterable[str]) -> None:
        for key, name in {variable_key(name): name for name in names}.items():
            users.setdefault(key, []).append(part)
            self.spellings.setdefault(key, name)


@kept
def globals_of(graph: Graph) -> Globals:
    """For the whole project."""
    catalog = graph.project.components
    return Globals([*catalog.all_scripts(), *(each for each in catalog if not isinstance(each, Script))])


@kept
def globals_in(graph: Graph, operation: Operation) -> Globals:
    """For one operation, without those that it starts."""
    return Globals(graph.parts(operation))


@kept
def globals_from(graph: Graph, operation: Operation) -> Globals:
    """For it and all that it may start."""
    return Globals(graph.parts_of(graph.family(operation)))


def refuse_near_miss(project: BaseProject, name: str, *sources: str) -> None:
    """A slip would leave the real variable as it was, and the test none the wiser.

    `sources` are scripts that will run without being part of the project.
    """
    key = variable_key(name)
    if key.startswith("jitterbit.") or is_internal(key) or key in map(variable_key, project.variables):
        return
    if any(_names(source, key) for source in sources):
        return
    if problem := _slip(graph_of(project), name, tuple(project.variables), sources):
        raise UnknownNameError(problem)


@kept
def _slip(graph: Graph, name: str, variables: tuple[str, ...], sources: tuple[str, ...]) -> str:
    key = variable_key(name)
    if any(_names(script.source, key) for script in graph.project.components.all_scripts()):
        return ""
    known = globals_of(graph)
    if key in known.spellings or key in known.quoted:
        return ""
    if nearest := nearest_name(key, variables):
        return (
            f"There is no project variable named {name!r}. Did you mean {nearest!r}? "
            "A new one can be added to the project's `variables`, in Python."
        )
    used = known.quoted.union(known.spellings, *(usage_of(source).globals for source in sources))
    if (nearest := slip_of(key, sorted(used))) and not _has_python(graph.project):
        return f"Nothing in the project uses ${name}. Did you mean {nearest!r}?"
    return ""


def _names(source: str, key: str) -> bool:
    """The search of the text spares most scripts a parse. One that can't be parsed may name anything."""
    return key in source.lower() and ((usage := usage_of(source)).tree is None or usage.may_name(key))


def _has_python(project: BaseProject) -> bool:
    """A Python step may read any variable."""
    steps = (step for each in project.components if isinstance(each, Operation) for step in each.steps)
    return any(isinstance(each, PythonScript) for each in (*project.components, *steps))


def nearest_name(key: str, names: Iterable[str]) -> str:
    known = {variable_key(name): name for name in names}
    nearest = get_close_matches(key, known, n=1, cutoff=_NEAR_MISS)
    return known[nearest[0]] if nearest else ""
