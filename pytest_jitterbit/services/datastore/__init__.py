"""Cloud Datastore: key storages, which keep their items, and status storages, which retry and expire them."""

from .datastore import Datastore
from .environment import Environment
from .fields import Field, ItemStatus
from .schema import Item
from .storage import Storage

__all__ = ["Datastore", "Environment", "Field", "Item", "ItemStatus", "Storage"]
