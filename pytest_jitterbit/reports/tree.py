"""The chains of a test, as a short tree for its failure report."""

from collections import defaultdict
from collections.abc import Iterator

from ..secrets.masking import as_shown
from ..trace.events import OperationStarted
from ..trace.hazards import Hazard
from ..trace.results import OperationRun, shown_data
from ..trace.trace import Trace

_MOST_RUNS = 40
_MOST_LOG_LINES = 6
_DEEPEST_INDENT = 10
_WIDTH = 200
_MOST_DATA = 800
_MOST_DATA_LINES = 10


def render_tree(trace: Trace) -> str:
    hazards: defaultdict[OperationStarted | None, list[Hazard]] = defaultdict(list)
    for hazard in trace.hazards:
        hazards[hazard.run].append(hazard)
    shown = _worth_showing(trace, hazards)
    lines, skipped = [], 0
    for run, depth in _depth_first(trace.runs):
        if run not in shown:
            skipped += 1
            continue
        indent = "  " * min(depth, _DEEPEST_INDENT)
        lines += [f"{indent}... {skipped:,} more"] if skipped else []
        lines += [indent + line for line in _describe(trace, run, hazards[run])]
        skipped = 0
    return "\n".join([*lines, *(f"! {hazard}" for hazard in hazards[None])])


def _worth_showing(
    trace: Trace, hazards: dict[OperationStarted | None, list[Hazard]]
) -> set[OperationStarted]:
    """The first, the last, and the first of those that had trouble."""
    runs = trace.runs
    if len(runs) <= _MOST_RUNS:
        return set(runs)
    troubled = [run for run in runs if run in hazards or not trace.status_of(run).succeeded]
    quarter = _MOST_RUNS // 4
    return {*runs[:quarter], *troubled[: 2 * quarter], *runs[-quarter:]}


def _depth_first(runs: list[OperationStarted]) -> Iterator[tuple[OperationStarted, int]]:
    children: defaultdict[OperationStarted | None, list[OperationStarted]] = defaultdict(list)
    for run in runs:
        children[run.parent].append(run)
    pending = [(run, 0) for run in reversed(children[None])]
    while pending:
        run, depth = pending.pop()
        yield run, depth
        pending += [(child, depth + 1) for child in reversed(children[run])]


def _describe(trace: Trace, started: OperationStarted, hazards: list[Hazard]) -> Iterator[str]:
    run, seconds = OperationRun(trace, started), trace.seconds_taken(started)
    trigger = f"{started.trigger}: " if started.parent or started.trigger == "schedule" else ""
    took = f" for {seconds:,g} s" if seconds > 0 else ""
    mocked = ", mocked" if started.mocked else ""
    when = f"at {run.started:%Y-%m-%d %H:%M:%S}{took}"
    yield f"{trigger}{run.name} [{run.status}{mocked}] on {started.agent.label} {when}"
    if (hidden := len(run.log) - _MOST_LOG_LINES) > 0:
        yield f"  | ... {hidden:,} earlier messages"
    for message in run.log[-_MOST_LOG_LINES:]:
        text = " ".join(as_shown(message)[: 4 * _WIDTH].split())
        yield f"  | {text[:_WIDTH]}{'...' if len(text) > _WIDTH else ''}"
    if run.error_location:
        yield f"  | in {run.error_location}"
        yield from (f"  |{line}" for line in run.error_location.excerpt().splitlines())
    yield from _data(trace, run, started)
    yield from (f"  ! {hazard.kind}: {hazard.message}" for hazard in hazards[:_MOST_LOG_LINES])


def _data(trace: Trace, run: OperationRun, started: OperationStarted) -> Iterator[str]:
    """The step that failed or, in the test's last operation, the last step that had data."""
    finished = trace.steps[started]
    failed = [each for each in finished if not each.completed]
    with_data = [each for each in finished if started is trace.runs[-1] and (each.input or each.output)]
    for each in (failed or with_data)[-1:]:
        step = run.steps[each.position]
        yield f"  step {each.number}, {step.name!r}{' failed' if failed else ''}"
        for label, data in (("in: ", each.input), ("out:", each.output)):
            if (text := shown_data(data)) is not None:
                yield from _excerpt(label, trace.secrets.hide(text[: 2 * _MOST_DATA]), len(text))


def _excerpt(label: str, text: str, length: int) -> Iterator[str]:
    lines = text[:_MOST_DATA].splitlines() or ["(empty)"]
    for number, line in enumerate(lines[:_MOST_DATA_LINES]):
        yield f"    {' ' * len(label) if number else label} {line}"
    if length > _MOST_DATA or len(lines) > _MOST_DATA_LINES:
        yield f"    {' ' * len(label)} ... {length:,} characters in all"
