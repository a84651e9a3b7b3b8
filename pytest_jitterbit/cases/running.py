"""Runs a case, and sees what happened."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any

from ..effects import as_plain_data, effects_of
from ..errors import CaseError, Remedy
from ..grammar.keys import named
from ..grammar.offers import Entry
from ..grammar.parts import Entries, Fields, at_line, plain
from ..harmony import Harmony, organization_of
from ..model.components import schedule_in_words
from ..script.variables import variable_key
from ..secrets.gathering import Labels
from ..secrets.masking import MASK
from ..trace.events import OperationStarted, StepFinished
from ..trace.results import StepRun, root_of
from .behaviour import NOTHING_ELSE, behaviour, exactly, marked
from .comparing import JsonText, restated, writable
from .format import CLAIMS, KEYS
from .given.set_up import SetUp
from .given.unused import Sharers, Unused, reach_of, unused
from .given.variables import uncarried
from .order import LASTING, check_order
from .remedies import advice
from .text.writing import Keys

_NO_SUCH = {
    "reply": "`reply` is that of an API call, and there has been none. On an item, it is that item's.",
    "result": "`result` is that of a `script` or a `transformation` in `run`, and there has been none.",
}
_OF_A_REQUEST = ("body", "form", "params", "headers", "timeout_seconds")
_AS_WRITTEN = {*CLAIMS, NOTHING_ELSE}
_OBSERVED = [key for each in KEYS if each.observed for key in each.expect]
_NOT_EFFECTS = {"status", "schedules", "steps", *_OBSERVED, *_NO_SUCH}


class CaseRun:
    """One run of one case. `line` is that of what is under way, for an error that stops it."""

    def __init__(self, jitterbit: Harmony, shared: Fields, case: Fields, cleanup: ExitStack) -> None:
        self._jitterbit = jitterbit
        self._shared = shared
        self._case = case
        self._set_up = SetUp(jitterbit, cleanup)
        self._answers: dict[str, object] = {}
        # Each API call whose operation didn't fail, with the status of its reply.
        self._replies: list[tuple[Fields, int]] = []
        self._first_run = 0
        # The runs that had ended before the item whose `expect` is being checked.
        self._past: set[str] = set()
        self._has_queued = self._is_pending = False
        # A case must state each failure, so it has no need of the hazard as well.
        organization_of(jitterbit).reports_unseen_failures = False
        self.line = case.line

    def checkpoints(self) -> Iterator[tuple[Keys, Fields]]:
        """Run it, pausing at each action that has an `expect`, and at the end. Each comes with its keys."""
        for slip in (*self._shared.slips, *self._case.slips):
            raise CaseError.of(slip, slip.line)
        self._set_up.apply(self._case.get("given", Fields()), self._shared)
        for number, action in enumerate(self._case["run"]):
            self.line, self._first_run = action.line, len(self._jitterbit.runs)
            earlier, self._answers = self._answers, {}
            if "expect" in action:
                self._past = {root_of(run).chain.root for run in self._jitterbit.runs if run.done}
            try:
                self._do(action, number)
            except (TypeError, ValueError, OverflowError) as error:
                raise CaseError(str(error), action.line) from error
            if "expect" in action:
                yield ("run", number), action
            self._answers = earlier | self._answers
        if self._has_queued:
            self._jitterbit.settle()
        self.line, self._first_run, self._past = self._case.line, 0, set()
        self._jitterbit.check_finished()
        if "expect" in self._case or not any("expect" in action for action in self._case["run"]):
            yield (), self._case
        check_order(self._case, any(each.trigger == "schedule" for each in self._jitterbit.trace.runs))

    def unused(self, sharers: Sharers | None = None) -> list[Unused]:
        org = organization_of(self._jitterbit)
        own = reach_of(self._case, org)
        lost = uncarried(own) if self._case["run"][1:] else ()
        return [*unused(self._set_up.offers, own, org, sharers), *lost]

    def advice(self, stop: list[Remedy]) -> str:
        org = organization_of(self._jitterbit)
        return advice(reach_of(self._case, org), self._set_up.keys, org.trace, stop)

    def _do(self, action: Fields, number: int) -> None:
        jitterbit, actions = self._jitterbit, self._case["run"]
        options = {key: plain(action[key]) for key in ("variables", "agent") if key in action}
        for name, line in action["variables"].lines.items() if "variables" in action else ():
            entry = Entry(("variables", name), line, False, range(number, number + 1))
            self._set_up.offer_variable(name, action["variables"][name], entry)
        self._is_pending |= bool(action.keys() & LASTING)
        match action:
            case {"operation": name}:
                jitterbit.run(name, **options)
            case {"start": name}:
                jitterbit.start(name, **options)
                self._has_queued = True
            case {"api": name}:
                self._call_api(name, action, options)
            case {"script": source}:
                self._answers["result"] = jitterbit.evaluate(str(source), **options)
            case {"transformation": name}:
                self._answers["result"] = jitterbit.transform(name, plain(action.get("input")), **options)
            case {"given": given}:
                self._set_up.apply(given, items=None if self._is_pending else range(number, len(actions)))
            case {"advance": length}:
                if not length:
                    raise CaseError("Say how far, as in `advance: {minutes: 30}`.", action.line)
                jitterbit.clock.advance(**length)
            case {"move_to": moment}:
                jitterbit.clock.move_to(moment)
            case {"enable_schedules": names}:
                jitterbit.enable_schedules(*names)
            case {"disable_schedules": names}:
                jitterbit.disable_schedules(*names)
            case {"stop_agent": name}:
                jitterbit.agents[name].stop()
            case {"start_agent": name}:
                jitterbit.agents[name].start()

    def _call_api(self, name: str, action: Fields, options: dict[str, Any]) -> None:
        options |= {key: plain(action[key]) for key in _OF_A_REQUEST if key in action}
        self._set_up.offer_request(action)
        if "json" in action:
            # As text, so that its numbers keep their spelling.
            options["body"], headers = action["json"], options.setdefault("headers", {})
            if "content-type" not in map(str.lower, headers):
                headers["Content-Type"] = "application/json"
        method = action.get("method", "POST" if options.keys() & {"body", "form"} else "GET")
        reply = self._jitterbit.call_api(name, method, **options)
        status, headers = int(reply.status_code), dict(reply.headers)
        self._answers["reply"] = {"status": status, "headers": headers, "body": reply.content}
        if not self._jitterbit.runs[self._first_run].status.failed:
            self._replies.append((action, status))

    def unstated_replies(self, expected: dict[str, Any]) -> Iterator[CaseError]:
        """The case's `reply` is the last one, which mustn't hide that an earlier call was refused."""
        last: Any = self._answers.get("reply")
        for action, status in self._replies if "reply" in expected else ():
            if 400 <= status != last["status"] and "status" not in action.get("expect", {}).get("reply", ()):
                yield CaseError(
                    f"This call got the status {status}, and the case's `reply` is only the last call's. "
                    f"If that is right, give this item `expect: {{reply: {{status: {status}}}}}`.",
                    action.line,
                )

    def everything(self) -> dict[str, Any]:
        """What an empty `expect` gets."""
        return dict(writable(marked(self._happened())))

    def behaviour(self, labels: Labels | None = None) -> dict[str, Any]:
        """All that `nothing_else` covers."""
        return marked(behaviour({**self._happened(labels), "schedules": self._schedules()}))

    def _happened(self, labels: Labels | None = None) -> dict[str, Any]:
        labels = labels or Labels(self._jitterbit.trace)
        effects = self._effects(labels)
        return {"status": self._status(as_list=False), **as_plain_data(self._answers, labels), **effects}

    def _effects(self, labels: Labels) -> dict[str, Any]:
        return effects_of(organization_of(self._jitterbit), labels, self._past)

    def in_terms_of(self, expected: Fields, is_update: bool = False) -> dict[str, Any]:
        """What an `expect` would have to say to hold. Its claims stay as they are."""
        # An update puts labels in place of masks, which fit any secret.
        stars = not is_update and MASK in repr(expected)
        labels = Labels(self._jitterbit.trace, keep_originals=True, stars=stars)
        if is_whole := expected.get(NOTHING_ELSE, False):
            happened = self.behaviour(labels)
        elif expected.keys() - _NOT_EFFECTS - _AS_WRITTEN:
            happened = marked(self._effects(labels))
        else:
            happened = {}
        for key, wanted in expected.items():
            with at_line(expected.lines[key]):
                if key in _NOT_EFFECTS and not (is_whole and key in happened):
                    happened[key] = as_plain_data(self._observe(key, wanted), labels)
                elif key == "variables" and key in happened:
                    happened[key] = _respelt(happened[key], wanted, variable_key)
        if is_whole:
            return _whole(happened, exactly(expected))
        return {
            key: wanted if key in _AS_WRITTEN else restated(happened[key], wanted)
            for key, wanted in expected.items()
        }

    def bypassed(self, expected: dict[str, Any], lines: dict[str, int]) -> Iterator[CaseError]:
        """Each expectation that holds only because a mock took what it would have shown."""
        for keys in () if expected.keys() & {"calls", NOTHING_ELSE} else self._set_up.keys:
            for key in expected.keys() & keys.expect:
                if call := keys.bypassing(expected[key]):
                    yield CaseError(
                        f"The mock of {call.name!r} was called, and `{key}` doesn't show that. "
                        "Remove the mock, or also say what `calls` must be.",
                        lines[key],
                    )

    def _observe(self, key: str, wanted: Any) -> object:
        if key == "status":
            return self._status(isinstance(wanted, list))
        if key in _NO_SUCH:
            if key not in self._answers:
                raise ValueError(_NO_SUCH[key])
            return _in_spelling_of(wanted, self._answers[key]) if key == "reply" else self._answers[key]
        if key == "schedules":
            return self._schedules()
        if key == "steps":
            return {place: self._outputs(place) for place in named(wanted, "step")}
        return next(each for each in self._set_up.keys if key in each.expect).observe(wanted)

    @property
    def roots(self) -> list[OperationStarted]:
        """The runs that `status` speaks of at this point."""
        return [root_of(run) for run in self._jitterbit.runs[self._first_run :] if run.done]

    def stating_failures(self, expected: dict[str, Any]) -> dict[str, Any]:
        """What a restated `expect` must become to say how every operation ended."""
        trace = self._jitterbit.trace
        if set(trace.runs) == set(self.roots):
            return {"status": self._status(as_list=False), **expected}
        ran = self.everything()["operations"]
        items = [
            item | {"status": each["status"]} if each["status"] in ("Error", "SOAP Fault") else item
            for item, each in zip(
                expected.get("operations") or [{"name": each["name"]} for each in ran], ran, strict=True
            )
        ]
        return expected | {"operations": items}

    def _status(self, as_list: bool) -> str | list[str]:
        """One word stands for every run, so that an early failure can't hide behind a later success."""
        statuses = [self._jitterbit.trace.status_of(run).value for run in self.roots]
        return statuses if as_list or len(set(statuses)) != 1 else statuses[0]

    def _schedules(self) -> dict[str, str]:
        """Those of the operations that ran."""
        ran = {run.operation for run in self._jitterbit.trace.runs}
        return dict(sorted((each.name, schedule_in_words(each)) for each in ran if each.schedule))

    def step_outputs(self, name: str) -> list[object]:
        """What an empty entry of `steps` gets."""
        return [writable(text and JsonText(text)) for text in self._masked(self._outputs(name))]

    def _outputs(self, name: str) -> list[str | None]:
        """A transformation's name outlasts a change in the numbers of the steps."""
        catalog, trace = self._jitterbit.project.components, self._jitterbit.trace
        steps = trace.of(StepFinished)
        if place := catalog.place(name):
            steps = [each for each in steps if (each.run.operation, each.position) == place]
        elif catalog.matches(name, "transformation"):
            transformation = catalog.find(name, "transformation")
            steps = [each for each in steps if each.step is transformation]
        else:
            raise ValueError(
                f'{name!r} names no step. Write a transformation, or a place such as "Load, step 2".'
            )
        return [StepRun(trace, each).output for each in steps]

    def _masked(self, data: object) -> Any:
        return as_plain_data(data, Labels(self._jitterbit.trace))


def _in_spelling_of(wanted: Fields, reply: Any) -> dict[str, object]:
    """The names of headers ignore case."""
    return {**reply, "headers": _respelt(reply["headers"], wanted.get("headers", ()), str.lower)}


def _respelt(data: dict[str, Any], names: Iterable[Any], key: Callable[[str], str]) -> dict[str, Any]:
    spellings = {key(name): name for name in names if name is not ...}
    return {spellings.get(key(name), name): value for name, value in data.items()}


def _whole(happened: dict[str, Any], expected: Entries) -> dict[str, Any]:
    """A key that is expected to be empty may say so, but needn't."""
    whole = {
        key: restated(happened[key], wanted) if key in happened else wanted
        for key, wanted in expected.items()
        if key != NOTHING_ELSE and (key in happened or key in CLAIMS or wanted in ([], {}))
    }
    others = {key: writable(each) for key, each in happened.items() if key not in whole}
    return {**whole, **others, NOTHING_ELSE: True}
