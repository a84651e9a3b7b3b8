"""The built-in functions that touch the platform. Importing this package registers them."""

from . import cache, environment, messages, operations  # noqa: F401
