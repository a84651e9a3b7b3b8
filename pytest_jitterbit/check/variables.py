"""Which globals a project sets, and which its settings need."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ..analysis.graph import Graph
from ..analysis.variables import templates_of
from ..connectors.files.model import FileActivity, FileRead
from ..formats.placeholders import KEYWORDS, PLACEHOLDER
from ..model.activities import Activity
from ..model.components import Component
from ..script import usage_of
from ..script.system_variables import misspelling
from ..script.variables import variable_key
from .files import given_settings
from .findings import Finding, location_of

_SET_BY_THE_PLATFORM = ("jitterbit.", "salesforce.")
_WORD = re.compile(r"[\w.]+")


def unset_placeholders(graph: Graph) -> Iterator[Finding]:
    known = _Known(graph)
    for component in graph.components:
        for setting, text in templates_of(component) if component in graph.used else ():
            for message in known.complaints(component, setting, text):
                yield Finding("unset-placeholder", component, message)
    for script, owner in graph.owners.items():
        for each in graph.references[script] if owner in graph.used else ():
            for setting, text in given_settings(each).items() if each.target else ():
                for message in known.complaints(each.target, setting, text):
                    yield Finding("unset-placeholder", owner, message, location_of(each.literal, script))


class _Known:
    """The globals that something may set, by key, as they are spelt there."""

    def __init__(self, graph: Graph) -> None:
        self._scripts = [usage_of(script.source) for script in graph.owners]
        self._prefixes = (
            *_SET_BY_THE_PLATFORM,
            *(p for each in self._scripts for p in each.written_prefixes),
        )
        # A name in a string may be on its way to Set, and so may any word of a script that can't be read.
        self._mentioned = {variable_key(text.value) for each in self._scripts for text in each.strings}
        for script in graph.owners:
            if usage_of(script.source).tree is None:
                self._mentioned.update(_WORD.findall(script.source.lower()))
        names = [*graph.project.variables]
        names += [name for each in self._scripts for name in each.written_globals.values()]
        for each in graph.components:
            if isinstance(each, Activity) and each.role == "target":
                names += each.variables
        self._names = {variable_key(name): name for name in names}

    def complaints(self, component: Component | None, setting: str, text: str) -> Iterator[str]:
        # There, brackets quote a name or list characters.
        is_pattern = (
            isinstance(component, FileRead) and component.regular_expression and setting == "filename"
        )
        if setting == "sql" or is_pattern:
            return
        keywords = KEYWORDS if isinstance(component, FileActivity) else ()
        for name in dict.fromkeys(match[1] for match in PLACEHOLDER.finditer(text) if match[2] is None):
            key = variable_key(name)
            if slip := misspelling(key):
                yield f"[{name}] is in the {setting}. {slip}"
            if slip or key in (*keywords, *self._names, *self._mentioned) or key.startswith(self._prefixes):
                continue
            nearest = get_close_matches(key, self._names, n=1, cutoff=0.8)
            # In prose, a word in brackets is as likely to be a label, such as [URGENT].
            if nearest or setting not in ("subject", "body"):
                hint = f" Did you mean [{self._names[nearest[0]]}]?" if nearest else ""
                yield f"Nothing sets [{name}], which is in the {setting}.{hint}"
