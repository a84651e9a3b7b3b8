"""Reads delimited text."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from ..errors import OperationError

# The most that a C long holds on every system.
_ANY_LENGTH = 2**31 - 1


def split_lines(text: str) -> list[str]:
    """Each with its line end. Unlike `str.splitlines`, only CR and LF end a line."""
    return io.StringIO(text, newline="").readlines()


class CsvReader:
    """One pass over the rows in some lines, of which a blank one has no fields.

    `name` and the number of lines `skipped` before these place an error. With `trim`, spaces may precede a
    qualifier. With `nullable`, a field that has neither text nor qualifiers is None.
    """

    def __init__(
        self,
        lines: list[str],
        name: str,
        *,
        skipped: int = 0,
        delimiter: str = ",",
        qualifier: str = '"',
        trim: bool = False,
        nullable: bool = False,
    ) -> None:
        self._lines = lines
        self._name = name
        self._skipped = skipped
        self._nullable = nullable
        self._reader = csv.reader(
            lines,
            delimiter=delimiter,
            quotechar=qualifier or None,
            quoting=csv.QUOTE_MINIMAL if qualifier else csv.QUOTE_NONE,
            skipinitialspace=trim and delimiter != " ",
            strict=True,
        )

    @property
    def lines_read(self) -> int:
        return self._reader.line_num

    @property
    def place(self) -> str:
        """Where the latest row ended."""
        return f"{self._name}, line {self._skipped + self._reader.line_num}"

    def __iter__(self) -> Iterator[list[Any]]:
        return self._rows_with_nulls() if self._nullable else self._rows()

    def _rows(self) -> Iterator[list[str]]:
        reader, set_limit = self._reader, csv.field_size_limit
        while True:
            # The limit on a field is the whole process's, and the test's own code can run between rows.
            usual = set_limit(_ANY_LENGTH)
            try:
                row = next(reader, None)
            except csv.Error as error:
                raise OperationError(f"{self.place}: {error}") from None
            finally:
                set_limit(usual)
            if row is None:
                return
            yield row

    def _rows_with_nulls(self) -> Iterator[list[str | None]]:
        start = 0
        for row in self._rows():
            end = self._reader.line_num
            yield list(self._with_nulls(row, "".join(self._lines[start:end])))
            start = end

    def _with_nulls(self, row: list[str], written: str) -> Iterator[str | None]:
        """The csv module doesn't say which fields were qualified, so this finds each in the row's text."""
        qualifier, position = self._reader.dialect.quotechar, 0
        for field in row:
            start = position
            while self._reader.dialect.skipinitialspace and written.startswith(" ", position):
                position += 1
            if qualifier and written.startswith(qualifier, position):
                position += field.count(qualifier) + 2
            position += len(field)
            yield field if position > start else None
            position += 1
