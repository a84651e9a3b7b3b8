"""Which encoding applies where a step reads or writes text."""

from ..errors import OperationError, UnsupportedError
from ..model.activities import TextOptions
from .document import Document
from .execution import Execution


def read_text(execution: Execution, document: Document) -> str:
    origin, encoding = document.origin, execution.encoding("source")
    try:
        return document.text(encoding)
    except OperationError as error:
        if encoding or (origin and origin.text.encoding):
            raise
        # UTF-8 is only our default, so the platform may well read this file.
        raise UnsupportedError(
            f"{error.message}. No encoding is set, so it isn't known how the platform reads it. Save it "
            'as UTF-8, or name its encoding: read(..., encoding="latin-1"), or for an export '
            f'overrides={{"{origin.full_name if origin else "Source"}": {{"encoding": "latin-1"}}}}.'
        ) from None


def stated_encoding(execution: Execution, options: TextOptions) -> str:
    """The encoding that a target or its variable names, or "" if neither does."""
    return options.encoding or execution.encoding("target")
