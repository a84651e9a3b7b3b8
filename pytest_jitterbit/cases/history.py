"""What the manifests beside a case file tell about a failure: what was edited, and what was renamed."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ..analysis.changes import VARIABLE, outlines_of
from ..analysis.graph import graph_of
from ..errors import CaseError, JitterbitError
from ..grammar.nodes import parse
from ..grammar.parts import Fields
from ..model.components import Encrypted
from ..project import Project, load_project
from ..secrets.stored import invent_credentials
from .manifest import MANIFESTS, Manifest, manifest_for, manifests_in
from .renaming import Renames, mentions_in


def history_of(folder: Path, export: Path) -> Manifest:
    """The manifest, brought up to this export in memory. It is empty if there is nothing to go by."""
    try:
        stored = tuple(each.read_bytes() for each in folder.glob(MANIFESTS))
        return _followed(folder, export, load_project(export).components.export, stored)
    except JitterbitError:
        return Manifest(folder)


@lru_cache(maxsize=8)
def _followed(folder: Path, export: Path, as_read: object, stored: tuple[bytes, ...]) -> Manifest:
    """The last two arguments change whenever the files do."""
    if not stored:
        return Manifest(folder)
    project = load_project(export)
    outlines = outlines_of(graph_of(invent_credentials(project)))
    manifest = manifest_for(folder, project.name, outlines)
    manifest.follow(outlines)
    return manifest


def old_names(path: Path, text: str, case: str, export: Path) -> Iterator[CaseError]:
    """Each name that a case or its file's `given` still has for something that was renamed."""
    manifest = history_of(path.parent, export)
    if not manifest.renamed:
        return
    renames, authorship = Renames(load_project(export), manifest.addresses), manifest.files.get(path.name)
    told = set()
    for each in mentions_in(parse(text, path.parent)):
        if each.case in ("", case) and each.node.value not in told and (new := renames.new_name(each)):
            told.add(each.node.value)
            is_generated = authorship and each.case in ("", *authorship.cases)
            advice = "Generate again, which renames it here." if is_generated else "Write that in its place."
            yield CaseError(f"{each.node.value!r} is now called {new!r}. {advice}", each.node.line)


def refuse_stale_samples(path: Path, given: Fields, project: Project, export: Path) -> None:
    """A sample for a project variable that had no value would hide the one that it has got since."""
    for name, line in given.get("variables", Fields()).lines.items():
        if (value := project.variables.get(name, "")) == "" or isinstance(value, Encrypted):
            continue
        address = f"{VARIABLE} {name!r}"
        for stored in (each for each in manifests_in(path.parent) if path.name in each.files):
            if stored.components.get(address) != history_of(path.parent, export).components.get(address):
                raise CaseError(
                    f"The export has a new value for {name!r}, which this one hides. Generate again.", line
                )


def note_update(path: Path, old: str, new: str) -> None:
    """An update is no person's work, so what generating wrote is still its own."""
    for manifest in manifests_in(path.parent):
        if authorship := manifest.files.get(path.name):
            authorship.carry_over(old, new)
            manifest.save()


def note_acceptance(folder: Path, export: Path, passed: set[str]) -> None:
    """Once all the generated files hold for an export, its edits explain no later failure."""
    manifest = history_of(folder, export)
    if manifest.files and passed >= {name for name in manifest.files if (folder / name).exists()}:
        manifest.edited.clear()
        manifest.save()
