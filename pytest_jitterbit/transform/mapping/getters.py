"""Gives a script the values of the source paths that it reads."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from lxml import etree

from ...engine.api import Host
from ...errors import ScriptError
from ...formats.wire import wire_text
from ...script.functions.xml_text import XmlNode
from ...script.values import Value, from_python, is_numeric
from ..documents.markup import to_element
from ..documents.scalars import typed
from ..paths import TEXT, picks_in
from .source import UNBOUND, Siblings, Source, SourceNode

Getter = Callable[[], Any]


class Getters:
    """Makes, for each source path, the function that gives its value at the current instance.

    `blanks` are the characters to trim from each end of a source's strings.
    """

    def __init__(self, host: Host, source: Source, blanks: str) -> None:
        self._host = host
        self._source = source
        self._blanks = blanks
        self._warned: set[SourceNode] = set()

    def of(self, path: str) -> Getter:
        node = self._source.node(path)
        finish = self.xml if path.startswith("[") else self.value
        if picks := picks_in(path):
            return _gathering(list(zip(node.lineage[-len(picks) :], picks, strict=True)), finish)
        plain = not (node.virtual or node.part.repeats or (node.schema and node.schema.type != "string"))
        if plain and not path.startswith("["):
            return self._text(node)
        return lambda: finish(node, node.instance())

    def _text(self, node: SourceNode) -> Getter:
        """The usual case, a string in the record being visited, costs one call."""
        parent, key, blanks = node.parent, node.key, self._blanks

        def get() -> Value:
            record = parent.current
            held = record.get(key) if type(record) is dict else node.instance()
            if type(held) is str:
                return held.strip(blanks)
            return self.value(node, node.instance() if type(held) is Siblings else held)

        return get

    def value(self, node: SourceNode, instance: Any) -> Value:
        if instance is None:
            return None
        if isinstance(instance, dict):
            if instance and TEXT not in instance:
                raise ScriptError(f"{node.path} isn't a value. It has the fields {', '.join(instance)}.")
            instance = instance.get(TEXT)
        if isinstance(instance, list):
            raise node.misread_list()
        kind = node.schema.type if node.schema else None
        if kind == "string" and isinstance(instance, int | float):
            instance = wire_text(instance)
        value = (
            instance.strip(self._blanks) if type(instance) is str else from_python(instance, self._host.zone)
        )
        converted = typed(value, kind)
        is_number = kind in ("integer", "double") and converted is not None
        if is_number and isinstance(value, str) and not is_numeric(value) and node not in self._warned:
            self._warned.add(node)
            self._host.warn(
                f"The source's {node.path} isn't a number: {value!r:.80} was read as {converted!r}."
            )
        return converted

    def xml(self, node: SourceNode, instance: Any) -> XmlNode | None:
        if instance is None and not list(node.within(node.parent.instance())):
            return None
        element = to_element(node.key, instance, columns=self._source.data.complete or bool(self._source.row))
        xml = XmlNode(etree.tostring(element, encoding="unicode", with_tail=False))
        xml.name, xml.element = node.key, element
        return xml


def _gathering(
    picks: Sequence[tuple[SourceNode, str | None]], finish: Callable[[SourceNode, Any], Any]
) -> Getter:
    """A path with `#`. Its array is kept while the parent stays put, since each record may ask for it."""
    last = picks[-1][0]

    def gather(outer: Any, depth: int) -> Any:
        if depth == len(picks):
            return finish(last, outer)
        node, pick = picks[depth]
        if pick == "":
            return [gather(each, depth + 1) for each in node.within(outer)]
        number = int(pick or 1)
        return gather(next(islice(node.within(outer), number - 1, None), None) if number else None, depth + 1)

    held, gathered = UNBOUND, None

    def get() -> Any:
        nonlocal held, gathered
        if (outer := picks[0][0].parent.instance()) is not held:
            held, gathered = outer, gather(outer, 0)
        return gathered

    return get
