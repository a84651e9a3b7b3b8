"""The data that passes from one step of an operation to the next."""

import json
from dataclasses import dataclass
from typing import Any

from ..errors import OperationError
from ..model.activities import Activity

Record = dict[str, Any]


@dataclass(slots=True, repr=False)
class Document:
    """Bytes as they were read, text as a script or transformation made it, or a connector's records.

    `origin` is the activity that fetched it. A target writes `header` first, unless it is appending.
    """

    content: bytes | str | list[Record]
    name: str = ""
    locator: str = ""
    origin: Activity | None = None
    header: str = ""

    def text(self, default_encoding: str = "") -> str:
        if isinstance(self.content, str):
            return self.header + self.content
        if isinstance(self.content, list):
            return json.dumps(self.content, ensure_ascii=False, default=str)
        encoding = (self.origin.text.encoding if self.origin else "") or default_encoding or "utf-8"
        try:
            return self.content.decode(encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise OperationError(f"{self.name or 'The data'} can't be read as {encoding}: {error}") from None

    def data(self, encoding: str = "") -> bytes:
        """Bytes pass through as they are, and anything else is encoded."""
        if isinstance(self.content, bytes):
            return self.content
        try:
            return self.text().encode(encoding or "utf-8")
        except (UnicodeError, LookupError) as error:
            raise OperationError(f"The data can't be written as {encoding or 'UTF-8'}: {error}") from None
