"""Writing files."""

from posixpath import dirname
from typing import NamedTuple

from ...engine.api import Host
from ...engine.document import Document
from ...engine.encodings import write_bytes
from ...engine.placeholders import fill_path
from ...engine.state import Lifetime, State
from ...errors import Missing, OperationError, UnsupportedError, override_of
from ...model.components import Encrypted
from ...script.running.budget import WRITTEN_FILE_STEPS
from ...services.access import Mode
from ...services.disk import Disk, Stamp, clean_path
from ..replies import reporting_code
from . import hazards
from .changes import FileChanges
from .hazards import FileUsed
from .model import FileWrite
from .places import FILE_UNAVAILABLE, disk_of, folder_of, protocol_of

CLOUD_FILE_LIMIT = 50 * 2**30


class Destination(NamedTuple):
    """The file that a target writes. `template` is its name before it was filled in."""

    activity: FileWrite
    disk: Disk
    path: str
    template: str


class FirstTargets(State, dict[tuple[Disk, str], FileWrite]):
    """Which target first wrote each file, to notice two that an encrypted folder may have kept apart."""

    lifetime = Lifetime.RUN


def worth_writing(activity: FileWrite, documents: list[Document]) -> list[Document]:
    return [document for document in documents if document.content or not activity.skip_empty]


def destination(
    host: Host, activity: FileWrite, filename: str = "", source: Document | None = None, sequence: int = 1
) -> Destination:
    """`source` is the data to write, whose name and variables may be part of the path."""
    source = source or Document("")
    disk = disk_of(host, activity)
    template = filename or activity.filename
    name = fill_path(host, template, source.name, sequence, source.variables)
    if not clean_path(name) or name.endswith(("/", "\\")):
        raise OperationError(f"{activity.name!r} has no file to write: the name {template!r} is empty.")
    folder = folder_of(host, activity.path, source.name, source.variables)
    return Destination(activity, disk, clean_path(folder, name), template)


def write(host: Host, activity: FileWrite, documents: list[Document]) -> int:
    """Documents that get one name share a file, unless they want their own. This counts the files."""
    files: dict[tuple[str, int], tuple[Destination, list[Document]]] = {}
    for sequence, document in enumerate(documents, 1):
        if document.content or not activity.skip_empty:
            target = destination(host, activity, "", document, sequence)
            _, parts = files.setdefault((target.path, sequence if document.own_file else 0), (target, []))
            parts.append(document)
    written = set()
    for target, parts in files.values():
        if target.path in written and not activity.append:
            hazards.report_same_name(host, activity.name, target.path)
        written.add(target.path)
        save(host, target, parts)
    return len(files)


def save(host: Host, target: Destination, parts: list[Document]) -> None:
    disk, path, append = target.disk, target.path, target.activity.append
    _refuse_hidden_clash(host, target)
    disk.announce(path, Mode.WRITE, "appended to" if append else "wrote")
    with reporting_code(host, protocol_of(target.activity)):
        _require_folder(host, target)
        size = disk.size(path)
        before = None if size is None else disk.stamp(path)
        host.could_arise(hazards.OVERWRITE)
        if before and not append:
            hazards.check_overwrite(host, path, target.template, before)
        hazards.check_write(host, disk, path, append)
        stamp = Stamp(host.run, replaced=not append)
        if before and append and before.writer:
            same_chain = before.writer.chain is host.run.chain
            stamp.earlier = before.earlier if same_chain else before.writer
            stamp.replaced = same_chain and before.replaced
        appending = append and bool(size)
        store(host, disk, path, write_bytes(host, target.activity, parts, appending), stamp, appending)
    host.record(FileUsed(host.run, "wrote", path, disk.place))


def _creates_folders(host: Host, activity: FileWrite) -> bool:
    variable, setting = "target.file_share.create_directories", activity.create_directories
    if activity.endpoint.adapter == "fileshare" and host.system[variable] is not None:
        return bool(setting) or host.system.flag(variable)
    return setting is not False


def _require_folder(host: Host, target: Destination) -> None:
    if _creates_folders(host, target.activity):
        return
    activity, disk, folder = target.activity, target.disk, dirname(target.path)
    disk.announce_listing(folder)
    if not disk.has_folder(folder):
        if ftp := protocol_of(activity):
            host.system[ftp.code] = FILE_UNAVAILABLE
        raise OperationError(
            f"There is no folder {folder!r} on {disk.place}, and {activity.name!r} doesn't create "
            "folders. If the real one exists, have the test write a file in it first."
        )


def store(host: Host, disk: Disk, path: str, data: bytes, stamp: Stamp, append: bool = False) -> None:
    host.budget.spend(WRITTEN_FILE_STEPS)
    agent, cloud = host.agent, host.settings.cloud
    if disk is agent.temporary and cloud:
        size = len(data) + ((disk.size(path) or 0) if append else 0)
        if size > CLOUD_FILE_LIMIT:
            raise OperationError(
                f"{path!r} would be {size:,} bytes, over a cloud agent's limit of 50 GB a file."
            )
    disk.put(path, data, stamp, append)
    host.state(FileChanges).note_write(disk, path, data if append else None, host.act())
    if disk is agent.temporary and cloud:
        reason = "a cloud agent removed it when that chain ended"
        host.at_end(lambda _: disk.clean_up(path, stamp, reason), of=Lifetime.RUN)
    elif disk is agent.temporary:
        agent.schedule_cleanup(path, stamp)


def _refuse_hidden_clash(host: Host, target: Destination) -> None:
    first = host.state(FirstTargets).setdefault((target.disk, target.path), target.activity)
    if first is not target.activity:
        for activity in (target.activity, first):
            for setting in (activity.path, activity.server):
                if isinstance(setting, Encrypted):
                    raise UnsupportedError(
                        f"{first.name!r} and {target.activity.name!r} both write {target.path!r}, but "
                        "the export encrypts where, so these may be different files. Say where each is:",
                        missing=Missing("folder", name := setting.setting or "path", activity),
                        remedies=[
                            override_of(each.full_name, **{name: "..."}) for each in (first, target.activity)
                        ],
                    )
