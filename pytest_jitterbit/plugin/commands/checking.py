"""`--jitterbit-check`: collects each component of an export as a test."""

from collections import defaultdict
from collections.abc import Iterator
from os.path import normpath
from pathlib import Path
from textwrap import indent
from typing import Any

import pytest

from ...analysis.graph import Graph
from ...check import RULES, Finding, Silencing, broken_but_unused, check, obstacles
from ...check.readings import readings
from ...errors import ExportError, UnknownNameError
from ...formats.brief import first_few
from ...model.catalog import noun
from ...model.components import Component
from ...model.project import BaseProject
from ...project import Project, load_project
from ...settings import DEFAULTS
from ..stash import INI_SETTINGS

# The name of the property that carries a warning to JUnit files.
WARNING = "jitterbit_check"


class Export:
    """One export and what was found in it. Every xdist process works this out for itself."""

    def __init__(self, given: str, path: Path, config: pytest.Config) -> None:
        self.given = given
        self.path = path
        inside = path != config.rootpath and path.is_relative_to(config.rootpath)
        self.nodeid = (path.relative_to(config.rootpath) if inside else path).as_posix()
        self.problem = ""
        try:
            self.graph = Graph(load_project(path))
            # This reads the schemas, so it may meet damage too.
            self.findings = check(self.graph, config.stash[INI_SETTINGS].get("agents", DEFAULTS["agents"]))
        except ExportError as error:
            self.graph, self.findings, self.problem = Graph(Project()), [], error.message
        if not (self.problem or self.graph.operations or self.graph.project.scripts):
            self.problem = f"{given} holds no operation and no script, so there is nothing to check."
        self.silenced = 0
        used = [each for each in self.graph.components if each in self.graph.used]
        self.names = {each: f"{noun(each)} {each.full_name}" for each in used}

    def silence(self, silencing: Silencing) -> None:
        kept = [each for each in self.findings if not silencing.covers(each)]
        self.findings, self.silenced = kept, len(self.findings) - len(kept)


