"""The tag that opens a script, and says which language it is in."""

import re

_OPENING = re.compile(r"\ufeff?\s*<(javascript|trans)>", re.IGNORECASE)


def opening_tag(text: str) -> str:
    """Its name in lower case, or "" if the text opens with neither."""
    return found[1].lower() if (found := _OPENING.match(text)) else ""


def as_javascript(text: str) -> str:
    """The code inside JavaScript's tags, unless it opens with a tag of its own."""
    return text if opening_tag(text) else f"<javascript>{text}</javascript>"
