"""Finds the secrets that the engine hasn't masked, since it never shows scripts, paths or variables."""

import re
from collections.abc import Iterable, Iterator

from ...engine.results import OperationRun
from ...engine.secrets import MASK, Secrets
from ...engine.trace import Trace
from ...model.components import Encrypted
from ...model.project import Project
from ...script.values import to_string
from ...script.variables import variable_key

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_STRING_ON_ONE_LINE = _STRING.replace("[^", r"[^\n")
_TELLING_NAME = r"authorization|password|secret|token|api[-_.]?key"
_HEADER_VALUE = re.compile(r"""((?:["']|Authorization: *)(?:Bearer|Basic) +)[\w.~+/=-]{8,}(?=["'\\])""")


def hidden_values(project: Project) -> Iterator[str]:
    hidden = set(map(variable_key, project.hidden))
    for name, value in project.variables.items() if hidden else ():
        if variable_key(name) in hidden and not (value is None or isinstance(value, Encrypted)):
            yield str(value)


def secrets_met(trace: Trace) -> Iterator[str]:
    """What the engine learnt, and what the hidden variables held as each operation ended."""
    runs = trace.of(OperationRun)
    if runs:
        learnt = runs[0].chain.org.secrets
        yield from learnt
        yield from (to_string(run.final_variables.get(name)) for run in runs for name in learnt.names)


def as_secrets(values: Iterable[str]) -> Secrets:
    """Each line is masked on its own, so that a script keeps its line numbers."""
    secrets = Secrets()
    for value in values:
        for line in value.splitlines():
            secrets.add(line.strip())
    return secrets


class Mask:
    """Masks known values, and also literals given to a hidden name, since that line may never have run."""

    def __init__(self, values: Iterable[str], hidden_names: Iterable[str]) -> None:
        self._secrets = as_secrets(values)
        name = "|".join([_TELLING_NAME, *map(re.escape, hidden_names)])
        assigned = rf"""(?:{name})\s*[=!]?=|["'][\w$.-]*?(?:{name})["']\s*(?:[,:]|\]\s*=)"""
        # Other strings are passed over whole, or the quote that ends "?token=" would seem to open a literal.
        self._scanner = re.compile(
            rf"((?:{assigned})\s*)((?:{_STRING})(?:\s*\+\s*(?:{_STRING}))*)|{_STRING_ON_ONE_LINE}",
            re.IGNORECASE,
        )

    def __call__(self, code: str) -> str:
        code = self._scanner.sub(_without_literal, code)
        return self._secrets.hide(_HEADER_VALUE.sub(rf"\1{MASK}", code))


def _without_literal(found: re.Match[str]) -> str:
    return f'{found[1]}"{MASK}"' + "\n" * found[2].count("\n") if found[1] else found[0]
