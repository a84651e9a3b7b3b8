import json
import textwrap
import warnings
from contextlib import ExitStack

import pytest
import yaml  # noqa: F401  (an inner run unloads what it imports, and this can't be imported twice)

from pytest_jitterbit import Harmony, HazardWarning
from pytest_jitterbit.plugin.hooks import import_everything
from tests.support.design_studio import DesignStudioExport


@pytest.fixture
def pytester(pytester, monkeypatch):
    """Inner tests count on their order, even when this suite is shuffled."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:randomly")
    # An inner run unloads the modules that it imports, and C extensions don't survive being imported twice.
    import_everything()
    return pytester


@pytest.fixture
def run_tests(pytester):
    """Run a test module in an inner pytest."""

    def run(source, *options, subprocess=False):
        header = "import pytest\nfrom pytest_jitterbit import *\n"
        pytester.makepyfile(test_inner=header + textwrap.dedent(source))
        runner = pytester.runpytest_subprocess if subprocess else pytester.runpytest_inprocess
        return runner("--strict-markers", "-W", "default", "-p", "no:cacheprovider", *options)

    return run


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


@pytest.fixture
def export(tmp_path):
    return DesignStudioExport(tmp_path)


@pytest.fixture
def deploy(export):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Harmony(project=export.load(**options)))


@pytest.fixture
def transform(jitterbit):
    """Describes and runs a transformation. JSON and records come back parsed, and XML compact."""

    def run(data, source, target, mappings, variables=None, **description):
        name = f"T{len(list(jitterbit.project.components))}"
        jitterbit.project.transformation(name, source=source, target=target, mappings=mappings, **description)
        given = json.dumps(data) if source == "json" and not isinstance(data, str | bytes) else data
        variables = {"jitterbit.target.xml.prettify": False} | (variables or {})
        output = jitterbit.transform(name, given, variables)
        if target in ("json", "records"):
            return json.loads(output)
        return output.partition("?>\n")[2] if target == "xml" else output

    return run
