"""The cases in the guide run, and its tables name every key."""

import json
import re
import shutil

import pytest

from pytest_jitterbit.cases.format import ENDPOINTS
from pytest_jitterbit.cases.schema import schema_text
from pytest_jitterbit.settings import DEFAULTS
from tests.support.manual import ROOT, read

GUIDE = read("docs/guide/cases.md") + read("docs/reference/case-files.md")
BLOCKS = re.findall(r"^```yaml\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL)


@pytest.fixture
def orders(pytester):
    return shutil.copytree(ROOT / "examples/exports/orders", pytester.path / "orders")


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_a_case_file_passes(run_cases, orders, block):
    run_cases(block, "--jitterbit-strict").assert_outcomes(passed=block.count("\n    run:"))


def test_the_failure_is_the_one_shown(run_cases, orders):
    mapping = orders / "Data/Transformation/rows-to-json.xml"
    mapping.write_bytes(mapping.read_bytes().replace(b"ToUpper", b"ToLower"))
    [shown] = re.findall(r"^test_orders(.*)", GUIDE, re.MULTILINE)

    run_cases(BLOCKS[0]).stdout.fnmatch_lines([f"test_shop{shown}"])


def test_every_key_is_documented():
    keys = set()
    json.loads(schema_text(), object_hook=lambda part: keys.update(part.get("properties", ())) or part)

    assert {
        key for key in keys - {*DEFAULTS, *ENDPOINTS} if not re.search(rf"[`{{ ]{key}[`:]", GUIDE)
    } == set()
