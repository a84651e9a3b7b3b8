"""The rules, what they find, and the findings that a team has chosen not to see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import Location, unknown
from ..model.catalog import noun
from ..model.components import Component, Script
from ..model.project import BaseProject
from ..script.syntax import nodes
from ..script.syntax.source import Source
from ..trace.hazards import HAZARD_KINDS

# Each rule, with the reason for it and the usual fix.
RULES = {
    "syntax": "A script that doesn't compile fails its operation.",
    "argument-count": "A call with the wrong number of arguments fails its operation.",
    "missing-reference": "A step, an action or a call that refers to nothing fails when it is reached.",
    "unknown-function": "Either the name is misspelt, or the platform has a function that we don't know.",
    "misspelt-variable": "The platform takes it for an ordinary global, so the setting has no effect.",
    "unset-placeholder": "A [variable] with no value becomes empty. Set it, or write [name{default}].",
    "agent-affinity": (
        "Temporary storage is on one agent, and another chain may run on another. "
        "Write and read in one synchronous chain, or use a shared file server."
    ),
    "async-variable": (
        "A Variable endpoint carries 7 KB at most in an asynchronous operation. "
        "Call the operation synchronously, or use temporary storage."
    ),
    "column-order": (
        "Delimited text is read by position, so a mapping gets another column's values. "
        "Use one file format for both the writing and the reading."
    ),
    "unchecked-operation": (
        "When an operation fails, RunOperation gives false and the script goes on. "
        "Write If(!RunOperation(...), RaiseError(GetLastError()))."
    ),
}
# What only the audit finds, besides hazards. One list of findings to ignore serves both.
AUDIT_RULES = {
    "wrong-field": "Map the field from the source that is meant for it, in the form that it takes.",
    "silent-failure": "Raise the error, or add an On Fail action that tells someone.",
    "repeated-write": "Make it an upsert, look the record up first, or send an idempotency key.",
    "breaking-value": "Escape the value for the place where it goes.",
    "too-many-records": "Turn on the operation's chunking.",
    "order-dependent": "Call the operations synchronously, or give each its own key or file.",
}


@dataclass(frozen=True)
class Finding:
    """One thing that a rule has against a component.

    `fails` is for what is certainly broken. A message may quote a script, but never a stored setting.
    """

    rule: str
    component: Component
    message: str
    location: Location | None = None
    fails: bool = False
    # What tells it from the rule's other findings in the component. It holds no id and no number of a line.
    subject: str = ""
    # The same for the findings that one change would mend.
    cause: str = ""

    @property
    def key(self) -> str:
        """The same in every export that has this finding."""
        return ": ".join(filter(None, (self.rule, self._place, self.subject)))

    @property
    def _place(self) -> str:
        if not self.location or self.location.script == self.component.full_name:
            return label(self.component)
        script = self.location.script.removeprefix(self.component.name).lstrip(":, ")
        return f"{label(self.component)}, in {script}"

    def doubted(self, reason: str) -> "Finding":
        return replace(self, message=f"{self.message} {reason}", fails=False)

    def __str__(self) -> str:
        line = f", line {self.location.line}" if self.location else ""
        return f"{self._place}{line}: {self.message}"


def label(component: Component) -> str:
    return f"{noun(component)} {component.full_name!r}"


def location_of(node: nodes.Node, script: Script) -> Location:
    return Source(script.source, script.full_name).location(node.line, node.column)


class Silencing:
    """The entries that silence findings: each is a rule, a component, or `rule:component`.

    A name that several components share stands for them all.
    """

    def __init__(self, projects: Sequence[BaseProject]) -> None:
        self._projects = projects
        self._silenced: set[tuple[str | None, Component | None]] = set()

    def covers(self, finding: Finding) -> bool:
        rule, component = finding.rule, finding.component
        return not self._silenced.isdisjoint([(rule, None), (None, component), (rule, component)])

    def add(self, entry: str) -> None:
        from .. import harmony  # noqa: F401  (declares every kind of hazard)

        rule, colon, name = (part.strip() for part in entry.partition(":"))
        names = [each.full_name for project in self._projects for each in project.components]
        rules = [*RULES, *AUDIT_RULES, *HAZARD_KINDS]
        if entry in rules:
            self._silenced.add((entry, None))
        elif rule in rules:
            if not (found := self._named(name)):
                raise unknown("component", name, names)
            self._silenced.update((rule, each) for each in found)
        elif found := self._named(entry):
            self._silenced.update((None, each) for each in found)
        elif colon and self._named(name):
            raise unknown("rule", rule, rules)
        else:
            raise unknown("rule or component", entry, [*rules, *names])

    def _named(self, name: str) -> list[Component]:
        return [each for project in self._projects for each in project.components.matches(name)]
