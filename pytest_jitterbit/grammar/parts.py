"""The parts from which the format is described. Each reads a node, and can say the same as JSON Schema."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..errors import CaseError, ExplorationError, JitterbitError, suggestion
from ..safeguards.slips import near_miss
from .nodes import Node

Schema = dict[str, Any]
_TABLE = {"type": "object", "minProperties": 1, "propertyNames": {"enum": ["by_column", "changed_columns"]}}

_ALIKE = 0.65
_MOST_LAYOUTS = 5


class Entries(dict[Any, Any]):
    """A mapping that was read, with its own line and that of each key. `...` is a key if it is incomplete."""

    __slots__ = ("line", "lines")

    def __init__(self, line: int = 0) -> None:
        self.line = line
        self.lines: dict[Any, int] = {}

    def put(self, key: Any, value: object, line: int) -> None:
        self[key], self.lines[key] = value, line


class Fields(Entries):
    """A mapping whose keys are the format's own, so that one which is left out says nothing."""

    # What is probably a slip, anywhere inside it.
    slips: Sequence[CaseError] = ()


def plain(data: Any) -> Any:
    """A copy for a run to keep or change, since a case may be run many times."""
    if isinstance(data, dict):
        return {key: plain(value) for key, value in data.items()}
    return [plain(each) for each in data] if isinstance(data, list) else data


@contextmanager
def at_line(line: int, other: type[Exception] = OSError) -> Iterator[None]:
    """Blame a line for what the public API refuses."""
    try:
        yield
    except (CaseError, ExplorationError):
        raise
    except (JitterbitError, TypeError, ValueError, LookupError, OverflowError, other) as error:
        raise CaseError.of(error, line) from None


def wrong(node: Node, wanted: str) -> CaseError:
    return CaseError(f"Expected {wanted} here, but found {node}.", node.line)


def entries_of(node: Node) -> dict[str, Node]:
    if isinstance(node.value, dict):
        return node.value
    if node.is_omitted or node.is_null:
        return {}
    raise wrong(node, "a mapping of `key: value`")


class Shape:
    """What may stand at one place in a case file."""

    def read(self, node: Node) -> Any:
        raise NotImplementedError

    def schema(self, definitions: Schema) -> Schema:
        raise NotImplementedError


@dataclass
class Leaf(Shape):
    """A shape that one function reads."""

    reader: Callable[[Node], Any]
    described: Schema

    def read(self, node: Node) -> Any:
        return self.reader(node)

    def schema(self, definitions: Schema) -> Schema:
        return self.described


@dataclass
class Choice(Shape):
    """One of a few words."""

    what: str
    words: Sequence[str]

    def read(self, node: Node) -> str:
        if not isinstance(node.value, str) or node.value not in self.words:
            raise CaseError(f"{node} is no {self.what}.{suggestion(str(node.value), self.words)}", node.line)
        return node.value

    def schema(self, definitions: Schema) -> Schema:
        return {"enum": list(self.words)}


@dataclass
class ListOf(Shape):
    """A list. One item may stand for a list of it."""

    item: Shape
    may_be_empty: bool = True

    def read(self, node: Node) -> list[Any]:
        items = node.value if isinstance(node.value, list) else [] if node.is_omitted else [node]
        if not (items or self.may_be_empty):
            raise CaseError("This needs at least one item.", node.line)
        return [self.item.read(each) for each in items]

    def schema(self, definitions: Schema) -> Schema:
        item = self.item.schema(definitions)
        if self.may_be_empty:
            return {"anyOf": [{"type": ["array", "null"], "items": item}, item, _TABLE]}
        return {"anyOf": [{"type": "array", "items": item, "minItems": 1}, item]}


@dataclass
class MapOf(Shape):
    """A mapping whose keys are the user's own names. Two names are the same if `identity` gives the same."""

    item: Shape
    may_be_incomplete: bool = False
    identity: Callable[[str], str] | None = None

    def read(self, node: Node) -> Entries:
        entries = Entries(node.line)
        for name, value in entries_of(node).items():
            key = node.keys[name]
            if not (self.may_be_incomplete and name == "..." and value.is_omitted):
                entries.put(name, self.item.read(value), key.line)
            elif len(node.keys) == 1:
                raise CaseError("With nothing but `...`, this would hold whatever happened.", key.line)
            else:
                entries[...] = None
        if self.identity:
            _refuse_namesakes(node, self.identity)
        return entries

    def schema(self, definitions: Schema) -> Schema:
        rest = {"properties": {"...": {"type": "null"}}} if self.may_be_incomplete else {}
        return {"type": ["object", "null"], **rest, "additionalProperties": self.item.schema(definitions)}


def _refuse_namesakes(node: Node, identity: Callable[[str], str]) -> None:
    seen: dict[str, Node] = {}
    for name, key in node.keys.items():
        if (first := seen.setdefault(identity(name), key)) is not key:
            raise CaseError(f"{key} is the same name as {first} on line {first.line}.", key.line)


