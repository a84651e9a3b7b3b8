"""The cloud cache in a case file."""

import re
from typing import ClassVar

from ...errors import suggestion
from ...grammar.keys import Keys
from ...grammar.literals import EXPECTED_VALUE, TEXT
from ...grammar.offers import Reach
from ...grammar.parts import ListOf, Record
from ...model.components import Component
from ...safeguards.slips import slip_of
from ...script.registry import Trait, has_trait
from ...script.syntax import nodes
from ...services.cache import CacheKey, CacheStore

_WORD = re.compile(r"[^\W_]+")
_ENTRY = Record({"key": TEXT, "scope": TEXT, "value": EXPECTED_VALUE, "expires": TEXT}, short="key")


class CacheKeys(Keys):
    expect: ClassVar = {"cache": ListOf(_ENTRY)}

    def shows(self, maker: Component | str) -> bool:
        return isinstance(maker, str) and maker.lower() == "writecache"


def is_read_again(key: CacheKey, store: CacheStore, earlier_reads: int) -> bool:
    return store.read[key] > earlier_reads


def cache_problem(key: CacheKey, store: CacheStore, reach: Reach) -> str | None:
    """An entry that the run looked for and missed is more likely the one that was meant."""
    (_, project, name), missed = key, [each[2] for each in store.missed - {key}]
    calls = [call for each in reach.scripts for call in each.calls if has_trait(call.name, Trait.USES_CACHE)]
    names = [_text(call.arguments[0]) if call.arguments else "" for call in calls]
    reads = (call for call, each in zip(calls, names, strict=True) if each in (name, None))
    scopes = {_scope(call) for call in reads if call.name.lower() == "readcache"}
    # Another case may read what this one passes over.
    is_shared = len(reach.cases) != 1
    if name in missed and not (is_shared and scopes & {"env" if project is None else "project", None}):
        return f"The cache entry {name!r} is read in another scope."
    meant = slip_of(name, set(missed) - {name})
    odd_words = set(_WORD.findall(name)) - set(_WORD.findall(meant))
    is_misspelt = (
        (meant and not any(each in repr(reach.cases) for each in odd_words)) if is_shared else missed
    )
    if name in names or (None in names and not is_misspelt):
        return None
    hint = suggestion(name, filter(None, [*names, *missed]))
    return f"{reach.nothing} uses the cache entry {name!r}.{hint}"


def _scope(read: nodes.Call) -> str | None:
    return _text(read.arguments[2]) if read.arguments[2:] else "project"


def _text(argument: nodes.Node) -> str | None:
    """None if it is worked out."""
    return argument.value if isinstance(argument, nodes.String) else None
