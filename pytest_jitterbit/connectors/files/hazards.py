"""What can silently go wrong with a file."""

from typing import Literal

from ...engine.api import Host
from ...engine.state import Lifetime, State
from ...services.disk import Disk, Stamp
from ...trace.events import Event, OperationStarted, event
from ...trace.hazards import hazard_kind
from .places import Search

AGENT_AFFINITY = hazard_kind("agent-affinity", possible_once="a file was read from an agent")
EXPIRED_FILE = hazard_kind("expired-file", possible_once="a file was read from an agent")
UNFLUSHED_READ = hazard_kind("unflushed-read", possible_once="a file was read")
OVERWRITE = hazard_kind("overwrite", possible_once="a file was written")


@event
class FileUsed(Event):
    """`writer` is the run that wrote a file which is now read or missed. `place` is an agent or a server."""

    run: OperationStarted
    action: Literal["wrote", "read", "missed"]
    path: str
    place: str
    writer: OperationStarted | None = None


class Unflushed(State, dict[tuple[Disk, str], str]):
    """The files with data still in a `WriteFile` buffer, each with the operation that holds it."""

    lifetime = Lifetime.ORGANIZATION


class _Searches(State):
    """Searches, each with the run that made it. Those for one name are found without trying the others."""

    def __init__(self) -> None:
        self._by_place: dict[tuple[str, str, str], dict[object, tuple[Search, OperationStarted]]] = {}

    def add(self, wanted: Search, run: OperationStarted) -> None:
        alike = self._by_place.setdefault((wanted.disk.area, wanted.folder, wanted.exact), {})
        alike[run.chain, wanted.filter] = wanted, run

    def covering(self, disk: Disk, path: str) -> list[OperationStarted]:
        """The runs that would find that file, had they looked on the same agent."""
        folder, _, name = path.rpartition("/")
        places = (self._by_place.get((disk.area, folder, exact), {}) for exact in (name, ""))
        return [run for alike in places for wanted, run in alike.values() if wanted.matches(name)]


class Misses(_Searches):
    """The reads of an agent's disk that found nothing, and that another chain's write may yet explain."""

    lifetime = Lifetime.RUN


class Deletions(_Searches):
    """What a chain has deleted on its agent."""

    lifetime = Lifetime.CHAIN


def _stamps(disk: Disk, wanted: Search) -> list[tuple[str, Stamp]]:
    """Of the files that cleanup removed, one is enough."""
    if wanted.exact:
        stamp = disk.stamp(wanted.path(wanted.exact))
        return [(wanted.exact, stamp)] if stamp else []
    present = [each for each in disk.stamps.get(wanted.folder, {}).items() if wanted.matches(each[0])]
    return disk.first_cleaned(wanted.folder, wanted.matches) + present


def maybe_clean_early(host: Host, wanted: Search) -> None:
    if host.gate.explores and wanted.disk is host.agent.temporary:
        for name, stamp in _stamps(wanted.disk, wanted):
            path, writer = wanted.path(name), None if stamp.removed else stamp.writer
            is_left_over = writer and not host.is_under_way(writer.chain.root, or_descendants=True)
            if is_left_over and host.gate.fault("cleanup", repr(path)):
                wanted.disk.clean_up(path, stamp, "cleanup removed it early")


def check_read(host: Host, wanted: Search, found: list[str]) -> None:
    # A read that found nothing, because nothing was ever written, shows no hazard to be absent.
    if found:
        host.could_arise(UNFLUSHED_READ)
    unflushed = host.state(Unflushed)
    is_wildcard = not wanted.exact or wanted.exact != wanted.filter
    for disk, path in unflushed if is_wildcard else [(wanted.disk, wanted.path(wanted.exact))]:
        folder, _, name = path.rpartition("/")
        writer = unflushed.get((disk, path))
        if writer and disk is wanted.disk and folder == wanted.folder and wanted.matches(name):
            host.hazard(
                UNFLUSHED_READ,
                f"{path!r} was read while data for it was still in a WriteFile buffer of {writer!r}. "
                "Call FlushFile before reading.",
                involves=(path, writer),
            )
    writer_of_missed = None
    if wanted.disk in (host.agent.temporary, host.agent.local):
        if found:
            host.could_arise(AGENT_AFFINITY)
            host.could_arise(EXPIRED_FILE)
        writer_of_missed = _check_agents(host, wanted, set(found))
        if not (found or writer_of_missed):
            host.state(Misses).add(wanted, host.run)
    if not found:
        path = wanted.path(wanted.filter)
        host.record(FileUsed(host.run, "missed", path, wanted.disk.place, writer_of_missed))


