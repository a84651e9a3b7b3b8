"""Gathers all that must be kept out of what is shown or written of a project and its runs."""

import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote_plus

from ..model.project import BaseProject
from ..script.variables import variable_key
from ..trace.trace import Trace
from .known import add_variables
from .masking import MaskedText, Secrets, fingerprint, is_telling
from .stored import credentials_of

# In version 1 of case files, `********` fits what has one of these names, whether or not it is a credential.
_STARRED = (
    r"(?i:authorization|cookie|credentials?|pass(?:word|wd|phrase)|pwd|secret|token"
    r"|(?:api|access|consumer|private|secret|subscription|token)[-_.]?key)"
)
_STARRED_FIELD = rf"""{_STARRED}(?:[\w-]*=([^&\s]+)|"\s*:\s*"((?:[^"\\]|\\.)+)")|://[^/?#:]*:([^/?#]*)@"""


def add_project_secrets(secrets: Secrets, project: BaseProject) -> None:
    """A short or common word is masked only where it has a credential's name."""
    if not project._is_invented:
        add_variables(secrets, project.variables, set(map(variable_key, project.hidden)))
        secrets.update(each for each in credentials_of(project) if is_telling(each) or not each.isalpha())


def add_run_secrets(secrets: Secrets, trace: Trace, projects: Iterable[BaseProject], start: int = 0) -> int:
    """Search its operations' runs from `start`, and return the place from which to search them next time."""
    secrets.update(trace.secrets)
    for project in projects:
        add_project_secrets(secrets, project)
    resume = len(trace.runs)
    for place, run in enumerate(trace.runs[start:] if trace.secrets.are_real else (), start):
        add_variables(secrets, trace.endings.get(run, run).variables, trace.secrets.names)
        resume = resume if run in trace.endings else min(resume, place)
    return resume


class Labels:
    """Puts a label of its own for each secret into what gets committed, so that one can't pass for another.

    With `keep_originals`, a labelled value still equals what it was. With `stars`, it also equals that with
    `********` for each secret.
    """

    def __init__(self, trace: Trace, keep_originals: bool = False, stars: bool = False) -> None:
        self._trace, self._keep_originals = trace, keep_originals
        self._stars = stars and trace.secrets.are_real
        self._projects = dict.fromkeys(run.chain.deployment.project for run in trace.runs)

    def __call__(self, value: str | int | float) -> object:
        """A number has a label only if the whole of it is a secret."""
        text = str(value)
        if not (isinstance(value, str) or text in self._secrets):
            return value
        labelled = self._secrets.hide_values(text, self._label)
        starred = [self._starred.hide_values(text)] if self._stars else []
        is_plain = not self._keep_originals or {labelled, *starred} == {text}
        return labelled if is_plain else MaskedText(labelled, value, *starred)

    def _label(self, secret: str) -> str:
        """A stored one is named by its place, and any other by a digest."""
        name = self._stored.get(secret, "").removeprefix("invented-")
        return f"{{{{secret {name or fingerprint(secret)}}}}}"

    @cached_property
    def _secrets(self) -> Secrets:
        """Not before they are needed: gathering the requests brings more to light."""
        secrets = Secrets()
        add_run_secrets(secrets, self._trace, self._projects)
        return secrets

    @cached_property
    def _stored(self) -> dict[str, str]:
        return {value: name for project in self._projects for value, name in credentials_of(project).items()}

    @cached_property
    def _starred(self) -> Secrets:
        known, secrets = self._trace.secrets, Secrets(self._trace.secrets.hidden)
        for run in self._trace.runs:
            for name, value in self._trace.endings.get(run, run).variables.items():
                if isinstance(value, str) and re.search(f"{_STARRED}$", name) and name not in known.names:
                    secrets.add_credential(value)
        for name, text in known.sent:
            if re.search(_STARRED, name):
                secrets.add_credential(text)
            for value in map("".join, re.findall(_STARRED_FIELD, text) if not name else ()):
                secrets.add_credential(value)
                secrets.add_credential(unquote_plus(value))
        return secrets
