"""Cloud Datastore."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from ...engine.api import Connector, Host
from ...engine.document import Document
from ...engine.encodings import read_text
from ...engine.placeholders import fill_setting
from ...model.project import BaseProject
from .items import run_datastore_activity
from .model import DatastoreActivity


class CloudDatastore(Connector):
    """Exchanges JSON with a storage of the environment."""

    components = (DatastoreActivity,)
    descriptions: ClassVar = {
        "datastore": (
            'project.datastore("Storage").query(key="...")',
            'project.datastore("Storage").insert()',
        )
    }

    def read(self, host: Host, source: DatastoreActivity) -> list[Document]:
        return [_exchange(host, source, None)]

    def write(self, host: Host, target: DatastoreActivity, documents: list[Document]) -> list[Document]:
        return [_exchange(host, target, read_text(host, each, default="utf-8")) for each in documents]


def _exchange(host: Host, activity: DatastoreActivity, request: str | None) -> Document:
    fill = partial(fill_setting, host, place=f"the storage or a filter of {activity.name!r}")
    return Document(run_datastore_activity(host.datastore, activity, request, fill), origin=activity)


def fields_in_use(projects: Iterable[BaseProject], storage: str) -> set[str]:
    """The fields that the projects' queries filter on, which a storage mustn't lose."""
    steps = (step for project in projects for each in project.operations.values() for step in each.steps)
    used = (step for step in steps if isinstance(step, DatastoreActivity) and step.storage == storage)
    return {name for activity in used for name in activity.filters}
