"""An operation that ends in Error fails a case that doesn't say so."""

from collections.abc import Iterator
from typing import Any

from ..errors import CaseError
from ..harmony import Harmony
from ..secrets.masking import as_shown
from ..trace.events import OperationStarted, Status
from ..trace.results import OperationRun

_TELLING = (Status.ERROR, Status.SOAP_FAULT, Status.SUCCESS_WITH_CHILD_ERROR)


class Failures:
    """Keeps track of the runs of operations whose ending a case has stated."""

    def __init__(self, jitterbit: Harmony) -> None:
        self._trace = jitterbit.trace
        self._catalog = jitterbit.project.components
        self._stated: set[OperationStarted] = set()

    def note(self, expected: dict[str, Any], actual: dict[str, Any], roots: list[OperationStarted]) -> None:
        """Only what holds of `expected` counts. `actual` is restated, and `status` speaks of `roots`."""
        trace, stated = self._trace, []
        if "status" in expected:
            words = expected["status"]
            pairs = zip(roots, words if isinstance(words, list) else [words] * len(roots), strict=False)
            stated += [run for run, word in pairs if word == trace.status_of(run).value]
        listed = zip(trace.runs, expected.get("operations", ()), actual.get("operations", ()), strict=False)
        for run, wanted, got in listed:
            is_alike = all(wanted.get(key) == got.get(key) for key in ("name", "status"))
            if is_alike and (wanted.get("status") or wanted.get("error")):
                stated.append(run)
        for claim in expected.get("outcome", ()):
            if "status" in claim or "error" in claim or claim.get("on_fail") or claim.get("on_soap_fault"):
                named = self._catalog.matches(claim["operation"], "operation")
                stated += [run for run in trace.runs if run.operation in named]
        self._stated.update(run for run in stated if run in trace.endings)

    def unstated(self) -> list[OperationStarted]:
        failed = (run for run in self._trace.runs if self._trace.status_of(run).failed)
        return [run for run in failed if not self._is_told(run)]

    def _is_told(self, run: OperationStarted) -> bool:
        """A caller's status speaks for its synchronous child, if it shows that something failed."""
        if run in self._stated:
            return True
        caller = run.parent if run.trigger == "call" else None
        return caller is not None and self._trace.status_of(caller) in _TELLING and self._is_told(caller)

    def problems(self, line: int) -> Iterator[CaseError]:
        for name, run in {run.name: run for run in self.unstated()[::-1]}.items():
            yield CaseError(
                f"{name!r} ended in Error, and the case doesn't say so: "
                f"{' '.join(as_shown(OperationRun(self._trace, run).error or '').split())}\n"
                f"  If that is right, give it `status: Error` under `operations`, or run --jitterbit-update.",
                line,
            )
