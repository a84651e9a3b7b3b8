"""Finds the loaded modules that hold no time function. Scanning them is most of what a freeze costs."""

import sys
from bisect import bisect_left
from collections import Counter
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import cast

_CLOCK_TYPES = ("date", "datetime", "FakeDate", "FakeDatetime")


class TimelessModules:
    """Looks at a module again only when it has gained or lost a name, which is freezegun's own rule."""

    def __init__(self) -> None:
        self._namespaces: list[dict[str, object]] = []
        self._modules: list[ModuleType] = []
        self._sizes: list[int] = []
        self._verdicts: dict[tuple[str, int, int], bool] = {}
        self._prefixes: list[str] = []

    def prefixes(self) -> list[str]:
        """For freezegun's `ignore`. No module that holds a time function starts with one of them."""
        loaded = sys.modules.copy()
        if list(loaded.values()) != self._modules or list(map(len, self._namespaces)) != self._sizes:
            self._survey(loaded)
        return self._prefixes

    def _survey(self, loaded: dict[str, ModuleType]) -> None:
        plain = {name: module.__dict__ for name, module in loaded.items() if type(module) is ModuleType}
        self._modules, self._namespaces = list(loaded.values()), list(plain.values())
        self._sizes = list(map(len, self._namespaces))
        keys = [(name, id(namespace), len(namespace)) for name, namespace in plain.items()]
        known = self._verdicts
        self._verdicts = {key: known[key] if key in known else _is_timeless(plain[key[0]]) for key in keys}
        timeless = {name for (name, _, _), verdict in self._verdicts.items() if verdict}
        others = sorted(loaded.keys() - timeless)
        self._prefixes = _most_used_first([_shortest_prefix(name, others) for name in timeless])


def _is_timeless(namespace: dict[str, object]) -> bool:
    return not any(map(_tells_time, list(namespace.values())))


def _tells_time(value: object) -> bool:
    """Under another freeze, a module holds freezegun's fakes."""
    if type(value) is BuiltinFunctionType or type(value) is FunctionType:
        return value.__module__ in ("time", "freezegun.api") and value.__name__ != "sleep"
    return issubclass(type(value), type) and cast(type, value).__name__ in _CLOCK_TYPES


def _shortest_prefix(name: str, others: list[str]) -> str:
    """freezegun tries each prefix on each module, so they must be few. This is "" if there is none."""
    for length in range(1, len(name) + 1):
        place = bisect_left(others, name[:length])
        if place == len(others) or not others[place].startswith(name[:length]):
            return name[:length]
    return ""


def _most_used_first(prefixes: list[str]) -> list[str]:
    return [prefix for prefix, _ in Counter(prefixes).most_common() if prefix]
