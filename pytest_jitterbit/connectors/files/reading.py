"""Reading files, and deleting or moving them afterwards."""

from functools import partial

from ...engine.api import Host
from ...engine.document import Document
from ...engine.placeholders import fill_path
from ...engine.state import Lifetime, State
from ...formats.patterns import example_of, name_for
from ...model.components import Encrypted
from ...script.running.budget import LISTED_FILE_STEPS, READ_FILE_STEPS
from ...services.access import Mode
from ...services.disk import Disk, Stamp, clean_path
from ...trace.events import FoundNothing
from . import hazards
from .changes import FileChanges, place_name
from .hazards import FileUsed
from .model import FileRead
from .places import FILE_UNAVAILABLE, Search, describe_miss, protocol_of, require_local_files, search
from .writing import store


class Surveyed(State, dict[tuple[object, ...], list[int]]):
    """The wildcards whose every match a chain has checked for hazards, with the agents' `Disk.turns` then."""

    lifetime = Lifetime.CHAIN


def find(host: Host, wanted: Search) -> list[str]:
    """The names that match, with any hazards of looking for them."""
    wanted.announce()
    if not wanted.exact:
        host.budget.spend(LISTED_FILE_STEPS * len(wanted.disk.stamps.get(wanted.folder, ())))
    hazards.maybe_clean_early(host, wanted)
    names = wanted.names(_listing_limit(host, wanted))
    _report(host, wanted, names)
    return names


def find_first(host: Host, wanted: Search) -> str | None:
    """The first that `find` gives. A loop that takes file after file goes through the folder only once."""
    if not (wanted.exact or host.gate.explores or _listing_limit(host, wanted)):
        surveyed, key = host.state(Surveyed), (wanted.activity, wanted.disk, wanted.folder, wanted.filter)
        turns = [disk.turns for agent in host.agents.members for disk in (agent.temporary, agent.local)]
        if surveyed.get(key) == turns:
            wanted.announce()
            if name := wanted.disk.first_name(wanted.folder, wanted.matches):
                _report(host, wanted._replace(exact=name), [name])
                return name
        surveyed[key] = turns
    return next(iter(find(host, wanted)), None)


def _report(host: Host, wanted: Search, found: list[str]) -> None:
    hazards.check_read(host, wanted, found)
    if not found:
        _report_miss(host, wanted)
    if ftp := protocol_of(wanted.activity):
        host.system[ftp.code] = FILE_UNAVAILABLE if wanted.exact and not found else ftp.success


def _listing_limit(host: Host, wanted: Search) -> int | None:
    is_share = wanted.activity.endpoint.adapter == "fileshare"
    return host.system.limit("source.file_share.file_list_limit") if is_share else None


def _report_miss(host: Host, wanted: Search) -> None:
    name = example_of(wanted.filter) if wanted.activity.regular_expression else name_for(wanted.filter)
    if wanted.matches(name):
        where = (place_name(wanted.disk), wanted.path(name)) if wanted.elsewhere else ("", name)
        host.record(FoundNothing(host.run, wanted.activity, *where))


def load(host: Host, wanted: Search, name: str) -> Document:
    path = wanted.path(name)
    host.budget.spend(READ_FILE_STEPS)
    host.gate.touch((wanted.disk.area, path), Mode.READ)
    if stamp := wanted.disk.stamp(path):
        stamp.was_read = True
    host.record(FileUsed(host.run, "read", path, wanted.disk.place, stamp.writer if stamp else None))
    data = wanted.disk.get(path)
    assert data is not None
    return Document(data, name, f"{_root_locator(wanted)}/{path}", wanted.activity)


def _root_locator(wanted: Search) -> str:
    if wanted.activity.endpoint.adapter != "ftp":
        return wanted.disk.root.rstrip("/")
    server = "encrypted.invalid" if isinstance(wanted.activity.server, Encrypted) else wanted.disk.place
    return (server if "://" in server else f"ftp://{server}").rstrip("/")


def read(host: Host, activity: FileRead) -> list[Document]:
    """A source step. Its files are deleted or moved when the operation ends."""
    if activity.trigger_file or activity.success_folder or activity.error_folder:
        require_local_files(host)
    if activity.trigger_file:
        trigger = search(host, activity, filter=activity.trigger_file)
        if not (triggers := find(host, trigger)):
            host.log(f"The trigger file is missing. {describe_miss(trigger)}")
            return []
        host.at_end(lambda succeeded: delete(host, trigger, triggers if succeeded else []))
    wanted = search(host, activity)
    names = find(host, wanted)
    if activity.is_outside:
        names = names[: host.system.limit("source.file_limit")]
    documents = [load(host, wanted, name) for name in names]
    if not documents:
        host.log(f"No matching source files. {describe_miss(wanted)}")
    host.at_end(partial(_after_reading, host, wanted, names))
    return documents


def delete(host: Host, wanted: Search, names: list[str]) -> None:
    for name in names:
        wanted.disk.announce(wanted.path(name), Mode.WRITE, "deleted")
        _remove(host, wanted.disk, wanted.path(name))


def _remove(host: Host, disk: Disk, path: str) -> None:
    disk.remove(path)
    host.state(FileChanges).note_deletion(disk, path, host.act())


def _after_reading(host: Host, wanted: Search, names: list[str], succeeded: bool) -> None:
    activity, disk = wanted.activity, wanted.disk
    keep_in = activity.success_folder if succeeded else activity.error_folder
    for sequence, name in enumerate(names, 1):
        path = wanted.path(name)
        if keep_in:
            if succeeded:
                host.system.refuse("target.append_date_to_success_file")
            disk.announce(path, Mode.READ, "copied")
            if (data := disk.get(path)) is not None:
                _keep_copy(host, keep_in, name, data)
        if succeeded and activity.rename:
            renamed = clean_path(wanted.folder, fill_path(host, activity.rename, name, sequence))
            disk.announce(path, Mode.WRITE, "renamed")
            if (data := disk.get(path)) is not None:
                hazards.check_rename(host, disk, path, renamed)
                _remove(host, disk, path)
                store(host, disk, renamed, data, Stamp(host.run, was_read=True))
    if succeeded and activity.delete:
        delete(host, wanted, names)


def _keep_copy(host: Host, folder: str | Encrypted, name: str, data: bytes) -> None:
    """Success and error folders are on the agent."""
    filled = folder.setting if isinstance(folder, Encrypted) else fill_path(host, folder, name)
    path = clean_path(filled, name)
    host.agent.local.announce(path, Mode.WRITE, "wrote")
    store(host, host.agent.local, path, data, Stamp(host.run))
