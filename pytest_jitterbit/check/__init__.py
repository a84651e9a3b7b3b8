"""Checks a project without running it."""

from .. import harmony as _harmony  # noqa: F401  (registers the platform's built-ins)
from .columns import shifted_columns
from .dangling import missing_references
from .findings import RULES, Finding, Silencing, noun
from .handovers import asynchronous_variables, files_of_other_chains
from .obstacles import obstacles
from .scripts import compiler_complaints
from .survey import Survey
from .unchecked import unchecked_operations
from .variables import unset_placeholders

__all__ = ["RULES", "Finding", "Silencing", "Survey", "check", "noun", "obstacles"]


def check(survey: Survey, agents: int) -> list[Finding]:
    found = [
        *compiler_complaints(survey),
        *missing_references(survey),
        *unset_placeholders(survey),
        *(files_of_other_chains(survey) if agents > 1 else ()),
        *asynchronous_variables(survey),
        *shifted_columns(survey),
        *unchecked_operations(survey),
    ]
    return [
        each.doubted("No operation uses it.") if each.fails and each.component not in survey.used else each
        for each in found
    ]
