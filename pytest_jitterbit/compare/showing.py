"""One difference as a reader gets it: the input, what the outside sees before and after, and a case."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from ..cases.differences import NOTHING, Difference, shown
from ..cases.makers import Makers
from ..cases.recording import Recorder, Recording, drop_unused
from ..cases.text.spelling import spelt
from ..generation.expecting import expectation
from ..script.syntax import nodes
from ..trials.bench import Bench
from ..trials.scenario import ALONE
from ..trials.trial import Trial
from .lines import edited_lines, scripts_in
from .outside import differing
from .pairs import PairBench
from .versions import Edit

_MOST_VALUES, _LONGEST_VALUE = 4, 60

Seen = Callable[[Trial], dict[str, Any]]


class Example(NamedTuple):
    """Each of the `effects` is a step and what differs there. `case` holds in the new export."""

    entry: str
    tries: list[str]
    values: list[str]
    effects: list[tuple[str, str]]
    given: dict[str, Any]
    case: dict[str, Any]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.tries), len(repr(self.given))


def example_of(
    edit: Edit, before: Trial, after: Trial, found: list[Difference], bench: PairBench, seen: Seen
) -> Example:
    assert after.done
    makers = Makers(after.done.harmony)
    effects: dict[tuple[str, str], tuple[str, str]] = {}
    made = sorted(((makers.of(each), each) for each in found), key=lambda pair: pair[0].moment)
    for maker, each in made:
        effects.setdefault((maker.place, each.kind_of_place), (maker.place, _before_and_after(each)))
    tries = [text for subject, text in after.scenario.tries.items() if subject != ALONE]
    values = list(dict.fromkeys(_values_read(edit, before, after)))[:_MOST_VALUES]
    given, case = _smallest_case(after, bench, seen, {each.kind_of_place for each in found})
    return Example(after.scenario.entry.full_name, tries, values, list(effects.values()), given, case)


def _before_and_after(difference: Difference) -> str:
    before, after = ("nothing" if each is NOTHING else shown(each, _LONGEST_VALUE) for each in difference[1:])
    return f"{difference.place}: {before} -> {after}"


def _values_read(edit: Edit, before: Trial, after: Trial) -> Iterator[str]:
    """What the edited lines read, the first time that the two versions gave different results."""
    runs = {each.script: each for trial in (before, after) for each in trial.scripts}
    for pair in scripts_in(edit):
        old, new = (runs.get(each) if each else None for each in pair)
        results = [each.of(each.tree) if each else [] for each in (old, new)]
        time = next((at for at, (one, other) in enumerate(zip(*results, strict=False)) if one != other), 0)
        for ran, other in ((new, pair[0]), (old, pair[1])):
            lines = edited_lines(ran.script, other) if ran else ()
            targets = (
                {each.target for each in nodes.walk(ran.tree) if isinstance(each, nodes.Assignment)}
                if ran
                else ()
            )
            for node in nodes.walk(ran.tree) if ran else ():
                if (
                    ran
                    and node.line in lines
                    and node not in targets
                    and ran.of(node)
                    and (name := _name_of(node))
                ):
                    value = ran.at(node, time)
                    plain = value if isinstance(value, str | int | float | None) else str(value)
                    yield f"{name} = {shown(plain, _LONGEST_VALUE)}"


def _name_of(node: nodes.Node) -> str:
    if isinstance(node, nodes.Path):
        return node.path.rstrip("$.").replace(".", "$").rpartition("$")[2]
    return (
        f"${node.name}"
        if isinstance(node, nodes.Global)
        else node.name
        if isinstance(node, nodes.Name)
        else ""
    )


def _smallest_case(
    after: Trial, bench: PairBench, seen: Seen, places: set[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """With one record in each input, if that is enough to show the difference."""
    givens = [side.givens_of(after.scenario).beyond() for side in (bench.old, bench.new)]

    def run(side: Bench, given: dict[str, Any]) -> Trial:
        recorder = Recorder(side.supplier.project, {"settings": side.settings})
        return Trial(
            after.scenario, after.givens, partial(recorder.record, {"given": given, "run": after.givens.run})
        )

    given = givens[1]
    for index in (-1, 0, 1):
        smaller = [_one_record(each, index) for each in givens]
        if smaller == givens:
            break
        old, new = run(bench.old, smaller[0]), run(bench.new, smaller[1])
        if not (old.stop or new.stop) and places & {
            each.kind_of_place for each in differing(seen(old), seen(new))
        }:
            given = smaller[1]
            break
    given, done = _without_unused(deepcopy(given), lambda each: run(bench.new, each).done)
    case = {"run": spelt(after.givens.run, False), "expect": expectation(done)} if done else {}
    return spelt({key: value for key, value in given.items() if value}), case


def _without_unused(
    given: dict[str, Any], run: Callable[[dict[str, Any]], Recording | None]
) -> tuple[dict[str, Any], Recording | None]:
    """What only the old export needs would fail the case."""
    done = run(given)
    if not (done and done.unused):
        return given, done
    drop_unused(given, done)
    return given, run(given)


def _one_record(data: Any, index: int, key: str = "") -> Any:
    if isinstance(data, dict):
        return {name: _one_record(each, index, name) for name, each in data.items()}
    if not isinstance(data, list):
        return data
    are_records = (
        len(data) > 1 and key not in ("http", "answers") and all(isinstance(each, dict) for each in data)
    )
    return [data[index]] if are_records else [_one_record(each, index) for each in data]
