"""Importing this registers the built-in functions that touch the platform."""

from .connectors.database import functions as _database  # noqa: F401
from .connectors.email import functions as _email  # noqa: F401
from .connectors.files import functions as _files  # noqa: F401
from .engine import functions as _engine  # noqa: F401
from .transform import functions as _transform  # noqa: F401
