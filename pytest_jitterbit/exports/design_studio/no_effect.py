"""The stored settings that change nothing offline, each with the reason. Connectors add their own.

Every other setting that we know is read: it is simulated, or it stops the run.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from .entities import Entity
from .reader import EntityReader

# By entity types, then by reason. Types and keys are patterns, and keys are in lower case.
_SETTINGS = {
    "*": {
        "It repeats the entity's own id.": (
            "document_id endpoint_id function_id message_id operation_id script_id source_id "
            "target_id transformation_id webservice_id"
        ),
        "Only the designer uses it.": "description migratedfrom.*",
    },
    "Source Target": {
        "No connection is made.": "login password port proxy_tunnel",
        "It applies only with compression, which stops the run.": "archive_* filenames_in_archive",
    },
    "Source": {"It is a target's, left over.": "compress_format endoflinetype writeheaders"},
    "Target": {"It is a source's, left over.": "ignore_first ignore_last uncompress_format"},
    "Operation": {
        "It repeats what the pipeline says.": "connect_type operation_type_id",
        "It only decides which logs are kept.": "debug_mode_until ignore_history loglevel trace",
        "Only the designer uses it.": "timeoutuiunit",
        "It is read with a schedule or a chunk size.": "max_number_of_threads schedule_policy *_chunk_node",
    },
    "Transformation": {
        "It repeats what the structures and the pipeline say.": "*_function_id natureof* source_sourceid",
        "Only the designer uses it.": "auto_generated_target_struct nosourcedatausedinmapping",
        "It is another structure's, or the cache has it.": "*_text_doc *_xml *dtd_root includeschemaname",
        "Either parser gives the same tree.": "use_jbxmlparser",
        "Text and tables have no XSD, a JSON target is built from its own, and a mock exchanges records.": (
            "do*xmlvalidation"
        ),
        "It applies only with a batch size, which stops the run.": "sourcebatchnodepath",
    },
    "Script": {"It applies only to a condition, which stops the run.": "script_condition*"},
}


def unknown_settings(entity: Entity, readers: Sequence[EntityReader]) -> tuple[str, ...]:
    """Ask once the entity has been read, since what nothing has read counts as unknown."""
    kinds = tuple(map(type, readers))
    return tuple(key for key in entity.settings.unknown() if not _has_no_effect(entity.type, key, kinds))


@lru_cache(maxsize=1024)
def _has_no_effect(entity_type: str, key: str, readers: tuple[type[EntityReader], ...]) -> bool:
    """Every connector's table counts, since an entity keeps its settings when its location is changed."""
    rows = [row for table in (_SETTINGS, *(each.no_effect for each in readers)) for row in table.items()]
    groups = [reasons for types, reasons in rows if _is_among(entity_type, types)]
    return any(_is_among(key, keys) for reasons in groups for keys in reasons.values())


def _is_among(name: str, patterns: str) -> bool:
    """Compiling every pattern would be slow, and few have a wildcard."""
    listed = patterns.split()
    return name in listed or (
        "*" in patterns and any(fnmatchcase(name, each) for each in listed if "*" in each)
    )
