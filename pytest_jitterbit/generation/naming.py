"""What case files and the values in them are called."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count

_LONGEST_STEM = 60
_SUFFIX = ".jitterbit.yaml"


def slug(name: str) -> str:
    plain = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return "_".join(re.findall(r"[^\W_]+", plain.lower()))[:_LONGEST_STEM].rstrip("_") or "operation"


def unique(name: str, taken: Collection[str], template: str) -> str:
    """`name`, or else the first that is free when `template` adds a number to it."""
    if name not in taken:
        return name
    return next(each for number in count(2) if (each := template.format(name, number)) not in taken)


def file_name(stem: str, taken: Collection[str]) -> str:
    return (
        unique(stem, {each.removesuffix(_SUFFIX) for each in taken if each.endswith(_SUFFIX)}, "{}_{}")
        + _SUFFIX
    )
