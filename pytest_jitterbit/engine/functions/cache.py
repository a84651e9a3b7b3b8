"""Cache functions."""

from ...script.registry import Trait, builtin
from ...script.values import Value
from ...services.cache import DEFAULT_EXPIRY
from ..host import OperationHost


@builtin(
    "ReadCache",
    Trait.USES_CACHE,
    assumed="A miss is null. A read resets the expiry, to 1,800 s if not given; -1 keeps it.",
)
def read_cache(host: OperationHost, name: str, seconds: float | None = None, scope: str = "project") -> Value:
    """Reads the cloud cache."""
    return host.cache.read(name, seconds, scope)


@builtin("WriteCache", Trait.USES_CACHE, assumed='The scopes are "project" and "env". Types survive.')
def write_cache(
    host: OperationHost, name: str, value: Value, seconds: float = DEFAULT_EXPIRY, scope: str = "project"
) -> None:
    """Writes the cloud cache."""
    host.cache.write(name, value, seconds, scope)
