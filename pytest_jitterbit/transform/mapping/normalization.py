"""Normalization: flat rows that agree on a target node's fields make one instance of that node."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import repeat
from typing import Any

from ...engine.api import Host
from ...engine.document import Record
from ...formats.grouping import by_key
from ...formats.paths import parse_path
from ...model.components import Script
from ...script import usage_of
from ...script.syntax import nodes
from ...script.values import Value
from ..hazards import MERGED_RECORDS
from .getters import Getter, Getters
from .source import Source, SourceNode

Fields = tuple[str, ...]
_LOOKUPS = ("findbypos", "findvalue")
_DISABLED = "transformation.disable_normalization"


class Normalizer:
    """Groups the rows of a flat source, one level of the target at a time.

    While an instance is built, its group's first row is the current one, and inner loops see only that group.
    """

    def __init__(self, host: Host, source: Source, row: SourceNode) -> None:
        self.row = row
        self.blanks = ""
        self._host = host
        self._source = source
        self._rows: list[Record] | None = None
        self._compared: dict[str, None] = {}
        self._uses_every_row = False
        self._merged = False
        self._first_rows: list[Record] = []
        # For each reason, how many rows were dropped, and the first of them.
        self._losses: dict[str, tuple[int, str]] = {}
        host.could_arise(MERGED_RECORDS)

    @property
    def rows(self) -> list[Record]:
        """The group of the instance being built. It is read late, so that a pre-script's settings apply."""
        if self._rows is None:
            self._rows = list(self.row.within(self._source.root.current))
        return self._rows

    def identify(self, paths: list[str], adds_up: bool) -> Fields:
        """The fields that tell a node's instances apart, given the paths that it reads.

        A node that `adds_up` what it gathers has a use for the rows that make no instance.
        """
        plain = [path for path in paths if not is_gathered(path)]
        fields = dict.fromkeys(self._source.node(path).key for path in plain)
        self._compared |= fields
        self._uses_every_row |= adds_up
        return tuple(fields)

    def gathering(self, path: str, getters: Getters) -> Getter:
        """`amount#` gives the field in every row of the group, and `amount#2` in the second."""
        node, pick = self._source.node(path), parse_path(path)[-1].pick
        finish = getters.xml if path.startswith("[") else getters.value
        held: list[Record] | None = None
        values: list[Any] = []

        def get() -> Any:
            nonlocal held, values
            if self.rows is not held:
                held, values = self.rows, [finish(node, row.get(node.key)) for row in self.rows]
            if not pick:
                return values
            return values[int(pick) - 1] if 0 < int(pick) <= len(values) else None

        return get

    def restart(self) -> None:
        self._rows, self._merged = None, False

    def groups(self, fields: Fields) -> list[list[Record]]:
        """The current group, divided in the order in which its values are first seen."""
        rows = self.rows
        keys = None if len(rows) == 1 or self._host.system.flag(_DISABLED) else self._keys(fields)
        if keys is None:
            return [[row] for row in rows]
        groups = by_key(zip(keys, rows, strict=False))
        self._merged |= len(groups) < len(rows)
        return list(groups.values())

    def visit(self, groups: Iterable[tuple[int, list[Record]]]) -> Iterator[int]:
        """Stand at each of these numbered groups in turn, and give its number."""
        outer = self._rows, self.row.current
        for position, group in groups:
            self._rows, self.row.current = group, group[0]
            yield position
        self._rows, self.row.current = outer

    def keys_of(self, groups: list[list[Record]], keys: list[Value]) -> list[Value]:
        """Sort keys from `field#` are one for each row, and a group takes its first row's."""
        if len(keys) != len(self.rows):
            return keys
        by_row = dict(zip(map(id, self.rows), keys, strict=True))
        return [by_row[id(group[0])] for group in groups]

    def keep_first(self, fields: Fields) -> None:
        """A root that doesn't repeat has room only for the rows that agree with the first."""
        if fields and self.rows and not self._host.system.flag(_DISABLED):
            self._rows, *others = self.groups(fields)
            self._first_rows.append(self.rows[0])
            reason = "for disagreeing with the first row on a field of the root, which doesn't repeat"
            self._lose(reason, [row for group in others for row in group], fields)

    def lose_later_chunks(self) -> None:
        """Note that chunks were combined into a target which has no repeating node for the later ones."""
        self._lose("for being in a later chunk of a target that holds one record", self._first_rows[1:], ())

    def find_duplicates(self) -> None:
        """Note the rows that made no instance, once the target is built."""
        if self._merged and not self._uses_every_row:
            fields = tuple(self._compared)
            duplicates = [row for group in self.groups(fields) for row in group[1:]]
            self._lose("for repeating an earlier row in every field that is mapped", duplicates, fields)

    def report(self, transformation: str) -> None:
        for reason, (count, example) in self._losses.items():
            self._host.hazard(
                MERGED_RECORDS,
                f"Normalization in {transformation!r} dropped {count:,} row{'s' * (count > 1)} "
                f"{reason}, starting with {example:.200}. To keep every row, map the fields that tell "
                f"them apart below a repeating node, or set $jitterbit.{_DISABLED} to true.",
                example,
            )

    def _lose(self, reason: str, rows: list[Record], fields: Fields) -> None:
        if rows:
            example = repr({name: rows[0].get(name) for name in fields or rows[0]})
            count, example = self._losses.get(reason, (0, example))
            self._losses[reason] = count + len(rows), example

    def _keys(self, fields: Fields) -> Iterator[Hashable] | None:
        """What each row has in these fields, or None as soon as one field tells all the rows apart."""
        rows, blanks, columns = self.rows, self.blanks, []
        for name in fields:
            # A driver's values needn't be hashable.
            column = [
                value.strip(blanks) if type(value := row.get(name)) is str else (repr(value),) for row in rows
            ]
            if len(set(column)) == len(rows):
                return None
            columns.append(column)
        return zip(*columns, strict=True) if columns else repeat(())


def takes_every_row(scripts: Iterable[Script]) -> bool:
    """Whether they gather a field for more than a look-up, which takes one row and leaves the rest."""
    usages = [usage_of(script.source) for script in scripts]
    paths = Counter(path for usage in usages for path in usage.paths if is_gathered(path))
    lookups = (call for usage in usages for call in usage.calls if call.name.lower() in _LOOKUPS)
    searched = (each.path for call in lookups for each in call.arguments if isinstance(each, nodes.Path))
    return bool(paths - Counter(searched))


def is_gathered(path: str) -> bool:
    return parse_path(path)[-1].pick is not None
