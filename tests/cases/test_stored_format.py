import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from pytest_jitterbit.cases.schema import SHIPPED, schema_text

VERSION_1 = Path(__file__).with_name("version_1.jitterbit.yaml").read_text(encoding="utf-8")


@pytest.fixture
def version_1(pytester, run_cases):
    pytester.makeini("[pytest]\nmarkers = nightly")
    (pytester.path / "rows.csv").write_bytes(b"a,1\r\n")
    return run_cases


@pytest.mark.parametrize(
    "options", [[], ["--jitterbit-update"], ["--jitterbit-cov", "--jitterbit-report=a.html"]]
)
def test_a_file_of_version_1_passes(version_1, case_file, options):
    result = version_1(VERSION_1, "--jitterbit-strict", "-m", "nightly", *options)

    result.assert_outcomes(passed=VERSION_1.count("\n    run:") - 2, skipped=1, xfailed=1, warnings=0)
    assert case_file.read_text(encoding="utf-8") == VERSION_1


def test_a_later_version_is_refused_before_its_keys(run_cases):
    result = run_cases("suites: {}\nversion: 2\n")

    result.stdout.fnmatch_lines(["test_shop.jitterbit.yaml:2: This file is in version 2 *Upgrade*"])


def test_the_schema_that_ships_is_current():
    assert SHIPPED.read_text(encoding="utf-8") == schema_text(), (
        "Run: python -m pytest_jitterbit.cases.schema"
    )


def test_the_schema_takes_version_1_and_refuses_a_slip():
    validator = jsonschema.Draft7Validator(json.loads(schema_text()))
    validator.check_schema(validator.schema)
    # As an editor reads it, with every key as text.
    data = json.loads(json.dumps(yaml.safe_load(VERSION_1), default=str))

    validator.validate(data)
    data["cases"]["skipped"]["expect"] = {"staus": "Success"}
    assert not validator.is_valid(data)
