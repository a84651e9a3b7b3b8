import warnings
from contextlib import ExitStack

import pytest

from pytest_jitterbit import Harmony, HazardWarning


@pytest.fixture
def harmony():
    """Makes organizations whose hazards are the test's to assert on, and so aren't warnings."""
    warnings.simplefilter("ignore", HazardWarning)
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Harmony(**settings))


@pytest.fixture
def org(request, harmony):
    """An organization with the settings of the test's `jitterbit` marker."""
    marker = request.node.get_closest_marker("jitterbit")
    return harmony(**(marker.kwargs if marker else {}))


@pytest.fixture
def project(org):
    return org.project


@pytest.fixture
def temp(project):
    return project.temporary_storage("Temp")


@pytest.fixture
def run_steps(org, project):
    """Runs its arguments as a new operation: "Op 1", then "Op 2" and so on."""

    def run(*steps, variables=None, agent=None, **options):
        number = 1 + sum(name.startswith("Op ") for name in project.operations)
        return org.run(project.operation(f"Op {number}", *steps, **options), variables, agent)

    return run


@pytest.fixture
def read_with(run_steps):
    """Gives the bytes that a source read, by file name, or None if the operation stopped there."""

    def read(source, **options):
        seen = []
        run_steps(source, lambda context: seen.append(context.files), **options)
        return seen[0] if seen else None

    return read


@pytest.fixture
def kinds(org):
    return lambda: [hazard.kind for hazard in org.hazards]
