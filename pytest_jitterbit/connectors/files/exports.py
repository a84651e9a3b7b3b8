"""File activities in exports. The two formats mostly spell their settings alike."""

from typing import Any

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...exports.settings import StoredSettings, refuse_compression, text_options
from ...model.activities import Activity, Role
from ...model.components import Encrypted
from . import labels
from .model import REMOTE_ADAPTERS, FileRead, FileWrite

_ACTIVITIES = {"source": FileRead, "target": FileWrite}
_ADAPTERS = {"temporarystorage": "tempstorage", "localfile": "localstorage", "ftp": "ftp"}
_DELETE_MARKER = "/\\delete/\\"
_ASCII_TRANSFER = ("1", "ascii")
_OTHER_VERBS = {"delete", "list", "move", "rename", "copy", "archive"}
_CREATES = "file_share_create_directories"


class DesignStudio(EntityReader):
    """Sources and targets in Temporary Storage, in local files and on FTP servers."""

    no_effect = {
        "Source Target": {
            "It only shapes the connection.": "encrypt_choice ftp.nlst passive_mode secured",
            "A simulated file transfer takes no time.": "transfer_timeout",
            "It applies only when its switch is on, and is then read.": "*_folder trigger_filename",
            "A file activity reads it, and any other has it left over.": "file_name renamefileto",
        },
        "Source": {"It is a target's, left over.": f"append_file skip_empty_files {_CREATES}"},
        "Target": {"It is a source's, left over.": "filteroption.* use_trigger_file"},
    }

    def read(self, entity: Entity) -> Activity | None:
        if not (adapter := _ADAPTERS.get(entity.location)):
            return None
        options = _options(entity.settings, entity.role, adapter)
        if adapter == "ftp":
            options["server"] = entity.settings.location("locator", "server")
        return source_or_target(_ACTIVITIES[entity.role], entity, adapter, **options)


class IntegrationStudio(FormReader):
    """Reads and writes in Temporary Storage, Local Storage, FTP servers and file shares."""

    payload = "documents"
    endpoints = {
        "tempstorage": {},
        "localstorage": {"path": labels.FOLDER},
        "ftp": labels.FTP,
        "fileshare": labels.FILE_SHARE,
    }
    spellings = {
        "temporarystorage": "tempstorage",
        **dict.fromkeys(("local", "localfile", "localfiles"), "localstorage"),
        **dict.fromkeys(("share", "smb", "networkshare"), "fileshare"),
        "sftp": "ftp",
    }

    def read_activity(self, form: ActivityForm) -> Activity | None:
        if (adapter := form.adapter) not in self.endpoints:
            return None
        role: Role = "target" if form.polarity == "target" or "write" in form.verbs else "source"
        path_key = "path" if adapter == "ftp" else "locator"
        settings = form.read({path_key: labels.FOLDER, **(labels.READ if role == "source" else labels.WRITE)})
        if other := _OTHER_VERBS.intersection(form.verbs):
            settings.refuse(f"only reading and writing are simulated, and not {min(other)!r}")
        refuse_compression(settings, role)
        settings.choice("transfer_type", dict.fromkeys(("binary", "2", "0", "-1", *_ASCII_TRANSFER)))
        options = _options(settings, role, adapter)
        options["text"] = text_options(settings, role)
        server, folder = _server_and_folder(form, settings)
        if folder and isinstance(path := options["path"], str):
            options["path"] = f"{folder.rstrip('/')}/{path.lstrip('/')}" if path else folder
        seen = adapter == "tempstorage" or (adapter, role) == ("ftp", "target")
        return form.activity(_ACTIVITIES[role], role, seen=seen, server=server, **options)


def _server_and_folder(form: ActivityForm, settings: StoredSettings) -> tuple[str | Encrypted, str]:
    """Those of its endpoint. A share's two may be one setting, as in `\\\\server\\share`."""
    server, folder = form.connection.location("locator", "server"), form.connection.text("path")
    if form.adapter == "fileshare" and isinstance(server, str):
        whole = "/".join(filter(None, (server, folder))).replace("\\", "/").removeprefix("smb:")
        server, _, folder = whole.strip("/").partition("/")
    if form.adapter in REMOTE_ADAPTERS and not server:
        settings.refuse("the export doesn't hold the host of its endpoint")
    return server, folder


def _options(settings: StoredSettings, role: Role, adapter: str) -> dict[str, Any]:
    """The arguments of a `FileRead` or a `FileWrite`, other than its server and its text options."""
    folders = {key: _folder(settings, key) for key in ("success_folder", "error_folder")}
    path = settings.location("path" if adapter == "ftp" else "locator", "path")
    place = {"path": path, "filename": settings.text("file_name")}
    if settings.code("transfer_type") in _ASCII_TRANSFER:
        settings.refuse("its transfer type is ASCII, and it isn't known how the server changes line ends")
    if role == "target":
        if any(folders.values()):
            settings.refuse("a target's success and error folders aren't simulated")
        return {
            **place,
            "append": settings.flag("append_file"),
            "skip_empty": settings.flag("skip_empty_files"),
            "create_directories": settings.flag(_CREATES) if _CREATES in settings else None,
        }
    rename = settings.text("renamefileto")
    delete = rename == _DELETE_MARKER or settings.flag("delete_file")
    return {
        **place,
        "delete": delete,
        "rename": "" if delete else rename,
        "ignore_case": settings.flag("filteroption.ignorecase", "case_insensitive_file_filter"),
        "regular_expression": settings.flag(
            "filteroption.regularexpression", "regular_expression_file_filter"
        ),
        "trigger_file": settings.text("trigger_filename") if settings.flag("use_trigger_file") else "",
        **folders,
    }


def _folder(settings: StoredSettings, key: str) -> str | Encrypted:
    # Older versions have no switch, and use any folder that is named.
    switch = f"use_{key}"
    return settings.location(key, key) if switch not in settings or settings.flag(switch) else ""
