"""Databases in exports. Only the stored form of a Design Studio source is known."""

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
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
