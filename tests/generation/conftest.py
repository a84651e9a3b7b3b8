from functools import cached_property

import pytest
import yaml

from tests.support.check import Export


class Generated:
    """What `--jitterbit-generate` made of an export. The suite has been run once, and has passed."""

    def __init__(self, pytester, export, *options):
        self._pytester = pytester
        result = self._pytest(f"--jitterbit-project={export}", "--jitterbit-generate=cases", *options)
        assert result.ret == 0, result.stderr.str()
        self.report = result.stdout.str()
        self.files = {path.name: path.read_text("utf-8") for path in sorted(pytester.path.glob("cases/*"))}
        self.text = "\n".join(self.files.values())
        assert self.passes()

    def _pytest(self, *options):
        return self._pytester.runpytest_inprocess("-p", "no:cacheprovider", "-W", "error", *options)

    def passes(self):
        return self._pytest("cases").ret == 0

    @cached_property
    def file(self):
        """The only one."""
        [text] = self.files.values()
        return yaml.safe_load(text)

    @property
    def given(self):
        return self.file["given"]

    @property
    def cases(self):
        return self.file["cases"]

    @property
    def typical(self):
        return self.cases["typical data"]["expect"]

    @property
    def logs(self):
        runs = (run for case in self.cases.values() for run in case["expect"].get("operations", ()))
        return {line for run in runs for line in run.get("log", ())}

    @property
    def is_complete(self):
        return "cover 100.0% of what can be reached" in self.report


@pytest.fixture
def export(pytester):
    return Export(pytester.path)


@pytest.fixture
def generate(pytester, export):
    return lambda *options, path=None: Generated(pytester, path or export.pack().name, *options)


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
