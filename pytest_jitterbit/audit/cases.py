"""Writes a proof as a case file."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from ..cases.recording import Recorder, drop_unused
from ..cases.text.spelling import spelt
from ..cases.text.writing import format_cases
from ..project import Project
from ..trials.givens import file_given, filled
from ..trials.real.data import referring_from
from .findings import Proof

_LONGEST_FILLER = 100


def case_text(proof: Proof, project: Project, export: str, settings: Mapping[str, object]) -> str:
    """It fails for as long as the flaw is there."""
    shared = file_given(settings)
    given, run = deepcopy(proof.trial.givens.beyond()), proof.trial.givens.run
    for each in proof.trial.scenario.inputs.values():
        # On the platform it has no value anyway, and its name may be the very slip that is to be mended.
        if each.is_unset and each.state == "empty":
            given["variables"].pop(each.door.name, None)
    drop_unused(given, Recorder(project, shared).record({"given": given, "run": run}))
    case = {
        "given": spelt(_short(filled(given))),
        **proof.options,
        "run": spelt(_short(run), False),
        "expect": spelt(proof.expect, False),
    }
    text = format_cases(
        {"project": export, "given": shared, "cases": {proof.hope: filled(case)}}, is_dense=True
    )
    return text.replace("\n\ncases:", "\ncases:", 1)


def _short(data: Any) -> Any:
    """With the user's files by their paths from here, and with filler as `repeat`."""
    if isinstance(data, dict):
        return {key: _short(each) for key, each in referring_from(Path(), data).items()}
    if isinstance(data, str) and len(data) > _LONGEST_FILLER and len(set(data)) == 1:
        return {"repeat": data[0], "times": len(data)}
    return [*map(_short, data)] if isinstance(data, list) else data
