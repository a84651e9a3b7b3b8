"""The script functions of transformations. Importing this package registers them."""

from . import instances, source_nodes  # noqa: F401
