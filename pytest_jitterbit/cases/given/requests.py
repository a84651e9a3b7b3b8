"""Slips in what a case sends to an API. A caller may send what nothing reads, so few are sure."""

from collections.abc import Collection

from ...analysis.variables import Globals
from ...grammar.offers import Reach
from ...safeguards.slips import near_miss

REQUEST = "jitterbit.api.request."


def request_problem(group: str, name: str, sent: Collection[str], reach: Reach) -> str | None:
    """For a near miss of one of the "parameters" or "headers" that is read, and that wasn't sent."""
    known, key = Globals(reach.parts), _key(name)
    is_read = any(known.may_read(f"{REQUEST}{group}.{each}") for each in (key, name.lower()))
    meant = not is_read and near_miss(key, _lacking(group, sent, known))
    return f"{reach.nothing} reads {name!r} among the {group}. Did you mean {meant!r}?" if meant else None


def json_problem(json: str, sent: Collection[str], reach: Reach) -> str | None:
    known = Globals(reach.parts)
    meant = [each for each in _lacking("parameters", sent, known) if f'"{each}":' in json.lower()]
    has_reader = any(getattr(each, "role", "") == "source" for each in reach.parts)
    if not meant or has_reader or known.may_read(f"{REQUEST}body"):
        return None
    return f"{reach.nothing} reads the body, and {meant[0]!r} is read as a parameter. Put it under `params`."


def _lacking(group: str, sent: Collection[str], known: Globals) -> list[str]:
    start = f"{REQUEST}{group}."
    read = {_key(each.removeprefix(start)) for each in known.readers if each.startswith(start)}
    return sorted(read.difference(map(_key, sent)))


def _key(name: str) -> str:
    return name.lower().replace("-", "_")
