"""Tells a misspelt name from another name. The more harm a wrong guess does, the stricter the rule."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

_SHORTEST_SLIP = 5
_NEAR = 0.75
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]")


def near_miss(name: str, known: Iterable[str], cutoff: float = _NEAR) -> str:
    """The known name that this one nearly is. `line1` isn't nearly `line2`, nor `min_qty` `max_qty`."""
    key = _without_digits(name)
    others = (each for each in sorted(known) if _without_digits(each) != key)
    likeness = {each: _likeness(key, _without_digits(each)) for each in others}
    near = (each for each in likeness if likeness[each] >= cutoff and _has_no_other_word(name, each, cutoff))
    return max(near, key=likeness.__getitem__, default="")


def _has_no_other_word(name: str, other: str, cutoff: float) -> bool:
    words, others = ([word.lower() for word in _WORD.findall(each)] for each in (name, other))
    one = "".join(each for each in words if each not in others)
    two = "".join(each for each in others if each not in words)
    return is_typo(one, two) or (one[:1] == two[:1] and _likeness(one, two) >= cutoff)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def _without_digits(name: str) -> str:
    return re.sub(r"\d", "", name.lower())


def is_typo(name: str, other: str) -> bool:
    """Whether they differ at most by case, and by one letter that was dropped, added, changed or moved."""
    one, two = name.lower(), other.lower()
    return bool({one, *_less_a_letter(one)} & {two, *_less_a_letter(two)})


def slip_of(name: str, known: Iterable[str]) -> str:
    """The known name that differs only in case and punctuation, or by a letter dropped, added or moved.

    Changing a letter or a digit is how names such as "Test A" and "Test B" are told apart, so it is no slip.
    """
    plain = letters_and_digits(name)
    for each in known:
        short, long = sorted((plain, letters_and_digits(each)), key=len)
        if short == long:
            return each
        if len(short) >= _SHORTEST_SLIP and len(long) - len(short) <= 1:
            cut = _less_a_letter(long)
            if short in cut or (cut & _less_a_letter(short) and sorted(short) == sorted(long)):
                return each
    return ""


def letters_and_digits(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _less_a_letter(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at, letter in enumerate(word) if letter.isalpha()}
