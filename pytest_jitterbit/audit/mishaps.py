"""The ways in which one outside call can go wrong."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..formats.sql import tokenize
from ..model.activities import connection_of
from ..model.components import Component, Operation
from ..trials.naming import identity
from ..trials.samples.queries import is_query, opening
from ..trials.scenario import Fault, Scenario
from ..trials.sends import Send
from ..trials.supplying import feed_of
from ..trials.trial import Trial
from ..trials.variations import in_state, inputs_of, parts_used, with_failing
from .lab import Lab


class Mishap(NamedTuple):
    """A call of an operation fails, or `refuses` one record. `when` picks one statement among several."""

    operation: Operation
    part: Component
    refuses: bool = False
    when: str = ""
    is_midway: bool = False

    def __str__(self) -> str:
        how = (
            "refuses a record"
            if self.refuses
            else "fails for the second record"
            if self.is_midway
            else "fails"
        )
        return f"{self.when or self.part.name!r} {how}"

    def concerns(self, send: Send) -> bool:
        parts = self.part, connection_of(self.part)
        return send.site.operation == identity(self.operation) and send.site.part in map(identity, parts)

    def befalling(self, lab: Lab, scenario: Scenario) -> Scenario:
        inputs = list(inputs_of(scenario, self.part, self.operation, lab.graph))
        if self.refuses:
            return in_state(scenario, inputs, "refused")
        if inputs and inputs[0].door.by != "file" and (self.when or self.is_midway):
            return replace(scenario, faults=(Fault(inputs[0].door, self.when, self.is_midway),))
        return with_failing(scenario, self.part, self.operation, inputs, lab.graph)


def mishaps(lab: Lab, trial: Trial) -> Iterator[Mishap]:
    for operation, part in parts_used(trial, lab.graph, lab.family):
        if _may_fail(part):
            yield Mishap(operation, part)
        if feed_of(part).refused:
            yield Mishap(operation, part, refuses=True)


def mishap_of(lab: Lab, send: Send, is_midway: bool = False) -> Mishap | None:
    """None if it is no call that can be made to fail."""
    operation = lab.stored(send.run)
    calls = (Mishap(operation, each) for each in lab.graph.parts(operation) if _may_fail(each))
    if not (mishap := next((each for each in calls if each.concerns(send)), None)):
        return None
    if feed_of(mishap.part).by == "query" and (sql := send.data.get("query", "")).strip():
        # Its verb and its table tell a change from the operation's other statements.
        mishap = mishap._replace(
            when=opening(sql) if is_query(sql) else sql[: tokenize(sql)[:3][-1].end].strip()
        )
    return mishap._replace(is_midway=is_midway)


def _may_fail(part: Component) -> bool:
    """If the mail fails, there is no way left to tell anyone."""
    is_mail = any(isinstance(each, Component) and each.kind == "email" for each in part.parts)
    return feed_of(part).is_outside and not is_mail
