"""Runs both exports on one scenario, which supplies what either needs."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from weakref import WeakKeyDictionary

from ..analysis.flow import layout_read
from ..analysis.variables import globals_of
from ..errors import ScriptError
from ..model.components import Encrypted
from ..model.transformation import Delimited
from ..script.variables import variable_key
from ..trials.bench import Bench
from ..trials.calling import is_in_request
from ..trials.givens import Givens
from ..trials.naming import identity, operations_by_identity
from ..trials.samples.documents import Samples
from ..trials.samples.inventing import Serials
from ..trials.scenario import Door, Input, Scenario
from ..trials.supplying import Supplier
from ..trials.trial import Observed, Trial


class _SerialsByAddress(Serials):
    """An edited query or URL is another door, and must get the same values all the same."""

    def of(self, field: Hashable, address: str) -> int:
        return super().of(address, address)


def is_broken(old: Trial, new: Trial) -> bool:
    """Whether one runs, and the other stops at a mistake in a script."""
    return not (old.stop and new.stop) and isinstance(old.stop or new.stop, ScriptError)


class OneSide(Bench):
    """Runs as much of a scenario as its export has a place for. `edited` variables keep their own values."""

    def __init__(
        self, supplier: Supplier, settings: Mapping[str, object], samples: Samples, edited: Collection[str]
    ) -> None:
        super().__init__(supplier, settings, samples)
        self._catalog = supplier.project.components
        self._operations = operations_by_identity(supplier.graph)
        known, variables = globals_of(supplier.graph), supplier.project.variables
        encrypted = {variable_key(name) for name, value in variables.items() if isinstance(value, Encrypted)}
        self._variables = {*known.spellings, *known.quoted, *map(variable_key, variables)} - {
            *edited
        } | encrypted

    def prepare(self, scenario: Scenario) -> Scenario:
        return super().prepare(replace(scenario, entry=self._operations[identity(scenario.entry)]))

    def has(self, door: Door, given: Input | None = None) -> bool:
        if door.by == "variable":
            return variable_key(door.name) in self._variables or is_in_request(door.name)
        # A file may be given by its place, which is no component.
        source = given.component if given and door.by == "file" else None
        names = [door.name] if door.by in ("mock", "query") else [source.tag] if source else []
        return all(
            self._catalog.matches(each) or self._catalog.place(each)
            for each in (*names, door.operation)
            if each
        )

    def givens_of(self, scenario: Scenario) -> Givens:
        own = replace(
            scenario,
            entry=self._operations[identity(scenario.entry)],
            inputs={door: each for door, each in scenario.inputs.items() if self.has(door, each)},
            overrides={
                name: each for name, each in scenario.overrides.items() if self._catalog.matches(name)
            },
            failing=tuple(filter(self.has, scenario.failing)),
        )
        return super().givens_of(own)


class PairBench(Bench):
    """Its trials are the new export's, and `old_of` has the old one's. `judge` is shown every pair."""

    def __init__(
        self, old: Supplier, new: Supplier, settings: Mapping[str, object], edited: Collection[str]
    ) -> None:
        samples = Samples(_SerialsByAddress())
        super().__init__(new, settings, samples)
        self.side_for = partial(OneSide, settings=settings, samples=samples, edited=edited)
        self.old, self.new = self.side_for(old), self.side_for(new)
        self.old_of: WeakKeyDictionary[Observed, Trial] = WeakKeyDictionary()
        self.judge: Callable[[Trial, Trial], None] = lambda old, new: None

    def prepare(self, scenario: Scenario) -> Scenario:
        """The new export's schemas shape a document, since they have what was added."""
        both = self.old.prepare(self.new.prepare(scenario))
        return replace(both, entry=scenario.entry)

    def share(self, trial: Trial) -> None:
        self.new.share(trial)
        self.old.share(self.old_of[trial])

    def pair(self, scenario: Scenario) -> tuple[Trial, Trial]:
        return self.old.run(scenario), self.new.run(scenario)

    def run(self, scenario: Scenario) -> Trial:
        old, new = self.pair(self._with_todays_files(scenario))
        self.old_of[new], self.work = old, self.new.work
        if scenario.runs_twice:
            self.judge(old, new)
        return new

    def improve(self, trial: Trial, parent: Trial | None) -> Scenario | None:
        old = self.old_of[trial]
        for side, ran, before in ((self.new, trial, parent), (self.old, old, parent and self.old_of[parent])):
            if (improved := side.improve(ran, before)) and improved != trial.scenario:
                added = (each for door, each in improved.inputs.items() if door not in trial.scenario.inputs)
                # A stand-in for a step would hide that only one export's script is broken.
                hides = is_broken(old, trial) and any(each.reason and each.component for each in added)
                return None if hides else improved
        return None

    def attempt(self, scenario: Scenario, parent: Trial | None = None) -> Trial:
        new = super().attempt(scenario, parent)
        self.judge(old := self.old_of[new], new)
        new.stop = new.stop or old.stop
        return new

    def _with_todays_files(self, scenario: Scenario) -> Scenario:
        """Delimited text is read by position, so both get the columns that the old export reads."""
        for given in scenario.inputs.values():
            if given.readers[1:] and isinstance(given.readers[0].structure, Delimited):
                readers = sorted(given.readers, key=lambda each: each.structure not in self._old_layouts)
                if readers != list(given.readers):
                    scenario = scenario.with_inputs(replace(given, readers=tuple(readers)))
        return scenario

    @cached_property
    def _old_layouts(self) -> set[Delimited | None]:
        operations = self.old.supplier.graph.operations
        return {layout_read(each, position) for each in operations for position in range(len(each.steps))}
