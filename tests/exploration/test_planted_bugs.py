from functools import partial

import pytest

from pytest_jitterbit import Harmony, explore

from .planted import BUGS

pytestmark = pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")


@pytest.mark.parametrize("name", BUGS)
def test_the_default_schedule_hides_it_and_every_seed_finds_it(name):
    scenario, settings = BUGS[name]
    with Harmony(**{key: value for key, value in settings.items() if key != "faults"}) as jitterbit:
        scenario(jitterbit, fixed=False)
    for seed in range(20):
        with pytest.raises(AssertionError) as caught:
            explore(partial(scenario, fixed=False), seed=seed, **settings)
        assert caught.value.__notes__[0].startswith("It fails when:")


@pytest.mark.parametrize("name", BUGS)
def test_the_fixed_twin_raises_no_alarm(name):
    scenario, settings = BUGS[name]
    assert explore(partial(scenario, fixed=True), **settings).runs > 0
