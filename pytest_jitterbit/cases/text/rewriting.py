"""Puts new expectations into a case file."""

import os
import shutil
from collections import Counter
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ...errors import CaseError
from ...grammar.literals import JsonDocument
from ...grammar.nodes import Node, parse
from ...grammar.parts import Fields
from ..behaviour import NOTHING_ELSE, in_short
from ..comparing import aligned, same
from .editing import Editor
from .reading import meaning_of
from .spelling import SHARED, Aliases, shared_values, spelling_of, spelt
from .writing import Keys, Writer

# Each new `expect`, by the keys that lead to the case or the action that has it.
Changes = Mapping[Keys, dict[str, Any]]


def save(path: Path, data: bytes) -> None:
    """The file is written whole or not at all."""
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"{path.name} is read-only.")
    temporary = path.with_name(f".jitterbit-{os.getpid()}")
    try:
        temporary.write_bytes(data)
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        if error.errno:
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


def rewritten(text: str, folder: Path, changes: Changes) -> tuple[str, dict[Keys, CaseError]]:
    """The new text, and what kept any change out of it."""
    if result := _checked(text, folder, changes) if changes else text:
        return result, {}
    root = parse(text, folder)
    # Their aliases would change with them.
    aliased = {each.anchor for each in root.walk() if each.is_alias}
    refused = [keys for keys in changes if _has_anchor(_node_at(root, keys), aliased)]
    items = [(keys, expect) for keys, expect in changes.items() if keys not in refused]
    if len(changes) == 1:
        refused, items = list(changes), []
    refusals = {keys: _refusal(keys, root) for keys in refused}
    # By halves, since each try reads the whole file twice.
    for half in filter(None, [items] if refused else [items[: len(items) // 2], items[len(items) // 2 :]]):
        text, more = rewritten(text, folder, dict(half))
        refusals |= more
    return text, refusals


def _refusal(keys: Keys, root: Node) -> CaseError:
    return CaseError(
        f"The expect of {keys[1]!r} can't be rewritten without changing something else. "
        "If it shares text through an alias, write that out. If the case ends in a `|` block, put an "
        "empty `expect:` above that.",
        _node_at(root, keys).line,
    )


def _has_anchor(holder: Node, anchors: set[str]) -> bool:
    inner = holder.value["expect"].walk() if "expect" in holder.keys else ()
    return any(each.anchor in anchors and not each.is_alias for each in (holder, *inner))


def _checked(text: str, folder: Path, changes: Changes) -> str | None:
    """The new text, if it reads as the old with these changes and no other."""
    root = parse(text, folder)
    wanted = meaning_of(root)
    old: dict[Keys, Any] = {}
    whole = {}
    for keys, new in changes.items():
        holder = reduce(getitem, keys, wanted)
        old[keys], holder["expect"] = holder.get("expect"), new
        if new.get(NOTHING_ELSE):
            whole[keys] = _respelt(_node_at(root, keys).value["expect"], old[keys], new)
    # A `|` block would swallow a comment below it that is indented as far.
    for writer in (Writer(literals=each, is_dense=bool(whole)) for each in (True, False)):
        try:
            shared = _with_shared_changes(text, root, whole, writer)
            current = root if shared == text else parse(shared, folder)
            editor, aliases = Editor(shared, writer), Aliases(shared_values(current))
            for keys, new in changes.items():
                node = _node_at(current, keys)
                if keys in whole:
                    editor.set_expect(node, spelling_of(node.value["expect"]), aliases.within(whole[keys]))
                else:
                    editor.set_expect(node, old[keys], new)
            if means(result := editor.result(), folder, wanted):
                return result
        except CaseError:
            continue
    return None


def means(text: str, folder: Path, wanted: Fields) -> bool:
    """What it shares counts only where it is used."""
    return same(*(_comparable(each | {SHARED: None}) for each in (wanted, meaning_of(parse(text, folder)))))


def _respelt(node: Node, old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """A key that still holds keeps its spelling."""
    short, written = spelt(in_short(new)), spelling_of(node, follow_aliases=True)
    return {
        key: written[key] if NOTHING_ELSE in old and key in old and same(old[key], new[key]) else short[key]
        for key in new
    }


def _with_shared_changes(text: str, root: Node, expects: Mapping[Keys, Any], writer: Writer) -> str:
    """A shared value that no case expects any more becomes what most of its users now expect."""
    if not (expects and (shared := shared_values(root))):
        return text
    successors: dict[str, list[Any]] = {}
    changed = {id(_node_at(root, keys).value["expect"]): new for keys, new in expects.items()}

    def follow(node: Node, new: Any = ...) -> None:
        new = changed.get(id(node), new)
        if node.is_alias and node.anchor in shared:
            successors.setdefault(node.anchor, []).append(shared[node.anchor] if new is ... else new)
        elif isinstance(node.value, dict):
            for key, child in node.value.items():
                if new is ... or (isinstance(new, dict) and key in new):
                    follow(child, ... if new is ... else new[key])
        elif isinstance(node.value, list) and new is ...:
            for child in node.value:
                follow(child)
        elif isinstance(node.value, list) and isinstance(new, list):
            for before, after in aligned(spelling_of(node, follow_aliases=True), new):
                if before is not None and after is not None:
                    follow(node.value[before], new[after])

    follow(root)
    old = spelling_of(root.value[SHARED])
    new = list(old)
    for number, item in enumerate(root.value[SHARED].value):
        if (values := successors.get(item.anchor)) and shared[item.anchor] not in values:
            commonest = Counter(map(repr, values)).most_common(1)[0][0]
            new[number] = next(each for each in values if repr(each) == commonest)
    editor = Editor(text, writer)
    editor.edit_items(root.value[SHARED], old, new)
    return editor.result()


def _comparable(data: Any) -> Any:
    """JSON is the same whether it came as text or as records."""
    if isinstance(data, JsonDocument):
        return _comparable(data.data)
    if isinstance(data, dict):
        return {key: _comparable(value) for key, value in data.items()}
    return list(map(_comparable, data)) if isinstance(data, list) else data


def _node_at(node: Node, keys: Keys) -> Node:
    for key in keys:
        # One action may stand for a list of it.
        node = node if isinstance(key, int) and not isinstance(node.value, list) else node.value[key]
    return node
