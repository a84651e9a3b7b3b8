"""The activities of e-mail."""

from dataclasses import dataclass

from ...model.activities import Activity
from ...model.components import Component


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Email(Component):
    """A notification. As an operation's step it is a target, and carries the data as an attachment."""

    kind = "email"

    to: str
    subject: str = ""
    body: str = ""
    sender: str = ""
    cc: str = ""
    bcc: str = ""
    reply_to: str = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EmailTarget(Activity):
    """Sends `email` with the data attached: once, or `separately` for each file.

    An attachment keeps its file's name unless `attachment_name` is set. A `size_limit` of 0 bytes is none.
    """

    email: Email | None = None
    attachment_name: str = ""
    separately: bool = False
    size_limit: int = 0

    @property
    def parts(self) -> list[Email | None]:
        return [self.email]