@dataclass
class Record(Shape):
    """A mapping with known keys.

    A scalar or a list may stand for the mapping with only the key `short`. Of `exclusive`, one may be given.
    """

    fields: Mapping[str, Shape]
    required: Sequence[str] = ()
    short: str = ""
    exclusive: Sequence[str] = ()
    others: Shape | None = None

    def takes(self, names: Set[str]) -> bool:
        return set(self.required) <= names <= self.fields.keys()

    def read(self, node: Node) -> Fields:
        fields, earlier = Fields(node.line), len(node.slips)
        if self.short and not (isinstance(node.value, dict) or node.is_omitted):
            fields.put(self.short, self.fields[self.short].read(node), node.line)
        else:
            for name, value in entries_of(node).items():
                if not (shape := self.fields.get(name, self.others)):
                    raise unknown_key(node.keys[name], list(self.fields))
                fields.put(name, shape.read(value), node.keys[name].line)
        for name in self.required:
            if name not in fields:
                raise CaseError(f"This needs the key {name!r}.", node.line)
        if len(rivals := [name for name in fields if name in self.exclusive]) > 1:
            raise CaseError(f"Give {rivals[0]!r} or {rivals[1]!r}, not both.", fields.lines[rivals[1]])
        if slips := node.slips[earlier:]:
            fields.slips = slips
        return fields

    def schema(self, definitions: Schema) -> Schema:
        mapping = {
            "type": "object" if self.required else ["object", "null"],
            "properties": {name: shape.schema(definitions) for name, shape in self.fields.items()},
            "additionalProperties": self.others.schema(definitions) if self.others else False,
            **({"required": list(self.required)} if self.required else {}),
        }
        if not self.short:
            return mapping
        short = {"allOf": [{"not": {"type": "object"}}, self.fields[self.short].schema(definitions)]}
        return {"anyOf": [mapping, short]}


def unknown_key(key: Node, known: Sequence[str]) -> CaseError:
    hint = suggestion(key.value, known) or f" The keys are {', '.join(known) or 'none'}."
    return CaseError(f"There is no key {key} here.{hint}", key.line)


@dataclass
class Variants(Shape):
    """One of several records, told apart by the key that each is listed under. The rest is `otherwise`.

    With `exactly`, any mapping is welcome, so it is a record only if it has that record's keys and no other.
    """

    records: Mapping[str, Record]
    otherwise: Shape | None = None
    exactly: bool = False

    def read(self, node: Node) -> Any:
        if self.otherwise and not isinstance(node.value, dict):
            return self.otherwise.read(node)
        names = entries_of(node).keys()
        candidates = [self.records[name] for name in names if name in self.records]
        for record in candidates:
            if record.takes(names):
                return record.read(node)
        if self.otherwise and self.exactly:
            return self.otherwise.read(node)
        if candidates:
            return candidates[0].read(node)
        fields = {name for record in self.records.values() for name in record.fields}
        if strange := [key for name, key in node.keys.items() if name not in fields]:
            raise unknown_key(strange[0], list(self.records))
        raise CaseError(f"This needs one of the keys {', '.join(self.records)}.", node.line)

    def schema(self, definitions: Schema) -> Schema:
        shapes = (*self.records.values(), self.otherwise)
        return {"anyOf": [each.schema(definitions) for each in shapes if each]}


@dataclass
class Either(Shape):
    """`shape` for the nodes that `applies` picks, and `otherwise` for the rest."""

    applies: Callable[[Node], bool]
    shape: Shape
    otherwise: Shape

    def read(self, node: Node) -> Any:
        return (self.shape if self.applies(node) else self.otherwise).read(node)

    def schema(self, definitions: Schema) -> Schema:
        return {"anyOf": [self.shape.schema(definitions), self.otherwise.schema(definitions)]}


@dataclass
class _Around(Shape):
    """Adds something to another shape."""

    shape: Shape

    def schema(self, definitions: Schema) -> Schema:
        return self.shape.schema(definitions)


@dataclass
class Converted(_Around):
    """A shape whose data is then made into something else, or refused."""

    convert: Callable[[Any], Any]

    def read(self, node: Node) -> Any:
        data = self.shape.read(node)
        with at_line(node.line):
            return self.convert(data)


@dataclass
class Doubted(_Around):
    """A shape that takes almost anything, so `slip` says if something else was probably meant."""

    slip: Callable[[Node], CaseError | None]

    def read(self, node: Node) -> Any:
        if problem := self.slip(node):
            node.slips.append(problem)
        return self.shape.read(node)


@dataclass
class Named(Shape):
    """A shape that the schema defines once, with a sentence for editors to show."""

    name: str
    description: str
    shape: Shape

    def read(self, node: Node) -> Any:
        return self.shape.read(node)

    def schema(self, definitions: Schema) -> Schema:
        if self.name not in definitions:
            definitions[self.name] = {"description": self.description, **self.shape.schema(definitions)}
        return {"$ref": f"#/definitions/{self.name}"}


def as_rows(shape: Shape) -> Shape:
    return Doubted(shape, _misspelt_column)


def _misspelt_column(node: Node) -> CaseError | None:
    """In a list of mappings, a column that is misspelt in one row would read as null."""
    rows = node.value if isinstance(node.value, list) else []
    layouts = {frozenset(row.keys): row for row in rows}
    for later, (columns, row) in enumerate(layouts.items()):
        for others, other in islice(layouts.items(), min(later, _MOST_LAYOUTS)):
            for name in sorted(columns - others):
                meant = near_miss(name, others - columns, _ALIKE)
                if meant and not any({name, meant} <= each for each in layouts):
                    return CaseError(
                        f"This row has {name!r} where line {other.line} has {meant!r}. "
                        "If both are meant, give one row both.",
                        row.keys[name].line,
                    )
    return None
