"""Fills an invented dictionary, which stands for one that an operation outside the trial would have made."""

from collections.abc import Iterator

from ...formats.grouping import by_key
from ...script.syntax import nodes
from ..samples.inventing import serials_in
from ..samples.origins import text_of
from ..scenario import Slot
from ..trial import Seen, Trial
from .parsing import ways_into

_LONGEST_ENTRY = 50


def with_key(
    trial: Trial, seen: Seen, dictionary: nodes.Node, key: nodes.Node
) -> Iterator[tuple[Slot, dict[str, object]]]:
    """It gets the first record's key, however the script has worked that out. The others still miss."""
    if not (isinstance(dictionary, nodes.Global) and (door := trial.scenario.variable(dictionary.name))):
        return
    given, wanted = trial.origins.values.get(Slot(door)), text_of(seen.at(key, 0))
    if isinstance(given, dict) and wanted and wanted not in given:
        ways = [way[1:] for way in ways_into(dictionary, trial.scripts)]
        serial = "".join(serials_in(next(iter(given))))
        yield Slot(door), {**given, wanted: _entry(f"{serial}{len(given)}", ways)}


def _entry(digits: str, ways: list[tuple[nodes.Node, ...]]) -> object:
    """It has all that scripts take from one. Digits do for a number as well as for text."""
    inner = by_key((getattr(way[0], "value", 0), way[1:]) for way in ways if way)
    if any(isinstance(each, str) for each in inner):
        return {str(name): _entry(f"{digits}{at}", inner[name]) for at, name in enumerate(inner)}
    length = max((each + 1 for each in inner if type(each) is int and each < _LONGEST_ENTRY), default=0)
    return [_entry(f"{digits}{at}", inner.get(at, [])) for at in range(length)] or digits
