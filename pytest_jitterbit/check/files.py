"""The files that an operation reads and writes, as far as their names can be told."""

from collections.abc import Iterator
from dataclasses import replace

from ..analysis.graph import Graph
from ..analysis.references import Reference
from ..connectors.files.model import FileActivity, FileRead, FileWrite
from ..connectors.files.places import matcher
from ..formats.placeholders import PLACEHOLDER
from ..model.components import Encrypted, Operation, Script
from ..script.syntax import nodes

# The functions that read or write a file, and the positions of the arguments that replace a setting.
_REPLACED = {
    "readfile": {"filename": 1},
    "base64encodefile": {"filename": 1},
    "filelist": {"path": 1, "filename": 2},
    "writefile": {"filename": 2},
    "sflookupalltofile": {},
    "archivefile": {},
    "dbload": {},
    "dbwrite": {},
}
_COMPUTED = "[computed{}]"


def files_used(graph: Graph, operation: Operation) -> Iterator[FileActivity]:
    parts = graph.parts[operation]
    direct = (*operation.steps, *(held for part in parts for held in part.parts))
    yield from (each for each in direct if isinstance(each, FileActivity))
    for script in parts:
        for reference in graph.references[script] if isinstance(script, Script) else ():
            # With no call, the reference is kept in a variable, and may be used for anything.
            if isinstance(reference.target, FileActivity) and reference.function in ("", *_REPLACED):
                yield replace(reference.target, **given_settings(reference))  # type: ignore[arg-type]


def given_settings(reference: Reference) -> dict[str, str]:
    """What a call puts in place of its activity's settings. A computed one is shown as a placeholder."""
    arguments = reference.call.arguments if reference.call else ()
    given = {
        setting: argument.value if isinstance(argument, nodes.String) else _COMPUTED
        for setting, position in _REPLACED.get(reference.function, {}).items()
        for argument in arguments[position : position + 1]
    }
    return {setting: text for setting, text in given.items() if text}


def reads_from(source: FileRead, target: FileWrite) -> bool:
    """Whether the source names the target's file. An encrypted folder is taken to be the same."""
    if _COMPUTED in (source.filename, target.filename) or source.regular_expression:
        return False
    folders = {_plain(each.path) for each in (source, target) if not isinstance(each.path, Encrypted)}
    return len(folders) < 2 and _fits(target.filename, source.filename)


def may_read_from(source: FileRead, target: FileWrite) -> bool:
    """Whether it does for some values of the placeholders."""
    same_name = source.regular_expression or _may_agree(source.filename, target.filename)
    if isinstance(source.path, Encrypted) or isinstance(target.path, Encrypted):
        return same_name
    return same_name and _may_agree(source.path, target.path)


def _may_agree(one: str, other: str) -> bool:
    one, other = (PLACEHOLDER.sub("*", text) for text in (one, other))
    return _fits(one, other) or _fits(other, one)


def _fits(name: str, filter: str) -> bool:
    return bool(matcher(_plain(filter), False, False)(_plain(name)))


def _plain(text: str) -> str:
    return text.replace("\\", "/").strip("/ ").lower()
