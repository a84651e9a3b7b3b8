"""Builds the exports that the tests of the check look at."""

import json

from pytest_jitterbit.analysis.graph import Graph
from pytest_jitterbit.check import check
from tests.support.design_studio import CIPHERTEXT, DesignStudioExport, step

__all__ = ["CIPHERTEXT", "NOTHING", "Export", "findings_in", "step", "studio_export"]

NOTHING = "99999999-0000-4000-8000-000000000000"


class Export(DesignStudioExport):
    def running(self, name, text, **settings):
        """An operation with one script, both of this name."""
        return self.operation(name, self.script(name, text), **settings)

    def findings(self, agents=2):
        return findings_in(self.load(), agents)


def findings_in(project, agents=2):
    """As text, each after its rule and after whether it fails."""
    found = check(Graph(project), agents)
    return [f"{'FAIL' if each.fails else 'warn'} {each.rule}: {each}" for each in found]


def studio_export(folder, script, *components, **operation):
    """An Integration Studio export, whose operation Main runs this script."""
    listed = [
        {"type": 400, "id": "s", "name": "Start", "scriptBody": script},
        {"type": 200, "id": "o", "name": "Main", "steps": [{"id": "s", "type": 400}], **operation},
        *components,
    ]
    path = folder / "orders.json"
    path.write_text(json.dumps({"project": {"name": "Orders", "components": listed}}))
    return path
