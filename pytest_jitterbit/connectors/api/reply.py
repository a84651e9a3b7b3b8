"""What a test reads after calling an API."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from ...engine.document import shown_bytes
from ...trace.results import Run
from .request import header_key


class StatusCode(int):
    """A number that refuses the assertions which no reply could fail."""

    __hash__ = int.__hash__

    def __bool__(self) -> NoReturn:
        raise TypeError("A status code is neither true nor false. Write `reply.status_code == 200`.")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | bool):
            raise TypeError(f"A status code is a number, so it never equals {other!r}.")
        return int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other


class Headers(Mapping[str, str]):
    """A reply's headers. Names ignore letter case, and `_` stands for `-`."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self._headers = {header_key(name): value for name, value in headers.items()}

    def __getitem__(self, name: str) -> str:
        return self._headers[header_key(name)]

    def __iter__(self) -> Iterator[str]:
        return (name.replace("_", "-") for name in self._headers)

    def __len__(self) -> int:
        return len(self._headers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and self._headers == Headers(other)._headers

    def __repr__(self) -> str:
        return repr(dict(self))


class ApiReply:
    """What the caller of an API got. `run` is all the work that the call started."""

    __slots__ = ("content", "headers", "run", "status_code", "text")

    def __init__(
        self, status_code: int, headers: Mapping[str, str], content: bytes, encoding: str, run: Run
    ) -> None:
        self.status_code: int = StatusCode(status_code)
        self.headers: Mapping[str, str] = Headers(headers)
        self.content = content
        self.text = shown_bytes(content, encoding)
        self.run = run

    def __repr__(self) -> str:
        # The body may hold a secret, and pytest prints this in tracebacks.
        return f"<ApiReply {self.status_code} from {self.run!r}>"

    def __bool__(self) -> NoReturn:
        raise TypeError("A reply is neither true nor false. Write `reply.status_code == 200`.")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | str | bytes | dict | list):
            raise TypeError(
                f"A reply never equals a {type(other).__name__}. Compare its status_code, text or json()."
            )
        return other is self

    __hash__ = object.__hash__

    def json(self) -> Any:
        """The body, parsed."""
        try:
            return json.loads(self.text)
        except json.JSONDecodeError as error:
            raise ValueError(f"The body of {self!r} isn't JSON: {error}. See reply.text.") from None
