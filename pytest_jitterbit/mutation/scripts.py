"""The edits of a script, in either language."""

from collections.abc import Iterator
from functools import lru_cache, partial

from ..errors import ScriptError
from ..model.components import Script
from ..script.languages import is_javascript
from ..script.syntax.source import Source
from . import jitterbit_script
from .edits import Draft
from .splices import ANYWHERE, Splice


def script_drafts(script: Script, part: str = "", is_mapping: bool = False) -> Iterator[Draft]:
    source = Source(script.source, "").text
    for splice, line, before, after in _described(source, is_mapping):
        # The paths in a mapping choose what it loops over, whether or not they are ever read.
        statement = ANYWHERE if is_mapping and splice.kind.startswith("dropped") else splice.statement
        change, point = partial(_spliced, script, splice), (script, statement)
        yield Draft(splice.kind, before, after, script, change, point, part, source, line, splice.is_wording)


def _spliced(script: Script, splice: Splice, current: object) -> dict[str, str] | None:
    return {"source": splice.applied_to(Source(script.source, "").text)} if current is script else None


def _splices_of(source: Source, is_mapping: bool) -> Iterator[Splice]:
    if not is_javascript(source):
        return jitterbit_script.splices_of(source, is_mapping)
    from . import javascript  # Its parser is slow to import.

    return javascript.splices_of(source)


@lru_cache(maxsize=8192)
def _described(text: str, is_mapping: bool) -> list[tuple[Splice, int, str, str]]:
    """Each splice with its line, and its lines before and after. A broken script has none."""
    source = Source(text, "script")
    try:
        splices = list(_splices_of(source, is_mapping))
    except ScriptError:
        return []
    described = []
    for splice in splices:
        start, end = splice.span
        head, tail = text[text.rfind("\n", 0, start) + 1 : start], text[end:].partition("\n")[0]
        before, after = (head + each + tail for each in (text[start:end], splice.text))
        if before != after:
            described.append((splice, text.count("\n", 0, start) + 1, before, after))
    return described
