"""Database queries in exports. Integration Studio's form for them isn't known."""

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from .model import DatabaseQuery


class DesignStudio(EntityReader):
    """Database sources. The transformation after one says which tables it reads."""

    no_effect = {
        "Source": {
            "The test supplies the database's connection.": (
                "connectstring dbname driver driver_*_quote drivertype fetch_size manual_mode "
                "optional_connectstring timeout transactionisolationlevel"
            ),
            "It applies only to a transformation's tables, and is then read.": "db_*_quote",
        },
    }

    def read(self, entity: Entity) -> DatabaseQuery | None:
        is_query = entity.location == "database" and entity.role == "source"
        return source_or_target(DatabaseQuery, entity, "database") if is_query else None
