"""The cloud cache."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

from ..errors import CacheError, suggestion
from ..formats.sizes import size_in_bytes
from ..safeguards.assertions import Sealed
from ..script.values import Value, from_python, share, to_python, to_string
from .access import Gate, Mode
from .clock import MINUTE, SECOND, SimulatedClock, to_seconds

DEFAULT_EXPIRY = 1_800
MAX_EXPIRY = 2_592_000
MAX_BYTES = 2**20
_SCOPES = ("project", "env")
_RATE = "cache rate"

# An environment, a project (or None, for the whole environment) and a name.
CacheKey = tuple[str, str | None, str]
# Each value, with the instant at which it expires.
Entries = dict[CacheKey, tuple[Value, int]]


class CacheStore:
    """The organization's entries, and the allowance of calls that all its projects share."""

    def __init__(self, clock: SimulatedClock, gate: Gate, calls_per_minute: int) -> None:
        self.clock = clock
        self.gate = gate
        self._entries: Entries = {}
        # How often each key has been read, and what of that wasn't there.
        self.read = Counter[CacheKey]()
        self.missed: set[CacheKey] = set()
        self._calls: deque[int] = deque(maxlen=calls_per_minute)

    def admit(self, key: CacheKey, mode: Mode, verb: str) -> None:
        self.gate.access(key, mode, verb, f"the cache entry {key[2]!r}")
        if self.gate.fault("cache", f"cache call for {key[2]!r}"):
            raise CacheError("The cloud cache could not be reached.")
        calls, now = self._calls, self.clock.micros
        if self._is_used_up():
            self.gate.touch(_RATE, Mode.READ)
            raise CacheError(
                f"The cloud cache rate limit was exceeded: it takes {calls.maxlen} calls a minute, "
                "reads and writes together, from the whole organization."
            )
        calls.append(now)
        # Calls can go in any order until one takes the last of the allowance.
        self.gate.touch(_RATE, Mode.WRITE if self._is_used_up() else Mode.ADD)

    def _is_used_up(self) -> bool:
        return len(self._calls) == self._calls.maxlen and self._calls[0] + MINUTE > self.clock.micros

    def get(self, key: CacheKey) -> tuple[Value, int] | None:
        """A live entry's value and the instant at which it expires."""
        entry = self._entries.get(key)
        if entry is None or entry[1] <= self.clock.micros:
            return None
        self.gate.valid_until(entry[1])
        return entry

    def put(self, key: CacheKey, value: Value, expires: int) -> None:
        self._entries[key] = (value, expires)


@dataclass
class SimulatedCache:
    """The cache as one project's scripts see it. Tests are given a `Cache` over it.

    `report` is told of an expiry that was capped. `shortened` holds a report, still to be made, for each
    entry that a bare read has cut short and that nothing has renewed since.
    """

    store: CacheStore
    environment: str
    project: str
    report: Callable[[str], None]
    shortened: dict[CacheKey, Callable[[], None]] = field(default_factory=dict)
    changes: Entries = field(default_factory=dict)

    def write(self, name: str, value: Value, expires_in: float, scope: str) -> None:
        key = self.key(name, scope)
        self.store.admit(key, Mode.WRITE, "wrote")
        size = size_in_bytes(value if isinstance(value, bytes) else to_string(value))
        if size > MAX_BYTES:
            raise CacheError(
                f"The value for {name!r} is {size:,} bytes, over the cloud cache's limit of 1 MB."
            )
        self._put(key, share(value), self._expiry(name, expires_in))
        self.shortened.pop(key, None)

    def read(self, name: str, expires_in: float | None, scope: str) -> Value:
        key = self.key(name, scope)
        self.store.admit(key, Mode.READ, "read")
        self.store.read[key] += 1
        if (entry := self.store.get(key)) is None:
            self.store.missed.add(key)
            return None
        value, expired = entry
        if expires_in is not None and expires_in < 0:
            return value
        expires = self._expiry(name, DEFAULT_EXPIRY if expires_in is None else expires_in)
        if expires != expired:
            self.store.gate.touch(key, Mode.WRITE)
        self._put(key, value, expires)
        if expires_in is not None:
            self.shortened.pop(key, None)
        elif expires < expired:
            left = (expired - self.store.clock.micros) // SECOND
            self.shortened[key] = partial(
                self.report,
                f"ReadCache({name!r}) cut the entry's life from {left:,} to {DEFAULT_EXPIRY:,} seconds, "
                "because a read resets the expiry. Pass -1 as its second argument to keep it.",
            )
        return value

    def _put(self, key: CacheKey, value: Value, expires: int) -> None:
        self.store.put(key, value, expires)
        self.changes[key] = value, expires

    def key(self, name: str, scope: str) -> CacheKey:
        if scope.lower() not in _SCOPES:
            raise CacheError(f"There is no cache scope {scope!r}.{suggestion(scope, _SCOPES)}")
        return self.environment, self.project if scope.lower() == "project" else None, name

    def _expiry(self, name: str, seconds: float) -> int:
        if seconds > MAX_EXPIRY:
            self.report(
                f"The cache entry {name!r} was to last {seconds:,.0f} seconds, and was capped at 30 days. "
                "Keep data that must last longer in a Cloud Datastore key storage."
            )
        return self.store.clock.micros + round(min(seconds, MAX_EXPIRY) * SECOND)


class Cache(Sealed):
    """The cloud cache: the `cloud_cache` fixture, and `jitterbit.cache`.

    `write` and `read` behave as a script's calls do: they count toward the organization's rate, and a read
    resets the expiry. So set a test up with `write`, and assert with `peek`. The scope is "project" or "env".
    """

    def __init__(self, cache: SimulatedCache) -> None:
        self._cache = cache

    def __repr__(self) -> str:
        return f"<Cache of {self._cache.project!r} in {self._cache.environment!r}>"

    def write(
        self, name: str, value: object, expires_in: float | timedelta = DEFAULT_EXPIRY, scope: str = "project"
    ) -> None:
        """`WriteCache`."""
        self._cache.write(
            name, from_python(value, self._cache.store.clock.zone), to_seconds(expires_in), scope
        )

    def read(self, name: str, expires_in: float | timedelta | None = None, scope: str = "project") -> Any:
        """`ReadCache`. It resets the expiry, to 1,800 seconds unless given; -1 keeps it. A miss is None."""
        return to_python(
            self._cache.read(name, None if expires_in is None else to_seconds(expires_in), scope)
        )

    def peek(self, name: str, scope: str = "project") -> Any:
        """The value, or None, with no effect on its expiry or on the allowance of calls."""
        key = self._cache.key(name, scope)
        self._cache.store.gate.access(key, Mode.READ, "read", f"the cache entry {name!r}")
        entry = self._cache.store.get(key)
        return to_python(entry[0]) if entry else None
