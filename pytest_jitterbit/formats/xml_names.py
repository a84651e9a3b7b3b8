"""Namespaces and tags. Unlike the reader of XML, this doesn't load lxml, so start-up may import it."""

XML = "http://www.w3.org/XML/1998/namespace"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
NIL = f"{{{XSI}}}nil"
# The prefixes that mean the same in any document, so that a path can spell them.
RESERVED_PREFIXES = {"xml": XML, "xsi": XSI}


def local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]
