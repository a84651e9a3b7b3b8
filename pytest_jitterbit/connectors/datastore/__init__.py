"""Cloud Datastore."""

from ...engine.api import Connector
from .model import DatastoreActivity


class CloudDatastore(Connector):
    components = (DatastoreActivity,)
