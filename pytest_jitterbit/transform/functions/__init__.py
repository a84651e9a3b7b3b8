"""The script functions of transformations. Importing this package registers them."""

from . import debugging, diff, instances, source_nodes  # noqa: F401
