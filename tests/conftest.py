import textwrap

import pytest


@pytest.fixture
def pytester(pytester, monkeypatch):
    """Inner tests count on their order, even when this suite is shuffled."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:randomly")
    return pytester


@pytest.fixture
def run_tests(pytester):
    """Run a test module in an inner pytest."""
    # An inner run unloads the modules that it imports, and C extensions don't survive being imported twice.
    from pytest_jitterbit.plugin.hooks import import_everything

    import_everything()

    def run(source, *options, subprocess=False):
        header = "import pytest\nfrom pytest_jitterbit import *\n"
        pytester.makepyfile(test_inner=header + textwrap.dedent(source))
        runner = pytester.runpytest_subprocess if subprocess else pytester.runpytest_inprocess
        return runner("--strict-markers", "-W", "default", "-p", "no:cacheprovider", *options)

    return run
