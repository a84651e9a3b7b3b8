"""Schemas that are files: those that a user uploaded, and those that Studio generated from a sample."""

import re
import zlib
from base64 import b64decode
from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import IO

from ..files import MAX_ENTRY_BYTES, ExportFiles
from .stored import Stored

_DECLARATION = re.compile(r"\ufeff?\s*<\?xml\s[^>]*>")


class Uploads(ExportFiles):
    """The export's assets, and the XSDs that schema components hold as text."""

    entries: Mapping[str, Stored]

    def __init__(self, path: Path, assets: Iterable[Stored], schemas: Iterable[Stored]) -> None:
        super().__init__(path)
        held = [each for each in schemas if each.get("format") == "xsd" and each.get("originalContent")]
        self.entries = {f"files/{each.get('filename')}": each for each in held}
        self.entries |= {f"files/{each['path']}": each for each in assets}

    def root_name(self, schema: Stored) -> str:
        """The element that was chosen, or else the file's only one. It is "" if neither is known."""
        if chosen := (schema.get("otherProperties") or {}).get("rootNode"):
            return str(chosen)
        asset = self.entries.get(f"files/{schema.get('filename')}", {})
        properties = {each["key"]: each["value"] for each in asset.get("properties") or ()}
        return str(properties.get("PossibleRootNodes", ""))

    def _open(self, name: str) -> IO[bytes]:
        entry = self.entries[name]
        if "originalContent" in entry:
            # It is text by now, so the encoding that it declares no longer applies.
            return BytesIO(_DECLARATION.sub("", entry["originalContent"], count=1).encode())
        packed = b64decode(entry["compressedContent"])
        return BytesIO(zlib.decompressobj().decompress(packed, MAX_ENTRY_BYTES + 1))
