"""Coverage as Cobertura XML: a package for each project, and a class for each of its parts."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from time import time
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...formats.brief import shown_from
from ...secrets.masking import Secrets
from ..printable import one_line
from .parts import Measure, Part, ScriptPart
from .summary import Entry, Summary, Tally, tally


class _Line(NamedTuple):
    number: int
    ran: bool
    branches: list[bool]


def render_cobertura(summary: Summary, root: Path, secrets: Secrets) -> str:
    """A script that was read from a file under `root` is named by its path from there."""
    document = Element("coverage", version="pytest-jitterbit", timestamp=str(int(time() * 1000)))
    SubElement(SubElement(document, "sources"), "source").text = one_line(str(root))
    packages, every_line = SubElement(document, "packages"), []
    for project, entries in summary.projects.items():
        package = SubElement(packages, "package", name=one_line(secrets.hide(project)))
        classes = SubElement(package, "classes")
        lines = [line for entry in entries for line in _add_classes(classes, entry, root, secrets)]
        _set_rates(package, lines)
        every_line += lines
    for name, counted in _set_rates(document, every_line).items():
        document.set(f"{name}-covered", str(counted.covered))
        document.set(f"{name}-valid", str(counted.total))
    indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(document, encoding="unicode")}\n'


def _add_classes(classes: Element, entry: Entry, root: Path, secrets: Secrets) -> list[_Line]:
    every_line = []
    for mapping, part in entry.parts.items():
        name = "/".join(filter(None, (entry.kind, secrets.hide(entry.title), secrets.hide(mapping))))
        file = _file(part, root) or f"{secrets.hide(entry.project)}/{name}"
        element = SubElement(classes, "class", name=one_line(name), filename=one_line(file))
        SubElement(element, "methods")
        lines = _lines(part)
        SubElement(element, "lines").extend([_line_element(line) for line in lines])
        _set_rates(element, lines)
        every_line += lines
    return every_line


def _file(part: Part, root: Path) -> str:
    if not (isinstance(part, ScriptPart) and part.file):
        return ""
    return shown_from(root, Path(part.file).absolute()).as_posix()


def _lines(part: Part) -> list[_Line]:
    reached: defaultdict[int, bool] = defaultdict(bool)
    branches: defaultdict[int, list[bool]] = defaultdict(list)
    for point, ran in part.points.items():
        reached[point.line] |= ran
        if point.measure is Measure.BRANCHES:
            branches[point.line].append(ran)
    return [_Line(number, ran, branches[number]) for number, ran in reached.items()]


def _line_element(line: _Line) -> Element:
    element = Element("line", number=str(line.number), hits=str(int(line.ran)))
    if line.branches:
        taken = tally(line.branches)
        element.set("branch", "true")
        element.set("condition-coverage", f"{100 * taken.covered // taken.total}% ({taken})")
    return element


def _set_rates(element: Element, lines: Sequence[_Line]) -> dict[str, Tally]:
    reached = tally(line.ran for line in lines)
    taken = tally(ran for line in lines for ran in line.branches)
    element.set("line-rate", _rate(reached))
    # With no branch to take, none was missed. With no line, nothing was measured.
    element.set("branch-rate", _rate(taken) if taken.total or not lines else "1")
    element.set("complexity", "0")
    return {"lines": reached, "branches": taken}


def _rate(counted: Tally) -> str:
    return f"{10_000 * counted.covered // max(counted.total, 1) / 10_000:g}"
