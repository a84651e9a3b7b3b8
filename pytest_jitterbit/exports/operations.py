"""Builds an operation from its steps and the options that both formats have."""

import re
from collections.abc import Mapping

from ..model.components import Chunking, Component, Operation, Step, Unsupported
from ..model.project import BaseProject
from ..model.schedule import Schedule
from .settings import Identity, StoredSettings

_FLAT = "-flat-"


def missing_part(name: str, what: str, *, dangling: bool = True) -> Unsupported:
    return Unsupported(name, f"the export doesn't hold its {what}", what if dangling else "")


def missing_action(operation: str, condition: str, what: str) -> Unsupported:
    reason = f"the export doesn't hold its {what}. {_override_hint(operation)}"
    # E-mails can be left out of an export on purpose.
    return Unsupported(f"{operation}, {condition} {what}", reason, missing="" if what == "e-mail" else what)


def unknown_action(operation: str, label: str) -> Unsupported:
    reason = f"it isn't known when this action fires. {_override_hint(operation)}"
    return Unsupported(f"{operation}, action {label}", reason)


def _override_hint(operation: str) -> str:
    return f"State its actions in an override of {operation!r}, as the lists `on_success` and `on_fail`"


def action_keys(options: StoredSettings) -> list[str]:
    """The options that name an operation or an e-mail as an action."""
    return [key for key in options if re.fullmatch(r".+_(operation|message)_id", key)]


def build_operation(
    identity: Identity,
    options: StoredSettings,
    steps: Mapping[int, Step],
    schedule: Schedule | Unsupported | None,
) -> Operation:
    """An operation with no actions yet. `steps` are by their numbers in the designer."""
    name = identity["name"]
    if schedule and options.text("schedule_policy") not in ("", "skip_if_running"):
        schedule = Unsupported(f"{name}, schedule", "its schedule_policy is an unknown one")
    if options.flag("validate_source_text_file"):
        options.refuse("the validation of source text isn't simulated")
    timeout: float = options.number("timeoutvalue") * options.number("timeoutmultiplier", 1)
    timeout = timeout or options.number("timeoutseconds") or Operation.timeout_seconds
    run_success = options.flag("run_success_op_if_no_source_files", "alwaysrunsuccessoperation")
    chunking = _chunking(options)
    if options.problem:
        steps = {0: Unsupported(f"{name}, options", options.problem), **steps}
    return Operation(
        **identity,
        steps=tuple(steps.values()),
        timeout_seconds=timeout,
        run_success_without_files=run_success,
        chunking=chunking,
        schedule=schedule,
        numbers=tuple(steps),
    )


def _chunking(options: StoredSettings) -> Chunking | None:
    # Design Studio has no switch: a size of 0 turns chunking off.
    if "enablechunking" in options and not options.flag("enablechunking"):
        return None
    size, records_per_file = options.number("chunk_size"), options.number("target_chunk_size")
    if not size and not records_per_file:
        return None
    source, target = (options.text(f"{side}_chunk_node") for side in ("source", "target"))
    return Chunking(
        size=size,
        threads=options.number("max_number_of_threads") or 1,
        source_node="" if source == _FLAT else source,
        records_per_file=records_per_file,
        target_node="" if target == _FLAT else target,
    )


def add_operation(project: BaseProject, operation: Operation) -> None:
    """Add it, with the stand-ins among its steps and actions, so that a test can mock them by name."""
    project.components.add(operation)
    for part in (*operation.steps, *operation.actions):
        if isinstance(part, Component):
            project.components.add(part)
