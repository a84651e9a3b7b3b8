"""One difference as a reader gets it: the input, what the outside sees before and after, and a case."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..cases.differences import NOTHING, Difference, shown
from ..cases.recording import Recorder, drop_unused
from ..cases.text.spelling import spelt
from ..generation.expecting import expectation
from ..script.syntax import nodes
from ..trials.bench import Bench
from ..trials.givens import filled
from ..trials.scenario import ALONE, Scenario, Slot
from ..trials.trial import Seen, Trial
from .lines import edited_lines
from .outside import Effect
from .pairs import PairBench
from .versions import Edit

_MOST_VALUES, _LONGEST_VALUE = 3, 60


class Example(NamedTuple):
    """Each of the `effects` is a step and what differs there. `case` holds in the new export."""

    entry: str
    tries: list[str]
    values: list[str]
    effects: list[tuple[str, str]]
    given: dict[str, Any]
    case: dict[str, Any]
    is_direct: bool

    @property
    def input(self) -> str:
        data = ", and ".join(self.tries) or "typical data"
        values = f" ({', '.join(self.values)})" if self.values else ""
        return f"{self.entry.rpartition('/')[2]!r} with: {data}{values}"

    @property
    def rank(self) -> tuple[bool, int, int]:
        """The best to show is the least."""
        return not self.is_direct, len(self.tries), len(repr(self.given))


class Shrinker:
    """Makes the input of a pair of runs smaller, for as long as `effects_of` finds something in them."""

    def __init__(
        self, bench: PairBench, old: Trial, new: Trial, effects_of: Callable[[Trial, Trial], list[Effect]]
    ) -> None:
        self._bench, self._effects_of = bench, effects_of
        self._old, self._new, self._effects = old, new, effects_of(old, new)

    def example(self, edit: Edit) -> Example:
        for subject in [*self._new.scenario.tries]:
            if fewer := _without(self._new.scenario, subject):
                self._take(*self._bench.pair(fewer))
        given, case = self._case(self._with_one_record())
        effects: dict[tuple[str, str], tuple[str, str]] = {}
        for each in self._effects:
            effects.setdefault(each.kind, (each.step, _before_and_after(each.difference)))
        scenario = self._new.scenario
        tries = dict.fromkeys(text for subject, text in scenario.tries.items() if subject != ALONE)
        read: dict[str, str] = {}
        for name, value in _values_read(edit, self._old, self._new):
            read.setdefault(name, f"{name} = {value}")
        values = [*read.values()][:_MOST_VALUES]
        return Example(
            scenario.entry.full_name,
            [*tries],
            values,
            [*effects.values()],
            given,
            case,
            self._effects[0].is_direct,
        )

    def _take(self, old: Trial, new: Trial) -> bool:
        if old.stop or new.stop or not (effects := self._effects_of(old, new)):
            return False
        if self._effects[0].is_direct and not effects[0].is_direct:
            return False
        self._old, self._new, self._effects = old, new, effects
        return True

    def _with_one_record(self) -> dict[str, Any]:
        """The new export's `given`, with one record in each input if that is enough."""
        sides = self._bench.old, self._bench.new
        givens = [side.givens_of(self._new.scenario).beyond() for side in sides]
        for index in (0, -1, 1):
            smaller = [_one_record(each, index) for each in givens]
            if smaller == givens or self._take(*map(self._run, sides, smaller)):
                return dict(smaller[1])
        return givens[1]

    def _run(self, side: Bench, given: dict[str, Any]) -> Trial:
        recorder = Recorder(side.supplier.project, {"settings": side.settings})
        case = {"given": given, "run": self._new.givens.run}
        return Trial(self._new.scenario, self._new.givens, partial(recorder.record, case))

    def _case(self, given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Without what only the old export needs, which would fail the case."""
        done = self._run(self._bench.new, given := deepcopy(given)).done
        if done and done.unused:
            drop_unused(given, done)
            done = self._run(self._bench.new, given).done
        case = {"run": spelt(self._new.givens.run, False), "expect": expectation(done)} if done else {}
        return spelt(filled(given)), case


def _without(scenario: Scenario, subject: object) -> Scenario | None:
    """Less one try, if that try is some values."""
    if not (isinstance(subject, tuple) and all(isinstance(each, Slot) for each in subject)):
        return None
    return replace(
        scenario,
        edits={slot: value for slot, value in scenario.edits.items() if slot not in subject},
        tries={key: text for key, text in scenario.tries.items() if key != subject},
    )


def _one_record(data: Any, index: int, key: str = "") -> Any:
    if isinstance(data, dict):
        return {name: _one_record(each, index, name) for name, each in data.items()}
    if not isinstance(data, list):
        return data
    are_records = key not in ("http", "answers") and all(isinstance(each, dict) for each in data)
    return [data[index]] if are_records and data[1:] else [_one_record(each, index) for each in data]


def _before_and_after(difference: Difference) -> str:
    before, after = ("nothing" if each is NOTHING else shown(each, _LONGEST_VALUE) for each in difference[1:])
    return f"{difference.place}: {before} -> {after}"


def _values_read(edit: Edit, before: Trial, after: Trial) -> Iterator[tuple[str, str]]:
    """What the edited lines read, the first time that the two versions gave different results."""
    runs = {each.script: each for trial in (before, after) for each in trial.scripts}
    for pair in edit.scripts:
        old, new = (runs.get(each) if each else None for each in pair)
        results = [each.of(each.tree) if each else [] for each in (old, new)]
        time = next((at for at, (one, other) in enumerate(zip(*results, strict=False)) if one != other), 0)
        for ran, other in ((new, pair[0]), (old, pair[1])):
            yield from _read_at(ran, edited_lines(ran.script, other), time) if ran else ()


def _read_at(ran: Seen, lines: set[int], time: int) -> Iterator[tuple[str, str]]:
    targets = {each.target for each in nodes.walk(ran.tree) if isinstance(each, nodes.Assignment)}
    for node in nodes.walk(ran.tree):
        if node.line in lines and node not in targets and ran.of(node) and (name := _name_of(node)):
            value = ran.at(node, time)
            plain = value if isinstance(value, str | int | float | None) else str(value)
            yield name, shown(plain, _LONGEST_VALUE)


def _name_of(node: nodes.Node) -> str:
    match node:
        case nodes.Path():
            return node.path.rstrip("$.").replace(".", "$").rpartition("$")[2]
        case nodes.Global():
            return f"${node.name}"
        case nodes.Name():
            return node.name
    return ""
