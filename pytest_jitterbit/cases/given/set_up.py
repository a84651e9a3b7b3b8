"""Sets up what a case is given, with the calls that a Python test would make."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

from ...connectors.database.given import GivenDatabase
from ...connectors.datastore.model import DatastoreActivity
from ...connectors.files.cases import folder_problem, never_found, source_problem
from ...connectors.files.model import FileRead
from ...connectors.files.places import Searches
from ...connectors.files.staging import find_source
from ...connectors.salesforce.orgs import find_org
from ...errors import CaseError, UnknownNameError, suggestion
from ...formats.patterns import may_be_equal
from ...grammar.literals import as_typed
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import Entries, Fields, at_line, plain
from ...harmony import Harmony, organization_of
from ...model.activities import Activity, own_settings
from ...model.components import Component, Encrypted
from ...project import Project
from ...script.variables import is_internal, variable_key
from .answers import Answers, answer_of
from .replacing import described_step
from .routes import Route, Routes
from .unused import cache_problem, mock_problem, step_problem, variable_problem

if TYPE_CHECKING:
    from ...services.datastore.storage import Storage

_AGENT_PLACES = {"Temporary Storage": "", "Local Storage": "/"}
_NOTHING = Fields()
# Where a file keeps its overrides once they are in its project.
APPLIED = "applied overrides"


class SetUp:
    """What one run of a case has been given. `cleanup` closes its databases."""

    def __init__(self, jitterbit: Harmony, cleanup: ExitStack) -> None:
        self._jitterbit = jitterbit
        self._project = jitterbit.project
        self._cleanup = cleanup
        self._routes = Routes(jitterbit)
        self.databases: dict[str, GivenDatabase] = {}
        self._org = organization_of(jitterbit)
        self._shared_routes: list[Route] = []
        self.offers: list[Offer] = []

    def apply(self, own: Fields, shared: Fields = _NOTHING) -> None:
        """An entry of the case's own replaces the one with that name that its file shares."""
        layers = [(given, given is shared) for given in (shared, own) if given]
        for given, is_shared in layers:
            apply_overrides(self._project, given)
            overrides = given.get("overrides") or given.get(APPLIED, _NOTHING)
            for name, line in overrides.lines.items():
                self._offer_step(name, Entry(("overrides", name), line, is_shared))
        # In this order, since each may depend on those before it.
        sections: dict[str, Callable[[str, Any, Entry], None]] = {
            "variables": self._variable,
            "replace": self._replace,
            "files": self._files,
            "mocks": self._mock,
            "salesforce": self._salesforce,
            "databases": self._database,
            "datastore": self._storage,
        }
        for section, set_up in sections.items():
            for name, value, entry in _entries(section, layers):
                with at_line(entry.line):
                    set_up(name, value, entry)
        for given, is_shared in layers:
            if "cache" in given:
                self._cache(given["cache"], is_shared)
            if routes := given.get("http"):
                with at_line(given.lines["http"]):
                    added = self._routes.add(routes)
                self._shared_routes += added if is_shared else ()
                for number, route in enumerate(added):
                    entry = Entry(("http", number), routes[number].line, is_shared)
                    problem = partial(self._routes.problem, route, self._shared_routes)
                    self.offers.append(Offer(entry, problem, route.was_used))

    def offer_variable(self, name: str, entry: Entry) -> None:
        """The platform reads its own, and may read the project's in settings that have no effect here."""
        key, known = variable_key(name), self._project.variables
        if not (
            name in known
            or key.startswith("jitterbit.")
            or is_internal(key)
            or key in map(variable_key, known)
        ):
            self.offers.append(Offer(entry, partial(variable_problem, name)))

    def _offer_step(self, name: str, entry: Entry) -> None:
        catalog = self._project.components
        holders = {place.operation.full_name} if (place := catalog.place(name)) else set()
        if entry.keys[0] == "replace":
            holders.update(
                at.operation.full_name for each in catalog.matches(name) for at in catalog.places(each)
            )
        self.offers.append(Offer(entry, partial(step_problem, name, holders)))

    def _variable(self, name: str, value: object, entry: Entry) -> None:
        self.offer_variable(name, entry)
        if name in self._project.variables:
            self._project.variables[name] = plain(value)
        else:
            self._project.supply({name: plain(value)})

    def _replace(self, name: str, described: Fields, entry: Entry) -> None:
        self._offer_step(name, entry)
        step = described_step(self._project, name, described)
        self._project.replace(name, step, as_stored=described.get("as_stored", ""))

    def _files(self, name: str, files: Any, entry: Entry) -> None:
        components = self._project.components
        if components.place(name) or components.matches(name, "source"):
            self._jitterbit.stage(name, files)
            self._offer_files(name, files, entry)
            return
        write = self._writer(name)
        if not isinstance(files, Entries):
            raise TypeError(f"{name!r} is a place and not a source, so its files need paths.")
        for path, content in files.items():
            write(path, content)
            self.offers.append(
                Offer(entry.inner(path, line=files.lines[path]), partial(folder_problem, name, path))
            )

    def _offer_files(self, name: str, files: Any, entry: Entry) -> None:
        source, searches = find_source(name, self._project), self._org.scope.get(Searches)
        self.offers.append(
            Offer(entry, partial(source_problem, name), lambda: any(source in key for key in searches))
        )
        if isinstance(source, FileRead) and isinstance(files, Entries) and not entry.is_shared:
            for path, line in files.lines.items():
                self.offers.append(
                    Offer(entry.inner(path, line=line), partial(never_found, source, path, searches))
                )

    def _writer(self, place: str) -> Callable[[str, Any], None]:
        if place in _AGENT_PLACES:
            root = _AGENT_PLACES[place]
            return lambda path, content: self._jitterbit.agents.write(root + path.lstrip("/"), content)
        try:
            return self._jitterbit.remote(place).write
        except UnknownNameError:
            activities = [each for each in self._project.components if isinstance(each, Activity)]
            known = [*(each.name for each in activities if each.role == "source"), *_AGENT_PLACES]
            raise UnknownNameError(
                f"There is no source, server or place named {place!r}.{suggestion(place, known)}"
            ) from None

    def _mock(self, label: str, mock: Fields, entry: Entry) -> None:
        name = mock.get("name", label)
        options = {key: plain(mock[key]) for key in ("duration", "sets", "kind", "operation") if key in mock}
        if "answers" in mock:
            options["side_effect"] = Answers(name, mock["answers"])
        else:
            answer = answer_of(mock)
            options["side_effect" if isinstance(answer, Exception) else "return_value"] = answer
        made = self._jitterbit.mock(name, **options)
        # Asking whether it was `called` is refused if a later one took its place, as a case's may its file's.
        calls = partial(getattr, made, "mock_calls" if entry.is_shared else "called")
        self.offers.append(Offer(entry, partial(mock_problem, name, mock), calls))
        for number, each in enumerate(() if entry.is_shared else mock.get("answers", ())):
            if "when" in each:
                problem = partial(made.side_effect.problem, each["when"])
                self.offers.append(Offer(entry.inner("answers", number, line=each.line), problem))

    def _salesforce(self, name: str, given: Fields, entry: Entry) -> None:
        org = self._jitterbit.salesforce(name or None)
        self.offers.append(Offer(entry, lambda reach: reach.lacking(find_org(name or None, [reach.project]))))
        for kind, fields in given.get("fields", {}).items():
            org.add_fields(kind, *fields)
        for kind, records in (objects := given.get("records", _NOTHING)).items():
            with at_line(objects.lines[kind]):
                # Reading refuses a misspelt object, whose records no query would ever find.
                org.records(kind)
                org.add(kind, plain(records))
        for rule in given.get("reject", ()):
            with at_line(rule.line):
                org.reject(rule["object"], rule["error"], where=rule.get("where", ""))
        if "run_as" in given:
            org.run_as(given["run_as"])

    def _database(self, name: str, database: Fields, entry: Entry) -> None:
        given = GivenDatabase(name, database, self._jitterbit.clock, self._cleanup)
        for each in (name, *database.get("also", ())):
            self._jitterbit.connect(each, given.connection)
            self.databases[each] = given
        self.offers.append(Offer(entry, lambda reach: reach.lacking(name, *database.get("also", ()))))

    def _storage(self, name: str, given: Fields, entry: Entry) -> None:
        datastore = self._jitterbit.datastore
        options = {key: plain(value) for key, value in given.items() if key not in ("type", "items")}
        storage: Storage
        if name in datastore and given.keys() <= {"items"}:
            storage = datastore[name]
        elif given.get("type") == "status":
            storage = datastore.create_status_storage(name, **options)
        elif options.keys() <= {"fields"}:
            storage = datastore.create_key_storage(name, **options)
        else:
            raise ValueError("Only a storage with `type: status` has retries.")
        for item in given.get("items", ()):
            with at_line(item.line):
                storage.insert_many([item])
        self.offers.append(Offer(entry, partial(_storage_problem, name)))

    def _cache(self, cache: Fields, is_shared: bool) -> None:
        options = {"expires_in": cache["expires_in"]} if "expires_in" in cache else {}
        if options and len(cache) == 1:
            raise CaseError("`expires_in` applies to the entries beside it, and there are none.", cache.line)
        for scope in ("project", "env"):
            for key, value in cache.get(scope, _NOTHING).items():
                with at_line(cache[scope].lines[key]):
                    self._jitterbit.cache.write(key, plain(value), scope=scope, **options)
                store, entry = (
                    self._org.cache,
                    Entry(("cache", scope, key), cache[scope].lines[key], is_shared),
                )
                stored = (
                    self._jitterbit.settings.environment,
                    self._project.name if scope == "project" else None,
                    key,
                )
                problem = partial(cache_problem, stored, None if is_shared else store)
                self.offers.append(Offer(entry, problem, partial(store.read.__contains__, stored)))


