"""Finds what a case is given in vain. A slip in a name or a URL would otherwise leave it testing less."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from ...analysis.overwriting import overwriter
from ...analysis.variables import Globals, globals_in, globals_of
from ...engine.mock_targets import at_place, resolve
from ...engine.organization import Organization
from ...errors import CaseError, UnknownNameError, suggestion
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import Fields, near_miss
from ...model.activities import Activity
from ...model.components import Operation, Script
from ...model.project import BaseProject
from ...script.registry import Trait, has_trait
from ...script.syntax import nodes
from ...script.variables import variable_key
from ...services.cache import CacheKey, CacheStore

_PARAMETER = "jitterbit.api.request.parameters."


class Unused(CaseError):
    """`keys` lead to the entry from `given`."""

    def __init__(self, message: str, entry: Entry) -> None:
        super().__init__(message, entry.line)
        self.keys = entry.keys
        self.is_shared = entry.is_shared


class Sharers:
    """The cases that share a `given`. They are judged as written, so it doesn't matter which of them run."""

    def __init__(self, cases: Iterable[Fields]) -> None:
        self._cases = list(cases)
        # The entries that they can use, in each project that they have run on.
        self.usable: set[tuple[BaseProject, Entry]] = set()

    def reach(self, project: BaseProject, first: Fields | None = None) -> Reach:
        cases = sorted(self._cases, key=lambda case: case is not first)
        return Reach(project, self._roots(project), "Nothing that this file's cases run", cases=cases)

    def _roots(self, project: BaseProject) -> Iterator[Operation]:
        for case in self._cases:
            yield from roots_of(case, project)
            for given in (case.get("given", {}), *(each.get("given", {}) for each in case["run"])):
                for step in given.get("replace", {}).values():
                    if "decision" in step:
                        yield from project.operations.values()
                    yield from _started_by({"operation": step.get("invoke"), **step}, project)


def roots_of(case: Fields, project: BaseProject) -> Iterator[Operation]:
    return (each for action in case["run"] for each in _started_by(action, project))


def _started_by(action: dict[str, object], project: BaseProject) -> Iterator[Operation]:
    matches = project.components.matches
    match action:
        case {"operation": str(name)} | {"start": str(name)} | {"api": str(name)}:
            yield from (each for each in matches(name, "operation") if isinstance(each, Operation))
        case {"enable_schedules": list(names)}:
            for name in names or [key for key, each in project.operations.items() if each.schedule]:
                yield from _started_by({"operation": name}, project)
        case {"script": source}:
            yield Operation("script", (Script("script", str(source)),))
        case {"transformation": str(name)}:
            yield Operation(name, tuple(matches(name, "transformation")))


def reach_of(case: Fields, org: Organization) -> Reach:
    project = org.deployments[0].project
    ran = (project.components.current(run.operation) for run in org.trace.runs)
    roots = [*ran, *roots_of(case, project)]
    return Reach(project, roots, is_mocked=org.mocks.covers, cases=[case])


def unused(offers: list[Offer], case: Fields, org: Organization, sharers: Sharers | None) -> list[Unused]:
    """With no `sharers`, the other cases are taken to run whatever leads to this one's operations."""
    deployment, found = org.deployments[0], []
    own = reach_of(case, org)
    if sharers:
        original, wider = sharers.reach(deployment.original), sharers.reach(deployment.project, case)
    else:
        leading = (each for root in own.operations[:1] for each in own.graph.leading_to(root))
        wider = Reach(deployment.project, leading)
    for entry, problem_in, was_used, rests_on_run in offers:
        if was_used():
            continue
        if entry.is_shared and rests_on_run:
            if sharers and (problem := problem_in(wider)) and not wider.is_open:
                found.append(Unused(problem, entry))
            continue
        if entry.is_shared and sharers:
            # The case's own changes may have taken away what the others use.
            with suppress(UnknownNameError):
                if (deployment.original, entry) in sharers.usable or not problem_in(original):
                    sharers.usable.add((deployment.original, entry))
                    continue
        problem = problem_in(own)
        if problem and entry.is_shared:
            problem = not wider.is_open and problem_in(wider)  # type: ignore[assignment]
        if problem and not own.is_open:
            found.append(Unused(problem, entry))
    return found


