"""`--jitterbit-generate`: writes case files, in place of running tests."""

import sys
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import pytest

from ...errors import ExportError
from ...generation.report import report
from ...generation.suite import generate
from ...project import load_project
from ..fixtures import export_path


def write_suite(config: pytest.Config, given: str, settings: dict[str, Any]) -> pytest.ExitCode:
    if "project" not in settings:
        raise pytest.UsageError(
            "--jitterbit-generate needs an export. Add --jitterbit-project=EXPORT, or set jitterbit_project "
            "in the ini file."
        )
    export, folder = export_path(settings.pop("project"), config), config.invocation_params.dir / given
    try:
        project = load_project(export)
        if not project.operations:
            raise pytest.UsageError(f"{export} holds no operation, so there is nothing to generate.")
        folder.mkdir(parents=True, exist_ok=True)
        # DebugBreak prints, and would do so in every run of the search.
        with redirect_stdout(StringIO()):
            suite = generate(project, export, folder, settings)
    except ExportError as error:
        raise pytest.UsageError(error.message) from None
    except OSError as error:
        raise pytest.UsageError(f"{error.filename} can't be written: {error.strerror}.") from None
    text = "\n".join(report(suite, given or ".", in_full=config.getoption("verbose") > 0))
    # A console that can't show a name mustn't hide that the files were written.
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    return pytest.ExitCode.OK if suite.written or suite.existing else pytest.ExitCode.TESTS_FAILED
