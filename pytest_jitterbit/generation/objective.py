"""What a generated suite is for: to cover the project, and to tell its mappings apart."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ..analysis.graph import Graph
from ..formats.grouping import by_key
from ..model.components import Operation, Script
from ..model.transformation import Transformation
from ..trials.objective import Objective
from ..trials.starts import LARGE
from ..trials.trial import Observed, Trial
from ..trials.variations import Variation

# Of mappings that first gave the same values, each is compared with this many others.
_NEIGHBOURS = 24


class Coverage(Objective):
    def __init__(self, graph: Graph, operations: Iterable[Operation]) -> None:
        super().__init__(graph, operations)
        self._owners = {script: each for each in self._transformations for script in each.mappings.values()}
        self._alike: dict[Transformation, list[tuple[Script, Script]]] = {}

    def variations_of_start(self, trial: Trial) -> Iterator[Variation]:
        yield from super().variations_of_start(trial)
        scenario = trial.scenario
        places = trial.done.behaviour.get("files", {}) if trial.done else {}
        has_written = any(
            content and content.strip() for files in places.values() for content in files.values()
        )
        # Only a second run tells a target that appends from one that overwrites.
        if has_written and not (scenario.tries or scenario.is_api or len(trial.trace.runs) > LARGE):
            twice = replace(scenario, runs_twice=True).trying("it runs twice")
            yield Variation("twice", twice, wanted=True, is_final=True)

    def shown_by(self, trial: Observed) -> Iterator[Hashable]:
        """An edit of a mapping shows only if it gave a value, and a swap only if the two values differed."""
        yield from super().shown_by(trial)
        results: dict[Transformation, dict[Script, list[str]]] = {}
        for seen in trial.scripts:
            if (owner := self._owners.get(seen.script)) and (values := seen.of(seen.tree)):
                texts = ["" if value is None else str(value) for value in values]
                results.setdefault(owner, {})[seen.script] = texts
                if any(texts):
                    yield "gave a value", seen.script
        for owner, by_script in results.items():
            if owner not in self._alike:
                self._alike[owner] = list(_alike(by_script))
            for pair in self._alike[owner]:
                if by_script.get(pair[0]) != by_script.get(pair[1]):
                    yield pair


def _alike(results: dict[Script, list[str]]) -> Iterator[tuple[Script, Script]]:
    for group in by_key((tuple(texts), script) for script, texts in results.items()).values():
        for number, script in enumerate(group, 1):
            others = (other for other in group[number:] if other.source != script.source)
            yield from ((script, other) for other in islice(others, _NEIGHBOURS))
