"""The one place that tells Jitterbit Script from JavaScript. The rest sees a `Program` and a `Usage`."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from ..errors import ScriptError
from ..formats.script_tags import opening_tag
from . import nodes, parser, program
from .program import Program
from .source import Source
from .usage import Usage

# One transformation may have thousands of mappings. A cache too small for them all would never be hit.
_MOST_KEPT = 32_768


class Language(NamedTuple):
    """`read` gives the nodes that `Usage` needs, and `build` the program. Both raise `ScriptError`."""

    read: Callable[[Source], nodes.Node]
    build: Callable[[Source, frozenset[str], frozenset[str], bool], Program]


def _language_of(source: Source, in_mapping: bool = False, watched: bool = False) -> Language:
    if opening_tag(source.text) != "javascript":
        # A transformation has asked for its mappings' usage already. A watch needs nodes of its own.
        parsed = usage_of(source.text).tree if in_mapping and not watched else None
        return Language(parser.parse_source, partial(program.build, watched=watched, parsed=parsed))
    if in_mapping:
        raise source.error(
            "The platform allows no JavaScript in a transformation. Put it in a script, and use RunScript.",
            1,
            1,
        )
    from . import javascript

    return Language(javascript.read, javascript.build)


@lru_cache(maxsize=_MOST_KEPT)
def compile_script(
    source: str,
    name: str,
    *,
    fields: frozenset[str] | None = None,
    mocked: frozenset[str] = frozenset(),
    traced: bool = False,
    watched: bool = False,
) -> Program:
    """Compile a script, or raise a located `ScriptError`.

    A mapping has `fields`, the bare names that are source paths. Calls of the functions in `mocked`, named in
    lower case, go to the host. Text without tags is Jitterbit Script.
    """
    text = Source(source, name)
    language = _language_of(text, in_mapping=fields is not None, watched=watched)
    return language.build(text, fields or frozenset(), mocked, traced)


@lru_cache(maxsize=_MOST_KEPT)
def usage_of(source: str) -> Usage:
    text = Source(source, "script")
    try:
        return Usage(_language_of(text).read(text))
    except ScriptError:
        return Usage(None)
