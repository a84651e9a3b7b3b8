"""Finds what a case is given in vain. A slip in a name or a URL would otherwise leave it testing less."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from ...analysis.graph import graph_of, may_use
from ...analysis.references import reached
from ...analysis.variables import templates_of
from ...connectors.datastore.model import DatastoreActivity
from ...connectors.files.model import REMOTE_ADAPTERS, FileActivity
from ...connectors.http.model import HttpRequest
from ...engine.mock_targets import at_place, resolve
from ...errors import CaseError, suggestion
from ...formats.placeholders import PLACEHOLDER
from ...grammar.parts import Fields
from ...harmony import Harmony
from ...model.activities import Activity, connection_of
from ...model.components import Component, Operation, PythonScript, Script
from ...script import usage_of
from ...script.registry import Trait, function_named, has_trait
from ...script.syntax import nodes
from ...script.variables import is_internal, variable_key
from ...services.disk import clean_path
from .answers import Answers
from .routes import Route, Routes

if TYPE_CHECKING:
    from unittest.mock import Mock

_GAP = re.compile(rf"{PLACEHOLDER.pattern}|\{{[\w.-]+\}}|\*")
_ADAPTERS = {"Temporary Storage": ("tempstorage",), "Local Storage": ("localstorage",)}


class Entry(NamedTuple):
    """Where something is given. What a file shares need only be of use somewhere in the project."""

    keys: tuple[str | int, ...]
    line: int
    is_shared: bool


class Unused(CaseError):
    """`keys` lead to the entry from `given`."""

    def __init__(self, message: str, entry: Entry) -> None:
        super().__init__(message, entry.line)
        self.keys = entry.keys
        self.is_shared = entry.is_shared


class Offers:
    """What was given, to be judged once all has run.

    Something that wasn't used is still welcome if it could have been, as when a case expects no request.
    """

    def __init__(self, jitterbit: Harmony, routes: Routes) -> None:
        self._jitterbit = jitterbit
        self._project = jitterbit.project
        self._routes = routes
        self._checks: list[tuple[Entry, Callable[[Entry], str | None]]] = []
        self._shared_routes: list[Route] = []
        self._mocked_everywhere: list[tuple[str, str]] = []

    def unused(self) -> list[Unused]:
        return [Unused(problem, entry) for entry, check in self._checks if (problem := check(entry))]

    def variable(self, name: str, entry: Entry) -> None:
        """Call it before the variable is set."""
        key, known = variable_key(name), self._project.variables
        is_the_platforms = key.startswith("jitterbit.") or is_internal(key)
        if not (name in known or is_the_platforms or key in map(variable_key, known)):
            self._checks.append((entry, partial(self._variable_problem, name)))

    def source(self, source: Activity, entry: Entry) -> None:
        if not entry.is_shared:
            self._checks.append((entry, partial(self._source_problem, source)))

    def system(self, names: list[str], entry: Entry) -> None:
        """A database or an org, by the names of its endpoints or of their activities."""
        if not entry.is_shared:
            self._checks.append((entry, partial(self._system_problem, names)))

    def cache_entry(self, key: str, entry: Entry) -> None:
        self._checks.append((entry, partial(self._cache_problem, key)))

    def storage(self, name: str, entry: Entry) -> None:
        self._checks.append((entry, partial(self._storage_problem, name)))

    def file(self, place: str, path: str, entry: Entry) -> None:
        self._checks.append((entry, partial(self._file_problem, place, path)))

    def route(self, route: Route, entry: Entry) -> None:
        self._checks.append((entry, partial(self._route_problem, route)))
        if entry.is_shared:
            self._shared_routes.append(route)

    def mock(self, name: str, given: Fields, mock: "Mock", entry: Entry) -> None:
        if "operation" not in given:
            self._mocked_everywhere.append((name, given.get("kind", "")))
        if not entry.is_shared:
            self._checks.append((entry, lambda _: None if mock.called else self._mock_problem(name, given)))
            for number, each in enumerate(given.get("answers", ())):
                if "when" in each:
                    check = partial(_answer_problem, each["when"], mock.side_effect)
                    self._checks.append(
                        (entry._replace(keys=(*entry.keys, "answers", number), line=each.line), check)
                    )

    @cached_property
    def _operations(self) -> list[Operation]:
        """Those that ran, and those that they could have started."""
        ran = (run.operation for run in self._jitterbit.trace.runs)
        return graph_of(self._project).family(*ran)

    @cached_property
    def _components(self) -> list[Component]:
        return list(self._project.components)

    def _within_reach(self, entry: Entry) -> Iterator[Component]:
        """The likeliest and the quickest to find come first."""
        for operation in dict.fromkeys(run.operation for run in self._jitterbit.trace.runs):
            yield from (step for step in operation.steps if isinstance(step, Component))
        if entry.is_shared:
            yield from self._components
            yield from self._project.components.all_scripts()
        else:
            for operation in self._operations:
                yield from reached(self._project, operation)

    def _variable_problem(self, name: str, entry: Entry) -> str | None:
        key = variable_key(name)
        word = re.compile(rf"(?<![\w.]){re.escape(key)}(?!\.?\w)", re.IGNORECASE)
        everywhere = entry._replace(is_shared=True)
        for each in self._within_reach(everywhere):
            texts = [each.source] if isinstance(each, Script) else (text for _, text in templates_of(each))
            if isinstance(each, PythonScript) or any(map(word.search, texts)):
                return None
        within_reach = self._within_reach(entry)
        if any(isinstance(each, Script) and _gets_by_computed_name(each) for each in within_reach):
            return None
        scripts = self._project.components.all_scripts()
        known = [other for each in scripts for other in usage_of(each.source).globals]
        return f"Nothing in the project names the variable {name!r}.{suggestion(key, known)}"

    def _source_problem(self, source: Activity, entry: Entry) -> str | None:
        source = self._project.components.current(source)
        if source in self._mocked:
            return f"{source.name!r} is mocked, so it never reads this."
        # Another source may look in the same folder, or read the same variable.
        is_twin = partial(_reads_the_same, source)
        if any(map(is_twin, self._within_reach(entry))) or self._may_use(source):
            return None
        return f"Nothing that this case runs reads from {source.name!r}."

    def _system_problem(self, names: list[str], entry: Entry) -> str | None:
        named = (each for name in names for each in self._project.components.matches(name))
        endpoints = {connection_of(each) for each in named}
        if not endpoints or any(connection_of(each) in endpoints for each in self._within_reach(entry)):
            return None
        if any(map(self._may_use, endpoints)):
            return None
        return f"Nothing that this case runs uses {names[0]!r}."

    def _cache_problem(self, key: str, entry: Entry) -> str | None:
        known = []
        for each in self._within_reach(entry):
            if isinstance(each, PythonScript):
                return None
            for name in _cache_keys(each) if isinstance(each, Script) else ():
                if name in (key, None):
                    return None
                known.append(str(name))
        return f"Nothing {_scope(entry)} uses the cache entry {key!r}.{suggestion(key, known)}"

    def _storage_problem(self, name: str, entry: Entry) -> str | None:
        known = []
        for each in self._within_reach(entry):
            if isinstance(each, DatastoreActivity):
                known.append(each.storage)
            if isinstance(each, PythonScript) or (known and _may_be_equal(known[-1], name)):
                return None
        return f"Nothing {_scope(entry)} uses the storage {name!r}.{suggestion(name, known)}"

    def _file_problem(self, place: str, path: str, entry: Entry) -> str | None:
        adapters = _ADAPTERS.get(place, REMOTE_ADAPTERS)
        folders = []
        for each in self._within_reach(entry):
            if isinstance(each, Script) and _names_its_own_files(each):
                return None
            if isinstance(each, FileActivity) and each.endpoint.adapter in adapters:
                folders.append(folder := clean_path(each.path) if isinstance(each.path, str) else "")
                if _may_be_equal(f"{folder}/*" if folder else "*", clean_path(path)):
                    return None
        hint = suggestion(path.rpartition("/")[0], folders)
        return f"Nothing {_scope(entry)} uses the folder of {path!r} in {place}.{hint}"

    def _route_problem(self, route: Route, entry: Entry) -> str | None:
        if route.was_used or (entry.is_shared and self._routes.may_redirect):
            return None
        # If the file's route took a request, this one was more likely meant for it than for a computed URL.
        is_strict = not entry.is_shared and any(
            each.was_used and each.method == route.method for each in self._shared_routes
        )
        wanted, known = route.url.partition("?")[0], []
        for each in self._within_reach(entry):
            if isinstance(each, PythonScript):
                return None
            if isinstance(each, HttpRequest) and (entry.is_shared or each not in self._mocked):
                known.append(f"{each.method} {(url := _url_of(each))}")
                is_doubtful = is_strict and (_GAP.search(url) or "?" in route.url)
                if each.method == route.method and _may_be_equal(url, wanted) and not is_doubtful:
                    return None
        described = f"{route.method} {route.url}"
        return f"Nothing {_scope(entry)} asks for {described}.{suggestion(described, known)}"

    def _mock_problem(self, name: str, given: Fields) -> str | None:
        catalog = self._project.components
        only_in = catalog.find(given["operation"], "operation") if "operation" in given else None
        if place := catalog.place(name):
            only_in = place.operation
        assert isinstance(only_in, Operation | None)
        target = self._target(name, given.get("kind", ""), only_in)
        if only_in in (None, *self._operations) and (target in self._operations or self._may_use(target)):
            return None
        return f"Nothing that this case runs uses {name!r}, so its mock has no effect."

    def _may_use(self, target: Component | str) -> bool:
        return any(may_use(self._project, each, target) for each in self._operations)

    def _target(self, name: str, kind: str, only_in: Operation | None = None) -> Component | str:
        place = self._project.components.place(name)
        return at_place(place, self._project) if place else resolve(name, kind, only_in, [self._project])

    @cached_property
    def _mocked(self) -> list[Component | str]:
        is_place = self._project.components.place
        return [self._target(name, kind) for name, kind in self._mocked_everywhere if not is_place(name)]


def _scope(entry: Entry) -> str:
    return "in the project" if entry.is_shared else "that this case runs"


def _cache_keys(script: Script) -> Iterator[str | None]:
    """None stands for one that is computed."""
    for call in usage_of(script.source).calls if "cache" in script.source.lower() else ():
        if has_trait(call.name, Trait.USES_CACHE) and call.arguments:
            yield call.arguments[0].value if isinstance(call.arguments[0], nodes.String) else None


def _answer_problem(when: str, answers: Answers, entry: Entry) -> str | None:
    if answers.turns and not answers.turns[when]:
        return f"The mock was called, but never with {when!r} unless an earlier `when` fitted too."
    return None


def _gets_by_computed_name(script: Script) -> bool:
    return any(
        call.name.lower() == "get"
        and len(call.arguments) == 1
        and not isinstance(call.arguments[0], nodes.String)
        for call in usage_of(script.source).calls
    )


def _names_its_own_files(script: Script) -> bool:
    """As `FileList(source, path)` does, in place of the source's folder."""
    calls = (each for each in usage_of(script.source).calls if each.arguments[1:])
    readers = (each.name for each in calls if has_trait(each.name, Trait.READS_DATA | Trait.LISTS_FILES))
    return any(function_named(name).position("filter") for name in readers)


