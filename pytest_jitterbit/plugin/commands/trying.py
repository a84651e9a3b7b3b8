"""What the commands that try a project on sample data share: their export, workers, progress and output."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import pytest

from ...errors import JitterbitError
from ...project import load_project
from ...reports.digest import Code, Digest, junit, markdown, terminal_lines
from ..fixtures import export_path
from ..outputs import write_output

if TYPE_CHECKING:
    from ...trials.real.fitting import RealFiles

# In seconds. A terminal's line is rewritten, and a log gets a new line less often.
_QUIET, _IN_A_LOG = 2, 10


def chosen_export(config: pytest.Config, settings: dict[str, Any], option: str) -> Path:
    """It is taken out of the settings."""
    if "project" not in settings:
        raise pytest.UsageError(
            f"{option} needs an export. Add --jitterbit-project=EXPORT, or set jitterbit_project "
            "in the ini file."
        )
    return export_path(settings.pop("project"), config)


def samples_folder(config: pytest.Config) -> Path | None:
    return config.invocation_params.dir / given if (given := config.getoption("jitterbit_samples")) else None


def with_samples(digest: Digest, files: "RealFiles") -> Digest:
    lines = "\n".join(files.lines())
    return replace(digest, notes=[Code(lines), *digest.notes]) if lines else digest


def workers(config: pytest.Config) -> int:
    """As many as xdist's -n asks for."""
    asked = config.getoption("numprocesses", None)
    return asked if isinstance(asked, int) else (os.cpu_count() or 1) if asked else 1


class Progress:
    """Shows how far long work has got, on standard error."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._due = monotonic() + _QUIET
        self._shown = ""

    def __call__(self, done: int, total: int) -> None:
        is_terminal = sys.stderr.isatty()
        if done == total and is_terminal and self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr)
        elif done < total and monotonic() >= self._due:
            self._shown = f"{self._doing}: {done} of {total}"
            self._due = monotonic() + (not is_terminal) * _IN_A_LOG
            print(self._shown, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)


@contextmanager
def usage_errors() -> Iterator[None]:
    try:
        yield
    except JitterbitError as error:
        raise pytest.UsageError(error.message) from None
    except OSError as error:
        raise pytest.UsageError(f"{error.filename} can't be written: {error.strerror}.") from None


def show(lines: Iterable[str]) -> None:
    """A console that can't show a name mustn't hide the result."""
    print("\n".join(lines).encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def publish(
    config: pytest.Config, digests: Sequence[Digest], fields: list[tuple[str, ...]] | None
) -> pytest.ExitCode:
    """Print them, and write each file that the command line asks for."""
    show(line for each in digests for line in terminal_lines(each))
    with usage_errors():
        for option, render in {"jitterbit_summary": markdown, "xmlpath": junit}.items():
            if given := config.getoption(option, None):
                write_output(config, given, render(digests))
        write_page(config, digests, fields)
    return pytest.ExitCode.OK if all(each.has_passed for each in digests) else pytest.ExitCode.TESTS_FAILED


def fields_asked_for(config: pytest.Config) -> list[tuple[str, ...]] | None:
    if (given := config.getoption("jitterbit_fields")) is None:
        return None
    from ...reports.fields import field_rows

    return field_rows(load_project(config.invocation_params.dir / given))


def write_page(
    config: pytest.Config, digests: Sequence[Digest], fields: list[tuple[str, ...]] | None
) -> None:
    if given := config.getoption("jitterbit_report"):
        from ...reports.page.render import render_digests

        write_output(config, given, render_digests(digests, fields))