def _check_agents(host: Host, wanted: Search, found: set[str]) -> OperationStarted | None:
    """Report the first file of each kind of trouble, and return the writer of one that is involved."""
    disks, chain = _on_each_agent(host, wanted.disk), host.run.chain
    unbound = expired = None
    for disk in disks:
        for name, stamp in _stamps(disk, wanted):
            own = wanted.disk.stamp(wanted.path(name)) if name in found else None
            if own and own.replaced and own.writer and own.writer.chain is chain:
                continue
            # A wildcard that finds today's files doesn't miss those that were cleaned up long ago.
            if stamp.removed and found:
                continue
            writer = stamp.earlier if stamp.writer and stamp.writer.chain is chain else stamp.writer
            if stamp.removed:
                expired = expired or (name, stamp)
            if writer or (stamp.writer is None and not stamp.removed and name not in found):
                unbound = unbound or (name, writer, disk)
    if expired:
        name, stamp = expired
        path, author = wanted.path(name), stamp.writer.name if stamp.writer else ""
        host.hazard(
            EXPIRED_FILE,
            f"{repr(author) if author else 'The test'} wrote {path!r}, but {stamp.removed}. Keep data that "
            "must outlast a chain in the cloud cache or Cloud Datastore.",
            author,
            involves=(path, author),
        )
    if unbound and len(disks) > 1:
        name, writer, disk = unbound
        _report_unbound(host, wanted.path(name), writer, disk, name in found)
    return unbound[1] if unbound else None


def _report_unbound(
    host: Host,
    path: str,
    writer: OperationStarted | None,
    disk: Disk,
    found: bool,
    reader: OperationStarted | None = None,
) -> None:
    reader, author = reader or host.run, writer.name if writer else ""
    outcome = "didn't find it"
    if found:
        outcome = "found it only by chance" if disk.place == reader.agent.label else "found a different copy"
    host.hazard(
        AGENT_AFFINITY,
        f"{repr(author) if author else 'The test'} wrote {path!r} on {disk.place}. {reader.name!r}, in "
        f"another chain, looked on {reader.agent.label} and {outcome}. Each agent has its own disk, and only "
        "one chain is sure to stay on one agent. Put both operations in one chain, or pass the data through "
        "the cloud cache. If your group has a single agent, set agents=1.",
        author,
        involves=(path, author, reader.name),
    )


def _on_each_agent(host: Host, disk: Disk) -> list[Disk]:
    """The disks that play the same part as this one. There are none if it is a server's."""
    disks = (each for agent in host.agents.members for each in (agent.temporary, agent.local))
    return [each for each in disks if each.area == disk.area]


def _is_foreign(host: Host, stamp: Stamp | None) -> bool:
    """Whether another chain wrote a file that is still there."""
    return bool(stamp and stamp.writer and not stamp.removed and stamp.writer.chain is not host.run.chain)


def check_write(host: Host, disk: Disk, path: str, append: bool) -> None:
    """An append needs the earlier data, and a read that came first may have needed this."""
    if len(twins := _on_each_agent(host, disk)) < 2:
        return
    for reader in host.state(Misses).covering(disk, path):
        if reader.chain is not host.run.chain:
            _report_unbound(host, path, host.run, disk, False, reader)
    if not append or host.state(Deletions).covering(disk, path):
        return
    own = disk.stamp(path)
    if own is None or own.writer is None or own.writer.chain is not host.run.chain:
        for twin in twins:
            if (stamp := twin.stamp(path)) and _is_foreign(host, stamp):
                host.could_arise(AGENT_AFFINITY)
                _report_unbound(host, path, stamp.writer, twin, disk.size(path) is not None)
                return


def check_delete(host: Host, wanted: Search, found: list[str]) -> None:
    """A chain that goes on to write such a file was only clearing its own disk, so this waits for its end."""
    if len(twins := _on_each_agent(host, wanted.disk)) < 2:
        return
    host.state(Deletions).add(wanted, host.run)
    files = ((twin, name, stamp) for twin in twins for name, stamp in _stamps(twin, wanted))
    if foreign := next((each for each in files if _is_foreign(host, each[2])), None):
        twin, name, stamp = foreign
        host.could_arise(AGENT_AFFINITY)

        def report(succeeded: bool) -> None:
            here = _stamps(wanted.disk, wanted)
            if not any(each.writer and not _is_foreign(host, each) for _, each in here):
                _report_unbound(host, wanted.path(name), stamp.writer, twin, name in found)

        host.at_end(report, of=Lifetime.CHAIN)


def check_rename(host: Host, disk: Disk, old: str, new: str) -> None:
    host.could_arise(OVERWRITE)
    if old != new and disk.size(new) is not None:
        host.hazard(
            OVERWRITE,
            f"{old!r} was renamed to {new!r}, and replaced the file of that name. "
            "Put [file] and [unique] in the new name.",
            involves=(old, new),
        )


def check_overwrite(host: Host, path: str, template: str, before: Stamp) -> None:
    writer: OperationStarted | None = before.writer
    if writer is None:
        return
    if writer.chain is not host.run.chain and host.is_under_way(writer.chain.id):
        host.hazard(
            OVERWRITE,
            f"{host.run.name!r} replaced {path!r} while the chain of {writer.name!r}, which wrote it, "
            "was still running. Give each chain its own file name, with [unique] or a variable.",
            writer.name,
            involves=(path, writer.name),
        )
    elif "[time]" in template.lower() and not before.was_read:
        host.hazard(
            OVERWRITE,
            f"{path!r} from {writer.name!r} was replaced unread, because [time] gave the same name twice. "
            "Add [unique] to the name or, if real runs are seconds apart, set operation_seconds.",
            involves=(path, writer.name),
        )


def report_same_name(host: Host, target: str, path: str) -> None:
    host.hazard(
        OVERWRITE,
        f"{target!r} wrote several files named {path!r}, so only the last is left. "
        "Put [sequence] or [unique] in the name.",
        host.run.name,
        involves=(path,),
    )
