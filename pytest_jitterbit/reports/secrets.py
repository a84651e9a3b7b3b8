"""Gathers all that a report of a project, or of what an organization ran, must mask."""

import re
from collections.abc import Iterator

from ..analysis.variables import templates_of
from ..connectors.http.model import HttpRequest
from ..harmony import Harmony
from ..model.project import BaseProject
from ..model.transformation import Transformation
from ..script import usage_of
from ..script.syntax import nodes
from ..script.variables import variable_key
from ..secrets.masking import SECRET_NAME, Secrets
from ..trace.secrets import add_variables
from .literals import keys_in_path, secrets_inside


def add_project_secrets(secrets: Secrets, project: BaseProject) -> None:
    """Hidden variables, and the text in variables with a secret's name."""
    if not project._is_invented:
        add_variables(secrets, project.variables, set(map(variable_key, project.hidden)))


def add_written_secrets(secrets: Secrets, project: BaseProject, names: str = SECRET_NAME) -> None:
    """What a mapping gives to a field whose name ends like `names`, and credentials inside stored settings.

    This reads the whole project, so it is for the reports that show one, and not for every test.
    """
    texts = [value for value in project.variables.values() if isinstance(value, str)]
    texts += [text for each in project.components for _, text in templates_of(each)]
    found = [value for text in texts for value in secrets_inside(text)]
    for each in project.components:
        if isinstance(each, Transformation):
            found += mapped_secrets(each, names)
        elif isinstance(each, HttpRequest) and isinstance(each.url, str):
            found += keys_in_path(each.whole_url(each.url))
    for value in found:
        secrets.add_credential(value)


def mapped_secrets(transformation: Transformation, names: str = SECRET_NAME) -> Iterator[str]:
    field = re.compile(rf"(?:{names})[\W\d_]*$", re.IGNORECASE)
    for path, script in transformation.mappings.items():
        if field.search(path) and (tree := usage_of(script.source).tree):
            yield from (node.value for node in tree.children() if isinstance(node, nodes.String))


def add_run_secrets(secrets: Secrets, harmony: Harmony, start: int = 0) -> int:
    """Search its operations' runs from `start`, and return the place from which to search them next time."""
    secrets.update(harmony.trace.secrets)
    for project in harmony.projects:
        add_project_secrets(secrets, project)
    trace = harmony.trace
    resume = len(trace.runs)
    for place, run in enumerate(trace.runs[start:] if trace.secrets.are_real else (), start):
        add_variables(secrets, trace.endings.get(run, run).variables, harmony.trace.secrets.names)
        resume = resume if run in trace.endings else min(resume, place)
    return resume
