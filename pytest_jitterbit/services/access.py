"""How services announce a use of shared state, so that operations can be interleaved there."""

from collections.abc import Hashable
from enum import StrEnum
from typing import NamedTuple


class Mode(StrEnum):
    """How something shared is used. The order of two uses matters unless both read or both add."""

    READ = "read"
    WRITE = "write"
    # Changes that commute with each other, such as adding different files to one folder.
    ADD = "add"


class Access(NamedTuple):
    """`verb` and `subject` are the user's words for it: "read", "the cache entry 'count'"."""

    resource: Hashable
    mode: Mode
    verb: str = ""
    subject: str = ""


class Expiry(NamedTuple):
    """An instant at which something runs out, as a resource."""

    micros: int


# Python code can reach databases, HTTP routes, mocks and the outbox unseen, so they are all one resource.
OUTSIDE = "outside"
# For the rare change that can affect any other operation.
EVERYTHING = "everything"
# The order in which operations start. It counts as shared state only once the test has looked at it.
START_ORDER = "start order"


class Gate:
    """Where a service says that it is about to use shared state, which is where chains may take turns.

    This one lets everything straight through. In an organization, the scheduler is the gate. An exploration
    takes two uses that weren't announced to be independent, so a missing announcement hides bugs.
    """

    def access(self, resource: Hashable, mode: Mode, verb: str, subject: str) -> None:
        """Call this before a use of shared state. Other operations may run before it returns."""

    def touch(self, resource: Hashable, mode: Mode) -> None:
        """Note a further resource that the current access depends on."""

    def valid_until(self, micros: int) -> None:
        """Note that the current access would have another result from this instant on."""

    def leave_unvaried(self, what: str) -> None:
        """Note that the platform has a choice here which an exploration can't make."""

    def fault(self, kind: str, description: str) -> bool:
        """Whether something that may go wrong here does."""
        return False
