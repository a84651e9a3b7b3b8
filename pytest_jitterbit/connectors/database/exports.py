"""Databases in exports."""

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...model.activities import Activity
from .forms import ENDPOINT, read_query, read_write
from .model import DatabaseQuery, DatabaseWrite


class DesignStudio(EntityReader):
    """Database sources and targets. The transformation after a source says which tables it reads."""

    no_effect = {
        "Source Target": {
            "The test supplies the database's connection.": (
                "connectstring dbname driver driver_*_quote drivertype fetch_size manual_mode "
                "optional_connectstring timeout transactionisolationlevel"
            ),
            "It applies only to a transformation's tables, and is then read.": "db_*_quote",
        },
    }

    def read(self, entity: Entity) -> DatabaseQuery | DatabaseWrite | None:
        if entity.location != "database":
            return None
        if entity.role == "source":
            return source_or_target(DatabaseQuery, entity, "database")
        entity.settings.refuse("a database target's table, mode and keys are stored in an unknown form")
        return source_or_target(DatabaseWrite, entity, "database")


class IntegrationStudio(FormReader):
    """Query, Insert, Update and Upsert."""

    payload = "rows"
    endpoints = {"database": ENDPOINT}
    spellings = dict.fromkeys(("db", "jdbc", "odbc"), "database")

    def read_activity(self, form: ActivityForm) -> Activity | None:
        if form.adapter != "database":
            return None
        is_query = {"query", "select", "read"}.intersection(form.verbs) and form.polarity != "target"
        return read_query(form) if is_query else read_write(form)
