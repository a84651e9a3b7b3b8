"""Reads and writes delimited text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...errors import OperationError, UnsupportedError
from ...model.activities import TextOptions
from ...model.transformation import Delimited, Field
from .source import Stream


class Rows(Stream):
    """The records of one file."""

    def __init__(self, layout: Delimited, text: str, options: TextOptions, name: str, trim: bool) -> None:
        lines = io.StringIO(text, newline="").readlines()
        while lines and not lines[-1].strip():
            lines.pop()
        self._lines = lines[options.ignore_first : max(0, len(lines) - options.ignore_last)]
        self._skipped = options.ignore_first
        self._layout = layout
        self._name = name or "The source"
        self._trim = trim
        if layout.escape_sequences and "\\" in text:
            self._refuse_escapes()
        # The module's limit of 128 KB to a field isn't the platform's.
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    def _refuse_escapes(self) -> None:
        escape = re.compile(rf"\\[nrt\\{re.escape(self._layout.delimiter + self._layout.qualifier)}]")
        for number, line in enumerate(self._lines, self._skipped + 1):
            if found := escape.search(line):
                raise UnsupportedError(
                    f"{self._name}, line {number} holds {found[0]}, and its text format has escape sequences "
                    "on. It isn't known how the platform reads them. Take it out of the data, or give the "
                    "source a mock that returns a list of dicts."
                )

    def __iter__(self) -> Iterator[dict[str, str]]:
        layout = self._layout
        names = [field.name for field in layout.fields]
        filled = [field for field in layout.fields if field.default or field.required]
        reader = csv.reader(
            self._lines,
            delimiter=_delimiter(layout),
            quotechar=layout.qualifier or None,
            quoting=csv.QUOTE_MINIMAL if layout.qualifier else csv.QUOTE_NONE,
            skipinitialspace=self._trim and layout.delimiter != " ",
            strict=True,
        )
        try:
            for row in reader:
                if len(row) != len(names) and not _is_record(row, layout):
                    continue
                record = dict(zip(names, row))  # noqa: B905  (the keyword slows this line by a fifth)
                for field in filled:
                    record[field.name] = record.get(field.name) or field.default
                    if not record[field.name]:
                        raise empty_field(field, f"{self._name}, line {self._skipped + reader.line_num}")
                yield record
        except csv.Error as error:
            raise OperationError(f"{self._name}, line {self._skipped + reader.line_num}: {error}") from None


def empty_field(field: Field, place: str) -> UnsupportedError:
    return UnsupportedError(
        f"{place}: the required field {field.name!r} is empty. It isn't known whether the platform then "
        "fails, warns or skips the row. Give it a value, or use jitterbit.mock() on the transformation."
    )


def _is_record(row: list[str], layout: Delimited) -> bool:
    """Judge a row that hasn't the expected number of fields."""
    width = len(layout.fields)
    if len(row) <= 1 and not "".join(row).strip():
        return False
    if len(row) == 1 or "".join(row[width:]).strip():
        raise csv.Error(f"expected {width} fields separated by {layout.delimiter!r}, and found {len(row)}.")
    return True


def write_rows(layout: Delimited, rows: Iterable[Sequence[Any]], line_end: str) -> str:
    """Each value is text or None."""
    if not layout.qualifier:
        return "".join(layout.delimiter.join([value or "" for value in row]) + line_end for row in rows)
    if len(layout.fields) == 1 and not layout.always_qualify:
        # The csv module would write a lone empty field as two quotes.
        rows = (row if row[0] else () for row in rows)
    output = io.StringIO()
    csv.writer(
        output,
        delimiter=_delimiter(layout),
        quotechar=layout.qualifier,
        quoting=csv.QUOTE_ALL if layout.always_qualify else csv.QUOTE_MINIMAL,
        lineterminator=line_end,
    ).writerows(rows)
    return output.getvalue()


def _delimiter(layout: Delimited) -> str:
    if len(layout.delimiter) != 1 or len(layout.qualifier) > 1:
        raise UnsupportedError(
            f"The delimiter {layout.delimiter!r} with the qualifier {layout.qualifier!r} can't be simulated: "
            "each must be one character. Use jitterbit.mock() on the transformation."
        )
    return layout.delimiter
