"""The built-in functions, a module for each family. Importing this registers them."""

from . import (  # noqa: F401
    aggregates,
    arithmetic,
    collections,
    conversion,
    crypto,
    datetimes,
    external,
    general,
    json_text,
    patterns,
    text,
    urls,
    validation,
    xml_text,
)
