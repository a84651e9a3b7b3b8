"""Reads XML."""

from lxml import etree

from ..errors import OperationError, SimulationError, UnsupportedError

Element = etree._Element

# libxml2's codes for refusing a document that may well be sound. Not every lxml has names for them.
_PARSER_LIMITS = {
    1,  # An internal error, which is how versions before 2.13 report a limit.
    2,  # No memory.
    32,  # An encoding that it lacks.
    89,  # Entities that expand too far.
    99,  # A namespace that isn't a strict URI.
    110,  # A name that is too long.
    114,  # Any other limit, such as the depth of nesting.
    513,  # An id that occurs twice.
    539,  # An xml:id that isn't a name.
}


def read_xml(data: str | bytes, name: str, keep_comments: bool = False) -> Element:
    """The root. Bytes are in the encoding that they declare. `name` starts any error's message."""
    parser = etree.XMLParser(
        encoding="utf-8" if isinstance(data, str) else None,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=not keep_comments,
        remove_pis=not keep_comments,
    )
    if isinstance(data, str):
        data = data.removeprefix("\ufeff").encode(errors="surrogatepass")
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if error.code in _PARSER_LIMITS:  # type: ignore[attr-defined]  # The stubs lack it.
            raise SimulationError(f"{name} is past what the simulator's XML parser reads: {error}") from None
        raise OperationError(f"{name} isn't well-formed XML: {error}") from None
    for entity in root.iter(etree.Entity):
        raise UnsupportedError(
            f"{name} uses the entity {entity.text}, and entities aren't resolved in the simulator."
        )
    return root
