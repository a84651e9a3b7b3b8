"""The built-in functions that touch the platform. Importing this package registers them."""

from . import cache, database, environment, files, instances, messages, operations, source_nodes  # noqa: F401
