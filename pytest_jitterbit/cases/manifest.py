"""What generating keeps beside its case files: the export as it then was, and which parts it wrote itself."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from ..analysis.changes import Changes, Outline, Outlines, changes_between, kind_and_name
from ..errors import JitterbitError
from .authorship import Authorship
from .text.rewriting import save

_VERSION = 1
MANIFESTS = "generated*.jitterbit.json"
_ABOUT = "Written by pytest --jitterbit-generate. Commit it with the case files, and don't edit it."


@dataclass
class Manifest:
    """`renamed` leads from each former address to the present one, the oldest first.

    `edited` has the components that have changed since the cases were last brought up to date.
    """

    path: Path
    project: str = ""
    components: dict[str, Outline] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    edited: set[str] = field(default_factory=set)
    files: dict[str, Authorship] = field(default_factory=dict)
    # The folder of the user's own files, from this one.
    samples: str = ""

    def follow(self, outlines: Outlines) -> Changes:
        """Take in the export as it now is."""
        changes = changes_between(self.components, outlines)
        now = changes.renamed
        former = {old: now.get(new, new) for old, new in self.renamed.items()} | now
        self.renamed = {old: new for old, new in former.items() if old not in outlines and new in outlines}
        edited = {*(now.get(each, each) for each in self.edited), *changes.edited}
        self.edited = {
            each for each in (*edited, *(changes.added if self.components else ())) if each in outlines
        }
        self.components = dict(outlines)
        for file in self.files.values():
            file.operation = now.get(file.operation, file.operation)
        return changes

    @property
    def addresses(self) -> dict[str, str]:
        """Each that there has been, with the one that the component has now."""
        return {each: each for each in self.components} | self.renamed

    @property
    def first_names(self) -> dict[str, str]:
        return {new: kind_and_name(old)[1] for old, new in reversed(self.renamed.items())}

    def save(self) -> None:
        """With a line for each component and each case, so that git shows little when little has changed."""
        data: dict[str, Any] = {
            "about": _ABOUT,
            "version": _VERSION,
            "project": self.project,
            **({"samples": self.samples} if self.samples else {}),
            "edited": sorted(self.edited),
            "renamed": self.renamed,
            "files": {
                name: [each.operation, each.cases, " ".join(sorted(each.marks))]
                for name, each in sorted(self.files.items())
            },
            "components": {address: [digest, *links] for address, (digest, links) in self.components.items()},
        }
        sections = (f" {_json(key)}: {_by_lines(each)}" for key, each in data.items())
        text = "{\n" + ",\n".join(sections) + "\n}"
        if not (self.path.exists() and self.path.read_text(encoding="utf-8-sig") == text + "\n"):
            save(self.path, f"{text}\n".encode())


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)


def _by_lines(data: object) -> str:
    if not (data and isinstance(data, dict)):
        return _json(data)
    return "{\n" + ",\n".join(f"  {_json(key)}: {_json(each)}" for key, each in data.items()) + "\n }"


def manifests_in(folder: Path) -> Iterator[Manifest]:
    for path in sorted(folder.glob(MANIFESTS)):
        try:
            data = json.loads(path.read_bytes())
            if data["version"] > _VERSION:
                raise JitterbitError(f"{path} was written by a later pytest-jitterbit. Upgrade the plugin.")
            components = {
                key: Outline(digest, tuple(links)) for key, (digest, *links) in data["components"].items()
            }
            files = {
                name: Authorship(operation, cases, set(marks.split()))
                for name, (operation, cases, marks) in data["files"].items()
            }
            edited, samples = set(data["edited"]), data.get("samples", "")
            yield Manifest(path, data["project"], components, data["renamed"], edited, files, samples)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise JitterbitError(
                f"{path} can't be read ({error}). Restore it from git. If you delete it instead, generating "
                "takes every case for one of yours, and only adds to them."
            ) from None


def manifest_for(folder: Path, name: str, outlines: Outlines) -> Manifest:
    """Several projects may share a folder, and a project may be renamed. With none that fits, it is new."""

    def likeness(manifest: Manifest) -> float:
        shared = len(manifest.components.keys() & outlines.keys())
        return (manifest.project == name) + shared / max(len(manifest.components), len(outlines), 1)

    best = max(manifests_in(folder), key=likeness, default=None)
    if best is None or likeness(best) <= 0.5:
        paths = (folder / MANIFESTS.replace("*", f"_{number}" if number > 1 else "") for number in count(1))
        best = Manifest(next(each for each in paths if not each.exists()))
    best.project = name
    return best
