"""What `{file: path}` stands for: the file, its first records, or those with some values changed."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..formats.records import Records

FIRST, CHANGED, AS_ROWS = "first_records", "with_values", "as_rows"
DELIMITER, QUALIFIER = "delimited_by", "qualified_by"


class MissingFile(ValueError):
    """A case refers to a file that isn't there."""


def existing(path: Path) -> Path:
    if not path.exists():
        raise MissingFile(f"There is no file {str(path)!r}. A path starts at the case file's folder.")
    return path


def encoding_of(path: Path, usual: str = "utf-8") -> str:
    """A byte-order mark comes first, as it does on the platform. Windows PowerShell saves UTF-16."""
    with existing(path).open("rb") as file:
        start = file.read(3)
    return (
        "utf-16"
        if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        else "utf-8-sig"
        if start == BOM_UTF8
        else usual
    )


def text_in(path: Path, encoding: str = "") -> str:
    try:
        return existing(path).read_bytes().decode(encoding or encoding_of(path))
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path.name} isn't {error.encoding} text. Say what it is beside `file`, as in "
            "`encoding: utf-16` or `encoding: cp1252`."
        ) from None


def records_of(form: Mapping[str, Any]) -> "Records":
    """All of them, as the file has them."""
    # On demand, since lxml is slow to import.
    from ..formats.records import DelimitedRecords, document_in, rows_in

    path = Path(form["file"])
    text = text_in(path, form.get("encoding", ""))
    if form.get(AS_ROWS):
        return rows_in(text, path.name)
    if DELIMITER in form:
        return DelimitedRecords(text, path.name, form[DELIMITER], form.get(QUALIFIER, '"'))
    if document := document_in(text, path.name):
        return document
    raise ValueError(f"{path.name} is neither JSON nor XML. If it is delimited text, add `{DELIMITER}`.")


def content_of_file(form: Mapping[str, Any], for_script: bool = False) -> Any:
    """A script is given text or rows. Otherwise a changed file is bytes, in the encoding that it had."""
    if not form.keys() & {FIRST, CHANGED, AS_ROWS}:
        path = existing(form["file"])
        return text_in(path, form["encoding"]) if "encoding" in form else path.read_bytes()
    records: Any = records_of(form)
    if FIRST in form:
        if form[FIRST] < 1:
            raise ValueError(f"`{FIRST}` is at least 1.")
        records.keep_first(form[FIRST])
    records.change(form.get(CHANGED, {}))
    if form.get(AS_ROWS):
        return records.data if for_script else records.text()
    # XML has lost its declaration by now.
    encoding = "utf-8" if hasattr(records, "root") else form.get("encoding") or encoding_of(form["file"])
    return records.text() if for_script else records.text().encode(encoding)
