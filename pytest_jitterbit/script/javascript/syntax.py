"""The syntax tree of JavaScript. Kinds and roles have the names that tree-sitter's grammar gives them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter
import tree_sitter_javascript

from ..syntax.source import Source

FUNCTION_KINDS = ("function_declaration", "function_expression", "method_definition")

_GRAMMAR = tree_sitter.Language(tree_sitter_javascript.language())
_BEYOND_ASCII = re.compile(r"[^\x01-\x7f]")


@dataclass(slots=True, eq=False)
class Syntax:
    """A construct, or a token such as `(`. `role` is what it is to its parent, as in "condition"."""

    kind: str
    role: str
    is_token: bool
    is_missing: bool
    line: int
    column: int
    start: int
    end: int
    code: str = field(repr=False)
    parent: "Syntax | None" = field(repr=False)
    children: list["Syntax"] = field(default_factory=list, repr=False)

    @property
    def text(self) -> str:
        return self.code[self.start : self.end]

    @property
    def parts(self) -> list["Syntax"]:
        return [child for child in self.children if not child.is_token]

    def get(self, role: str) -> "Syntax | None":
        return next((child for child in self.children if child.role == role), None)

    def __getitem__(self, role: str) -> "Syntax":
        child = self.get(role)
        assert child is not None
        return child

    def is_under(self, *kinds: str) -> bool:
        return self.parent is not None and self.parent.kind in kinds

    def walk(self, skipping: tuple[str, ...] = ()) -> Iterator["Syntax"]:
        """Every node, parents first, in the order of the source. It stays out of the kinds in `skipping`."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            if node.kind not in skipping:
                pending += reversed(node.children)


def parse(code: str) -> Syntax:
    """The tree, without comments. What can't be read is of kind `ERROR`, or is missing."""
    starts = [0, *(match.end() for match in re.finditer("\n", code))]
    tree = tree_sitter.Parser(_GRAMMAR).parse(_BEYOND_ASCII.sub(_ascii_stand_in, code).encode())
    found: list[Syntax] = []
    pending: list[tuple[tree_sitter.Node, str, Syntax | None]] = [(tree.root_node, "", None)]
    while pending:
        raw, role, parent = pending.pop()
        start, line = raw.start_byte, bisect_right(starts, raw.start_byte)
        place = (line, start - starts[line - 1] + 1, start, raw.end_byte)
        node = Syntax(raw.type, role, not raw.is_named, raw.is_missing, *place, code, parent)
        found.append(node)
        if parent:
            parent.children.append(node)
        pending += reversed([(child, name, node) for child, name in _children(raw)])
    # The grammar counts a comment after a statement as part of it.
    for node in reversed(found):
        node.end = node.children[-1].end if node.children else node.end
    return found[0]


def _children(raw: tree_sitter.Node) -> Iterator[tuple[tree_sitter.Node, str]]:
    cursor = raw.walk()
    has_more = cursor.goto_first_child()
    while has_more and (child := cursor.node):
        if child.type != "comment":
            yield child, cursor.field_name or ""
        has_more = cursor.goto_next_sibling()


def _ascii_stand_in(match: re.Match[str]) -> str:
    """One byte that parses as the character does, so that the parser's offsets count characters."""
    if match[0] in "\u2028\u2029":
        return "\n"
    if match[0].isspace() or match[0] == "\ufeff":
        return " "
    return "_" if f"_{match[0]}".isidentifier() else "@"


def code_of(source: Source) -> str:
    """The text with spaces for its tags, so that every place stays where it is."""
    lower = source.text.lower() if source.text.isascii() else _BEYOND_ASCII.sub(" ", source.text).lower()
    start, end = lower.index("<javascript>") + len("<javascript>"), lower.rfind("</javascript>")
    if end < 0 or source.text[end + len("</javascript>") :].strip():
        last = source.text.rstrip().split("\n")
        raise source.error("A JavaScript script must end with </javascript>.", len(last), len(last[-1]))
    return re.sub(".", " ", source.text[:start]) + source.text[start:end]


def words_of(tree: Syntax) -> str:
    """The code without its comments, as tokens with spaces between."""
    return " ".join(node.text for node in tree.walk() if not node.children)


def is_global(name: str) -> bool:
    return name.startswith("$") and name != "$"


def declared_in(body: Syntax) -> Iterator[Syntax]:
    """The names that `var` declares in a script or a function, outside the functions within it."""
    for node in body.walk(skipping=FUNCTION_KINDS):
        if node.kind == "variable_declarator":
            yield node["name"]
        elif node.kind == "for_in_statement" and node.get("kind"):
            yield node["left"]


def directives(body: Syntax) -> list[Syntax]:
    """The strings, such as "use strict", that open a script or a function."""
    found = []
    for statement in body.parts:
        if statement.kind != "expression_statement" or statement.parts[0].kind != "string":
            break
        found.append(statement)
    return found
