from contextlib import ExitStack

import pytest
from export_builder import DesignStudioExport

from pytest_jitterbit import Harmony


@pytest.fixture
def export(tmp_path):
    return DesignStudioExport(tmp_path)


@pytest.fixture
def deploy(export):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Harmony(project=export.load(**options)))
