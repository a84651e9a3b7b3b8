"""What stands in for the designer's debugger."""

import sys

from ...engine.api import Host
from ...engine.state import Lifetime, State
from ...formats.brief import brief
from ...script.compiling.locations import current_locals, current_location
from ...script.registry import Trait, builtin
from ...script.values import Value, to_python
from ...script.variables import is_internal
from ...secrets.gathering import add_project_secrets
from ...secrets.known import add_variables
from ...secrets.masking import Secrets
from ..mapping.progress import Transforming

_MOST_BREAKS = 50


class Breaks(State):
    """How many times a run has reached `DebugBreak`."""

    lifetime = Lifetime.RUN
    count = 0


@builtin("DebugBreak", Trait.ONLY_LOGS)
def debug_break(host: Host, condition: bool = True) -> bool:
    """Prints the locals, the globals and the current record, and gives false, since nothing pauses."""
    breaks = host.state(Breaks)
    breaks.count += condition
    if condition and breaks.count <= _MOST_BREAKS:
        # With `-s` this goes straight to the terminal, which may lack some characters.
        encoding = sys.stdout.encoding or "utf-8"
        print(_account(host).encode(encoding, "backslashreplace").decode(encoding))
    elif condition and breaks.count == _MOST_BREAKS + 1:
        print(f"DebugBreak prints {_MOST_BREAKS} times in a run. Give it a condition to see a later one.")
    return False


def _account(host: Host) -> str:
    own = current_locals()
    shared = {
        f"${name}": value
        for name, value in host.variables.complete().items()
        if not (name.startswith("jitterbit.") or is_internal(name))
    }
    lines = [f"DebugBreak in {host.run.name!r}, at {current_location()}", *_assignments(own | shared)]
    progress = host.state(Transforming).progress
    if progress and (record := progress.describe_record()):
        lines.append(f"  {record}")
    # With `-s`, pytest captures nothing, so there is no later chance to mask it.
    secrets = Secrets(host.secrets)
    if host.secrets.are_real:
        add_variables(secrets, own | shared, host.secrets.names)
    add_project_secrets(secrets, host.deployment.project)
    return secrets.hide("\n".join(lines))


def _assignments(variables: dict[str, Value]) -> list[str]:
    return [f"  {name} = {brief(to_python(value))}" for name, value in variables.items()]
