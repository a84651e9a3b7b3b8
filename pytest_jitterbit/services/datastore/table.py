"""Records, and the indexes that find them without a scan."""

from collections.abc import Collection

from .schema import Record


class Table:
    """The records of one storage, by id. It applies no rules."""

    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        # The inner dicts are sets of ids. Unlike real sets, they cost the garbage collector nothing.
        self._indexes: dict[str, dict[object, dict[str, None]]] = {}

    def replace(self, old: Record | None, new: Record | None) -> None:
        """With no `old` this adds a record, and with no `new` it removes one."""
        if old is not None:
            id = old["id"]
            del self.records[id]
            for name, index in self._indexes.items():
                if (value := old.get(name)) is not None:
                    ids = index[value]
                    del ids[id]
                    if not ids:
                        del index[value]
        if new is not None:
            id = new["id"]
            self.records[id] = new
            for name, index in self._indexes.items():
                if (value := new.get(name)) is not None:
                    index.setdefault(value, {})[id] = None

    def ids(self, name: str, value: object) -> Collection[str]:
        """The ids of the records that have this value in a field, which is indexed from now on."""
        if name not in self._indexes:
            index = self._indexes[name] = {}
            for id, record in self.records.items():
                if (held := record.get(name)) is not None:
                    index.setdefault(held, {})[id] = None
        return self._indexes[name].get(value, ())

    def select(self, filters: Record) -> list[Record]:
        """The records that equal every filter, oldest first."""
        shortlists: list[Collection[str]] = [self.records]
        for name, value in filters.items():
            if name == "id":
                shortlists.append([value] if value in self.records else [])
            elif value is not None:
                shortlists.append(self.ids(name, value))
        candidates = (self.records[id] for id in min(shortlists, key=len))
        found = [
            record
            for record in candidates
            if all(record.get(name) == value for name, value in filters.items())
        ]
        # Ids end in a serial number, so this is the order of insertion.
        return sorted(found, key=lambda record: (len(record["id"]), record["id"]))
