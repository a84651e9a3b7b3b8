"""What a page shows as the plugin's output is what the plugin prints."""

import re
import shutil
import sys

import pytest

from tests.support.manual import FENCED, ROOT, missing_lines, path_of, read

EXPORTS = ROOT / "examples/exports"
# A token holds a digest of the test's id, and the pages don't name their test files.
TOKEN = re.compile(r"(?<=--jitterbit-replay=)\w+")

FAILED_MAPPING = """
from pytest_jitterbit import Csv

def test_prices(jitterbit):
    project = jitterbit.project
    mappings = {"total": "qty * 2"}
    price = project.transformation("Price", source=Csv("sku", "qty"), target="csv", mappings=mappings)
    project.operation("Load", project.variable_endpoint("rows").read(), price)
    assert jitterbit.run("Load", {"rows": "A-1,3\\nB-7,12\\n"}).status.succeeded
"""


def blocks(page, *kinds):
    return [block for kind, block in FENCED.findall(read(path_of(page))) if kind in kinds]


def assert_shown(page, start, result):
    [quoted] = [block for block in blocks(page, "text", "console") if start in block]
    output = re.sub(r"\A\$ .*\n", "", quoted)

    assert missing_lines(TOKEN.sub("", output), TOKEN.sub("", result.stdout.str())) == []


@pytest.mark.parametrize(
    ("page", "example", "option", "start"),
    [
        ("exploration", 0, "--runxfail", "B read the cache entry"),
        ("exploration", 1, "--runxfail", "'Fill' started"),
        ("mutation", 0, "--jitterbit-mutate", "Survived"),
        ("reports", 0, "--jitterbit-cov-fail-under=80", "Never ran"),
    ],
)
def test_the_output_of_an_example(pytester, page, example, option, start):
    pytester.makepyfile(blocks(page, "python")[example])

    assert_shown(page, start, pytester.runpytest_subprocess(option))


@pytest.mark.parametrize(
    ("page", "options", "start"),
    [
        ("check", "--jitterbit-check=orders", "can't run as they are"),
        ("generating", "--jitterbit-project=orders --jitterbit-generate=tests", "Wrote 5 cases"),
        ("audit", "--jitterbit-audit=Shop.json", "Audit of Shop.json"),
        ("describing", "--jitterbit-describe=orders", "operation Send orders"),
        ("describing", "--jitterbit-describe=Contacts.json", "a mock's record"),
    ],
)
def test_the_output_for_an_export(pytester, page, options, start):
    shutil.copytree(EXPORTS, pytester.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("test_*"))

    assert_shown(page, start, pytester.runpytest_subprocess(*options.split()))


def test_a_failed_mapping(pytester):
    pytester.makepyfile(FAILED_MAPPING)

    assert_shown("data", "Load [Error]", pytester.runpytest_subprocess())


def test_a_check_that_finds_something(pytester, export, monkeypatch):
    # On Windows, pytest keeps its rules out of the last column.
    monkeypatch.setenv("COLUMNS", "81" if sys.platform == "win32" else "80")
    setting = export.script("Start", '$SuccessesFile = "count.txt"')
    archive = export.script("Archive", "Left($name)")
    export.operation("Load", setting, archive, export.target("Count", file_name="[SuccessFile]"))
    shutil.copy(export.pack(), pytester.path)

    assert_shown("check", "script Archive", pytester.runpytest_subprocess("--jitterbit-check=Orders.jpk"))


def test_the_ini_files_of_python_tests_and_of_the_reference(pytester):
    shutil.copy(EXPORTS / "Contacts.json", pytester.path)
    pytester.makepyfile(blocks("testing", "python")[0])

    for ini in (*blocks("testing", "ini"), *blocks("options", "ini")):
        pytester.makeini(ini.replace("Orders.jpk", "Contacts.json"))

        pytester.runpytest_subprocess().assert_outcomes(passed=1)
