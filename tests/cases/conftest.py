import textwrap

import pytest

import pytest_jitterbit.plugin.cases  # noqa: F401  (an inner run unloads what it imports)

collect_ignore = ["version_1.jitterbit.yaml"]

CONFTEST = """
import pytest
from tests.cases.shop import shop

@pytest.fixture(scope="session")
def jitterbit_project():
    return shop()
"""


@pytest.fixture
def case_file(pytester, monkeypatch, request):
    """The path of a case file whose project is the shop."""
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    pytester.makeconftest(CONFTEST)
    return pytester.path / "test_shop.jitterbit.yaml"


@pytest.fixture
def run_cases(pytester, case_file):
    """Runs pytest on this text, or with None on the file as it is."""

    def run(text, *options, subprocess=False):
        if text is not None:
            case_file.write_bytes(
                text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            )
        runner = pytester.runpytest_subprocess if subprocess else pytester.runpytest_inprocess
        return runner("--strict-markers", "-W", "default", "-p", "no:cacheprovider", *options)

    return run
