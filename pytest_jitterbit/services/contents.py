"""Files that have a size but no contents, so that 50 GB takes no memory."""

from typing import NoReturn, Self

from ..errors import UnsupportedError

_NO_CONTENTS = "A file given only a size can be listed, copied and appended to, but not read."


class SizeOnly(bytes):
    """The contents of a file that has a size but takes no memory."""

    size: int

    def __new__(cls, size: int) -> Self:
        contents = super().__new__(cls)
        contents.size = size
        return contents

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"<{self.size:,} bytes with no contents>"

    def decode(self, encoding: str = "", errors: str = "") -> NoReturn:
        raise UnsupportedError(_NO_CONTENTS)


def require_contents(data: bytes) -> bytes:
    """For code that would take such a file to be an empty one."""
    if isinstance(data, SizeOnly):
        raise UnsupportedError(_NO_CONTENTS)
    return data


def join_bytes(pieces: list[bytes]) -> bytes:
    if any(isinstance(piece, SizeOnly) for piece in pieces):
        return SizeOnly(sum(map(len, pieces)))
    return b"".join(pieces)
