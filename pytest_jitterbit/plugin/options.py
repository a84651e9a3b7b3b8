"""Command-line options, ini keys and the registration of markers."""

import os
import re
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from ..errors import suggestion
from ..services.garbage import collecting_garbage_seldom
from ..settings import DEFAULTS, check_settings
from .fixtures import MainFixtures
from .hooks import start_watching
from .internals import unknown_ini_keys
from .outputs import refuse_inputs
from .stash import ACCOUNT, EXPLORED, INI_SETTINGS

MARKERS = {
    "jitterbit": "(**settings): settings for the test's simulated organization.",
    "jitterbit_truncation": "(variable=None, *, kept=None, expected=True): a Variable endpoint cut its data.",
    "jitterbit_affinity": "(*operations, expected=True): the platform guarantees them one agent.",
    "jitterbit_outcome": (
        "(operation, status=None, *, error=None, finished=None, on_success=None, on_fail=None, "
        "on_soap_fault=None): how every run of the operation ended."
    ),
    "jitterbit_hazard": "(kind, *, expected=True): such a hazard arose.",
    "jitterbit_explore": (
        "(max_runs=200, faults=(), max_faults=1, seed=None, max_delay=60): it passes under every "
        "placement, order, delay and fault tried."
    ),
}
# What Notepad, a copy or a slip makes of the name. One that ends in .bak or .off is set aside on purpose.
_NEARLY_A_CASE_FILE = re.compile(r"(test_|.*jit+erbit).*\.ya?ml(\.txt)?|.*\.jitterbit(\.txt|\.y\w+)?")
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    # As early as this, so that a plugin of the user's own can override them.
    pluginmanager.register(MainFixtures(), "jitterbit-fixtures")
    add = parser.getgroup("jitterbit", "Jitterbit integrations").addoption
    add("--jitterbit-strict", action="store_true", help="Fail a test on any hazard that no marker expects.")
    add("--jitterbit-explore", action="store_true", help="Rerun each test under other placements and orders.")
    add("--jitterbit-update", action="store_true", help="Rewrite what cases expect from what happens.")
    add("--jitterbit-replay", metavar="TOKEN", help="Run the one schedule that an exploration printed.")
    add(
        "--jitterbit-cov",
        action="store_true",
        default=None,
        help="Show which operations, actions and script lines ran.",
    )
    add(
        "--jitterbit-cov-fail-under",
        metavar="N",
        type=float,
        help="Fail if that coverage is below N percent.",
    )
    add("--jitterbit-cov-xml", metavar="FILE", help="Write that coverage as Cobertura XML.")
    add("--jitterbit-report", metavar="FILE", help="Write an HTML page of what each test ran.")
    add(
        "--jitterbit-compare", metavar="OLD", help="Say how the project behaves differently from this export."
    )
    add("--jitterbit-keep", metavar="DIR", help="Write each difference that comparing finds as a case file.")
    add("--jitterbit-given", metavar="FILE", help="Compare with this case file's overrides and replacements.")
    add("--jitterbit-samples", metavar="DIR", help="Generate, compare or audit with the real files in DIR.")
    add("--jitterbit-summary", metavar="FILE", help="Write the run's first page as Markdown.")
    add("--jitterbit-generate", metavar="DIR", help="Write case files for the project, and run no tests.")
    add(
        "--jitterbit-project",
        metavar="EXPORT",
        help="The export to use, in place of the ini file's or a case file's.",
    )
    add(
        "--jitterbit-only",
        metavar="NAME",
        action="append",
        default=[],
        help="Generate, compare or audit only this operation and what it starts.",
    )
    add("--jitterbit-check", metavar="EXPORT", action="append", help="Check an export, with no test written.")
    add(
        "--jitterbit-audit",
        metavar="EXPORT",
        help="Look for an export's bugs by running it, and run no tests.",
    )
    add(
        "--jitterbit-audit-since",
        metavar="OLD",
        help="Report only the findings that this export doesn't have.",
    )
    add("--jitterbit-describe", metavar="EXPORT", help="Print an export as stable text, and run no tests.")
    add(
        "--jitterbit-fields", metavar="EXPORT", help="Print where each field that is sent comes from, as CSV."
    )
    ignore = "Findings of that check to silence: a rule, a component, or rule:component."
    add("--jitterbit-check-ignore", metavar="NAME", action="append", default=[], help=ignore)
    parser.addini("jitterbit_check_ignore", ignore, type="linelist")
    _add_mutation_options(parser)
    for name, default in DEFAULTS.items():
        parser.addini(
            f"jitterbit_{name}", f"The Jitterbit setting {name} (default: {default}).", default=None
        )


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> pytest.ExitCode | None:
    refuse_inputs(config)
    _refuse_strays(config)
    if _is_given(config, "compare", "audit"):
        from .commands.reviewing import review

        return review(config, _checked_ini_settings(config))
    if (folder := config.getoption("jitterbit_generate")) is not None:
        from .commands.generating import write_suite

        return write_suite(config, folder, _checked_ini_settings(config))
    if not _is_given(config, "describe", "fields"):
        return None
    with collecting_garbage_seldom():
        from .commands.describing import print_export

        return print_export(config)


