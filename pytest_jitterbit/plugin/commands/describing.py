"""`--jitterbit-describe` and `--jitterbit-fields`: they print nothing else, for git or a file to take."""

import sys

import pytest

from ...reports.description import describe_export
from .trying import fields_asked_for, usage_errors, write_page


def print_export(config: pytest.Config) -> pytest.ExitCode:
    described = config.getoption("jitterbit_describe")
    if described is not None and config.getoption("jitterbit_fields") is not None:
        raise pytest.UsageError("Give --jitterbit-describe or --jitterbit-fields, not both.")
    with usage_errors():
        if (rows := fields_asked_for(config)) is None:
            data = describe_export(config.invocation_params.dir / described).encode()
        else:
            from ...reports.fields import as_csv

            data = as_csv(rows)
            write_page(config, [], rows)
    # As bytes, or Windows would change the encoding and the line ends.
    sys.stdout.buffer.write(data)
    return pytest.ExitCode.OK
