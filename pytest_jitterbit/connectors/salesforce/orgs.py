"""Which org an endpoint means, and how a call reaches it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ...analysis.graph import graph_of
from ...analysis.vocabulary import vocabulary
from ...engine.api import Host, Need
from ...engine.state import Lifetime, State
from ...errors import Missing, OperationError, Remedy, UnknownNameError, UnsupportedError, mock_of, suggestion
from ...model.activities import Activity, Endpoint
from ...model.components import Component
from ...model.project import BaseProject
from ...services.access import Gate
from ...services.clock import SimulatedClock
from .hazards import ORG_DEPENDENT
from .model import endpoint_of

if TYPE_CHECKING:
    from ...services.salesforce.api import OrgApi
    from ...services.salesforce.org import Org

_T = TypeVar("_T")


class Orgs(State, dict[str, "OrgApi"]):
    """The orgs that the test has asked for, by the full name of their endpoint."""

    lifetime = Lifetime.ORGANIZATION

    def open(
        self, reference: str | None, projects: Sequence[BaseProject], clock: SimulatedClock, gate: Gate
    ) -> "Org":
        from ...services.salesforce.api import OrgApi
        from ...services.salesforce.org import Org
        from .schemas import schemas_in

        name = find_org(reference, projects)
        if name not in self:
            self[name] = OrgApi(clock, gate, name, schemas_in(projects, name), partial(_is_named, projects))
        return Org(self[name])


def _is_named(projects: Sequence[BaseProject], field: str) -> bool:
    return any(field.lower() in vocabulary(graph_of(each)) for each in projects)


def find_org(reference: str | None, projects: Sequence[BaseProject]) -> str:
    """The name of the org for an endpoint or an activity, or with no reference for the only endpoint."""
    if not isinstance(reference, str | None):
        raise TypeError(f"salesforce() takes an endpoint, an activity or the name of one, not {reference!r}.")
    known = _by_org(each for project in projects for each in project.components)
    if not known:
        raise UnknownNameError("No project has a Salesforce endpoint, so there is no org.")
    if reference in known:
        return reference
    found = known
    if reference is not None:
        found = _by_org(each for project in projects for each in project.components.matches(reference))
    if len(found) == 1:
        return next(iter(found))
    problem = "There are several Salesforce orgs."
    if reference is not None:
        hint = suggestion(reference, [*known, *(name for names in known.values() for name in names)])
        missing = f"No Salesforce endpoint or activity is named {reference!r}.{hint}"
        problem = f"{reference!r} is ambiguous." if found else missing
    orgs = sorted((found or known).items())
    users = "".join(f" {name!r} is the org of {min(users)!r}." for name, users in orgs if users)
    raise UnknownNameError(
        f"{problem}{users} Use one of these:", remedies=[org_named(name) for name, _ in orgs]
    )


def org_named(name: str) -> Remedy:
    python = f"org = jitterbit.salesforce({repr(name) if name else ''})"
    return Remedy("salesforce", name or "records", {"records": {}} if name else {}, python)


def _by_org(components: Iterable[Component]) -> dict[str, list[str]]:
    """The orgs of these components, each with the names of its activities."""
    orgs: dict[str, list[str]] = {}
    for each in components:
        if endpoint := endpoint_of(each):
            orgs.setdefault(endpoint.full_name, []).extend([] if each is endpoint else [each.name])
    return orgs


def org_for(host: Host, endpoint: Endpoint, caller: Activity | str) -> "OrgApi":
    """The org, if the test has asked for it. `caller` is an activity, or the name of a function."""
    if (org := host.state(Orgs).get(endpoint.full_name)) is not None:
        return org
    if isinstance(caller, str):
        name, mock = caller, mock_of(caller)
    else:
        name, mock = (
            caller.name,
            Need("mock", records=True).mock_of(caller, host.deployment.project.components),
        )
    raise UnsupportedError(
        f"{name!r} can't be run because it calls an outside system (salesforce). Give it an org in memory, "
        "or stand in for it:",
        remedies=[org_named(endpoint.full_name), mock],
        missing=Missing("function", caller) if isinstance(caller, str) else None,
    )


def report_doubts(host: Host, org: "OrgApi") -> None:
    """Call this as soon as the org has answered."""
    host.could_arise(ORG_DEPENDENT)
    for message in org.store.doubts:
        host.hazard(ORG_DEPENDENT, message)


def over_the_network(host: Host, caller: str, call: Callable[[], _T], *, writes: bool = False) -> _T:
    """Exploration may fail a call on its way there, or a write on its way back."""
    if host.gate.fault("salesforce", f"Salesforce call of {caller!r}"):
        raise OperationError(f"{caller!r} failed: The connection to Salesforce failed.")
    result = call()
    if writes and host.gate.fault(
        "salesforce", f"connection of {caller!r}, once Salesforce had done the work,"
    ):
        raise OperationError(f"{caller!r} failed: The connection to Salesforce was lost.")
    return result
