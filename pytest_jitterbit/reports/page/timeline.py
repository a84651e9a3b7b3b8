"""One test's trace as rows in lanes. Simulated time mostly stands still, so the rows go by order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...connectors.files.hazards import FileUsed
from ...connectors.variable import VariableCarried
from ...masking import Secrets
from ...model.components import Operation
from ...trace.events import ActionFired, Event, OperationStarted, Status
from ...trace.hazards import Hazard, group_alike
from ...trace.results import OperationRun
from ...trace.trace import Trace

Tone = Literal["good", "warn", "bad", "plain"]

_MOST_ROWS = 120
_MOST_LOG_LINES = 20
_LONGEST_TEXT = 600
_MOST_IDLE_LANES = 4
_DEEPEST_INDENT = 5
_TRIGGERS = {"call": "called by", "async call": "queued by"}
_TONES: dict[Status, Tone] = {
    Status.SUCCESS: "good",
    Status.SUCCESS_WITH_INFO: "good",
    Status.ERROR: "bad",
    Status.CANCELED: "bad",
}


@dataclass(frozen=True, slots=True)
class Row:
    """`origin` is the lane from which a call or a file came."""

    kind: Literal["run", "note", "hazard", "gap"]
    title: str
    badge: str = ""
    tone: Tone = "plain"
    remark: str = ""
    log: tuple[str, ...] = ()
    time: str = ""
    lane: int = 0
    origin: int = 0
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Timeline:
    """It holds text alone, so that the test's organization can be freed."""

    lanes: list[str]
    rows: list[Row]
    operations: list[str]
    hazards: list[str]


def timeline_of(trace: Trace, agents: Sequence[str], hazards: Sequence[Hazard], secrets: Secrets) -> Timeline:
    """Those of the `hazards` that the trace has nothing like come at the end."""
    runs = trace.runs
    busy = {run.agent.label for run in runs}
    lanes = [label for label in agents if label in busy or len(agents) <= _MOST_IDLE_LANES] or [agents[0]]
    drawing = _Drawing(trace, lanes, secrets)
    own = group_alike(trace.hazards)
    others = [hazard for hazard in hazards if (hazard.kind, hazard.operation) not in own]
    return Timeline(
        lanes,
        [
            *drawing.rows([event for event in trace.events if _is_shown(event)]),
            *map(drawing.elsewhere, others),
        ],
        list(dict.fromkeys(run.name for run in runs)),
        list(dict.fromkeys(hazard.kind for hazard in (*trace.hazards, *others))),
    )


def _is_shown(event: Event) -> bool:
    """An action that runs an operation shows on that operation."""
    if isinstance(event, ActionFired):
        return not isinstance(event.target, Operation)
    return isinstance(event, OperationStarted | FileUsed | VariableCarried | Hazard)


def _worth_showing(trace: Trace, events: list[Event]) -> list[int]:
    """The first, the last, and the first of those that mean trouble."""
    places = list(range(len(events)))
    if len(events) <= _MOST_ROWS:
        return places
    troubled = [
        place
        for place, event in enumerate(events)
        if isinstance(event, Hazard)
        or (isinstance(event, OperationStarted) and not trace.status_of(event).succeeded)
    ]
    third = _MOST_ROWS // 3
    return sorted({*places[:third], *troubled[:third], *places[-third:]})


class _Drawing:
    def __init__(self, trace: Trace, lanes: list[str], secrets: Secrets) -> None:
        self._trace = trace
        self._lanes = lanes
        self._secrets = secrets
        self._last_time = ""

    def rows(self, events: list[Event]) -> Iterator[Row]:
        expected = 0
        for place in _worth_showing(self._trace, events):
            if place > expected:
                yield Row("gap", f"{place - expected:,} more events")
            yield self._row(events[place])
            expected = place + 1

    def elsewhere(self, hazard: Hazard) -> Row:
        remark = f"in {hazard.operation or 'the test'}, under another schedule or in the test's own Harmony"
        return Row("hazard", self._text(hazard.message), hazard.kind, "warn", remark)

    def _row(self, event: Event) -> Row:
        match event:
            case OperationStarted():
                return self._placed(self._run(event), event, event.parent)
            case FileUsed(run, action, path, place, writer):
                remark = f"by {run.name}" + (f" on {place}" if place != run.agent.label else "")
                remark += f", written by {writer.name} on {writer.agent.label}" if writer else ""
                row = Row("note", self._text(path), action, "warn" if action == "missed" else "plain")
                return self._placed(replace(row, remark=self._text(remark)), run, writer)
            case VariableCarried(run, variable, size, kept):
                remark = (
                    f"{size:,} bytes" + (f", cut to {kept:,}," if kept < size else "") + f" in {run.name}"
                )
                return self._placed(Row("note", f"${variable}", "carried", remark=remark), run)
            case ActionFired(run, condition, target):
                row = Row("note", target.name, target.kind, remark=f"{condition} of {run.name}")
                return self._placed(row, run)
        assert isinstance(event, Hazard)
        row = Row("hazard", self._text(event.message), event.kind, "warn")
        return self._placed(row, event.run) if event.run else row

    def _run(self, started: OperationStarted) -> Row:
        run, remarks = OperationRun(self._trace, started), []
        if started.parent:
            remarks.append(f"{_TRIGGERS.get(started.trigger, f'{started.trigger} of')} {started.parent.name}")
        elif started.trigger != "start":
            remarks.append("on its schedule" if started.trigger == "schedule" else "run on its own")
        if started.mocked:
            remarks.append("mocked")
        if seconds := self._trace.seconds_taken(started):
            remarks.append(f"took {seconds:,g} s")
        log = [self._text(message) for message in run.log[-_MOST_LOG_LINES:]]
        if len(run.log) > len(log):
            log.insert(0, f"… {len(run.log) - len(log):,} earlier messages")
        if run.error_location:
            log.append(f"in {run.error_location}")
        now = f"{run.started:%Y-%m-%d %H:%M:%S}"
        time, self._last_time = "" if now == self._last_time else now, now
        status = run.status.value if run.status.ended else "Never ended"
        return Row(
            "run", run.name, status, _TONES.get(run.status, "warn"), ", ".join(remarks), tuple(log), time
        )

    def _placed(self, row: Row, run: OperationStarted, source: OperationStarted | None = None) -> Row:
        lane, origin = (self._lanes.index(each.agent.label) for each in (run, source or run))
        return replace(row, lane=lane, origin=origin, depth=_depth(run))

    def _text(self, text: str) -> str:
        """Masked before it is cut, or the start of a secret could be left."""
        text = self._secrets.hide(text)
        left_out = len(text) - _LONGEST_TEXT
        return f"{text[:_LONGEST_TEXT]}… {left_out:,} more characters" if left_out > 0 else text


def _depth(run: OperationStarted) -> int:
    """How many synchronous callers wait for it."""
    depth = 0
    while run.parent and run.parent.chain is run.chain and depth < _DEEPEST_INDENT:
        depth += run.trigger == "call"
        run = run.parent
    return depth
