"""The files of a case."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, ClassVar

from ...analysis.flow import uses, writers
from ...analysis.variables import Globals, placeholders
from ...errors import Remedy, UnknownNameError, suggestion
from ...formats.patterns import example_of, may_be_equal, name_for
from ...formats.placeholders import PLACEHOLDER
from ...grammar.keys import Keys
from ...grammar.literals import (
    CONTENT,
    EXPECTED_FILES,
    is_content,
)
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import (
    Either,
    Entries,
    Fields,
    MapOf,
)
from ...model.activities import Activity
from ...model.components import Component
from ...script.registry import Trait, has_trait
from ...script.variables import variable_key
from ...services.disk import clean_path
from ...transform.documents.given_rows import as_read, layouts_of
from .model import REMOTE_ADAPTERS, FileActivity, FileRead, FileWrite
from .places import Searches, matcher
from .staging import find_source, is_read_with_other_filters, remote_named, stage

# The adapter of each place on an agent, and the start of a path there.
_ON_AGENTS = {"Temporary Storage": ("tempstorage", ""), "Local Storage": ("localstorage", "/")}


class FileKeys(Keys):
    given = "files", "Files, by their source or place.", MapOf(Either(is_content, CONTENT, MapOf(CONTENT)))
    expect: ClassVar = {"files": MapOf(EXPECTED_FILES, may_be_incomplete=True)}

    @cached_property
    def _sources(self) -> set[Activity]:
        return set()

    def give(self, name: str, files: Any, entry: Entry) -> None:
        if self.project.components.place(name) or self.project.components.matches(name, "source"):
            self._stage(name, files, entry)
            return
        write = self._writer(name)
        if not isinstance(files, Entries):
            raise TypeError(f"{name!r} is a place and not a source, so its files need paths.")
        for path, line in files.lines.items():
            write(path, files[path])
            self.offers.append(Offer(entry.inner(path, line=line), partial(_folder_problem, name, path)))

    def _stage(self, name: str, files: Any, entry: Entry) -> None:
        source, searches = find_source(name, self.project), self.org.scope.get(Searches)
        stage(
            source,
            as_read(files, source, self.project.components, self.org.connectors),
            self.project,
            self.org,
        )
        self._sources.add(source)
        # A search from before it was given doesn't count.
        later = () if any(source in key for key in searches) else searches
        self.offers.append(
            Offer(entry, partial(_source_problem, name), lambda: any(source in key for key in later))
        )
        if isinstance(source, FileRead) and isinstance(files, Entries):
            for path, line in files.lines.items():
                problem = partial(_never_found, source, path, searches)
                if entry.is_shared:
                    problem = partial(_found_by_none, source, path, files, searches)
                self.offers.append(Offer(entry.inner(path, line=line), problem, rests_on_run=True))

    def shows(self, maker: Component | str) -> bool:
        if isinstance(maker, str):
            return has_trait(maker, Trait.WRITES_DATA) and not has_trait(maker, Trait.CALLS_OUTSIDE)
        return isinstance(maker, FileWrite)

    def lacks(self, reach: Reach) -> Iterator[Remedy]:
        """A file for each source that nothing here writes to, and that hasn't been given or found one."""
        catalog, searches = self.project.components, self.org.scope.get(Searches).values()
        supplied = {*self._sources, *(each.activity for each in searches if each.names())}
        for operation in reach.operations:
            for use in uses(reach.graph, operation):
                source, store = use.activity, use.store
                if (
                    not (store and isinstance(source, FileRead) and source in reach.unmocked)
                    or source in supplied
                ):
                    continue
                if not any(each.operation in reach.operations for each in writers(reach.graph, use)):
                    name = example_of(store.name) if source.regular_expression else name_for(store.name)
                    layouts = layouts_of(source, catalog, self.org.connectors)
                    content = [dict.fromkeys(layouts[0].names, "value")] if layouts else "..."
                    files = content if PLACEHOLDER.search(store.name) else {name: content}
                    yield Remedy("files", catalog.name_of(source, "source"), files, "")

    def _writer(self, place: str) -> Callable[[str, Any], None]:
        if place in _ON_AGENTS:
            _, root = _ON_AGENTS[place]
            return lambda path, content: self.org.agents.public.write(root + path.lstrip("/"), content)
        try:
            return remote_named(place, [self.project], self.org).write
        except UnknownNameError:
            activities = [each for each in self.project.components if isinstance(each, Activity)]
            known = [*(each.name for each in activities if each.role == "source"), *_ON_AGENTS]
            raise UnknownNameError(
                f"There is no source, server or place named {place!r}.{suggestion(place, known)}"
            ) from None


