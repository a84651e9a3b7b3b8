"""`--jitterbit-describe` and `--jitterbit-fields`: they print nothing else, for git or a file to take."""

import sys

import pytest

from ...errors import ExportError
from ...project import load_project
from ...reports.description import describe_export
from ...reports.fields import field_map


def print_export(config: pytest.Config) -> pytest.ExitCode:
    described, mapped = config.getoption("jitterbit_describe"), config.getoption("jitterbit_fields")
    if described is not None and mapped is not None:
        raise pytest.UsageError("Give --jitterbit-describe or --jitterbit-fields, not both.")
    path = config.invocation_params.dir / (described if mapped is None else mapped)
    try:
        data = describe_export(path).encode() if mapped is None else field_map(load_project(path))
    except ExportError as error:
        raise pytest.UsageError(error.message) from None
    # As bytes, or Windows would change the encoding and the line ends.
    sys.stdout.buffer.write(data)
    return pytest.ExitCode.OK
