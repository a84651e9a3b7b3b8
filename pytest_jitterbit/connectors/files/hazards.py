"""What can silently go wrong with a file."""

from collections.abc import Iterator

from ...engine.host import OperationHost
from ...services.access import Mode
from ...services.agents import Agent
from ...services.disk import Disk, Stamp
from ...trace.events import FileUsed
from ...trace.results import OperationRun
from .searching import Search


def _stamps(disk: Disk, wanted: Search) -> Iterator[tuple[str, Stamp]]:
    stamps = disk.stamps.get(wanted.folder, {})
    if not wanted.exact:
        return ((name, stamp) for name, stamp in list(stamps.items()) if wanted.matches(name))
    return iter([(wanted.exact, stamps[wanted.exact])] if wanted.exact in stamps else [])


def maybe_clean_early(host: OperationHost, wanted: Search) -> None:
    if host.org.chooser.explores and wanted.disk is host.run.agent.temporary:
        for name, stamp in _stamps(wanted.disk, wanted):
            path = wanted.path(name)
            leftover = stamp.writer and not stamp.removed and _family_has_ended(host, stamp.writer)
            if leftover and host.gate.fault("cleanup", repr(path)):
                wanted.disk.clean_up(path, stamp, "cleanup removed it early")


def _family_has_ended(host: OperationHost, run: OperationRun) -> bool:
    host.gate.touch(("family", run.chain.id.partition(".")[0]), Mode.READ)
    return run.chain.family.done


def _has_ended(host: OperationHost, run: OperationRun) -> bool:
    host.gate.touch(("chain", run.chain.id), Mode.READ)
    return run.chain.ended


def check_read(host: OperationHost, wanted: Search, found: list[str]) -> None:
    org, here = host.org, host.run.agent
    # A read that found nothing, because nothing was ever written, shows no hazard to be absent.
    if found:
        org.trace.exercised.add("unflushed-read")
    for (disk, path), writer in org.unflushed.items():
        folder, _, name = path.rpartition("/")
        if disk is wanted.disk and folder == wanted.folder and wanted.matches(name):
            host.hazard(
                "unflushed-read",
                f"{path!r} was read while data for it was still in a WriteFile buffer of {writer!r}. "
                "Call FlushFile before reading.",
            )
    writer_of_missed = None
    if wanted.disk in (here.temporary, here.local):
        if found:
            org.trace.exercised.update(("agent-affinity", "expired-file"))
        writer_of_missed = _check_agents(host, wanted, set(found))
    if not found:
        missed = FileUsed(host.run, "missed", wanted.path(wanted.filter), wanted.place, writer_of_missed)
        org.trace.events.append(missed)


def _check_agents(host: OperationHost, wanted: Search, found: set[str]) -> OperationRun | None:
    """Report the first file of each kind of trouble, and return the writer of one that is involved."""
    agents, chain = host.org.agents.members, host.chain
    unbound = expired = None
    for agent in agents:
        disk = agent.temporary if wanted.disk.area == "temporary" else agent.local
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
                unbound = unbound or (name, writer, agent)
    if expired:
        name, stamp = expired
        author = repr(stamp.writer.name) if stamp.writer else "The test"
        host.hazard(
            "expired-file",
            f"{author} wrote {wanted.path(name)!r}, but {stamp.removed}. Keep data that must outlast "
            "a chain in the cloud cache or Cloud Datastore.",
        )
    if unbound and len(agents) > 1:
        name, writer, agent = unbound
        _report_unbound(host, wanted.path(name), writer, agent, name in found)
    return unbound[1] if unbound else None


def _report_unbound(
    host: OperationHost, path: str, writer: OperationRun | None, agent: Agent, found: bool
) -> None:
    reader = host.run
    outcome = "didn't find it"
    if found:
        outcome = "found it only by chance" if agent is reader.agent else "found a different copy"
    host.hazard(
        "agent-affinity",
        f"{repr(writer.name) if writer else 'The test'} wrote {path!r} on {agent.label}. {reader.name!r}, in "
        f"another chain, looked on {reader.agent.label} and {outcome}. Each agent has its own disk, and only "
        "one chain is sure to stay on one agent. Put both operations in one chain, or pass the data through "
        "the cloud cache. If your group has a single agent, set agents=1.",
    )


def check_overwrite(host: OperationHost, path: str, template: str, before: Stamp) -> None:
    writer: OperationRun | None = before.writer
    if writer is None:
        return
    if writer.chain is not host.chain and not _has_ended(host, writer):
        host.hazard(
            "overwrite",
            f"{host.run.name!r} replaced {path!r} while the chain of {writer.name!r}, which wrote it, "
            "was still running. Give each chain its own file name, with [unique] or a variable.",
        )
    elif "[time]" in template.lower() and not before.was_read:
        host.hazard(
            "overwrite",
            f"{path!r} from {writer.name!r} was replaced unread, because [time] gave the same name twice. "
            "Add [unique] to the name or, if real runs are seconds apart, set operation_seconds.",
        )


def report_same_name(host: OperationHost, target: str, path: str) -> None:
    host.hazard(
        "overwrite",
        f"{target!r} wrote several files named {path!r}, so only the last is left. "
        "Put [sequence] or [unique] in the name.",
    )
