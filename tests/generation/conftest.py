from functools import cached_property
from pathlib import Path

import pytest
import yaml

from pytest_jitterbit.grammar.columns import with_rows
from pytest_jitterbit.grammar.nodes import parse
from tests.support.check import Export


def data_in(text):
    """With its aliases followed, and its tables as rows."""

    def data(node):
        if isinstance(node.value, dict):
            return {key: data(each) for key, each in node.value.items()}
        if isinstance(node.value, list):
            return [data(each) for each in node.value]
        return yaml.safe_load(node.value) if node.style == "plain" else node.value

    return data(with_rows(parse(text, Path())))


class Generated:
    """What `--jitterbit-generate` made of an export."""

    def __init__(self, pytester, export, *options, exit_code=0):
        self._pytester = pytester
        self.folder = pytester.path / "cases"
        result = self._pytest(f"--jitterbit-project={export}", "--jitterbit-generate=cases", *options)
        assert result.ret == exit_code, result.stderr.str()
        self.report = result.stdout.str()
        self.files = {path.name: path.read_text("utf-8-sig") for path in sorted(self.folder.glob("*.yaml"))}
        self.text = "\n".join(path.read_text("utf-8") for path in sorted(self.folder.glob("*")))

    def _pytest(self, *options):
        return self._pytester.runpytest_inprocess("-p", "no:cacheprovider", "-W", "error", *options)

    def run(self, *options):
        return self._pytest("cases", *options)

    def passes(self, *options):
        return self.run(*options).ret == 0

    @cached_property
    def file(self):
        """The only one."""
        [text] = self.files.values()
        return data_in(text)

    @property
    def given(self):
        return self.file["given"]

    @property
    def cases(self):
        return self.file["cases"]

    @property
    def typical(self):
        return self.cases["typical data"]["expect"]

    def values_of(self, variable):
        """Those with which its cases end."""
        return {case["expect"].get("variables", {}).get(variable) for case in self.cases.values()}

    @property
    def is_complete(self):
        return "cover 100.0% of what can be reached" in self.report


@pytest.fixture
def export(pytester):
    return Export(pytester.path)


@pytest.fixture
def generate(pytester, export):
    """Generates a suite, and sees that it passes."""

    def generate(*options, path=None, exit_code=0):
        suite = Generated(pytester, path or export.pack().name, *options, exit_code=exit_code)
        assert suite.passes()
        return suite

    return generate


@pytest.fixture
def rows(export):
    """Adds an operation that maps a CSV file with these columns, to one with a column for each mapping."""

    def add(columns, mappings, name="Load", **settings):
        targets = [each for each in mappings if "/" not in each]
        transformation = export.transformation(
            f"{name} rows",
            {"[]": "[]", **mappings},
            source=export.document(*columns),
            target=export.document(*targets),
        )
        source = export.source(f"{name} in", file_name=f"{name}_*.csv")
        target = export.target(f"{name} out", file_name=f"{name}.out")
        return export.operation(name, source, transformation, target, **settings)

    return add
