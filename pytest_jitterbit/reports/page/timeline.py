"""One test's trace as rows in lanes. Simulated time mostly stands still, so the rows go by order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ...engine.api import Note
from ...secrets.masking import as_shown
from ...secrets.showing import Mask, shortened
from ...trace.events import ActionFired, Event, OperationStarted, Status, StepFinished
from ...trace.hazards import Hazard, group_alike
from ...trace.results import OperationRun
from ...trace.trace import Trace
from .marks import Excerpt, Mark
from .selection import Shown, events_of, worth_showing
from .steps import StepRow, StepRows

Tone = Literal["good", "warn", "bad", "plain"]

_MOST_LOG_LINES = 20
_LONGEST_TEXT = 600
_DEEPEST_INDENT = 5
_TRIGGERS = {"call": "called by", "async call": "queued by"}
_TONES: dict[Status, Tone] = {
    Status.SUCCESS: "good",
    Status.SUCCESS_WITH_INFO: "good",
    Status.ERROR: "bad",
    Status.SOAP_FAULT: "bad",
    Status.CANCELED: "bad",
}


@dataclass(frozen=True, slots=True)
class Row:
    """`origin` is the lane from which a call or a file came. `fault` is the place of a script's error."""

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
    steps: list[StepRow] = field(default_factory=list)
    fault: dict[str, Excerpt] = field(default_factory=dict)
    differences: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Timeline:
    """It holds text alone, so that the test's organization can be freed."""

    lanes: list[str]
    rows: list[Row]
    hazards: list[str]

    @property
    def suspects(self) -> list[tuple[str, str]]:
        """The runs and steps that made a difference, each with its key on the page and its place in words."""
        found = []
        for at, row in enumerate(self.rows):
            found += [(str(at), row.title)] if row.differences else []
            steps = (each for each in row.steps if each.differences)
            found += [(f"{at}-{each.number}", f"{row.title}, step {each.number}") for each in steps]
        return found


def timeline_of(
    trace: Trace,
    notes: Mapping[Event, Note],
    marks: Iterable[Mark],
    agents: Sequence[str],
    hazards: Sequence[Hazard],
    mask: Mask,
) -> Timeline:
    """Those of the `hazards` that the trace has nothing like come at the end."""
    runs = trace.runs
    busy = {run.agent.label for run in runs}
    lanes = [label for label in agents if label in busy] or [agents[0]]
    drawing = _Drawing(trace, lanes, StepRows(trace, notes, marks, mask), mask)
    own = group_alike(trace.hazards)
    others = [hazard for hazard in hazards if (hazard.kind, hazard.operation) not in own]
    return Timeline(
        lanes,
        [*drawing.rows(), *map(drawing.elsewhere, others)],
        list(dict.fromkeys(str(hazard.kind) for hazard in (*trace.hazards, *others))),
    )


class _Drawing:
    def __init__(self, trace: Trace, lanes: list[str], steps: StepRows, mask: Mask) -> None:
        self._trace = trace
        self._lanes = lanes
        self._mask = mask
        self._steps = steps

    def rows(self) -> Iterator[Row]:
        events = events_of(self._trace, self._steps.other_notes)
        marked = {each.run if isinstance(each, StepFinished) else each: None for each in self._steps.marks}
        rows = {place: self._row(events[place]) for place in worth_showing(self._trace, events, marked)}
        expected, time = 0, ""
        for place, row in sorted(rows.items()):
            if left_out := place - expected:
                yield Row("gap", f"{left_out:,} more event{'s' * (left_out > 1)}")
            yield replace(row, time="") if row.time == time else row
            expected, time = place + 1, row.time or time

    def elsewhere(self, hazard: Hazard) -> Row:
        remark = f"in {hazard.operation or 'the test'}, under another schedule or in the test's own Harmony"
        return Row("hazard", self._text(hazard.message), str(hazard.kind), "warn", remark)

    def _row(self, event: Shown) -> Row:
        match event:
            case OperationStarted():
                return self._placed(self._run(event), event, event.parent)
            case Note(_, run, verb, subject, remark, source, is_missing):
                row = Row(
                    "note", self._text(subject), verb, "warn" if is_missing else "plain", self._text(remark)
                )
                return self._placed(row, run, source)
            case ActionFired(run, condition, target):
                row = Row("note", target.name, target.kind, remark=f"{condition} of {run.name}")
                return self._placed(row, run)
        row = Row("hazard", self._text(event.message), str(event.kind), "warn")
        return self._placed(row, event.run) if event.run else row

    def _run(self, started: OperationStarted) -> Row:
        run = OperationRun(self._trace, started)
        log = [self._text(as_shown(message)) for message in run.log[-_MOST_LOG_LINES:]]
        if len(run.log) > len(log):
            log.insert(0, f"… {len(run.log) - len(log):,} earlier messages")
        return Row(
            "run",
            run.name,
            run.status.value if run.status.ended else "Never ended",
            _TONES.get(run.status, "warn"),
            ", ".join(self._remarks(started)),
            tuple(log),
            f"{run.started:%Y-%m-%d %H:%M:%S}",
            steps=self._steps.of(started),
            fault={label: Excerpt(text) for label, text in self._fault(run)},
            differences=self._steps.differences(started),
        )

    def _remarks(self, run: OperationStarted) -> Iterator[str]:
        yield f"on {run.agent.label}"
        if run.parent:
            yield f"{_TRIGGERS.get(run.trigger, f'{run.trigger} of')} {run.parent.name}"
        elif run.trigger != "start":
            yield "on its schedule" if run.trigger == "schedule" else "run on its own"
        if run.mocked:
            yield "mocked"
        if seconds := self._trace.seconds_taken(run):
            yield f"took {seconds:,g} s"

    def _fault(self, run: OperationRun) -> Iterator[tuple[str, str]]:
        if location := run.error_location:
            yield "At", f"{location}\n{self._text(location.text.strip())}"
            if location.record:
                yield "For", self._text(location.record)

    def _placed(self, row: Row, run: OperationStarted, source: OperationStarted | None = None) -> Row:
        lane, origin = (self._lanes.index(each.agent.label) for each in (run, source or run))
        return replace(row, lane=lane, origin=origin, depth=_depth(run))

    def _text(self, text: str) -> str:
        return shortened(text, _LONGEST_TEXT, self._mask.data)


def _depth(run: OperationStarted) -> int:
    """How many synchronous callers wait for it."""
    depth = 0
    while run.parent and run.parent.chain is run.chain and depth < _DEEPEST_INDENT:
        depth += run.trigger == "call"
        run = run.parent
    return depth