def _is_given(config: pytest.Config, *commands: str) -> bool:
    """An option such as --jitterbit-cov-xml implies the one that its name starts with."""
    starts = tuple(f"jitterbit_{each}" for each in commands)
    return any(value is not None for name, value in vars(config.option).items() if name.startswith(starts))


def _refuse_strays(config: pytest.Config) -> None:
    """Without its command, an option would be accepted and then do nothing."""
    trying = ("generate", "compare", "audit")
    commands_of = {"samples": trying, "only": trying, "keep": ("compare",), "given": ("compare",)}
    for name, commands in commands_of.items():
        is_stray = all(config.getoption(f"jitterbit_{each}") is None for each in commands)
        if config.getoption(f"jitterbit_{name}") not in (None, []) and is_stray:
            listed = " or ".join(f"--jitterbit-{each}" for each in commands)
            raise pytest.UsageError(f"--jitterbit-{name} is for {listed}. Tests run without it.")


def _add_mutation_options(parser: pytest.Parser) -> None:
    add = partial(parser.getgroup("jitterbit").addoption, default=None)
    add("--jitterbit-mutate", action="store_true", help="Show the edits of the project that no test notices.")
    add("--jitterbit-mutate-fail-under", metavar="N", type=float, help="Fail if under N percent are caught.")
    add(
        "--jitterbit-mutate-only",
        metavar="NAME",
        action="append",
        help="Try one component, or one edit's id.",
    )
    add("--jitterbit-mutate-since", metavar="EXPORT", help="Try only what differs from an earlier export.")
    add(
        "--jitterbit-mutate-logs",
        action="store_true",
        help="Also try edits that change only a log's wording.",
    )
    parser.addini("jitterbit_mutate_ignore", "Edits to leave out: an id a line, then any remark.", "linelist")


def pytest_configure(config: pytest.Config) -> None:
    start_watching(config)
    for name, description in MARKERS.items():
        config.addinivalue_line("markers", name + description)
    config.stash[INI_SETTINGS] = _checked_ini_settings(config)
    if config.getoption("jitterbit_explore") or config.getoption("jitterbit_replay"):
        _start_exploring(config)
    if _is_given(config, "cov", "report"):
        from .reporting.publishing import start_reporting

        start_reporting(config)
    if config.getoption("jitterbit_summary") and not hasattr(config, "workerinput"):
        from .reporting.summary import Summarizer

        config.pluginmanager.register(Summarizer(config), "jitterbit-summarizer")
    if config.getoption("jitterbit_update"):
        from .commands.updating import Updater

        config.pluginmanager.register(Updater(config), "jitterbit-updater")
    if _is_given(config, "mutate"):
        from .commands.scoring import start_mutating

        start_mutating(config)
    if config.getoption("jitterbit_check"):
        with collecting_garbage_seldom():
            from .commands.checking import Checker

            config.pluginmanager.register(Checker(config), "jitterbit-checker")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    name = file_path.name.lower()
    if name.endswith((".jitterbit.yaml", ".jitterbit.yml")):
        from .cases import CaseFile

        return CaseFile.from_parent(parent, path=file_path)
    if _NEARLY_A_CASE_FILE.fullmatch(name) and _holds_cases(file_path):
        from .cases import MisnamedFile

        return MisnamedFile.from_parent(parent, path=file_path)
    return None


