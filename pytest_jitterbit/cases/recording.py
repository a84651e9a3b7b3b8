"""Runs a case that is given as plain data, with no pytest, for tools that write case files."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Any

from ..harmony import Harmony
from ..project import Project
from ..trace.trace import Trace
from .reading import read_cases, settings_of
from .running import CaseRun
from .unused import Unused
from .writing import format_cases


class Recording:
    """What a case did. Each part is worked out when it is first asked for."""

    def __init__(self, run: CaseRun, harmony: Harmony) -> None:
        self._run = run
        self.harmony = harmony
        self.trace = harmony.trace
        self.step_outputs = run.step_outputs

    @cached_property
    def expect(self) -> dict[str, Any]:
        """What an empty `expect` would get."""
        return self._run.everything()

    @cached_property
    def unused(self) -> list[Unused]:
        """Under pytest, each of these fails the case."""
        return self._run.unused()


def record(
    project: Project,
    case: Mapping[str, Any],
    given: Mapping[str, Any] | None = None,
    *,
    trace: Trace | None = None,
) -> Recording:
    """`given` is what the file shares. A stop is raised as it would be in a Python test."""
    # Through its text, so that it means just what it will mean in a file.
    file = read_cases(format_cases({"given": given, "cases": {"case": case}}), Path())
    read = file["cases"]["case"]
    settings: dict[str, Any] = {**settings_of(file, read), "project": project, "trace": trace}
    with ExitStack() as cleanup:
        jitterbit = Harmony(**settings)
        cleanup.enter_context(closing(jitterbit))
        run = CaseRun(jitterbit, file["given"], read, cleanup)
        list(run.checkpoints())
    return Recording(run, jitterbit)
