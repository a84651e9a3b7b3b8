"""JavaScript, on an embedded engine. Nothing imports this until it meets such a script."""

from ...errors import ScriptError
from ..program import Program, misspelt_in
from ..syntax import nodes
from ..syntax.source import Source
from ..usage import Usage
from . import es5
from .functions import BUILT_IN, check_call
from .instrument import Instrumented
from .outline import outline
from .session import Prepared
from .syntax import Syntax, code_of, declared_in, is_global, words_of


def parse_script(source: Source) -> Syntax:
    """The script's own syntax tree, or a located `ScriptError`."""
    return es5.read(code_of(source), source)


def read(source: Source) -> nodes.Block:
    return outline(parse_script(source))


def build(source: Source, mocked: frozenset[str], traced: bool) -> Program:
    tree = parse_script(source)
    usage = Usage(outline(tree))
    for call in usage.calls:
        try:
            check_call(call.name, len(call.arguments), mocked)
        except ScriptError as error:
            error.location = source.location(call.line, call.column)
            raise
    script = Instrumented(tree, traced=traced)
    declared = frozenset(each.text for each in declared_in(tree) if is_global(each.text))
    stand_ins = frozenset(call.name for call in usage.calls).difference(BUILT_IN)
    run = Prepared(source, script, words_of(tree), declared, stand_ins, mocked).run
    return Program(source.name, run, (), None, tuple(script.probes), True, misspelt_in(source, usage))