def _reads_the_same(source: Activity, other: Component) -> bool:
    if isinstance(source, FileActivity) and isinstance(other, FileActivity):
        places = [(each.endpoint.adapter, each.server, each.path) for each in (source, other)]
        return other.role == "source" and places[0] == places[1]
    return isinstance(other, Activity) and bool(source.variables) and source.variables == other.variables


@lru_cache(maxsize=1024)
def _url_of(request: HttpRequest) -> str:
    """Without its query or its password. A path that starts with a variable may be a whole URL."""
    url = request.url if isinstance(request.url, str) else "*"
    if not PLACEHOLDER.match(url):
        url = request.whole_url(url)
    return re.sub(r"(?<=//)[^/]*@", "", PLACEHOLDER.sub("*", url).partition("?")[0])


@lru_cache(maxsize=4096)
def _may_be_equal(one: str, other: str) -> bool:
    """Each may have gaps, which any text can fill."""
    first, second = (_GAP.sub("*", each).rstrip("/").lower().split("*") for each in (one, other))
    if len(first) > 1 and len(second) > 1:
        starts, ends = sorted((first[0], second[0]), key=len), sorted((first[-1], second[-1]), key=len)
        return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])
    [text], pieces = sorted((first, second), key=len)
    return bool(re.fullmatch(".*".join(map(re.escape, pieces)), text))
