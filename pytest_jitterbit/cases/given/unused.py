"""Finds what a case is given in vain. A slip in a name or a URL would otherwise leave it testing less."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from functools import cache
from typing import Any

from ...engine.mock_targets import at_place, resolve
from ...engine.organization import Organization
from ...errors import CaseError, UnknownNameError
from ...grammar.offers import Entry, Offer, Reach
from ...grammar.parts import Fields
from ...model.components import Operation, Script
from ...model.project import BaseProject
from ...trace.events import Status

_WELL = (Status.SUCCESS, Status.SUCCESS_WITH_INFO)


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


def roots_of(case: Mapping[str, Any], project: BaseProject) -> Iterator[Operation]:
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
    has_gone_wrong = any(each.status not in _WELL for each in org.trace.endings.values())
    return Reach(project, roots, is_mocked=org.mocks.covers, cases=[case], has_gone_wrong=has_gone_wrong)


def _narrower(own: Reach) -> Callable[[range], Reach]:
    """Gives what some items of the case's `run` could use. Items that run the same share their reach."""
    case, reaches = own.cases[0], dict[frozenset[Operation], Reach]()
    roots = cache(lambda: [frozenset(_started_by(each, own.project)) for each in case["run"]])

    def narrowed(items: range) -> Reach:
        key = frozenset[Operation]().union(*set(roots()[items.start : items.stop]))
        if key not in reaches:
            part = copy(case)
            part["run"] = case["run"][items.start : items.stop]
            nothing = "Nothing that runs with this"
            ordered = roots_of(part, own.project)
            reaches[key] = Reach(own.project, ordered, nothing, own.is_mocked, [part], own.has_gone_wrong)
        return reaches[key]

    return narrowed


def unused(offers: list[Offer], own: Reach, org: Organization, sharers: Sharers | None) -> list[Unused]:
    """With no `sharers`, the other cases are taken to run whatever leads to this one's operations."""
    deployment, found, narrowed = org.deployments[0], [], _narrower(own)
    if sharers:
        original, wider = sharers.reach(deployment.original), sharers.reach(deployment.project, own.cases[0])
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
        problem = problem_in(own if entry.items is None else narrowed(entry.items))
        if problem and entry.items:
            # The plainer complaint, if nothing in the case could use it.
            problem = problem_in(own) or problem
        if problem and entry.is_shared:
            problem = not wider.is_open and problem_in(wider)  # type: ignore[assignment]
        if problem and not own.is_open:
            found.append(Unused(problem, entry))
    return found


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
