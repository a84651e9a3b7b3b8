"""Functions that say where a script is running."""

from collections.abc import Callable
from zlib import crc32

from ...script.registry import builtin
from ..host import OperationHost

AGENT_VERSION = "11.45.0.0"


def _describe(thing: str, what: str, name: Callable[[OperationHost], str]) -> None:
    """Register the pair Get<thing>Name and Get<thing>ID."""

    def get_name(host: OperationHost) -> str:
        return name(host)

    def get_id(host: OperationHost) -> int:
        return crc32(name(host).encode()) % 1_000_000 + 1

    get_name.__doc__, get_id.__doc__ = f"The name of {what}.", f"The ID of {what}."
    builtin(f"Get{thing}Name")(get_name)
    builtin(f"Get{thing}ID", assumed="A number derived from the name.")(get_id)


_describe("Agent", "the agent", lambda host: host.agent.public.name)
_describe(
    "AgentGroup",
    "the agent group",
    lambda host: f"{'Cloud' if host.settings.cloud else 'Private'} Agents",
)
_describe("AgentVersion", f"the agent's version, {AGENT_VERSION}", lambda host: AGENT_VERSION)
_describe("Environment", "the environment", lambda host: host.deployment.environment)
_describe("Organization", "the organization", lambda host: host.settings.organization)


@builtin("GetServerName", assumed="The same as the agent's name.")
def get_server_name(host: OperationHost) -> str:
    """The name of the agent's machine."""
    return host.agent.public.name
