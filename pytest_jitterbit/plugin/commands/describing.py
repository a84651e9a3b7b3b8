"""`--jitterbit-describe`: prints an export as text, and nothing else, so that git can use it for diffs."""

import sys

import pytest

from ...errors import ExportError
from ...reports.description import describe_export


def print_description(config: pytest.Config, given: str) -> pytest.ExitCode:
    try:
        text = describe_export(config.invocation_params.dir / given)
    except ExportError as error:
        raise pytest.UsageError(error.message) from None
    # As bytes, or Windows would change the encoding and the line ends.
    sys.stdout.buffer.write(text.encode())
    return pytest.ExitCode.OK
