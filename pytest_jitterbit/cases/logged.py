"""Compares a transformation's output with a file of what the real platform computed."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from ..analysis.variables import Globals
from ..effects import as_plain_data
from ..errors import CaseError, JitterbitError
from ..formats.brief import cut_short
from ..formats.csv import split_lines
from ..formats.records import JsonRecords, XmlRecords, document_in
from ..formats.xml import Element
from ..formats.xml_names import XSI, local_name
from ..grammar.files import text_in
from ..grammar.parts import Entries, at_line
from ..harmony import Harmony
from ..model.components import Script
from ..secrets.classifying import role_of
from ..secrets.gathering import Labels
from ..secrets.masking import MASK, as_shown
from ..trace.events import StepFinished
from ..trace.results import StepRun
from .comparing import same
from .differences import Where, differences

_MOST_SHOWN = 10


def logged_problems(jitterbit: Harmony, files: Entries) -> Iterator[CaseError]:
    """The log has one run of each transformation, so one run must agree."""
    trace, labels = jitterbit.trace, Labels(jitterbit.trace)
    for name, path in files.items():
        line, file = files.lines[name], Path(path)
        with at_line(line):
            step = jitterbit.project.components.find(name, "transformation")
            logged = content_of(text_in(file))
        ran = (each for each in trace.of(StepFinished) if each.step is step)
        outputs = [content_of(StepRun(trace, each).output or "") for each in ran if each.completed]
        if any(same(logged, each) for each in outputs):
            continue
        if not outputs:
            errors = [as_shown(each.error) for run in jitterbit.runs for each in run.operations if each.error]
            yield CaseError(
                f"On the platform {name!r} gave {file.name}, and here nothing. {''.join(errors[:1])}", line
            )
            continue
        # Both with their secrets masked, and with the layout of neither.
        sides = (as_plain_data(each, labels) for each in (logged, outputs[0]))
        found = [str(each) for each in differences(*sides, Where(line, file.name))]  # type: ignore[call-arg]
        shown = cut_short(found, _MOST_SHOWN, "and {} more".format)
        read = Globals(each for each in step.parts if isinstance(each, Script))
        unknown = ", ".join(f"${read.spellings[key]}" for key in read.readers if key not in read.setters)
        advice = [f"It reads {unknown}, which no log holds. See that `given` leads to the same values."]
        first = f"{name!r} doesn't give what the platform logged. An update never changes this."
        yield CaseError("\n  ".join([first, *shown, *advice * bool(unknown)]), line)


def content_of(text: str) -> object:
    """Without what is only layout: indentation, the order of JSON's keys, XML's prefixes and line ends."""
    try:
        document = document_in(text, "The output")
    except JitterbitError:
        document = None
    if isinstance(document, JsonRecords):
        return _plain(document.data)
    if isinstance(document, XmlRecords):
        return _plain({document.root.tag: _content_of_element(document.root)})
    return "\n".join(line.rstrip("\r\n") for line in split_lines(text.rstrip("\r\n")))


def _plain(data: object, name: str = "") -> object:
    """A case runs on invented credentials, so it can only be said that a field has one."""
    if isinstance(data, str):
        return MASK if data and role_of(local_name(name)) in ("password", "credential") else data
    if isinstance(data, dict):
        return {key: _plain(each, key) for key, each in data.items()}
    if isinstance(data, list):
        return [_plain(each, name) for each in data]
    return float(data) if isinstance(data, Decimal) and Decimal(repr(float(data))) == data else data


def _content_of_element(element: Element) -> object:
    attributes = {
        f"@{key!s}": str(value).rpartition(":")[2] if key == f"{{{XSI}}}type" else value
        for key, value in element.items()
    }
    if not len(element):
        return {**attributes, "text": element.text or ""} if attributes else element.text or ""
    texts = [text for text in (element.text, *(each.tail for each in element)) if text and text.strip()]
    return [*filter(None, [attributes]), *texts, *({each.tag: _content_of_element(each)} for each in element)]
