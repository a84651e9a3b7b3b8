from contextlib import ExitStack

import pytest

from pytest_jitterbit import Harmony
from tests.support.integration_studio import load_components
from tests.support.studio_forms import Odd, Plain


@pytest.fixture
def studio(tmp_path):
    """An organization with an Integration Studio export of the components."""
    with ExitStack() as stack:
        yield lambda *components, settings=None, **options: stack.enter_context(
            Harmony(project=load_components(tmp_path, *components, **options), **settings or {})
        )


@pytest.fixture(params=[Plain, Odd])
def shape(request):
    return request.param()
