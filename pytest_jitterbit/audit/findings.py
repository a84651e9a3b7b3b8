"""What the audit finds, and the runs that prove it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ..check import RULES, Finding
from ..formats.brief import cut_short
from ..model.components import Operation
from ..trials.naming import identity
from ..trials.trial import Trial

_NAMED = 4


@dataclass(frozen=True)
class Flaw(Finding):
    """A finding of the audit. It says all that the check's findings with the keys in `covers` do."""

    # A few words that stand for it, after another with its cause has been told in full.
    brief: str = ""
    fix: str = ""
    covers: tuple[str, ...] = ()
    # The text of a case file.
    case: str = ""
    is_scheduled: bool = False


def flaw_from(finding: Finding) -> Flaw:
    return Flaw(**vars(finding), fix=RULES[finding.rule])


class Proof(NamedTuple):
    """`expect` is what the trial would have done without the flaw, and `hope` says that in words."""

    flaw: Flaw
    trial: Trial
    expect: dict[str, Any]
    hope: str
    # Further keys of its case.
    options: Mapping[str, object] = {}


class Suspicion(NamedTuple):
    """An experiment, made once for each `key`. Given a trial in which the `operation` ran, it seeks one flaw.

    One that `is_cleared` by a part of a large chain needn't be tried on the whole.
    """

    key: Hashable
    operation: Operation
    prove: Callable[[Trial], Proof | None]
    is_cleared: Callable[[Trial], bool] | None = None


def suspicions_from(proofs: Callable[[Trial], Iterable[Proof]], base: Trial) -> Iterator[Suspicion]:
    """For an experiment that may show several flaws at once."""

    def prove(known: Proof, trial: Trial) -> Proof | None:
        found = [known] if trial is base else proofs(trial)
        return next((each for each in found if each.flaw.key == known.flaw.key), None)

    for proof in proofs(base):
        operation = proof.trial.operations.get(identity(proof.flaw.component), base.scenario.entry)
        yield Suspicion(proof.flaw.key, operation, partial(prove, proof))


def listed(names: Iterable[str], last_word: str = "and") -> str:
    """As in "a, b and c". The end of a long list is only counted."""
    *others, last = cut_short(list(dict.fromkeys(names)), _NAMED, "{} more".format)
    return f"{', '.join(others)} {last_word} {last}" if others else last
