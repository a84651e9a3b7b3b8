"""What a case file's own `given` says about the project itself, for the commands that run no cases."""

from contextlib import ExitStack, closing
from pathlib import Path

from ...errors import CaseError, JitterbitError
from ...grammar.parts import Entries, Fields
from ...harmony import Harmony
from ...project import Project
from ..text.reading import read_cases, read_file
from .set_up import SetUp

_SECTIONS = ("overrides", "variables", "replace")


def with_given(path: Path, *projects: Project) -> list[Project]:
    """Each project with the file's overrides, variables and replacements. An entry need only suit one."""
    try:
        given = read_cases(read_file(path), path.parent).get("given", Fields())
        if not any(given.get(each) for each in _SECTIONS):
            raise CaseError("Its `given` has no overrides, variables or replacements.", 1)
        with ExitStack() as cleanup:
            organizations = [cleanup.enter_context(closing(Harmony(project=each))) for each in projects]
            for section in _SECTIONS:
                for name in given.get(section, ()):
                    problems = [
                        _applied(_only(given, section, name), SetUp(each, cleanup)) for each in organizations
                    ]
                    if all(problems) and (problem := problems[-1]):
                        raise problem
            return [each.project for each in organizations]
    except CaseError as error:
        raise JitterbitError(f"{path}:{error.line}: {error.message}") from None
    except OSError as error:
        raise JitterbitError(f"{path} can't be read: {error.strerror}.") from None


def _only(given: Fields, section: str, name: str) -> Fields:
    entries, one = Entries(given.lines[section]), Fields(given.line)
    entries.put(name, given[section][name], given[section].lines[name])
    one.put(section, entries, given.lines[section])
    return one


def _applied(given: Fields, set_up: SetUp) -> CaseError | None:
    try:
        set_up.apply(given)
    except CaseError as error:
        return error
    return None
