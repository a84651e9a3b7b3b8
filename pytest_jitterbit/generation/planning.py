"""Decides which files a suite has, and the search from which each comes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..analysis.changes import by_address
from ..analysis.graph import Graph
from ..cases.manifest import Manifest, manifests_in
from ..cases.migrating import without_ids
from ..cases.text.heading import HEADING, OLD_HEADING
from ..cases.text.reading import read_cases, read_file
from ..errors import CaseError
from ..model.components import Component, Operation
from ..trials.starts import Start, roots_named, starts_from
from .naming import file_name, slug


class Planned(NamedTuple):
    """A file whose operation has gone has no `start`."""

    name: str
    start: Start | None


def plan(graph: Graph, manifest: Manifest, only: Sequence[str]) -> list[Planned]:
    folder, components = manifest.path.parent, by_address(graph)
    listed = {name: components.get(each.operation) for name, each in manifest.files.items()}
    files = dict(_unlisted(graph, folder)) | listed
    names = {each: name for name, each in files.items() if isinstance(each, Operation)}
    planned, roots = [], roots_named(graph, only)
    if not only:
        planned += [Planned(name, None) for name, each in listed.items() if each is None]
        # An operation keeps its file even if another has begun to start it.
        roots += [each for each, name in names.items() if (folder / name).exists()]
    taken = {each.name.lower() for each in folder.glob("*")} | set(listed)
    for start in starts_from(graph, roots):
        name = names.get(start.entry) or file_name(f"test_{slug(start.entry.name)}", taken)
        taken.add(name)
        planned.append(Planned(name, start))
    return planned


def _unlisted(graph: Graph, folder: Path) -> Iterator[tuple[str, Component | None]]:
    """The generated files that no manifest lists, each with the operation that its first case runs."""
    listed = {name for each in manifests_in(folder) for name in each.files}
    for path in sorted(folder.glob("test_*.jitterbit.yaml"), reverse=True):
        with suppress(CaseError):
            text = "" if path.name in listed else read_file(path)
            if HEADING.search(text) or OLD_HEADING.search(text):
                first, *_ = read_cases(without_ids(text, graph.project), folder)["cases"].values()
                name = first["run"][0].get("operation") or first["run"][0].get("api", "")
                named = graph.project.components.matches(name, "operation")
                yield path.name, named[0] if len(named) == 1 else None