def _storage_problem(name: str, reach: Reach) -> str | None:
    known = [each.storage for each in reach.real(DatastoreActivity)]
    if any(may_be_equal(each, name) for each in known):
        return None
    return f"{reach.nothing} uses the storage {name!r}.{suggestion(name, known)}"


def apply_overrides(project: Project, given: Fields) -> None:
    for name, settings in (overrides := given.get("overrides", _NOTHING)).items():
        with at_line(overrides.lines[name]):
            if not settings:
                raise ValueError(f"The override of {name!r} has no settings.")
            place = project.components.place(name)
            texts = {
                setting
                for each in ([place.step] if place else project.components.matches(name))
                if isinstance(each, Component)
                for setting, stored in own_settings(each).items()
                if isinstance(stored, str | Encrypted | Mapping)
            }
            typed = {key: as_typed(each) if key in texts else plain(each) for key, each in settings.items()}
            project.supply(overrides={name: typed})


def by_org(orgs: Entries) -> Entries:
    """The org that has no name is under ""."""
    if not isinstance(orgs, Fields):
        return orgs
    named = Entries(orgs.line)
    named.put("", orgs, orgs.line)
    return named


def _entries(section: str, layers: list[tuple[Fields, bool]]) -> Iterator[tuple[str, Any, Entry]]:
    found = {}
    for given, is_shared in layers:
        if section in given:
            entries = by_org(given[section]) if section == "salesforce" else given[section]
            for name, value in entries.items():
                key = variable_key(name) if section == "variables" else name
                found[key] = name, value, Entry((section, name), entries.lines[name], is_shared)
    return iter(found.values())
