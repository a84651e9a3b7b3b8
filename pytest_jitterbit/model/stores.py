"""Where data waits for a later step, in a form that any two activities can be compared by."""

from dataclasses import dataclass

from ..formats.patterns import wildcards
from ..formats.placeholders import PLACEHOLDER

# Stands for a folder or a name that a script works out.
COMPUTED = "[computed{}]"


@dataclass(frozen=True)
class Store:
    """A file, a variable or a queue. A source's `name` may have wildcards, or else be a regular expression.

    Names and folders may hold placeholders. What is encrypted is None, and is taken to agree with anything.
    """

    kind: str
    name: str
    folder: str | None = ""
    server: str | None = ""
    is_expression: bool = False
    # Whether what is written there outlasts the run, where people or other programs can get it.
    lasts: bool = True

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, _plain(self.name)

    @property
    def is_exact(self) -> bool:
        """Whether all that it `takes` has its own `key`."""
        return set("*?,").isdisjoint(self.name)

    def takes(self, written: "Store") -> bool:
        """Whether a source with this store names what a target with that one writes."""
        if COMPUTED in (self.name, written.name) or self.is_expression or not self._is_beside(written):
            return False
        folders = {_plain(each.folder) for each in (self, written) if each.folder is not None}
        return len(folders) < 2 and _fits(written.name, self.name)

    def may_take(self, written: "Store") -> bool:
        """Whether it does for some values of the placeholders."""
        if not (self._is_beside(written) and (self.is_expression or _may_agree(self.name, written.name))):
            return False
        return self.folder is None or written.folder is None or _may_agree(self.folder, written.folder)

    def _is_beside(self, other: "Store") -> bool:
        return self.kind == other.kind and len({self.server, other.server} - {None}) < 2


def _may_agree(one: str, other: str) -> bool:
    one, other = (PLACEHOLDER.sub("*", text) for text in (one, other))
    return _fits(one, other) or _fits(other, one)


def _fits(name: str, filter: str) -> bool:
    return bool(wildcards(_plain(filter)).fullmatch(_plain(name)))


def _plain(text: str) -> str:
    return text.replace("\\", "/").strip("/ ").lower()