def variable_problem(name: str, reach: Reach) -> str | None:
    key = variable_key(name)
    running = (each for each in reach.operations if not reach.is_mocked(each))
    if any(globals_in(reach.graph, each).may_read(key) for each in running):
        return overwriting_problem(name, reach)
    if (known := Globals(reach.parts)).may_read(key):
        return None
    return f"{reach.nothing} reads the variable {name!r}.{suggestion(key, known.readers)}"


def project_variable_problem(name: str, reach: Reach) -> str | None:
    """One that nothing reads here may stand in a login, or in another setting that has no effect offline."""
    problem, key = variable_problem(name, reach), variable_key(name)
    if problem and any(isinstance(each, Activity) and each.is_outside for each in reach.parts):
        return problem if globals_of(reach.graph).may_read(key) else None
    return problem


def overwriting_problem(name: str, reach: Reach) -> str | None:
    key, graph = variable_key(name), reach.graph
    if reach.minds("variables", name):
        return None
    roots = {root: None for case in reach.cases for root in roots_of(case, reach.project)}
    scripts = {root: overwriter(graph, root, key) for root in roots}
    if not (script := next(filter(None, scripts.values()), None)) or _changes_scripts(reach):
        return None
    others = graph.family(*(root for root in roots if not scripts[root]))
    if any(globals_in(graph, each).may_read(key) for each in others):
        return None
    return (
        f"{script.name!r} sets the variable {name!r} before anything reads it, so this value is lost. "
        "To show just that, expect the variable."
    )


def _changes_scripts(reach: Reach) -> bool:
    """A mock or a replacement may take away what sets a variable, for one of the cases or for all."""
    givens = [each.get("given", {}) for case in reach.cases for each in (case, *case["run"])]
    catalog, mocked = (
        reach.project.components,
        list[object](each for each in reach.parts if reach.is_mocked(each)),
    )
    for name in (mock.get("name", label) for each in givens for label, mock in each.get("mocks", {}).items()):
        mocked += [place.step] if (place := catalog.place(name)) else catalog.matches(name)
    is_replaced = any("replace" in each for each in givens)
    return is_replaced or any(isinstance(each, Script | Operation) for each in mocked)


def parameter_problem(name: str, given: Collection[str], reach: Reach) -> str | None:
    """A caller may send what nothing reads, so only a near miss of what wasn't sent is a slip."""
    known, key = Globals(reach.parts), variable_key(_PARAMETER + name)
    read = {each.removeprefix(_PARAMETER) for each in known.readers if each.startswith(_PARAMETER)}
    lacking = sorted(read - {each.lower() for each in given})
    meant = not known.may_read(key) and near_miss(name, lacking)
    return f"{reach.nothing} reads the parameter {name!r}. Did you mean {meant!r}?" if meant else None


def step_problem(name: str, holders: set[str], reach: Reach) -> str | None:
    """`holders` are the operations in which the step stood before it was changed."""
    if reach.parts.intersection(reach.project.components.matches(name)) or any(
        each.full_name in holders and not reach.is_mocked(each)
        for each in reach.parts
        if isinstance(each, Operation)
    ):
        return None
    return f"{reach.nothing} uses {name!r}, so changing it has no effect."


def mock_problem(name: str, given: Fields, reach: Reach) -> str | None:
    project = reach.project
    only_in = project.components.find(given["operation"], "operation") if "operation" in given else None
    if place := project.components.place(name):
        only_in = place.operation
    assert isinstance(only_in, Operation | None)
    target = at_place(place, project) if place else resolve(name, given.get("kind", ""), only_in, [project])
    is_used = target in reach.parts or any(target in each.functions for each in reach.scripts)
    if is_used and (only_in is None or only_in in reach.parts):
        return None
    return f"{reach.nothing} uses {name!r}, so its mock has no effect."


def cache_problem(key: CacheKey, store: CacheStore | None, reach: Reach) -> str | None:
    """With a `store`, an entry that the run looked for and missed is more likely the one that was meant."""
    name, missed = key[2], [each[2] for each in store.missed] if store else []
    if name in missed:
        return f"The cache entry {name!r} is read in another scope."
    calls = (call for each in reach.scripts for call in each.calls if has_trait(call.name, Trait.USES_CACHE))
    names = [
        each.value if isinstance(each, nodes.String) else None
        for call in calls
        for each in call.arguments[:1]
    ]
    if name in names or (None in names and not missed):
        return None
    return (
        f"{reach.nothing} uses the cache entry {name!r}.{suggestion(name, filter(None, [*names, *missed]))}"
    )
