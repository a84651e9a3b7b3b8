"""Runs a case that is given as plain data, with no pytest, for tools that write case files."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any

from ..grammar.parts import Fields
from ..harmony import Harmony
from ..project import Project
from ..scheduling.chooser import Chooser
from ..trace.trace import Trace
from .behaviour import NOTHING_ELSE
from .given.set_up import apply_once
from .given.unused import Sharers, Unused
from .running import CaseRun
from .text.reading import read_data, settings_of
from .text.spelling import delete_at


class Recording:
    """What a case did. Each part is worked out when it is first asked for."""

    def __init__(self, run: CaseRun, harmony: Harmony) -> None:
        self._run = run
        self.harmony = harmony
        self.trace = harmony.trace
        self.step_outputs = run.step_outputs

    @cached_property
    def behaviour(self) -> dict[str, Any]:
        """All that `nothing_else` covers."""
        return self._run.behaviour()

    @cached_property
    def unused(self) -> list[Unused]:
        """Under pytest, each of these fails the case."""
        return self._run.unused()

    def unused_by(self, sharers: Sharers) -> list[Unused]:
        return self._run.unused(sharers)


class Recorder:
    """Runs cases that share a file's `given`. Data means what it will in a file."""

    def __init__(self, project: Project, given: Mapping[str, Any] | None = None) -> None:
        """A `given` that was read from a file is taken as it is."""
        if not isinstance(given, Fields):
            given = _read({"given": given, "cases": {"case": {"run": "none"}}})["given"]
        self._project = project.copy()
        self._given = apply_once(self._project, given)

    def record(
        self, case: Mapping[str, Any], trace: Trace | None = None, chooser: Chooser | None = None
    ) -> Recording:
        """A stop is raised as it would be in a Python test."""
        read = case if isinstance(case, Fields) else _read({"cases": {"case": case}})["cases"]["case"]
        if "expect" not in read:
            # As a generated case will.
            read = copy(read)
            read["expect"] = {NOTHING_ELSE: True}
        settings = settings_of(self._given, read)
        settings |= {"project": self._project, "trace": trace, "chooser": chooser}
        with ExitStack() as cleanup:
            jitterbit = Harmony(**settings)
            cleanup.enter_context(closing(jitterbit))
            run = CaseRun(jitterbit, self._given, read, cleanup)
            list(run.checkpoints())
        return Recording(run, jitterbit)


def drop_unused(given: Any, done: Recording) -> None:
    """Take out of a case's `given` what would fail it."""
    delete_at(given, (each.keys for each in done.unused[::-1]))


def _read(data: Mapping[str, Any]) -> Fields:
    return read_data(data, Path(), has_tables=False)
