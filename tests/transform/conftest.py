import json

import pytest


@pytest.fixture
def transform(jitterbit):
    """Describes and runs a transformation. JSON and records come back parsed, and XML compact."""

    def run(data, source, target, mappings, variables=None, **description):
        name = f"T{len(list(jitterbit.project.components))}"
        jitterbit.project.transformation(name, source=source, target=target, mappings=mappings, **description)
        given = json.dumps(data) if source == "json" and not isinstance(data, str | bytes) else data
        variables = {"jitterbit.target.xml.prettify": False} | (variables or {})
        output = jitterbit.transform(name, given, variables)
        if target in ("json", "records"):
            return json.loads(output)
        return output.partition("?>\n")[2] if target == "xml" else output

    return run
