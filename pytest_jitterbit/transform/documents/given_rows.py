"""The rows that a case gives to a source of delimited text."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ...analysis.flow import layout_read, takers
from ...engine.api import Connector, connector_for
from ...engine.document import Document
from ...errors import OperationError, suggestion
from ...formats.csv import CsvReader, split_lines
from ...formats.wire import wire_text
from ...model.activities import Activity, TextOptions
from ...model.catalog import Catalog
from ...model.components import Operation
from ...model.transformation import Delimited
from .delimited import write_rows


class Layout(NamedTuple):
    """How one step reads delimited text: its columns, and the lines that are skipped."""

    columns: Delimited
    options: TextOptions

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.columns.fields]

    def text_of(self, rows: Iterable[Mapping[str, object]]) -> str:
        """A column that a row leaves out is empty."""
        names = self.names
        cells = [[wire_text(row.get(name)) for name in names] for row in rows]
        text = write_rows(self.columns, [names] * self.options.ignore_first + cells, "\n")
        return text + "End of file\n" * self.options.ignore_last


def options_at(operation: Operation, position: int, connectors: Sequence[Connector]) -> TextOptions:
    """Those by which a step reads its source's text. The target may have a say in them."""
    source = next((each for each in operation.steps[:position][::-1] if isinstance(each, Activity)), None)
    documents = [Document("", origin=source)]
    for target in [each for each in operation.steps[position:] if isinstance(each, Activity)][:1]:
        documents = connector_for(target, connectors).adjust_source(target, documents)
    return origin.text if (origin := documents[0].origin) else TextOptions()


def layouts_of(source: Activity, catalog: Catalog, connectors: Sequence[Connector]) -> list[Layout]:
    """In the order of their operations' names, which every export of the project has alike."""
    places = sorted(catalog.places(source), key=str)
    readers = [(operation, at) for operation, position in places for at in takers(operation, position)]
    return [
        Layout(columns, options_at(*each, connectors)) for each in readers if (columns := layout_read(*each))
    ]


def layout_for(names: Iterable[str], layouts: list[Layout]) -> Layout:
    """The one that has most of these columns, and fewest others."""
    given = set(names)
    return max(layouts, key=lambda each: (len(given.intersection(each.names)), -len(each.names)))


def as_read(content: Any, source: Activity, catalog: Catalog, connectors: Sequence[Connector]) -> Any:
    """Rows by column name become text. Text is refused if a row lacks columns, which would read as null."""
    if isinstance(content, Mapping):
        return {path: as_read(each, source, catalog, connectors) for path, each in content.items()}
    if not (isinstance(content, str) and (layouts := layouts_of(source, catalog, connectors))):
        return content
    if (rows := _rows_in(content)) is None:
        problems = [_short_row(content, each) for each in layouts]
        if all(problems):
            raise ValueError(f"For {source.name!r}, {problems[0]}")
        return content
    names = {name: None for row in rows for name in row}
    layout = layout_for(names, layouts)
    for name in (each for each in names if each not in layout.names):
        raise ValueError(f"{source.name!r} is read with no column {name!r}.{suggestion(name, layout.names)}")
    return layout.text_of(rows)


def _rows_in(content: str) -> list[dict[str, object]] | None:
    """A case's list has become JSON by now."""
    try:
        rows = json.loads(content, parse_float=str, parse_int=str) if content.startswith("[") else None
    except ValueError:
        return None
    return rows if isinstance(rows, list) and all(isinstance(each, dict) for each in rows) else None


def _short_row(text: str, layout: Layout) -> str:
    """The run itself fails on a row that is too wide, or that has no delimiter."""
    columns, options = layout
    reader = CsvReader(
        options.kept(split_lines(text.rstrip("\r\n"))),
        "the text",
        skipped=options.ignore_first,
        delimiter=columns.delimiter,
        qualifier=columns.qualifier,
    )
    try:
        width = next((len(row) for row in reader if 1 < len(row) < len(columns.fields)), 0)
    except OperationError:
        return ""
    if not width:
        return ""
    return (
        f"{reader.place} has {width} fields, and it is read as {len(columns.fields)}: "
        f"{', '.join(layout.names)}. Give the rows by column name, as in [{{{layout.names[0]}: value}}]. "
        "If the row is short on purpose, write {text: ..., encoding: utf-8}."
    )
