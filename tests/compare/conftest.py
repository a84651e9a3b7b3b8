from itertools import count

import pytest

from pytest_jitterbit.compare.comparison import Comparison
from pytest_jitterbit.compare.verdicts import verdicts
from tests.audit.shop import Shop


@pytest.fixture
def run(pytester):
    return lambda *options: pytester.runpytest_inprocess("-p", "no:cacheprovider", *options)


@pytest.fixture
def exported(pytester):
    """Builds a project and gives its export's path. Each has other ids, as real exports do."""
    seeds = count(1)

    def export(build, *arguments):
        seed = next(seeds)
        shop = Shop(pytester.mkdir(f"v{seed}"), seed)
        build(shop, *arguments)
        return shop.pack().relative_to(pytester.path)

    return export


@pytest.fixture
def compared(exported):
    """The verdicts, by address, on a project that is built with one argument and then with another."""

    def judged(build, old, new):
        comparison = Comparison(exported(build, old), exported(build, new), {})
        return {each.address: each for each in verdicts(comparison, comparison.results())}

    return judged
