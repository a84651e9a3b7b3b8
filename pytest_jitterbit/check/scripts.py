"""What the compiler has against each script."""

from collections.abc import Iterator

from ..analysis.graph import Graph
from ..errors import ScriptError
from ..model.components import Component, Script
from ..script import compile_script, usage_of
from ..script.registry import FUNCTIONS, no_such_function
from ..script.running.limits import ScriptTooLargeError
from ..script.system_variables import misspelling
from .findings import Finding, location_of


def compiler_complaints(graph: Graph) -> Iterator[Finding]:
    for script, owner in graph.owners.items():
        yield from _complaints(script, owner)


def _complaints(script: Script, owner: Component) -> Iterator[Finding]:
    """The compiler stops at its first error, so the calls are looked at one by one."""
    unknown: set[str] = set()
    is_miscounted = False
    for call in usage_of(script.source).calls:
        name, count = call.name.lower(), len(call.arguments)
        if name in FUNCTIONS and not FUNCTIONS[name].accepts(count):
            is_miscounted, message = True, FUNCTIONS[name].wrong_count(count)
            yield Finding("argument-count", owner, message, location_of(call, script), True, name)
        elif name not in FUNCTIONS and name not in unknown:
            unknown.add(name)
            message = _in_one_line(no_such_function(call.name))
            yield Finding("unknown-function", owner, message, location_of(call, script), subject=name)
    for key, node in usage_of(script.source).globals.items():
        if hint := misspelling(key):
            yield Finding("misspelt-variable", owner, hint, location_of(node, script), subject=key)
    if not is_miscounted and (problem := compile_error(script, frozenset(unknown), script is not owner)):
        is_certain = not isinstance(problem, ScriptTooLargeError)
        yield Finding("syntax", owner, _in_one_line(problem), problem.location, fails=is_certain)


def compile_error(script: Script, mocked: frozenset[str], in_mapping: bool) -> ScriptError | None:
    # Many mappings share a text, and only an error needs a script's name.
    if not _error_in(script.source, "script", mocked, in_mapping):
        return None
    return _error_in(script.source, script.full_name, mocked, in_mapping)


def _error_in(source: str, name: str, mocked: frozenset[str], in_mapping: bool) -> ScriptError | None:
    try:
        compile_script(source, name, fields=frozenset() if in_mapping else None, mocked=mocked)
    except ScriptError as error:
        return error
    return None


def _in_one_line(error: ScriptError) -> str:
    return " ".join([error.message, *(each.python for each in error.remedies)])