class CheckItem(pytest.Item):
    def __init__(self, *, failure: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._failure = failure

    def runtest(self) -> None:
        if self._failure:
            pytest.fail(self._failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ExportCollector(pytest.Collector):
    def __init__(self, *, export: Export, **arguments: Any) -> None:
        super().__init__(name=export.nodeid, nodeid=export.nodeid, path=export.path, **arguments)
        self._export = export

    def collect(self) -> Iterator[CheckItem]:
        export, strict = self._export, self.config.getoption("jitterbit_strict")
        yield CheckItem.from_parent(self, name="export", failure=export.problem)
        by_component = defaultdict(list)
        for finding in export.findings:
            by_component[finding.component].append(finding)
        for component, name in export.names.items():
            found = by_component[component]
            failure = _failure([each for each in found if each.fails or strict])
            item = CheckItem.from_parent(self, name=name, failure=failure)
            item.user_properties += [(WARNING, f"{each.rule}: {each}") for each in found if not each.fails]
            yield item


def _failure(findings: list[Finding]) -> str:
    lines = [f"{each}\n{each.location.excerpt()}" if each.location else str(each) for each in findings]
    return "\n".join([*lines, *dict.fromkeys(f"{each.rule}: {RULES[each.rule]}" for each in findings)])


def silencing_of(config: pytest.Config, projects: list[BaseProject], is_lenient: bool = False) -> Silencing:
    silencing = Silencing(projects)
    for entry in (*config.getini("jitterbit_check_ignore"), *config.getoption("jitterbit_check_ignore")):
        try:
            silencing.add(entry.strip())
        except UnknownNameError as error:
            if not is_lenient:
                raise pytest.UsageError(f"In the findings to ignore: {error}") from None
    return silencing


class Checker:
    """Adds the items of each export to the run, and sums up what they found."""

    def __init__(self, config: pytest.Config) -> None:
        folder = config.invocation_params.dir
        paths = {Path(normpath(folder / given)): given for given in config.getoption("jitterbit_check")}
        self._exports = [Export(given, path, config) for path, given in paths.items()]
        self._reported: set[str] = set()
        # An entry may name a part of an export that can't be read, and then that is the failure to show.
        is_lenient = any(export.problem for export in self._exports)
        silencing = silencing_of(config, [export.graph.project for export in self._exports], is_lenient)
        for export in self._exports:
            export.silence(silencing)

    # First, so that -k, --deselect and --last-failed see these items.
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        for export in self._exports:
            items += session.genitems(ExportCollector.from_parent(session, export=export))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reported.add(report.nodeid)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for export in self._exports:
            ran = {
                each for each, name in export.names.items() if f"{export.nodeid}::{name}" in self._reported
            }
            if ran or (f"{export.nodeid}::export" in self._reported and not (export.names or export.problem)):
                _summarize(export, ran, terminalreporter)


def _summarize(export: Export, ran: set[Component], terminal: Any) -> None:
    found = [each for each in export.findings if each.component in ran]
    warnings = [each for each in found if not each.fails]
    terminal.section(f"Jitterbit check of {export.given}")
    for rule, reason in RULES.items():
        if listed := [each for each in warnings if each.rule == rule]:
            terminal.line(f"{rule}: {reason}", yellow=True)
            for finding in listed:
                terminal.line(f"  {finding}")
            terminal.line("")
    terminal.line(
        f"{len(found) - len(warnings)} broken, {len(warnings)} suspect, {export.silenced} silenced."
    )
    if warnings:
        terminal.line("To silence a finding: --jitterbit-check-ignore=RULE, COMPONENT or RULE:COMPONENT")
    _list_unused(export.graph, terminal)
    _list_obstacles(export.graph, ran, terminal)
    _list_unknown_settings(ran, terminal)
    _list_readings(export.graph, ran, terminal)
    if ran.intersection(export.graph.operations):
        terminal.line("To get tests that supply what its operations need, with sample data:")
        terminal.line(f'  pytest --jitterbit-project="{export.given}" --jitterbit-generate=tests')


def _list_unused(graph: Graph, terminal: Any) -> None:
    if unused := set(graph.components) - graph.used:
        terminal.line(f"No operation uses these, so they aren't counted: {_some(unused, terminal)}")
    for finding in broken_but_unused(graph):
        terminal.line(f"  {finding}")


def _list_obstacles(graph: Graph, ran: set[Component], terminal: Any) -> None:
    by_cause = {cause: ran.intersection(operations) for cause, operations in obstacles(graph).items()}
    if held_up := set[Component]().union(*by_cause.values()):
        terminal.line(
            f"{len(held_up)} of {len(ran.intersection(graph.operations))} operations can't run as they are:"
        )
    for cause, operations in by_cause.items():
        if operations:
            terminal.line(f"  {len(operations)} because {cause}: {_some(operations, terminal)}")


def _list_unknown_settings(ran: set[Component], terminal: Any) -> None:
    holders: dict[str, set[Component]] = {}
    for component in ran:
        for name in component.unknown_settings:
            holders.setdefault(name, set()).add(component)
    if holders:
        terminal.line("These stored settings hold a value, and it isn't known what they do:")
    for name in sorted(holders):
        terminal.line(f"  {name}: {_some(holders[name], terminal)}")


def _list_readings(graph: Graph, ran: set[Component], terminal: Any) -> None:
    found = readings(graph.project.components, ran)
    if read := {name: each for name, each in found.items() if each.by}:
        terminal.line("No real export has shown us these forms. Compare what was read with the designer:")
    for name, each in read.items():
        terminal.line(f"  {name!r}, by {each.by}: {', '.join(each.settings) or 'all at their defaults'}")
    shapes = {each.shape: name for name, each in reversed(found.items()) if each.shape}
    if shapes:
        terminal.line("These forms can't be read. Their shapes hold no values, so please send them to us:")
    for shape, name in reversed(shapes.items()):
        terminal.line(f"  {name!r}\n{indent(shape, '    ')}")


def _some(components: set[Component], terminal: Any) -> str:
    """A few of their names, or with -v all."""
    names = sorted(repr(each.name) for each in components)
    return first_few(names, None if terminal.verbosity > 0 else 3)
