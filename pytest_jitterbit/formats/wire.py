"""Python's values as other systems write them, and the words of HTTP."""

from email.message import Message
from functools import lru_cache

HTTP_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def wire_text(value: object) -> str:
    """A Python value as a connector would have sent it."""
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@lru_cache(maxsize=64)
def charset_of(content_type: str) -> str:
    header = Message()
    header["Content-Type"] = content_type
    return header.get_content_charset("")
