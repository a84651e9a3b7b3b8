"""Tries a file's `given` against the cases that share it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..cases.authorship import Key, given_of
from ..cases.given.unused import Sharers
from ..cases.given.variables import variable_problem
from ..cases.recording import Recorder
from ..cases.text.reading import read_data
from ..errors import CaseError
from ..project import Project

# It sets the `given` up, and runs nothing of the project's.
IDLE = {"run": {"script": "0"}}


def left_for(
    guests: Mapping[str, Any], ours: Mapping[str, Any], stale: dict[Key, Any], project: Project, folder: Path
) -> dict[Key, Any]:
    """Of the entries that are no longer drafted, those that only a person's cases can use.

    One that ours could use would hide from them what the export now does.
    """

    def can_use(cases: Mapping[str, Any], entries: dict[Key, Any]) -> bool:
        try:
            file = read_data({"given": given_of(entries), "cases": cases}, folder)
            sharers = Sharers(file["cases"].values())
            unused = Recorder(project, file["given"]).record(IDLE).unused_by(sharers)
        except CaseError:
            return False
        # A file may give a project variable that nothing reads.
        variables, reach = file["given"].get("variables", ()), sharers.reach(project)
        return not (unused or any(variable_problem(name, reach) for name in variables))

    runs = {name: {"run": case["run"]} for name, case in guests.items()}
    left: dict[Key, Any] = {}
    for key, value in stale.items() if guests else ():
        if can_use(runs, left | {key: value}) and not (ours and can_use(ours, {key: value})):
            left[key] = value
    return left
