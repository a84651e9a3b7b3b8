"""Gathers all that a report of a project, or of what an organization ran, must mask."""

import re
from collections.abc import Collection, Mapping

from ..harmony import Harmony
from ..masking import SECRET_NAME, Secrets
from ..model.project import BaseProject
from ..script.variables import variable_key

# The end of a name says what it holds: `token_url` is no secret.
_HOLDS_A_SECRET = re.compile(rf"(?:{SECRET_NAME})$", re.IGNORECASE)


def add_project_secrets(secrets: Secrets, project: BaseProject) -> None:
    """Hidden variables, and the text in variables with a secret's name."""
    _add_variables(secrets, project.variables, set(map(variable_key, project.hidden)))


def add_run_secrets(secrets: Secrets, harmony: Harmony, start: int = 0) -> int:
    """Search its operations' runs from `start`, and return the place from which to search them next time."""
    secrets.update(harmony.secrets)
    for project in harmony.projects:
        add_project_secrets(secrets, project)
    trace = harmony.trace
    resume = len(trace.runs)
    for place, run in enumerate(trace.runs[start:], start):
        _add_variables(secrets, trace.endings.get(run, run).variables, harmony.secrets.names)
        resume = resume if run in trace.endings else min(resume, place)
    return resume


def _add_variables(secrets: Secrets, variables: Mapping[str, object], hidden: Collection[str]) -> None:
    for name, value in variables.items():
        if hidden and variable_key(name) in hidden and type(value) in (str, int, float):
            secrets.add(str(value))
        elif isinstance(value, str) and value and _HOLDS_A_SECRET.search(name):
            secrets.add_credential(value)
