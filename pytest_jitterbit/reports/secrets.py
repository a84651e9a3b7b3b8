"""Gathers all that a report of a project, or of what an organization ran, must mask."""

from ..harmony import Harmony
from ..masking import Secrets
from ..model.project import BaseProject
from ..script.variables import variable_key
from ..trace.secrets import add_variables


def add_project_secrets(secrets: Secrets, project: BaseProject) -> None:
    """Hidden variables, and the text in variables with a secret's name."""
    add_variables(secrets, project.variables, set(map(variable_key, project.hidden)))


def add_run_secrets(secrets: Secrets, harmony: Harmony, start: int = 0) -> int:
    """Search its operations' runs from `start`, and return the place from which to search them next time."""
    secrets.update(harmony.trace.secrets)
    for project in harmony.projects:
        add_project_secrets(secrets, project)
    trace = harmony.trace
    resume = len(trace.runs)
    for place, run in enumerate(trace.runs[start:], start):
        add_variables(secrets, trace.endings.get(run, run).variables, harmony.trace.secrets.names)
        resume = resume if run in trace.endings else min(resume, place)
    return resume
