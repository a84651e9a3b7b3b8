import json

import pytest


@pytest.fixture
def transform(jitterbit):
    """Describes a transformation and runs it on `data`. JSON and records come back parsed."""

    def run(data, source, target, mappings, variables=None, **description):
        name = f"T{len(list(jitterbit.project.components))}"
        jitterbit.project.transformation(name, source=source, target=target, mappings=mappings, **description)
        given = json.dumps(data) if source == "json" and not isinstance(data, str | bytes) else data
        output = jitterbit.transform(name, given, variables)
        if target in ("json", "records"):
            return json.loads(output)
        return output.partition("?>\n")[2] if target == "xml" else output

    return run
