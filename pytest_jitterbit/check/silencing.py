"""The findings that a team has chosen not to see."""

from collections.abc import Sequence

from ..errors import unknown
from ..model.components import Component
from ..model.project import BaseProject
from .findings import RULES, Finding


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
        rule, colon, name = (part.strip() for part in entry.partition(":"))
        names = [each.full_name for project in self._projects for each in project.components]
        if entry in RULES:
            self._silenced.add((entry, None))
        elif rule in RULES:
            if not (found := self._named(name)):
                raise unknown("component", name, names)
            self._silenced.update((rule, each) for each in found)
        elif found := self._named(entry):
            self._silenced.update((None, each) for each in found)
        elif colon and self._named(name):
            raise unknown("rule", rule, RULES)
        else:
            raise unknown("rule or component", entry, [*RULES, *names])

    def _named(self, name: str) -> list[Component]:
        return [each for project in self._projects for each in project.components.matches(name)]
