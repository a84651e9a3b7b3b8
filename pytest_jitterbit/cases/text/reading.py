"""From a case file to its cases."""

from collections.abc import Mapping
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from ...errors import CaseError
from ...grammar.columns import with_rows
from ...grammar.files import encoding_of
from ...grammar.nodes import Node, parse
from ...grammar.parts import Fields
from ..format import FILE, VERSION_NUMBER
from .writing import inline, plain_data

_LARGEST = 64 * 2**20


def read_file(path: Path) -> str:
    if path.stat().st_size > _LARGEST:
        raise CaseError("A case file may be 64 MB at most. Keep large data beside it, as {file: path}.", 1)
    try:
        return path.read_bytes().decode(encoding_of(path))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CaseError("This line isn't UTF-8 text. Save the file as UTF-8.", line) from None


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def read_cases(text: str, folder: Path) -> Fields:
    """All that the file says. `folder` is where its paths start from."""
    return meaning_of(parse(text, folder), has_tables="_column" in text)


def read_data(data: Mapping[str, Any], folder: Path, has_tables: bool = True) -> Fields:
    """What a file would say if this were written to it. No line of it is known."""

    node = partial(Node, line=0, start=0, end=0, folder=folder, slips=[])

    def node_of(value: object) -> Node:
        if isinstance(value, str):
            return node(str(value), "quoted")
        if isinstance(value := plain_data(value), dict):
            children = {str(key): node_of(each) for key, each in value.items()}
            return node(children, "block", keys={key: node_of(key) for key in children})
        if isinstance(value, list):
            return node([node_of(each) for each in value], "block")
        return node(inline(value), "plain")

    return meaning_of(node_of(data), has_tables)


def meaning_of(root: Node, has_tables: bool = True) -> Fields:
    root = with_rows(root) if has_tables else root
    # A later version's keys would otherwise be reported as slips.
    if "version" in root.keys:
        VERSION_NUMBER.read(root.value["version"])
    file = FILE.read(root)
    if not file["cases"]:
        raise CaseError("The file has no cases.", file.lines["cases"])
    return file


def settings_of(shared: Fields, case: Fields) -> dict[str, Any]:
    return {**shared.get("settings", {}), **case.get("given", {}).get("settings", {})}
