"""Runs one of a transformation's scripts for the current record."""

from collections.abc import Callable, Sequence
from typing import Any

from ...engine.api import Host
from ...errors import FileFunctionError, JitterbitError
from ...script import Program
from ...script.values import share
from .getters import Getter
from .progress import Progress

_TRIM_LINE_BREAKS = "transformation.trim_extra_linebreaks"


class Evaluation:
    """A compiled mapping, condition or pre-script, with the getter of each path that it reads.

    Its value is `unmapped` if it calls `Unmap`. `explain` is shown each error before that is raised.
    """

    __slots__ = ("_explain", "_hits", "_host", "_progress", "_run", "_sources", "_unmapped")

    def __init__(
        self,
        host: Host,
        progress: Progress,
        program: Program,
        hits: set[int] | None,
        sources: Sequence[Getter],
        unmapped: Any,
        explain: Callable[[JitterbitError], None],
    ) -> None:
        self._host, self._progress = host, progress
        self._run = host.budget.for_each_row(program.run) if program.spends else program.run
        self._hits, self._sources, self._unmapped, self._explain = hits, sources, unmapped, explain

    def value(self) -> Any:
        run, progress = self._run, self._progress
        try:
            value = run(self._host, progress.arguments, self._sources, self._hits)
        except FileFunctionError as error:
            self._host.script_aborted(error)
            value = None
        except JitterbitError as error:
            self._explain(error)
            raise
        if progress.unmapped:
            progress.unmapped = False
            return self._unmapped
        if type(value) is not str:
            return share(value)
        # Few values hold a line break, and `in` is the quickest way to pass the rest.
        if ("\n" in value or "\r" in value) and self._host.system.flag(_TRIM_LINE_BREAKS):
            return value.rstrip("\r\n")
        return value
