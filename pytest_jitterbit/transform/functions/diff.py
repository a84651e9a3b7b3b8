"""Diff functions: sessions, and the snapshots that each agent keeps between them."""

from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from ...engine.api import Host
from ...engine.document import Record
from ...engine.state import Lifetime, State
from ...errors import OperationError
from ...script.registry import builtin
from ...script.values import Value, to_bool, to_string
from ...services.access import Mode
from ...services.agents import SimulatedAgent
from ..hazards import DIFF_AGENT, DIFF_INCOMPLETE

Change = Literal["added", "updated", "deleted"]


@dataclass(eq=False)
class Session:
    """One diff, from `InitializeDiff` on. It is `blocked` if the one before it was never completed."""

    id: str
    chain: str
    snapshot: list[Record]
    blocked: bool = False
    keys: tuple[str, ...] = ()
    # For a source that is said to be sorted, whether each key ascends.
    ascending: tuple[bool, ...] = ()
    node: str = ""
    # What the next transformation is to get.
    wanted: Change | None = None
    # The first transformation's source, and how that differs from the snapshot.
    rows: list[Record] | None = None
    changes: dict[Change, list[Record]] = field(default_factory=dict)


# What a script has asked that the next transformation be given.
Request = tuple[Session, Change]


@dataclass
class _Files:
    """What an agent keeps under one id."""

    snapshot: list[Record] = field(default_factory=list)
    open: Session | None = None


class _Disks(State, dict[tuple[SimulatedAgent, str], _Files]):
    lifetime = Lifetime.ORGANIZATION


class _Current(State):
    """The session that a chain has opened last, until it ends."""

    lifetime = Lifetime.CHAIN
    session: Session | None = None


def take_request(host: Host) -> Request | None:
    session = host.state(_Current).session
    if not (session and session.wanted):
        return None
    wanted, session.wanted = session.wanted, None
    return session, wanted


def _files(host: Host, id: str, verb: str) -> _Files:
    host.gate.access(("diff", id), Mode.WRITE, verb, f"the diff {id!r}")
    return host.state(_Disks).setdefault((host.agent, id), _Files())


def _session(host: Host, function: str) -> Session:
    if session := host.state(_Current).session:
        return session
    raise OperationError(f"{function} needs a diff session. Call InitializeDiff earlier in the same chain.")


@builtin("InitializeDiff", assumed="After a session that was left open, this one finds no changes.")
def initialize_diff(host: Host, id: str) -> None:
    """Opens a session. It fails while another with that id is under way."""
    files, chain = _files(host, id, "opened"), host.run.chain.id
    if files.open and host.is_under_way(files.open.chain):
        raise OperationError(f"The diff {id!r} is already running. End it with DiffComplete or ResetDiff.")
    session = Session(id, chain, [] if host.settings.cloud else files.snapshot, blocked=bool(files.open))
    files.open = host.state(_Current).session = session
    _check_agents(host, id)
    host.could_arise(DIFF_INCOMPLETE)
    host.at_end(partial(_check_completed, host, files, session), of=Lifetime.CHAIN)


def _check_agents(host: Host, id: str) -> None:
    host.could_arise(DIFF_AGENT)
    if host.settings.cloud:
        problem = "A cloud agent doesn't keep that, so each run takes every record for an added one"
    elif len(host.agents.members) > 1:
        problem = "A run on another agent repeats changes that were handled already, or misses some"
    else:
        return
    host.hazard(
        DIFF_AGENT,
        f"The diff {id!r} keeps its snapshot on one agent's disk. {problem}. Use a group of one private "
        "agent, and say so with the setting agents.",
    )


def _check_completed(host: Host, files: _Files, session: Session, _succeeded: bool) -> None:
    host.gate.touch(("diff", session.id), Mode.READ)
    if files.open is session:
        host.hazard(
            DIFF_INCOMPLETE,
            f"The chain ended with the diff {session.id!r} open, so its next run processes no records. Call "
            f'DiffComplete() at the end, and ResetDiff("{session.id}", 1) after a failure.',
        )


@builtin("DiffComplete", assumed="A session that compared nothing leaves the snapshot as it was.")
def diff_complete(host: Host) -> None:
    """Ends the session, and makes its source the snapshot."""
    session = _session(host, "DiffComplete")
    files = _files(host, session.id, "completed")
    host.state(_Current).session = None
    if files.open is session:
        files.open = None
        files.snapshot = files.snapshot if session.rows is None else session.rows


@builtin("ResetDiff", assumed="It reaches only its own agent. Another action is an error.")
def reset_diff(host: Host, id: str, action: int) -> None:
    """Drops a session that is open. With the action 0 it also forgets the snapshot, and with 1 it doesn't."""
    if action not in (0, 1):
        raise OperationError(f"The action of ResetDiff is 0 or 1, not {action}.")
    files, current = _files(host, id, "reset"), host.state(_Current)
    if current.session is files.open:
        current.session = None
    files.open, files.snapshot = None, files.snapshot if action else []


@builtin("DiffKeyList", assumed="Names ignore case. Two records with one key stop the test.")
def diff_key_list(host: Host, key: str, *more: str) -> None:
    """Names the fields that identify a record."""
    session = _session(host, "DiffKeyList")
    session.keys, session.ascending = (key, *more), ()


@builtin("OrderedDiffKeyList", assumed="A source that isn't in that order stops the test.")
def ordered_diff_key_list(host: Host, key: str, ascending: bool, *more: Value) -> None:
    """`DiffKeyList` for a sorted source. Each key is followed by whether it ascends."""
    if len(more) % 2:
        raise OperationError("OrderedDiffKeyList takes pairs of a key and whether it ascends.")
    session = _session(host, "OrderedDiffKeyList")
    session.keys = (key, *map(to_string, more[::2]))
    session.ascending = (ascending, *map(to_bool, more[1::2]))


@builtin("DiffNode", assumed="It takes a name or a path. The node must occur under one parent.")
def diff_node(host: Host, name: str) -> None:
    """Names the repeating node of a hierarchical source."""
    _session(host, "DiffNode").node = name


@builtin("SetDiffChunkSize")
def set_diff_chunk_size(size: int) -> None:
    """Changes only the agent's use of memory, so it does nothing here."""


@builtin("DiffAdd")
def diff_add(host: Host) -> None:
    """Gives the next transformation the added records."""
    _session(host, "DiffAdd").wanted = "added"


@builtin("DiffUpdate")
def diff_update(host: Host) -> None:
    """Gives the next transformation the changed records."""
    _session(host, "DiffUpdate").wanted = "updated"


@builtin("DiffDelete", assumed="They have all the fields that they had in the snapshot.")
def diff_delete(host: Host) -> None:
    """Gives the next transformation the deleted records."""
    _session(host, "DiffDelete").wanted = "deleted"
