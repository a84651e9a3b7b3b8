"""Cloud Datastore in a case file."""

from functools import partial
from typing import ClassVar

from ...errors import suggestion
from ...formats.patterns import may_be_equal
from ...grammar.keys import Keys
from ...grammar.literals import EXPECTED_ROWS, TEXT, WHOLE, nullable
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import Choice, Fields, ListOf, MapOf, Record, as_rows, at_line, plain
from ...model.components import Component
from ...services.datastore.storage import Storage
from .model import DatastoreActivity

_STORAGE = Record(
    {
        "type": Choice("type of storage", ["key", "status"]),
        "fields": MapOf(TEXT),
        "retries": WHOLE,
        "retry_minutes": WHOLE,
        "items": as_rows(ListOf(MapOf(nullable(TEXT)))),
    },
    short="items",
)


class DatastoreKeys(Keys):
    given = "datastore", "Cloud Datastore storages, with their items.", MapOf(_STORAGE)
    expect: ClassVar = {"datastore": MapOf(EXPECTED_ROWS, may_be_incomplete=True)}

    def give(self, name: str, given: Fields, entry: Entry) -> None:
        datastore = self.org.datastore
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
        self.offers.append(Offer(entry, partial(_problem, name)))

    def shows(self, maker: Component | str) -> bool:
        return isinstance(maker, DatastoreActivity) and maker.action != "query"


def _problem(name: str, reach: Reach) -> str | None:
    known = [each.storage for each in reach.real(DatastoreActivity)]
    if any(may_be_equal(each, name) for each in known):
        return None
    return f"{reach.nothing} uses the storage {name!r}.{suggestion(name, known)}"
