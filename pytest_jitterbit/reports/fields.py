"""The field map: where each field that leaves a project comes from, as a table for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from ..analysis.graph import Graph
from ..analysis.lineage import Delivery, Origin, deliveries
from ..analysis.variables import globals_of
from ..model.activities import Activity
from ..model.catalog import noun
from ..model.components import Component
from ..model.project import BaseProject
from ..script.variables import variable_key
from ..secrets.stored import invent_credentials
from .printable import one_line

COLUMNS = (
    "Folder",
    "Operation",
    "System",
    "Target",
    "Field",
    "Comes from",
    "Looked up by",
    "Depends on",
    "Through",
)
_ALL = "(all the data)"
_MOST_CONSTANTS = 6
# Excel takes no more in one cell.
_LONGEST_CELL = 32_000
_STARTS_A_FORMULA = ("=", "+", "-", "@")


def field_rows(project: BaseProject) -> list[tuple[str, ...]]:
    """With a text for each of the `COLUMNS`."""
    return list(dict.fromkeys(_Rows(Graph(invent_credentials(project)))))


def as_csv(rows: Iterable[tuple[str, ...]]) -> bytes:
    """The byte order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *(map(_cell, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _cell(text: str) -> str:
    text = one_line(text.replace("\t", r"\t")).strip()
    text = text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
    return f"'{text}" if text.startswith(_STARTS_A_FORMULA) else text


class _Rows:
    """Puts each delivery into words."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._variables = {variable_key(name): name for name in graph.project.variables}

    def _name_of(self, source: Component) -> str:
        is_shared = self._graph.project.components.matches(source.name, noun(source))[1:]
        return source.full_name if is_shared else source.name

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        for delivery, mix in sorted(
            deliveries(self._graph).items(), key=lambda each: each[0].operation.full_name
        ):
            values, keys = mix.origins(), mix.origins("key")
            ways = (way for (_, role), way in mix.flows.items() if role == "value")
            yield (
                delivery.operation.folder,
                delivery.operation.name,
                _system(delivery.target),
                _target(delivery),
                delivery.name or _ALL,
                self._listed(values) or self._listed(values, even_gaps=True) or "nothing",
                self._listed(each for each in keys if each not in values),
                self._listed(each for each in mix.origins("condition") if each not in keys),
                " > ".join(_in_order(ways)),
            )

    def _listed(self, origins: Iterable[Origin], even_gaps: bool = False) -> str:
        """The fields of one source are named together, and constants come last."""
        groups: dict[str, list[str]] = {}
        for origin in dict.fromkeys(origins):
            heading, name = self._named(origin)
            if even_gaps or heading not in ("unset", "nothing"):
                groups.setdefault(heading, []).append(name)
        if constants := groups.pop("constant", []):
            rest = len(constants) - _MOST_CONSTANTS
            groups["constant"] = constants[:_MOST_CONSTANTS] + ([f"and {rest} more"] if rest > 0 else [])
        return " | ".join(
            f"{heading}: {', '.join(dict.fromkeys(names))}" for heading, names in groups.items()
        )

    def _named(self, origin: Origin) -> tuple[str, str]:
        kind, name, source = origin
        if kind == "field" and source:
            is_response = isinstance(source, Activity) and source.role != "source"
            heading = self._name_of(source)
            return f"response of {heading}" if is_response else heading, name or _ALL
        if kind == "look-up" and source:
            return f"look-up in {_system(source) or source.full_name}", name
        if kind != "variable":
            return kind, name
        if name in self._variables:
            return "project variable", self._variables[name]
        spelling = globals_of(self._graph).spellings.get(name, name)
        return "platform" if name.startswith("jitterbit.") else "unset", f"${spelling}"


def _in_order(ways: Iterable[tuple[str, ...]]) -> list[str]:
    """Each stop once, and where ways meet, after all that leads to it."""
    stops = [stop for way in ways for stop in way]
    return list(dict.fromkeys(reversed(stops)))[::-1]


def _system(target: Component | str) -> str:
    if isinstance(target, str):
        return ""
    endpoint = target.endpoint if isinstance(target, Activity) else target
    return getattr(endpoint, "adapter", "email" if target.kind == "email" else "")


def _target(delivery: Delivery) -> str:
    target = delivery.target
    name = (
        target if isinstance(target, str) else target.full_name if target.kind == "endpoint" else target.name
    )
    return f"{name} ({delivery.subject})" if delivery.subject else name
