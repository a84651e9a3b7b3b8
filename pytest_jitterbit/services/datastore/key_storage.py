"""Lookup by Key."""

from ...errors import DatastoreError
from .schema import Record
from .storage import Storage


class KeyStorage(Storage):
    """Keeps its items until they are deleted. No two share a key, or an alternative key."""

    def _admit(self, old: Record | None, new: Record) -> None:
        for name in ("key", "alternative_key"):
            holders = self._table.ids(name, new.get(name))
            if holders and new["id"] not in holders:
                raise DatastoreError(
                    f"The storage {self._name!r} already has an item with the "
                    f"{name.replace('_', ' ')} {new[name]!r}."
                )
