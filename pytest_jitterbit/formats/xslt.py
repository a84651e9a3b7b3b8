"""Runs XSLT 1.0, which can't reach any file or address here."""

import re
from collections.abc import Callable
from typing import Any

from lxml import etree

from ..errors import OperationError
from .xml import Element

_XSL = "{http://www.w3.org/1999/XSL/Transform}"
_NO_ACCESS = etree.XSLTAccessControl.DENY_ALL  # type: ignore[attr-defined]  # The stubs lack it.
_NODE_SETS = "http://exslt.org/common"
# libxslt passes over what later versions added, and so gives another result than the platform.
_ELEMENTS = re.compile(
    "apply-imports|apply-templates|attribute|attribute-set|call-template|choose|comment|copy|copy-of|"
    "decimal-format|element|fallback|for-each|if|key|message|namespace-alias|number|otherwise|output|param|"
    "preserve-space|processing-instruction|sort|strip-space|stylesheet|template|text|transform|value-of|"
    "variable|when|with-param"
)
_LATER_ATTRIBUTES = frozenset(("as", "separator", "xpath-default-namespace", "expand-text", "tunnel"))
_WITHOUT_SELECT = ("attribute", "comment", "message", "processing-instruction")


class BeyondXsltError(Exception):
    """A stylesheet may well run on the platform, which has XSLT 3. The text says why it doesn't here."""


def compile_stylesheet(root: Element) -> Callable[[Element], str]:
    """What turns a document into the text of its result."""
    _check_supported(root)
    try:
        stylesheet: Any = etree.XSLT(root, access_control=_NO_ACCESS)
    except etree.XSLTError as error:
        raise BeyondXsltError(f"it doesn't compile: {error}") from None

    def apply(document: Element) -> str:
        try:
            return str(stylesheet(document))
        except etree.XSLTError as error:
            # An error of libxslt's has a position, and an xsl:message has none.
            if any(entry.line for entry in stylesheet.error_log) or not _may_terminate(root):
                raise BeyondXsltError(f"it fails: {error}") from None
            raise OperationError(f"The stylesheet ended with an xsl:message: {error}") from None

    return apply


def _check_supported(root: Element) -> None:
    if (version := root.get(f"{_XSL}version") or root.get("version", "1.0")) not in ("1", "1.0"):
        raise BeyondXsltError(f"it is of version {version:.20}")
    for element in root.iter(f"{_XSL}*", f"{{{_NODE_SETS}}}*"):
        name = etree.QName(element).localname
        # Access control covers only the run, and other stylesheets would be fetched before that.
        if name in ("include", "import"):
            raise BeyondXsltError(f"it {name}s another")
        later = _LATER_ATTRIBUTES | {"select"} if name in _WITHOUT_SELECT else _LATER_ATTRIBUTES
        if not _ELEMENTS.fullmatch(name) or later.intersection(element.attrib):
            raise BeyondXsltError(f"its {name} on line {element.sourceline} needs a later version")
    for element in root.iter("*"):
        # The other modules of EXSLT are libxslt's own, and some read the real clock.
        for namespace in element.nsmap.values():
            if namespace.startswith("http://exslt.org/") and namespace != _NODE_SETS:
                raise BeyondXsltError(f"it uses the extension {namespace:.80}")


def _may_terminate(root: Element) -> bool:
    return any(each.get("terminate") == "yes" for each in root.iter(f"{_XSL}message"))
