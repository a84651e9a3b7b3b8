"""What the parts of the plugin leave for each other."""

from typing import TYPE_CHECKING, Any

import pytest

from .judging.watch import Watch

if TYPE_CHECKING:
    from ..harmony import Harmony
    from ..project import Project
    from ..reports.page.edits import Mutation
    from ..scheduling.chooser import Chooser

# The name of the property, and of the attribute of a report, that say how far a test was explored.
EXPLORED = "jitterbit_explore"
# The attribute of a case's report that says what it ran, and why it failed.
ACCOUNT = "jitterbit_case"
# The title of the section of a failure that shows what ran.
CHAINS = "Jitterbit chains"

# On the config.
WATCH = pytest.StashKey[Watch]()
INI_PROJECT: "pytest.StashKey[Project]" = pytest.StashKey()
INI_SETTINGS = pytest.StashKey[dict[str, Any]]()
FOLLOW_SCRIPTS = pytest.StashKey[bool]()
# It is there while tests are being rerun under edits.
MUTATING = pytest.StashKey[bool]()
# Why the run fails, beside its tests.
PROBLEMS = pytest.StashKey[list[str]]()
MUTATION: "pytest.StashKey[Mutation]" = pytest.StashKey()

# On a case: whether its file asks for invented credentials.
INVENTS = pytest.StashKey[bool]()

# On a test, and only while it runs.
HARMONY: "pytest.StashKey[Harmony]" = pytest.StashKey()
MARKED_SETTINGS = pytest.StashKey[dict[str, Any]]()
CHOOSER: "pytest.StashKey[Chooser]" = pytest.StashKey()
WARNED = pytest.StashKey[set[tuple[str, str]]]()


def fail_run(session: pytest.Session, problems: list[str]) -> None:
    """Fail a run that is ending, if there are any problems, and leave them for the page to tell."""
    session.config.stash.setdefault(PROBLEMS, []).extend(problems)
    if problems and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
