"""Gathers all that a report of a project, or of what an organization ran, must mask."""

import re
from collections.abc import Collection, Mapping

from ..engine.results import OperationRun
from ..harmony import Harmony
from ..masking import SECRET_NAME, Secrets
from ..model.project import Project
from ..script.variables import variable_key

# The end of a name says what it holds: `token_url` is no secret.
_HOLDS_A_SECRET = re.compile(rf"(?:{SECRET_NAME})$", re.IGNORECASE)


def secrets_of(subject: Project | Harmony) -> Secrets:
    """Hidden variables, credentials that were sent, and the text in variables with a secret's name."""
    secrets = Secrets()
    if isinstance(subject, Project):
        _add_variables(secrets, subject.variables, set(map(variable_key, subject.hidden)))
        return secrets
    secrets.update(subject.secrets)
    for project in subject.projects:
        secrets.update(secrets_of(project))
    for run in subject.trace.of(OperationRun):
        _add_variables(secrets, run.final_variables, subject.secrets.names)
    return secrets


def _add_variables(secrets: Secrets, variables: Mapping[str, object], hidden: Collection[str]) -> None:
    for name, value in variables.items():
        if hidden and variable_key(name) in hidden and type(value) in (str, int, float):
            secrets.add(str(value))
        elif isinstance(value, str) and value and _HOLDS_A_SECRET.search(name):
            secrets.add_credential(value)