def _holds_cases(path: Path) -> bool:
    """Another tool's YAML may have such a name. Without its zeros, UTF-16 reads as any other text."""
    text = path.read_bytes().replace(b"\0", b"") if os.access(path, os.R_OK) else b""
    return all(re.search(rb"\b%b[\"']?:" % key, text) for key in (b"cases", b"run", b"expect"))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if any(item.get_closest_marker("jitterbit_explore") for item in items):
        _start_exploring(config)


def _start_exploring(config: pytest.Config) -> None:
    from .judging.exploring import Explorer

    if not config.pluginmanager.has_plugin("jitterbit-explorer"):
        config.pluginmanager.register(Explorer(config), "jitterbit-explorer")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter: Any) -> Generator[None, None, None]:
    if any(hasattr(report, ACCOUNT) for reports in terminalreporter.stats.values() for report in reports):
        from .reporting.accounts import summary

        yield from summary(terminalreporter)
    else:
        yield
    _sum_up_exploration(terminalreporter)


def _sum_up_exploration(terminalreporter: Any) -> None:
    """Under xdist only the workers explore, so this reads the reports."""
    passed = terminalreporter.stats.get("passed", [])
    explored = [(each.nodeid, *vars(each)[EXPLORED]) for each in passed if EXPLORED in vars(each)]
    if explored:
        terminalreporter.section("Jitterbit exploration")
        partial = [(test, summary, exhaustive) for test, summary, exhaustive in explored if not exhaustive]
        shows_all = len(explored) <= 10 or terminalreporter.verbosity > 0
        for test, summary, _ in explored if shows_all else partial:
            terminalreporter.line(f"{test}: {summary}")
        terminalreporter.line(f"{len(explored) - len(partial)} of {len(explored)} searches finished.")


def _checked_ini_settings(config: pytest.Config) -> dict[str, Any]:
    try:
        settings = _ini_settings(config)
    except (TypeError, ValueError) as error:
        raise pytest.UsageError(f"In the pytest configuration: {error}") from None
    if export := config.getoption("jitterbit_project"):
        settings["project"] = str(config.invocation_params.dir / export)
    return settings


def _ini_settings(config: pytest.Config) -> dict[str, Any]:
    given = {name: config.getini(f"jitterbit_{name}") for name in DEFAULTS}
    settings = {name: _convert(name, str(text)) for name, text in given.items() if text not in (None, "")}
    # pytest only warns of a key that it doesn't know, and a misspelt setting would change nothing.
    for key in sorted(unknown_ini_keys(config)):
        if key.startswith("jitterbit_"):
            hint = suggestion(key.removeprefix("jitterbit_"), DEFAULTS) or " Options go in addopts."
            raise ValueError(f"There is no setting {key}.{hint}")
    check_settings(settings)
    return settings


def _convert(name: str, text: str) -> object:
    """Text that doesn't convert stays as it is, for `check_settings` to refuse."""
    wanted = type(DEFAULTS[name])
    if wanted is bool:
        return _BOOLEANS.get(text.lower(), text)
    try:
        return wanted(text) if wanted in (int, float) else text
    except ValueError:
        return text
