"""The settings of file activities, which the two formats mostly spell alike."""

import codecs
from typing import Any

from ..connectors.files.model import FileRead, FileWrite
from ..model.activities import Role, TextOptions
from ..model.components import Encrypted
from .settings import Settings

_DELETE_MARKER = "/\\delete/\\"
_ASCII_TRANSFER = "1"
_CREATES = "file_share_create_directories"
_LINE_ENDS = {"0": "", "1": "\r\n", "2": "\n"}

FILE_ACTIVITIES = {"source": FileRead, "target": FileWrite}


def text_options(settings: Settings, role: Role) -> TextOptions:
    """Sources can carry a target's leftover keys, and the reverse, so each role reads only its own."""
    encoding = settings.text("character_encoding")
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        settings.refuse(f"Python doesn't know its character encoding, {encoding!r}")
    if role == "source":
        return TextOptions(encoding, settings.number("ignore_first"), settings.number("ignore_last"))
    line_end = settings.choice("endoflinetype", _LINE_ENDS)
    return TextOptions(encoding, write_headers=settings.flag("writeheaders"), line_end=line_end)


def refuse_compression(settings: Settings, role: Role) -> None:
    if settings.text("uncompress_format" if role == "source" else "compress_format") or settings.flag(
        f"{role}_data"
    ):
        settings.refuse("compression isn't simulated")


def file_options(settings: Settings, role: Role) -> dict[str, Any]:
    """The arguments of a `FileRead` or a `FileWrite`, other than its place and its text options."""
    folders = {key: _folder(settings, key) for key in ("success_folder", "error_folder")}
    filename = settings.text("file_name")
    if settings.text("transfer_type") == _ASCII_TRANSFER:
        settings.refuse("its transfer type is ASCII, and it isn't known how the server changes line ends")
    if role == "target":
        if any(folders.values()):
            settings.refuse("a target's success and error folders aren't simulated")
        return {
            "filename": filename,
            "append": settings.flag("append_file"),
            "skip_empty": settings.flag("skip_empty_files"),
            "create_directories": settings.flag(_CREATES) if _CREATES in settings else None,
        }
    rename = settings.text("renamefileto")
    delete = rename == _DELETE_MARKER or settings.flag("delete_file")
    return {
        "filename": filename,
        "delete": delete,
        "rename": "" if delete else rename,
        "ignore_case": settings.flag("filteroption.ignorecase", "case_insensitive_file_filter"),
        "regular_expression": settings.flag(
            "filteroption.regularexpression", "regular_expression_file_filter"
        ),
        "trigger_file": settings.text("trigger_filename") if settings.flag("use_trigger_file") else "",
        **folders,
    }


def _folder(settings: Settings, key: str) -> str | Encrypted:
    # Older versions have no switch, and use any folder that is named.
    switch = f"use_{key}"
    return settings.location(key, key) if switch not in settings or settings.flag(switch) else ""
