"""Compiled scripts."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from ..errors import Location
from .compiling.compiler import Compiler, Probe
from .compiling.emitter import function
from .compiling.locations import LOCALS, SOURCE, locate
from .compiling.scope import field_named
from .host import ScriptHost
from .running.limits import room_to_recurse
from .syntax import nodes
from .syntax.source import Source
from .system_variables import misspelling
from .usage import Usage
from .values import Value

_TEMPLATE = "def run(host, args=(), sources=(), hits=None): pass"


class CompiledFunction(Protocol):
    """The Python function that a script becomes."""

    def __call__(
        self,
        host: ScriptHost,
        args: Sequence[Value] = (),
        sources: Sequence[Callable[[], Value]] = (),
        hits: set[int] | None = None,
    ) -> Value:
        """`sources[i]()` gives the value of `paths[i]`. `hits` collects the indexes of the probes reached."""


@dataclass(frozen=True, slots=True, eq=False)
class Program:
    """A script that is ready to run, and what is known of it beforehand.

    It holds no state, so one program serves every run, row and test. `paths` are the source paths that it
    reads, and `only_path` is set if reading one is all that it does. Coverage counts the `probes`.
    """

    name: str
    # The compiled function itself: a mapping is called for every row, so no method stands in between.
    run: CompiledFunction = field(repr=False)
    paths: tuple[str, ...]
    only_path: str | None
    probes: tuple[Probe, ...] = field(repr=False)
    # Whether it has a loop or a call that counts against the budget.
    spends: bool
    # The globals that are nearly system variables, by key, each with a hint and its place.
    misspelt: Mapping[str, tuple[str, Location]] = field(repr=False)
    # Only a watched program keeps it. Its `hits` must be a `Watch`, which is told the value of each node.
    tree: nodes.Block | None = field(default=None, repr=False)


def build(
    text: Source, usage: Usage, fields: frozenset[str], mocked: frozenset[str], traced: bool, watched: bool
) -> Program:
    """Compile Jitterbit Script, from the tree that `usage` has."""
    tree = usage.tree
    assert isinstance(tree, nodes.Block)
    compiled = partial(_compiled, text, tree, usage, fields, mocked, traced, watched)
    # Most mappings only copy a field, which the mapper does without running them.
    if watched or not (path := _copied_path(tree, fields)):
        return compiled()
    probes = (Probe(tree.statements[0].line, "", tree.statements[0].column),) if traced else ()
    return Program(text.name, _CompiledWhenCalled(compiled), (path,), path, probes, False, {})


def _copied_path(tree: nodes.Block, fields: frozenset[str]) -> str | None:
    match tree.statements:
        case [nodes.Path(path=path)]:
            return path
        case [nodes.Name(name=name)]:
            return field_named(name, fields)
    return None


def _compiled(
    text: Source,
    tree: nodes.Block,
    usage: Usage,
    fields: frozenset[str],
    mocked: frozenset[str],
    traced: bool,
    watched: bool,
) -> Program:
    compiler = Compiler(text, usage, fields, mocked, traced, watched)
    with room_to_recurse():
        run = _function_of(compiler, tree, text)
    paths, probes, misspelt = tuple(compiler.scope.paths), tuple(compiler.probes), misspelt_in(text, usage)
    return Program(text.name, run, paths, None, probes, compiler.spends, misspelt, tree if watched else None)


def misspelt_in(source: Source, usage: Usage) -> dict[str, tuple[str, Location]]:
    return {
        key: (hint, source.location(node.line, node.column))
        for key, node in usage.globals.items()
        if (hint := misspelling(key))
    }


@dataclass(slots=True)
class _CompiledWhenCalled:
    compile: Callable[[], Program]
    program: Program | None = None

    def __call__(self, *arguments: Any, **keywords: Any) -> Value:
        self.program = self.program or self.compile()
        return self.program.run(*arguments, **keywords)


def _function_of(compiler: Compiler, tree: nodes.Block, source: Source) -> CompiledFunction:
    emit = compiler.emit
    with emit.into([]) as body:
        result = emit.shared(compiler.value(tree))
        body.append(ast.Return(result.expr, **emit.at))
    with emit.into([]) as handler:
        emit.evaluate(emit.call(locate, emit.caught()))
        handler.append(ast.Raise(**emit.at))
    compiler.scope.prologue()
    emit.try_(body, Exception, handler)
    module = ast.Module([function(_TEMPLATE, emit.statements)], [])
    emit.namespace |= {SOURCE: source, LOCALS: compiler.scope.locals}
    shown = "".join(filter(str.isprintable, source.name))
    exec(compile(module, f"<jitterbit script {shown}>", "exec", dont_inherit=True), emit.namespace)
    run: CompiledFunction = emit.namespace["run"]
    return run
