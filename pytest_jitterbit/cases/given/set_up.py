"""Sets up what a case is given, with the calls that a Python test would make."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ...connectors.database.given import GivenDatabase
from ...connectors.files.staging import find_source
from ...errors import CaseError, UnknownNameError, suggestion
from ...grammar.literals import as_typed
from ...grammar.parts import Entries, Fields, at_line, plain
from ...harmony import Harmony
from ...model.activities import Activity, own_settings
from ...model.components import Component, Encrypted
from ...project import Project
from ...script.variables import variable_key
from .answers import Answers, answer_of
from .replacing import described_step
from .routes import Routes
from .unused import Entry, Offers

if TYPE_CHECKING:
    from ...services.datastore.storage import Storage

_AGENT_PLACES = {"Temporary Storage": "", "Local Storage": "/"}
_NOTHING = Fields()


class SetUp:
    """What one run of a case has been given. `cleanup` closes its databases."""

    def __init__(self, jitterbit: Harmony, cleanup: ExitStack) -> None:
        self._jitterbit = jitterbit
        self._project = jitterbit.project
        self._cleanup = cleanup
        self._routes = Routes(jitterbit)
        self.offers = Offers(jitterbit, self._routes)
        self.databases: dict[str, GivenDatabase] = {}

    def apply(self, own: Fields, shared: Fields = _NOTHING) -> None:
        """An entry of the case's own replaces the one with that name that its file shares."""
        layers = [(given, given is shared) for given in (shared, own) if given]
        for given, _ in layers:
            apply_overrides(self._project, given)
        # In this order, since each may depend on those before it.
        sections: dict[str, Callable[[str, Any, Entry], None]] = {
            "variables": self._variable,
            "replace": self._replace,
            "files": self._files,
            "mocks": self._mock,
            "salesforce": self._org,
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
                for number, route in enumerate(added):
                    self.offers.route(route, Entry(("http", number), routes[number].line, is_shared))

    def _variable(self, name: str, value: object, entry: Entry) -> None:
        if name in self._project.variables:
            self._project.variables[name] = plain(value)
        else:
            self.offers.variable(name, entry)
            self._project.supply({name: plain(value)})

    def _replace(self, name: str, described: Fields, entry: Entry) -> None:
        step = described_step(self._project, name, described)
        self._project.replace(name, step, as_stored=described.get("as_stored", ""))

    def _files(self, name: str, files: Any, entry: Entry) -> None:
        components = self._project.components
        if components.place(name) or components.matches(name, "source"):
            self._jitterbit.stage(name, files)
            self.offers.source(find_source(name, self._project), entry)
            return
        write = self._writer(name)
        if not isinstance(files, Entries):
            raise TypeError(f"{name!r} is a place and not a source, so its files need paths.")
        for path, content in files.items():
            write(path, content)
            self.offers.file(name, path, entry._replace(line=files.lines[path]))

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
        self.offers.mock(name, mock, self._jitterbit.mock(name, **options), entry)

    def _org(self, name: str, given: Fields, entry: Entry) -> None:
        org = self._jitterbit.salesforce(name or None)
        self.offers.system([name] if name else [], entry)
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
        self.offers.system([name, *database.get("also", ())], entry)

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
        self.offers.storage(name, entry)

    def _cache(self, cache: Fields, is_shared: bool) -> None:
        options = {"expires_in": cache["expires_in"]} if "expires_in" in cache else {}
        if options and len(cache) == 1:
            raise CaseError("`expires_in` applies to the entries beside it, and there are none.", cache.line)
        for scope in ("project", "env"):
            for key, value in cache.get(scope, _NOTHING).items():
                with at_line(cache[scope].lines[key]):
                    self._jitterbit.cache.write(key, plain(value), scope=scope, **options)
                self.offers.cache_entry(key, Entry(("cache", scope, key), cache[scope].lines[key], is_shared))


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
