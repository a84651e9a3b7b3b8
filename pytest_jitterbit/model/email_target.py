"""Design Studio's e-mail target."""

from dataclasses import dataclass

from .activities import Activity, Email


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EmailTarget(Activity):
    """Sends `email` with the data attached: once, or `separately` for each file.

    An attachment keeps its file's name unless `attachment_name` is set. A `size_limit` of 0 bytes is none.
    """

    email: Email | None = None
    attachment_name: str = ""
    separately: bool = False
    size_limit: int = 0
