"""Reads and writes delimited text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from ...engine.api import Host
from ...engine.document import Document
from ...engine.encodings import read_text
from ...errors import OperationError, UnsupportedError
from ...formats.csv import CsvReader, split_lines
from ...model.transformation import Delimited, Field
from ..mapping.source import Stream


class Rows(Stream):
    """The records of one file."""

    def __init__(self, host: Host, document: Document, layout: Delimited, trim: bool) -> None:
        text, options = read_text(host, document), document.options
        lines = split_lines(text)
        while lines and not lines[-1].strip():
            lines.pop()
        self._lines = options.kept(lines)
        self._skipped = options.ignore_first
        self._layout = layout
        self._name = document.name or "The source"
        self._trim = trim
        self._system = host.system
        self._has_nul = "\0" in text
        if layout.escape_sequences and "\\" in text:
            self._refuse(
                rf"\\[nrt\\{re.escape(layout.delimiter + layout.qualifier)}]",
                "{}, and its text format has escape sequences on. It isn't known how the platform reads "
                "them. Take it out of the data, or give the source a mock that returns a list of dicts.",
            )

    def _refuse(self, pattern: str, complaint: str) -> None:
        """Stops the test at the first match. Its text goes where the complaint has braces."""
        search = re.compile(pattern).search
        for number, line in enumerate(self._lines, self._skipped + 1):
            if found := search(line):
                raise UnsupportedError(f"{self._name}, line {number} holds {complaint.format(found[0])}")

    def __iter__(self) -> Iterator[dict[str, str | None]]:
        if self._has_nul and self._system.flag("transformation.source.check_null_characters"):
            self._refuse(
                "\0",
                "a NUL character. The platform checks for those, and it isn't known what it then does. If "
                "the text is UTF-16, name that encoding. To read the character as it is, set "
                "$jitterbit.transformation.source.check_null_characters to false.",
            )
        layout = self._layout
        names = [field.name for field in layout.fields]
        filled = [field for field in layout.fields if field.default or field.required]
        reader = CsvReader(
            self._lines,
            self._name,
            skipped=self._skipped,
            delimiter=layout.delimiter,
            qualifier=layout.qualifier,
            # A pre-script may have set these since the file was opened.
            trim=self._trim and not self._system.flag("source.preserve_char_whitespace"),
            nullable=self._system.flag("source.text.csv_nullable"),
        )
        for row in reader:
            if len(row) != len(names) and not _is_record([text or "" for text in row], layout, reader.place):
                continue
            record = dict(zip(names, row))  # noqa: B905  (the keyword slows this line by a fifth)
            for field in filled:
                record[field.name] = record.get(field.name) or field.default
                if not record[field.name]:
                    raise empty_field(field, reader.place)
            yield record


def empty_field(field: Field, place: str) -> UnsupportedError:
    return UnsupportedError(
        f"{place}: the required field {field.name!r} is empty. It isn't known whether the platform then "
        "fails, warns or skips the row. Give it a value, or mock the transformation."
    )


def _is_record(row: list[str], layout: Delimited, place: str) -> bool:
    """Judge a row that hasn't the expected number of fields."""
    width = len(layout.fields)
    if len(row) <= 1 and not "".join(row).strip():
        return False
    if len(row) == 1 or "".join(row[width:]).strip():
        raise OperationError(
            f"{place}: expected {width} fields separated by {layout.delimiter!r}, and found {len(row)}."
        )
    return True


def write_rows(layout: Delimited, rows: Iterable[Sequence[Any]], line_end: str) -> str:
    """Each value is text or None."""
    if not layout.qualifier:
        return "".join(layout.delimiter.join([value or "" for value in row]) + line_end for row in rows)
    if len(layout.fields) == 1 and not layout.always_qualify:
        # The csv module would write a lone empty field as two quotes.
        rows = (row if row[0] else () for row in rows)
    # Some Pythons quote only the line breaks that are in the terminator, so it has both, to be cut off.
    terminator = line_end + "\r\n"
    lines: list[str] = []
    csv.writer(
        SimpleNamespace(write=lines.append),
        delimiter=layout.delimiter,
        quotechar=layout.qualifier,
        quoting=csv.QUOTE_ALL if layout.always_qualify else csv.QUOTE_MINIMAL,
        lineterminator=terminator,
    ).writerows(rows)
    return "".join([line[:-2] for line in lines])
