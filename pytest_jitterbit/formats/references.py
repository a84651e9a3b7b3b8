"""How Design Studio's scripts refer to a component: by an id in the export, and by a tag on the screen."""

import re

# The sections of a project, by the prefix of their ids.
_SECTIONS = {
    "op": "Operations",
    "sc": "Scripts",
    "so": "Salesforce Orgs",
    "s": "Sources",
    "t": "Targets",
    "m": "Email Messages",
}
PREFIX = re.compile(rf"\b(?:{'|'.join(_SECTIONS)})\.")
GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
REFERENCE = re.compile(rf"(?<![\w.])(?P<prefix>{'|'.join(_SECTIONS)})\.(?P<id>{GUID.pattern})")


def tag_for(prefix: str, full_name: str) -> str:
    return f"<TAG>{_SECTIONS[prefix]}/{full_name}</TAG>"


def without_prefix(id: str) -> str:
    """A component's id as the export stores it."""
    return PREFIX.sub("", id)
