"""Does numbered pieces of work, in other processes if asked to. The results are the same either way."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from traceback import extract_tb
from typing import Any, Generic, TypeVar

from ..errors import JitterbitError
from ..services.garbage import collecting_garbage_seldom
from .supplying import first_sentence

_T = TypeVar("_T")

# It is told how many pieces are done, and how many there are.
Progress = Callable[[int, int], None]


@dataclass
class Job(Generic[_T]):
    """Another process gets only its fields, and works out the rest for itself."""

    def __len__(self) -> int:
        raise NotImplementedError

    def do(self, number: int) -> _T:
        raise NotImplementedError

    @property
    def independent(self) -> int:
        """How many pieces need no other's result. The rest come last, and may look at `done`."""
        return len(self)

    @cached_property
    def done(self) -> list[_T]:
        return []

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def results(self, workers: int = 1, progress: Progress | None = None) -> list[_T]:
        self.done.clear()
        for result in self._spread(min(workers, self.independent)):
            self.done.append(result)
            if progress:
                progress(len(self.done), len(self))
        return [*self.done]

    def _spread(self, workers: int) -> Iterator[_T]:
        if workers > 1:
            with ProcessPoolExecutor(workers, initializer=_take, initargs=(self,)) as pool:
                yield from pool.map(_do, range(self.independent))
        yield from (_do(number, self) for number in range(len(self.done), len(self)))


def problem_in(error: Exception) -> tuple[str, bool]:
    """Why a piece couldn't be done, and whether that is a crash of ours."""
    if isinstance(error, JitterbitError):
        return first_sentence(error), False
    frame = extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}, line {frame.lineno}"
    return f"pytest-jitterbit crashed, with {error!r} in {place}. Please report that.", True


_JOBS: list[Job[Any]] = []


def _take(job: Job[Any]) -> None:
    _JOBS.append(job)


@collecting_garbage_seldom()
def _do(number: int, job: Job[Any] | None = None) -> Any:
    # DebugBreak prints, and would do so in every run of a search.
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        return (_JOBS[0] if job is None else job).do(number)
