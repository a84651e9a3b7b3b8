"""The one place that tells Jitterbit Script from JavaScript. The rest sees a `Program` and a `Usage`."""

from functools import lru_cache

from ..errors import ScriptError
from ..formats.script_tags import opening_tag
from . import program
from .program import Program
from .syntax import nodes, parser
from .syntax.source import Source
from .usage import Usage

# One transformation may have thousands of mappings. A cache too small for them all would never be hit.
_MOST_KEPT = 32_768


def is_javascript(source: Source) -> bool:
    return opening_tag(source.text) == "javascript"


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
    if not is_javascript(text):
        # As a rule its usage is asked for too, and one parse serves both. A watch needs nodes of its own,
        # and an error needs the script's name.
        usage = usage_of(source)
        if watched or usage.tree is None:
            usage = Usage(parser.parse(text))
        return program.build(text, usage, fields or frozenset(), mocked, traced, watched)
    if fields is not None:
        raise text.error(
            "The platform allows no JavaScript in a transformation. Put it in a script, and use RunScript.",
            1,
            1,
        )
    from . import javascript

    return javascript.build(text, mocked, traced)


@lru_cache(maxsize=_MOST_KEPT)
def usage_of(source: str) -> Usage:
    text = Source(source, "script")
    try:
        return Usage(_tree_of(text))
    except ScriptError:
        return Usage(None)


def _tree_of(source: Source) -> nodes.Node:
    if not is_javascript(source):
        return parser.parse(source)
    from . import javascript

    return javascript.read(source)