def _source_problem(name: str, reach: Reach) -> str | None:
    source = find_source(name, reach.project)
    if reach.is_mocked(source):
        return f"{source.name!r} is mocked, so it never reads this."
    if any(each.role == "source" and _place(each) == _place(source) for each in reach.real(Activity)):
        return None
    return f"{reach.nothing} reads from {source.name!r}."


def _place(source: Activity) -> object:
    """Another source may look in the same folder, or read the same variable."""
    if isinstance(source, FileActivity):
        return source.endpoint.adapter, source.server, source.path
    return source.variables


def _never_found(source: FileRead, path: str, searches: Searches, reach: Reach) -> str | None:
    """If the source has looked, then it or another that looks in its folder must have looked for this."""
    own = [each for each in searches.values() if each.activity is source]
    inner, _, name = clean_path(path).rpartition("/")
    alike = (each for each in searches.values() if any(each.folder == one.folder for one in own))
    trigger = PLACEHOLDER.sub("*", source.trigger_file)
    if (
        not (own and path)
        or PLACEHOLDER.search(path)
        or any(each.matches(name) and each.folder.endswith(inner) for each in alike)
        or (trigger and matcher(trigger, source.regular_expression, source.ignore_case)(path))
    ):
        return None
    return (
        f"{source.name!r} looked for {' and '.join(repr(each.filter) for each in own[:3])}, so it never "
        f"found {path!r}. To leave a file that it ignores, give its place and path rather than the source."
    )


def _found_by_none(
    source: FileRead, path: str, files: Entries, searches: Searches, reach: Reach
) -> str | None:
    """A file that cases share may be for another of them, if that one can have another filter."""
    problem, (case, *others) = _never_found(source, path, searches, reach), reach.cases
    if not (problem and others):
        return problem
    givens = [each for one in others for each in _givens_of(one)]
    if (
        any(each is not source and _place(each) == _place(source) for each in reach.real(FileRead))
        or is_read_with_other_filters(source, reach.project)
        or any(each.keys() & {"overrides", "replace"} for each in [*givens, *_givens_of(case)])
    ):
        return None
    keys = {variable_key(each.name) for each in placeholders(source)}
    mocks = (mock for each in givens for mock in each.get("mocks", {}).values())
    if any(map(Globals(reach.parts).may_set, keys)) or not keys or any("sets" in each for each in mocks):
        # There is no telling what a script makes of it. A case that adds nothing should find something.
        is_plain = not any(_givens_of(case)) and len(case["run"]) == 1
        finds_none = all(_never_found(source, each, searches, reach) for each in files)
        return problem if is_plain and finds_none else None
    # A case that gives a variable may be the odd one out, with the others on the project's or the file's.
    if any(variable_key(name) in keys for each in _givens_of(case) for name in each.get("variables", ())):
        return None
    values = (pair for each in givens for pair in each.get("variables", {}).items())
    is_for_other = any(
        variable_key(name) in keys and str(value).lower() in path.lower() for name, value in values
    )
    return None if is_for_other else problem


def _givens_of(case: Fields) -> list[Mapping[str, Any]]:
    """All that it adds to its file's `given`."""
    items = (
        each.get("given", {}) | {key: each[key] for key in each.keys() & {"variables"}}
        for each in case["run"]
    )
    return [case.get("given", {}), *items]


def _folder_problem(place: str, path: str, reach: Reach) -> str | None:
    adapters = _ON_AGENTS[place][:1] if place in _ON_AGENTS else REMOTE_ADAPTERS
    there = (each for each in reach.real(FileActivity) if each.endpoint.adapter in adapters)
    folders = [clean_path(each.path) if isinstance(each.path, str) else "" for each in there]
    # As in `FileList(source, path)`, a script may name another folder than the source's.
    calls = (call for each in reach.scripts for call in each.calls if call.arguments[1:])
    if any(may_be_equal(f"{each}/*" if each else "*", clean_path(path)) for each in folders) or (
        folders and any(has_trait(call.name, Trait.READS_DATA | Trait.LISTS_FILES) for call in calls)
    ):
        return None
    hint = suggestion(path.rpartition("/")[0], folders)
    return f"{reach.nothing} uses the folder of {path!r} in {place}.{hint}"
