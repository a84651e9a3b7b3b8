"""The activities of Cloud Datastore."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...model.activities import Activity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DatastoreActivity(Activity):
    """Works on a storage. `function` is "insert_items", "update_items", "query_items" or "delete_items"."""

    storage: str
    filters: Mapping[str, object] = field(default_factory=dict)
