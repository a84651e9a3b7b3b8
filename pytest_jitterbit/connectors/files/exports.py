"""File activities in exports. The two formats mostly spell their settings alike."""

from typing import Any

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...exports.settings import StoredSettings, refuse_compression, text_options
from ...model.activities import Activity, Role
from ...model.components import Encrypted
from .model import FileRead, FileWrite

_ACTIVITIES = {"source": FileRead, "target": FileWrite}
_ADAPTERS = {"temporarystorage": "tempstorage", "localfile": "localstorage", "ftp": "ftp"}
_DELETE_MARKER = "/\\delete/\\"
_ASCII_TRANSFER = "1"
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
    """Temporary Storage, and FTP's Write. The forms of the other file activities aren't known."""

    payload = "documents"
    endpoints = {
        "tempstorage": "",
        "ftp": (
            "locator login ftp.usedefaultport transfer_timeout security_option ssl_option ftps_auth "
            "ftps_explicit proxy_tunnel custom_proxy_host custom_proxy_port custom_proxy_user "
            "custom_proxy_ntlm custom_proxy_laxcertpolicy"
        ),
    }
    no_effect = (
        # Parts of the form: links to the manual, and a file type that is set even with no file.
        "tempstorage.supported_encodings_link ftp.supported_encodings_link "
        "ftp.response_discovery_configuration "
        # Details that are read when their switch is on. Compression's switch stops the run.
        "success_folder error_folder trigger_filename "
        "archive_format archive_mode archive_encryption_mode filenames_in_archive "
        # Use FTP Rename hides a file until it is whole, and a simulated file is never seen half written.
        "secured"
    )

    def read_activity(self, form: ActivityForm) -> Activity | None:
        adapter, role, settings = form.adapter, form.polarity, form.settings
        if (adapter, role) not in (("tempstorage", "source"), ("tempstorage", "target"), ("ftp", "target")):
            return None
        refuse_compression(settings, role)
        options = _options(settings, role, adapter) | {"text": text_options(settings, role)}
        if adapter == "ftp":
            options["server"] = form.endpoint_setting("locator")
        return form.activity(_ACTIVITIES[role], role, self.no_effect, **options)


def _options(settings: StoredSettings, role: Role, adapter: str) -> dict[str, Any]:
    """The arguments of a `FileRead` or a `FileWrite`, other than its server and its text options."""
    folders = {key: _folder(settings, key) for key in ("success_folder", "error_folder")}
    path = settings.location("path" if adapter == "ftp" else "locator", "path")
    place = {"path": path, "filename": settings.text("file_name")}
    if settings.text("transfer_type") == _ASCII_TRANSFER:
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
