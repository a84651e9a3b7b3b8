"""XML Schemas, as trees. Only the schema files inside the export are read."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import count
from urllib.parse import unquote

from lxml import etree

from ..analysis.references import closure
from ..errors import UnsupportedError
from ..formats.xml_names import XML
from ..model.transformation import SchemaNode
from .files import Element, ExportFiles
from .structures import value_type, with_children

_XSD = "http://www.w3.org/2001/XMLSchema"
_IN_XSD = f"{{{_XSD}}}"
_MAX_DEFINITION_DEPTH = 100
_MAX_PARTICLES = 50_000

# A namespace and a local name.
Name = tuple[str, str]


class IncompleteSchemaError(UnsupportedError):
    """A schema lacks a part. Trees are made on demand, so this may show only when a transformation runs."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"A transformation can't be run because {reason}. Add the missing schema file to the project, "
            "or mock the transformation."
        )
        self.reason = reason


class _Resolver(etree.Resolver):
    """Answers for every location, so that libxml2 never looks for a file itself."""

    def __init__(self, text: Callable[[str], bytes]) -> None:
        self._text = text

    def resolve(self, url: str, public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string(self._text(url), context, base_url=url)


class SchemaFiles:
    """An export's XSD files, each parsed once."""

    def __init__(self, files: ExportFiles) -> None:
        self._files = files
        self._parse = cache(files.xml)
        self._compiled = cache(self._compile)
        self.root = cache(self._root)
        self._by_filename = {
            posixpath.basename(entry): entry for entry in sorted(files.entries) if entry.startswith("files/")
        }

    def _root(self, filename: str, element: str, wildcards: bool) -> SchemaNode | None:
        """The tree of a global element, given as `name` or `{namespace}name`.

        With `wildcards`, each `any` and `anyAttribute` is a node without a name.
        """
        entry = self._entry("files", filename)
        if entry is None or not entry.lower().endswith(".xsd"):
            return None
        schema = _Schema(self._files, entry, wildcards)
        pending, seen = [(entry, "")], set()
        while pending:
            entry, namespace = pending.pop()
            if entry in seen:
                continue
            seen.add(entry)
            document = self._parse(entry)
            # A file with no namespace of its own takes that of the file that includes it.
            namespace = document.get("targetNamespace", namespace)
            schema.add(document, namespace)
            for link in document.iterchildren(f"{_IN_XSD}include", f"{_IN_XSD}import"):
                if linked := self._entry(posixpath.dirname(entry), link.get("schemaLocation", "")):
                    pending.append((linked, namespace if _tag(link) == "include" else ""))
        return schema.root(element)

    def validator(self, filename: str) -> Callable[[Element], str] | None:
        entry = self._entry("files", filename)
        return partial(self._violation, entry) if entry and entry.lower().endswith(".xsd") else None

    def _violation(self, entry: str, document: Element) -> str:
        schema = self._compiled(entry)
        return "" if schema.validate(document) else str(schema.error_log).partition("\n")[0].split(": ", 1)[1]

    def _compile(self, entry: str) -> etree.XMLSchema:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        parser.resolvers.add(_Resolver(self._text))
        try:
            return etree.XMLSchema(etree.fromstring(self._text(entry), parser, base_url=entry))
        except etree.XMLSchemaParseError as error:
            raise IncompleteSchemaError(f"its source can't be validated against {entry} ({error})") from None

    def _text(self, location: str) -> bytes:
        entry = self._entry(".", unquote(location))
        return etree.tostring(self._parse(entry)) if entry else f'<schema xmlns="{_XSD}"/>'.encode()

    def _entry(self, folder: str, location: str) -> str | None:
        """Uploading flattens folders and URLs, so the file's name alone is the second choice."""
        entry = posixpath.normpath(f"{folder}/{location}")
        return entry if entry in self._files.entries else self._by_filename.get(posixpath.basename(location))


def _tag(element: Element) -> str:
    return element.tag.removeprefix(_IN_XSD)


def _repeats(particle: Element) -> bool:
    return particle.get("maxOccurs", "1") not in ("0", "1")


def _repeated(node: SchemaNode, particle: Element) -> SchemaNode:
    in_turn = _tag(particle) in ("sequence", "group") and not node.repeats
    return replace(node, repeats=True, sequence=particle if in_turn else node.sequence)


def _derivation(definition: Element) -> Element | None:
    """The extension or restriction that gives a type its base."""
    for owner in (definition, *definition.iterchildren(f"{_IN_XSD}*")):
        for child in owner.iterchildren(f"{_IN_XSD}extension", f"{_IN_XSD}restriction"):
            return child
    return None


class _Schema:
    """A schema file, with those that it includes and imports."""

    def __init__(self, files: ExportFiles, entry: str, wildcards: bool) -> None:
        self._error = partial(files.error, entry)
        self._entry = entry
        self._wildcards = wildcards
        self._namespaces: dict[Element, str] = {}
        self._globals: dict[tuple[str, Name], Element] = {}
        # The types that extend a type, and the elements that can stand in for an element.
        self._variants: dict[tuple[str, Name], list[Element]] = defaultdict(list)
        # A large schema uses each of its elements and types in many places.
        self._node = cache(self._read_node)
        self._content = cache(self._read_content)
        self._children = cache(self._read_children)

    def add(self, document: Element, namespace: str) -> None:
        self._namespaces[document] = namespace
        for definition in document.iterfind("*[@name]"):
            kind = "type" if _tag(definition).endswith("Type") else _tag(definition)
            self._globals.setdefault((kind, self._name(definition)), definition)
            if _tag(definition) == "complexType" and (derivation := _derivation(definition)) is not None:
                self._variants["type", self._reference(derivation, "base")].append(definition)
            elif definition.get("substitutionGroup"):
                self._variants["element", self._reference(definition, "substitutionGroup")].append(definition)

    def root(self, element: str) -> SchemaNode | None:
        namespace, _, name = element.removeprefix("{").rpartition("}")
        for (kind, found), declaration in self._globals.items():
            if kind == "element" and found[1] == name and namespace in ("", found[0]):
                return self._node(declaration)
        return None

    def _read_node(self, declaration: Element) -> SchemaNode:
        """The node for an element or an attribute."""
        document, kind = declaration.getroottree().getroot(), _tag(declaration)
        form = declaration.get("form", document.get(f"{kind}FormDefault"))
        qualified = form == "qualified" or declaration.getparent() is document
        built_in, *choices = self._value_type(declaration)
        return SchemaNode(
            declaration.get("name", ""),
            attribute=kind == "attribute",
            type=value_type(built_in),
            xsd_type=built_in,
            namespace=self._namespaces[document] if qualified else "",
            expand=partial(self._children, declaration) if kind == "element" else tuple,
            required=True,
            choices=tuple(choices),
        )

    def _read_children(self, element: Element) -> list[SchemaNode]:
        element = self._typed(element)
        if not element.get("type"):
            return self._content(element)
        definition = self._definition("type", element, "type")
        if definition is None:
            return []
        family = self._family("type", definition)
        # Where a type has derived ones, paths may name the type that they mean.
        types = [
            SchemaNode(
                member.get("name", ""),
                virtual=True,
                derived=member is not definition,
                type=value_type(self._built_in_type(member)),
                xsd_type=self._built_in_type(member),
                namespace=self._name(member)[0],
                expand=partial(self._content, member),
            )
            for member in (family if len(family) > 1 else ())
        ]
        return self._content(definition) + types

    def _read_content(self, definition: Element) -> list[SchemaNode]:
        """One node for each name that a path can hold."""
        nodes: dict[tuple[str, bool], SchemaNode] = {}
        for node in self._particles(definition, count(1), count(), 0):
            first = nodes.setdefault((node.name, node.attribute), node)
            # A restriction declares again the attributes that it changes, and lang comes before xml:lang.
            if node.attribute and node.namespace in ("", first.namespace):
                nodes[node.name, True] = node
        return list(nodes.values())

    def _particles(
        self, parent: Element, choices: Iterator[int], visits: Iterator[int], depth: int
    ) -> Iterator[SchemaNode]:
        inside = partial(self._particles, choices=choices, visits=visits, depth=depth + 1)
        for part in parent:
            if depth > _MAX_DEFINITION_DEPTH or next(visits) > _MAX_PARTICLES:
                raise self._error("has a type that is defined in terms of itself, or is too large.")
            kind, nodes = _tag(part), []
            if kind in ("element", "attribute"):
                nodes = self._declared(part) if part.get("ref") else [self._node(part)]
            elif kind in ("any", "anyAttribute") and self._wildcards:
                nodes = [SchemaNode("", attribute=kind == "anyAttribute")]
            elif kind == "choice":
                nodes = [with_children(SchemaNode(str(next(choices)), virtual=True), list(inside(part)))]
            elif kind in ("group", "attributeGroup"):
                group = self._definition(kind, part, "ref")
                nodes = [] if group is None else list(inside(group))
            elif kind in ("extension", "restriction"):
                base = self._definition("type", part, "base") if part.get("base") else None
                inherited = () if base is None else inside(base)
                nodes = [node for node in inherited if kind == "extension" or node.attribute]
                nodes += inside(part)
            elif kind in ("complexType", "complexContent", "simpleContent", "sequence", "all"):
                nodes = list(inside(part))
            if part.get("minOccurs") == "0" or (kind == "attribute" and part.get("use") != "required"):
                nodes = [replace(node, required=False) for node in nodes]
            yield from (_repeated(node, part) if _repeats(part) else node for node in nodes)

    def _declared(self, use: Element) -> list[SchemaNode]:
        """The global element or attribute that is referred to, and its substitutes."""
        kind, name = _tag(use), self._reference(use, "ref")
        declaration = self._definition(kind, use, "ref")
        if declaration is None:
            # A path can write xml:lang either way.
            spellings = [name[1], f"xml:{name[1]}"] if name[0] == XML else [name[1]]
            return [SchemaNode(each, attribute=kind == "attribute", namespace=name[0]) for each in spellings]
        return [self._node(each) for each in self._family(kind, declaration)]

    def _family(self, kind: str, head: Element) -> list[Element]:
        """A global definition, its variants, and theirs."""
        return closure([head], lambda member: self._variants[kind, self._name(member)])

    def _typed(self, element: Element) -> Element:
        """The declaration that gives an element its type. A substitute with none has that of its head."""
        for _ in range(_MAX_DEFINITION_DEPTH):
            has_type = element.get("type") or any(_tag(child).endswith("Type") for child in element)
            if has_type or not element.get("substitutionGroup"):
                break
            element = self._globals.get(("element", self._reference(element, "substitutionGroup")), element)
        return element

    def _built_in_type(self, owner: Element) -> str:
        return self._value_type(owner)[0]

    def _value_type(self, owner: Element) -> list[str]:
        """Follows types and their bases down to a built-in one. After it come any values that they list."""
        owner, listed = self._typed(owner), list[str]()
        for _ in range(_MAX_DEFINITION_DEPTH):
            key, step = "type", None
            if not owner.get("type"):
                inline = (child for child in owner if _tag(child).endswith("Type"))
                key, step = "base", _derivation(next(inline, owner))
                if step is None:
                    break
                listed = listed or [each.get("value", "") for each in step.iterfind(f"{_IN_XSD}enumeration")]
            name = self._reference(owner if step is None else step, key)
            if ("type", name) not in self._globals:
                return [name[1] if name[0] == _XSD else "string", *listed]
            owner = self._globals["type", name]
        return ["string"]

    def _definition(self, kind: str, user: Element, key: str) -> Element | None:
        """What the attribute `key` refers to, or None if that is built in."""
        name = self._reference(user, key)
        if name[0] in (_XSD, XML):
            return None
        if (kind, name) not in self._globals:
            raise IncompleteSchemaError(
                f"the export doesn't hold the {kind} {user.get(key)} of {self._entry}"
            )
        return self._globals[kind, name]

    def _name(self, definition: Element) -> Name:
        return self._namespaces[definition.getroottree().getroot()], definition.get("name", "")

    def _reference(self, user: Element, key: str) -> Name:
        prefix, _, name = user.get(key, "").rpartition(":")
        namespace = XML if prefix == "xml" else user.nsmap.get(prefix or None)
        return namespace or self._name(user)[0], name
