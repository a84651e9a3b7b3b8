import pytest

from pytest_jitterbit.services.access import Gate
from pytest_jitterbit.services.clock import SimulatedClock
from pytest_jitterbit.services.salesforce.api import OrgApi
from pytest_jitterbit.services.salesforce.org import Org


@pytest.fixture
def clock():
    # A Wednesday.
    return SimulatedClock("2025-05-14T10:00:00")


@pytest.fixture
def api(clock):
    return OrgApi(clock, Gate(), "CRM")


@pytest.fixture
def org(api):
    return Org(api)


@pytest.fixture
def names(org):
    """The names of the records that a query ending in these clauses finds, as one text."""

    def find(clauses, object="Account"):
        return " ".join(record["Name"] for record in org.query(f"SELECT Name FROM {object} {clauses}"))

    return find
