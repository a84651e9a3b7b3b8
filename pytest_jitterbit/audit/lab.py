"""The trials of one root on which experiments are made, and the smallest trial that proves a flaw."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from ..analysis.flow import Use, uses, writers
from ..analysis.graph import Graph, kept
from ..check import Finding, check
from ..model.components import Operation
from ..trace.events import OperationStarted
from ..trials.bench import Bench, agents_in
from ..trials.naming import identity, name_of, operations_by_identity
from ..trials.scenario import Scenario
from ..trials.starts import LARGE
from ..trials.trial import Trial
from .findings import Proof, Suspicion

# Runs of operations. Beyond them, the time would grow with the square of a root's size.
_MOST_WHOLE_RUNS = 4000


@kept
def checked(graph: Graph, agents: int) -> list[Finding]:
    return check(graph, agents)


class Lab:
    """`checked` are the check's findings, and `agents` is the size of the group."""

    def __init__(self, root: Operation, bench: Bench) -> None:
        self.bench = bench
        self.graph = graph = bench.supplier.graph
        self.agents = agents_in(bench.settings)
        self.checked = checked(graph, self.agents)
        self.operations = operations_by_identity(graph)
        self.family = {identity(each): each for each in graph.family(root)}
        # The operations and the sites that awkward values have been tried on.
        self.surveyed: set[Hashable] = set()
        self._whole_runs = 0
        self._variants: dict[Hashable, Trial | None] = {}

    def stored(self, run: OperationStarted) -> Operation:
        """Its operation as the export has it, with no override."""
        return self.operations[identity(run.operation)]

    def ran_in(self, trial: Trial) -> list[Operation]:
        return [self.operations[each] for each in trial.operations]

    def uses_in(self, trial: Trial) -> Iterator[Use]:
        return (each for operation in self.ran_in(trial) for each in uses(self.graph, operation))

    def name(self, operation: Operation) -> str:
        return name_of(operation, self.graph.project.components)

    # Proving

    def prove(self, base: Trial, suspicion: Suspicion) -> Proof | None:
        """It must hold in the root's whole chain, until a very large one has used up its share of runs."""
        is_cleared, is_spent = suspicion.is_cleared, self._whole_runs > _MOST_WHOLE_RUNS
        near = self.near(base, suspicion.operation) if is_cleared or is_spent else None
        if near and is_spent:
            return suspicion.prove(near)
        if near and is_cleared and is_cleared(near):
            return None
        self._whole_runs += len(base.trace.runs)
        return suspicion.prove(base)

    def shrunk(self, base: Trial, suspicion: Suspicion, proof: Proof) -> Proof:
        """From as near as it still holds, and with one record if that is enough."""
        near = self.near(base, suspicion.operation)
        for trial in (self._single(near), near) if near else (self._single(base),):
            if trial and (found := suspicion.prove(trial)) and found.flaw.key == proof.flaw.key:
                return found._replace(flaw=proof.flaw)
        return proof

    def near(self, base: Trial, operation: Operation) -> Trial | None:
        """In a large chain, the part in which the operation runs."""
        if len(self.family) <= LARGE or base.scenario.is_api or not (runs := runs_of(base, operation)):
            return None
        run = runs[0]
        while (caller := run.parent) and caller.parent:
            if len(self.graph.family(self.stored(caller))) > 2 * LARGE:
                break
            run = caller
        entry = self.stored(run)
        return self._variant((base, entry), replace(base.scenario, entry=entry), base) if run.parent else None

    def _single(self, base: Trial) -> Trial | None:
        inputs = (replace(each, size=1) for each in base.scenario.inputs.values())
        return self._variant(base, base.scenario.with_inputs(*inputs), base)

    def _variant(self, key: Hashable, scenario: Scenario, parent: Trial | None = None) -> Trial | None:
        if key not in self._variants:
            trial = self.bench.attempt(scenario, parent)
            self._variants[key] = None if trial.stop else trial
        return self._variants[key]

    # More than one run

    def twice(self, scenario: Scenario, pause: object = None, agent: int = 1) -> Trial:
        runs = self._on(scenario.entry, 1), *filter(None, [pause]), self._on(scenario.entry, agent)
        return self.bench.run(replace(scenario, actions=runs))

    def handovers(self, base: Trial) -> Iterator[tuple[Use, Operation]]:
        """Each read of what only another root writes, with that root."""
        for read in self.uses_in(base):
            makers = [each.operation for each in writers(self.graph, read)]
            if makers and self.family.keys().isdisjoint(map(identity, makers)):
                yield read, self.graph.roots_of(makers[0])[0]

    def after(self, base: Trial, read: Use, writer: Operation, pause: object = None, agent: int = 1) -> Trial:
        """The writer runs first, so the source gets its data and not a sample."""
        scenario, source = base.scenario, identity(read.activity)
        planted = (each for each in scenario.inputs.values() if identity(each.component or writer) == source)
        scenario = scenario.with_inputs(*(replace(each, state="empty") for each in planted))
        first = self._variant((base, source), self.bench.prepare(replace(scenario, entry=writer)))
        runs = self._on(writer, 1), *filter(None, [pause]), self._on(scenario.entry, agent)
        return self.bench.run(replace(first.scenario if first else scenario, actions=runs))

    def _on(self, operation: Operation, agent: int) -> dict[str, str]:
        return {"operation": self.name(operation), "agent": f"agent-{agent}"}


def runs_of(trial: Trial, operation: Operation) -> list[OperationStarted]:
    return [each for each in trial.trace.runs if identity(each.operation) == identity(operation)]


def failures(trial: Trial) -> list[OperationStarted]:
    """In the order in which they ended, so the first is the cause."""
    return [run for run, ending in trial.trace.endings.items() if ending.status.failed]


def new_failure(base: Trial, trial: Trial) -> OperationStarted | None:
    usual = {identity(each.operation) for each in failures(base)}
    return next((each for each in failures(trial) if identity(each.operation) not in usual), None)


def error_of(trial: Trial, run: OperationStarted) -> str:
    return " ".join(str(trial.trace.endings[run].error).split())[:200]


def ending_as_before(lab: Lab, base: Trial, operation: Operation) -> dict[str, object]:
    """The `expect` of a case in which the operation ends as it does in the base."""
    statuses = (base.trace.status_of(each).value for each in runs_of(base, operation))
    return {"outcome": {"operation": lab.name(operation), "status": next(statuses, "Success")}}
