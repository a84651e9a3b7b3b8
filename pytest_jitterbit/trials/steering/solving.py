"""Proposes edits of the sample data that would make a script's test come out the other way.

It works from the values that the test really saw, so a field is found however far its value has travelled.
A proposal is only a guess: the search runs it, and keeps it if it worked.
"""

from collections.abc import Iterator, Mapping
from datetime import UTC, timedelta
from string import ascii_lowercase
from typing import NamedTuple

from ...formats.grouping import by_key
from ...formats.paths import parse_path
from ...formats.patterns import example_of
from ...formats.wire import wire_text
from ...script.notations.dates import read_date
from ...script.syntax import nodes
from ...script.values import Date, Value
from ..calling import is_in_request
from ..samples.origins import text_of
from ..scenario import Door, Scenario, Slot
from ..trial import Seen, Trial
from .conditions import Outcome, Test, is_comparison, is_true, number_in, outcomes, tests_in
from .dictionaries import with_key

Edits = Mapping[Slot, object]

_DEEPEST = 5
_ENDLESS = 18
_LONGEST_TEXT = 2000
_OTHER_TEXT = "Something else"
_LENGTHS = ("length", "stringlength")
_SEARCHES = ("index", "countsubstring")


class Change(NamedTuple):
    """One that `fits_together` makes a lookup find what another input holds, as real data would."""

    edits: Edits
    name: str
    fits_together: bool = False

    @classmethod
    def of(cls, edits: Edits) -> "Change":
        return cls(edits, ", ".join(_described(*each) for each in edits.items()))

    def made_in(self, scenario: Scenario) -> Scenario:
        return scenario.with_edits(self.edits).trying(self.name, tuple(self.edits))


