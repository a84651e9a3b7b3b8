"""Cloud Datastore: key storages, which keep their items, and status storages, which retry and expire them."""

from .environment import Datastore
from .fields import Field, FieldType, ItemStatus
from .item import Item
from .key_storage import KeyStorage
from .limits import TIERS, Limits
from .status_storage import StatusStorage
from .storage import Storage

__all__ = [
    "TIERS",
    "Datastore",
    "Field",
    "FieldType",
    "Item",
    "ItemStatus",
    "KeyStorage",
    "Limits",
    "StatusStorage",
    "Storage",
]
