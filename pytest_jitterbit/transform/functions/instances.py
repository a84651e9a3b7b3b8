"""The functions that ask about the transformation in progress, or steer it."""

from ...engine.api import Host
from ...errors import OperationError, ScriptError, suggestion
from ...script.registry import builtin, unsupported
from ...script.values import Value, share, to_bool, type_name
from ..mapping.progress import Progress, Transforming

# A chunk's variables are the globals with this prefix, so `Set` and `Get` reach them too.
CHUNK_SCOPE = "scope_chunk::"


def in_progress(host: Host, function: str) -> Progress:
    progress = host.state(Transforming).progress
    if progress is None:
        raise unsupported(function, "was called outside a transformation")
    return progress


@builtin("SourceInstanceCount", assumed="It starts again in each parent instance and in each chunk.")
def source_instance_count(host: Host) -> int:
    """The number of the current source instance, from 1."""
    return in_progress(host, "SourceInstanceCount").loop.position


@builtin("TargetInstanceCount")
def target_instance_count(host: Host) -> int:
    """The number of the target instance being built, from 1; one less in a condition."""
    return in_progress(host, "TargetInstanceCount").loop.written


@builtin("RecordCount")
def record_count(host: Host) -> int:
    """The same as `TargetInstanceCount`."""
    return in_progress(host, "RecordCount").loop.written


@builtin("AutoNumber")
def auto_number(host: Host) -> int:
    """The same as `TargetInstanceCount`."""
    return in_progress(host, "AutoNumber").loop.written


@builtin("CountSourceRecords")
def count_source_records(host: Host) -> int:
    """How many source instances the current loop has; 1 outside a loop."""
    progress = host.state(Transforming).progress
    return progress.loop.total() if progress else 1


@builtin("GetInstance")
def get_instance(host: Host) -> Value:
    """The current item of those given to `SetInstances`."""
    return in_progress(host, "GetInstance").loop.item


@builtin("SetInstances", assumed="The items serve the node's next loop only.")
def set_instances(host: Host, node: str, items: Value) -> None:
    """Makes a repeating target node yield one instance for each item."""
    _steering(host, "SetInstances", node).items[node] = _array(items, "SetInstances")


@builtin("SortInstances", assumed="The sort is stable. Null comes first, then numbers, then text.")
def sort_instances(host: Host, node: str, keys: Value, *more: Value) -> None:
    """Orders a repeating target node by arrays of keys, each perhaps followed by whether it ascends."""
    order = [(_array(keys, "SortInstances"), True)]
    for argument in more:
        if isinstance(argument, list):
            order.append((argument, True))
        else:
            order[-1] = (order[-1][0], to_bool(argument))
    _steering(host, "SortInstances", node).orders[node] = order


def _steering(host: Host, function: str, node: str) -> Progress:
    progress = in_progress(host, function)
    if node not in progress.loop_names:
        raise ScriptError(
            f"{function}: the target has no repeating node {node!r} with a mapping."
            + suggestion(node, progress.loop_names)
        )
    return progress


def _array(value: Value, function: str) -> list[Value]:
    if value is not None and not isinstance(value, list):
        raise OperationError(f"{function} needs an array, not a {type_name(value)}.")
    return value or []


@builtin("Unmap", assumed="In delimited text the field gets its default.")
def unmap(host: Host) -> None:
    """Leaves the current target field out, as if it had no mapping."""
    if progress := host.state(Transforming).progress:
        progress.unmapped = True


@builtin("SetChunkDataElement")
def set_chunk_data_element(host: Host, name: str, value: Value) -> Value:
    """Stores a value for the rest of the current chunk, and returns it."""
    key = CHUNK_SCOPE + name.lower()
    if not host.state(Transforming).progress and key not in host.variables:
        # No chunk will end, so the value lasts as long as the operation.
        host.at_end(lambda succeeded: host.variables.pop(key, None))
    host.variables[key] = share(value)
    return value


@builtin("GetChunkDataElement")
def get_chunk_data_element(host: Host, name: str) -> Value:
    """A value stored in the current chunk, or null."""
    return host.variables[CHUNK_SCOPE + name.lower()]
