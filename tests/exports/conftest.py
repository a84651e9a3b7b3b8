import pytest
from export_builder import DesignStudioExport


@pytest.fixture
def export(tmp_path):
    return DesignStudioExport(tmp_path)