class Solver:
    """Makes the proposals for one trial."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._origins = trial.origins
        self._edited = trial.scenario.edits

    def changes(self, test: Test, seen: Seen, outcome: Outcome) -> Iterator[Change]:
        node = test.node
        is_lookup = test.how == "lookup" or (isinstance(node, nodes.Call) and node.name.lower() == "haskey")
        if is_lookup and outcome:
            for slot, entries in with_key(self._trial, seen, *node.children()[:2]):
                yield Change({slot: entries}, f"${slot.name} has the key", fits_together=True)
            yield from self._find_key(seen, *node.children()[:2])
            return
        # The last record is edited, so that the first stays typical.
        for time in dict.fromkeys([*range(len(seen.of(node)))[::-1][:2], 0]):
            aims = [(node.children()[1], _OTHER_TEXT)] if is_lookup else _aims(test, seen, time, outcome)
            for operand, target in aims:
                for edits in self._aim(seen, operand, time, target, _DEEPEST):
                    if any(self._origins.values.get(slot, ...) != value for slot, value in edits.items()):
                        yield Change.of(edits)

    def giving(self, seen: Seen, node: nodes.Node, target: object) -> Change | None:
        """A change that may give an expression this value, in the last record."""
        edits = next(self._aim(seen, node, len(seen.of(node)) - 1, target, _DEEPEST), None)
        return Change.of(edits) if edits else None

    def _find_key(self, seen: Seen, dictionary: nodes.Node, key: nodes.Node) -> Iterator[Change]:
        found = []
        for time in range(len(seen.of(key)[:6])):
            keys = list(held) if isinstance(held := seen.at(dictionary, time), dict) else []
            for wanted in keys[time % len(keys) :][:1] if keys else ():
                theirs = {slot.door for piece in self._origins.within(wanted) for slot in piece}
                for edits in self._aim(seen, key, time, wanted, _DEEPEST):
                    names = " and ".join(slot.name for slot in edits)
                    if any(slot.door in theirs for slot in edits):
                        # The last record, so that the others still get through.
                        found.append((-time, Change(edits, f"{names} is repeated")))
                    else:
                        found.append(
                            (time, Change(edits, f"{names} is found by a lookup", fits_together=True))
                        )
                    break
        ranked = sorted(found, key=lambda each: (bool(each[1].edits.keys() & self._edited.keys()), each[0]))
        return (change for _, change in ranked)

    def _aim(self, seen: Seen, node: nodes.Node, time: int, target: object, depth: int) -> Iterator[Edits]:
        """Edits that may give this expression the `target` value."""
        if not depth or isinstance(node, nodes.String | nodes.Constant):
            return
        value = seen.at(node, time)
        if edits := self._replacing(value, target):
            yield edits
        elif isinstance(node, nodes.Call):
            for argument, wanted in _through(node, seen, time, target):
                yield from self._aim(seen, argument, time, wanted, depth - 1)
            yield from self._by_name(node.name, time, target, "function")
        elif isinstance(node, nodes.Name | nodes.Global):
            yield from self._variable(seen, node, time, target, depth)
        elif isinstance(node, nodes.Path):
            yield from self._by_name(parse_path(node.path)[-1].name, time, target)
        elif is_comparison(node) and isinstance(target, bool):
            for operand, wanted in _aims(Test(node), seen, time, target):
                yield from self._aim(seen, operand, time, wanted, depth - 1)
        else:
            for child in (
                node.children()[::-1] if isinstance(node, nodes.Block | nodes.Assignment) else node.children()
            ):
                yield from self._aim(seen, child, time, target, depth - 1)

    def _variable(
        self, seen: Seen, node: nodes.Name | nodes.Global, time: int, target: object, depth: int
    ) -> Iterator[Edits]:
        is_global = isinstance(node, nodes.Global)
        assignments = [
            (script, each)
            for script in (self._trial.scripts if is_global else [seen])
            for each in nodes.walk(script.tree)
            if isinstance(each, nodes.Assignment)
            and type(each.target) is type(node)
            and getattr(each.target, "name", "").lower() == node.name.lower()
        ]
        if node.name.lower().startswith("jitterbit.") and not is_in_request(node.name):
            yield from self._by_name(node.name.rpartition(".")[2], 0, target, "route")
        elif is_global:
            door = self._trial.scenario.variable(node.name)
            if door or not assignments or seen.at(node, 0) in (None, ""):
                yield {Slot(door or Door("variable", node.name)): target}
        for script, assignment in assignments[::-1]:
            yield from self._aim(script, assignment.value, time, target, depth - 1)
        if not is_global:
            yield from self._by_name(node.name, time, target)

    def _by_name(self, name: str, time: int, target: object, by: str = "") -> Iterator[Edits]:
        columns = by_key(
            (slot.column, slot) for slot in self._origins.named(name) if by in ("", slot.door.by)
        )
        # What was supplied last is nearest to the operation under test.
        for slots in list(columns.values())[::-1]:
            yield {slots[min(time, len(slots) - 1)]: target}

    def _replacing(self, value: Value, target: object) -> Edits:
        """The edits for a value that is a sample, or is joined from samples."""
        pieces = [self._likeliest(slots) for slots in self._origins.within(value)]
        if len(pieces) == 1:
            text, wanted = text_of(value), text_of(target)
            before, _, after = text.lower().partition(text_of(self._origins.values[pieces[0]]).lower())
            if (before or after) and wanted.lower().startswith(before) and wanted.lower().endswith(after):
                target = wanted[len(before) : len(wanted) - len(after)]
            return {pieces[0]: target}
        if not pieces:
            return self._replacing_part(text_of(value), target)
        theirs = self._origins.within(target)
        if len(theirs) == len(pieces):
            values = (self._origins.values[slots[0]] for slots in theirs)
            return {
                own: each
                for own, each in zip(pieces, values, strict=True)
                if each != self._origins.values[own]
            }
        return {slot: "" if number else target for number, slot in enumerate(pieces)}

    def _replacing_part(self, part: str, target: object) -> Edits:
        if len(slots := self._origins.around(part)) != 1:
            return {}
        whole = text_of(self._origins.values[slots[0]])
        start = whole.lower().index(part.lower())
        return {slots[0]: whole[:start] + wire_text(target) + whole[start + len(part) :]}

    def _likeliest(self, slots: list[Slot]) -> Slot:
        """Of slots that hold the same value, the copy is the one that a lookup reads."""
        return next((slot for slot in slots if slot in self._edited), slots[0])


def ways_out(trial: Trial) -> Iterator[Edits]:
    """For a run that never ended: edits for the tests that came out the same way time after time."""
    solver, edited = Solver(trial), trial.scenario.edits
    for seen in trial.scripts:
        for test in tests_in(seen.tree, is_condition=False):
            if len(seen.of(test.node)) > _ENDLESS:
                for outcome in (each for each, came in outcomes(test, seen).items() if not came):
                    edits = (change.edits for change in solver.changes(test, seen, outcome))
                    yield from (each for each in edits if edited.keys().isdisjoint(each))


def _aims(test: Test, seen: Seen, time: int, outcome: Outcome) -> Iterator[tuple[nodes.Node, object]]:
    """Operands, each with a value that would bring the outcome about."""
    node = test.node
    if test.how == "filled":
        yield node, _OTHER_TEXT if outcome else None
    elif test.how == "effect":
        assert isinstance(node, nodes.Call)
        value, setting = (seen.at(each, time) for each in node.arguments[:2])
        yield node.arguments[0], _altered_by(node.name.lower(), value, setting)
    elif isinstance(node, nodes.Binary) and is_comparison(node):
        operator, sides = node.terms[0].operator, (node.first, node.terms[0].operand)
        for is_left, side, other in ((True, *sides), (False, *sides[::-1])):
            bound = seen.at(other, time)
            if outcome == "equal" or (operator in ("==", "!=") and outcome == (operator == "==")):
                yield side, _plain(bound)
            elif operator in ("==", "!="):
                yield side, _beside(bound, 1)
            else:
                yield side, _beside(bound, 1 if (outcome == operator.startswith(">")) == is_left else -1)
    else:
        yield node, bool(outcome)


def _altered_by(function: str, value: Value, setting: Value) -> object:
    """Something like `value` that the function, with this second argument, would change."""
    if function == "round":
        return round((number_in(value) or 0) + 0.1234567, 7)
    if function == "replace":
        return f"{text_of(value)}{text_of(setting)}x"
    length = min(int(number_in(setting) or 0) + 2, _LONGEST_TEXT)
    return (text_of(value) + ascii_lowercase * (length // 26 + 1))[:length]


def _through(call: nodes.Call, seen: Seen, time: int, target: object) -> Iterator[tuple[nodes.Node, object]]:
    """Arguments, each with a value for which the function may give `target`."""
    name, arguments = call.name.lower(), call.arguments
    values = [seen.at(each, time) for each in arguments]
    number = float(target) if isinstance(target, bool) else number_in(target) or 0
    if name in _LENGTHS:
        if not isinstance(values[0], list | dict) and number <= _LONGEST_TEXT:
            size = max(int(number), 0)
            text = text_of(values[0]) or _OTHER_TEXT
            yield arguments[0], text if size == 1 and not values[0] else text.ljust(size, "x")[:size]
    elif name in _SEARCHES:
        is_found = number >= (name != "index")
        yield arguments[0], "x" * int(min(number, 9)) + text_of(values[1]) + "x" if is_found else _OTHER_TEXT
    elif name == "regexmatch":
        yield arguments[0], example_of(text_of(values[1])) if number > 0 else _OTHER_TEXT
    elif name in ("isnull", "isnil"):
        yield arguments[0], None if target else _OTHER_TEXT
    elif name == "isinteger":
        yield arguments[0], 7 if target else _OTHER_TEXT
    elif name in ("equal", "inlist", "exist"):
        for operand, other in zip(arguments[:2], values[:2][::-1], strict=False):
            known = other[0] if isinstance(other, list) and other else other
            yield operand, _plain(known) if is_true(target) else _OTHER_TEXT  # type: ignore[arg-type]
    elif name == "get" and isinstance(values[0], str) and len(values) == 1:
        yield nodes.Global(call.line, call.column, values[0].removeprefix("$")), target
    else:
        yield from ((each, target) for each in arguments)


def _plain(value: Value) -> object:
    return (
        str(value) if isinstance(value, Date) else None if isinstance(value, list | dict | bytes) else value
    )


def _beside(value: Value, step: int) -> object:
    """A value just above or just below."""
    if isinstance(value, bool):
        return not value
    if (number := number_in(value)) is not None:
        return int(number) + step if number.is_integer() else number + step
    if date := value if isinstance(value, Date) else read_date(text_of(value), UTC):
        return f"{date.to_datetime() + timedelta(days=step):%Y-%m-%d %H:%M:%S}"
    text = text_of(value)
    return f"{text}x" if text and step > 0 else _OTHER_TEXT if step > 0 else ""


def _described(slot: Slot, value: object) -> str:
    name = f"${slot.name}" if slot.door.by == "variable" and not slot.field else slot.name
    if value is None or value == "":
        return f"{name} is {'null' if value is None else 'empty'}"
    text = " ".join(wire_text(value).split())
    return f"{name} has {len(str(value))} characters" if len(text) > 30 else f"{name} is {text}"
