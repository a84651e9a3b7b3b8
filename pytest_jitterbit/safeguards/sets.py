"""Catches a slip in `status not in {"Failed"}`. A set compares only what has the same hash."""

import re
import sys
from ast import literal_eval
from contextlib import suppress
from dis import opmap
from linecache import getline
from types import FrameType

_CONTAINS = opmap["CONTAINS_OP"]
_IN = re.compile(r"(?P<loop>\bfor [\w, ]+?)? in (?:(?P<written>\{[^{}]*\})|(?P<name>\w+)\b(?![.(\[]))?")


def checked_hash(word: str) -> int:
    """The `__hash__` of a text whose `==` refuses slips."""
    caller = sys._getframe(1)
    is_lookup = caller.f_code.co_code[caller.f_lasti] == _CONTAINS
    if is_lookup and not caller.f_globals.get("__name__", "").startswith("pytest_jitterbit."):
        members = _searched_by(caller)
        for each in members if isinstance(members, set | frozenset) else ():
            word.__eq__(each)
    return str.__hash__(word)


def _searched_by(caller: FrameType) -> object:
    """What follows `in` on its line, if there is only one."""
    line = getline(caller.f_code.co_filename, caller.f_lineno)
    match [each for each in _IN.finditer(line) if not each["loop"]]:
        case [found] if found["name"]:
            return caller.f_locals.get(found["name"], caller.f_globals.get(found["name"]))
        case [found]:
            with suppress(SyntaxError, ValueError):
                return literal_eval(found["written"] or "")
    return None
