"""`--jitterbit-generate`: writes case files, in place of running tests."""

from typing import Any

import pytest

from ...audit.glancing import glance
from ...audit.joining import joined
from ...audit.page import in_brief
from ...audit.sifting import not_silenced
from ...generation.report import report
from ...generation.suite import Generation, Suite
from ...reports.digest import Code, Digest, markdown
from ...trials.starts import roots_named
from ..outputs import write_output
from .checking import silencing_of
from .trying import Progress, chosen_export, samples_folder, show, usage_errors, workers, write_page


def write_suite(config: pytest.Config, given: str, settings: dict[str, Any]) -> pytest.ExitCode:
    export, folder = (
        chosen_export(config, settings, "--jitterbit-generate"),
        config.invocation_params.dir / given,
    )
    samples = samples_folder(config) or config.getoption("jitterbit_samples")
    generation = Generation(export, folder, settings, config.getoption("jitterbit_only"), samples, glance)
    with usage_errors():
        if not generation.project.operations:
            raise pytest.UsageError(f"{export} holds no operation, so there is nothing to generate.")
        folder.mkdir(parents=True, exist_ok=True)
        suite = generation.run(workers(config), Progress("Generating"))
        lines = list(report(suite, given or ".", in_full=config.getoption("verbose") > 0))
        lines += _findings(config, generation, suite)
        show(lines)
        status, notes = _status_of(suite), [Code("\n".join(lines[1:]))]
        digest = Digest("Cases", f"Cases for {export.name}", lines[0], notes=notes, has_passed=not status)
        if summary := config.getoption("jitterbit_summary"):
            write_output(config, summary, markdown([digest]))
        write_page(config, [digest], None)
    return status


def _status_of(suite: Suite) -> pytest.ExitCode:
    if any(each.has_crashed for each in suite.outcomes):
        return pytest.ExitCode.INTERNAL_ERROR
    return (
        pytest.ExitCode.TESTS_FAILED if any(each.problem for each in suite.outcomes) else pytest.ExitCode.OK
    )


def _findings(config: pytest.Config, generation: Generation, suite: Suite) -> list[str]:
    """The check's, and those of the audit that generating's own trials show."""
    graph, settings = generation.graph, generation.settings
    seen = (flaw for each in suite.outcomes for flaw in each.seen)
    flaws = joined(graph, settings, seen, roots_named(graph, generation.only))
    flaws = not_silenced(flaws, graph, settings, silencing_of(config, [graph.project], is_lenient=True))
    return list(in_brief(flaws, config.getoption("jitterbit_project") or str(generation.export)))
