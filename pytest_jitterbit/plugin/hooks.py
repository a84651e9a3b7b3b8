"""What happens around each test: markers are checked before it and judged after its body and its teardown."""

from collections.abc import Generator
from contextlib import ExitStack
from importlib import import_module
from types import ModuleType, TracebackType

import pytest

from ..errors import JitterbitError
from ..safeguards.watching import watched_by
from .censor import Censor
from .judging.watch import Watch, jitterbit_marks
from .stash import ACCOUNT, CHAINS, HARMONY, MUTATING, WATCH

# A module first imported under pyfakefs is unloaded afterwards, or keeps its fakes.
_IMPORTED_ON_DEMAND = (
    "freezegun",
    "regex",
    "pytest_jitterbit.harmony",
    "pytest_jitterbit.effects",
    "pytest_jitterbit.connectors.datastore.stored_schemas",
    "pytest_jitterbit.connectors.files.staging",
    "pytest_jitterbit.connectors.http.sending",
    "pytest_jitterbit.transform.run",
    "pytest_jitterbit.scheduling.waits",
    "pytest_jitterbit.exports.loading",
    "pytest_jitterbit.exports.design_studio.project",
    "pytest_jitterbit.exports.integration_studio.project",
    "pytest_jitterbit.plugin.judging.verdict",
    "pytest_jitterbit.secrets.gathering",
    "pytest_jitterbit.reports.tree",
    "pytest_jitterbit.script.javascript",
    "pytest_jitterbit.services.http",
    "pytest_jitterbit.services.sockets",
)
_FAKE_FILESYSTEMS = frozenset(("fs", "fs_class", "fs_module", "fs_session"))


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may build a project as it is imported."""
    start_watching(early_config)
    # A description needs none, and git would take what one prints for a part of the export.
    options = early_config.known_args_namespace
    if options.jitterbit_describe is not None or options.jitterbit_fields is not None:
        options.noconftest = True


def start_watching(config: pytest.Config) -> None:
    if WATCH not in config.stash:
        watch = config.stash[WATCH] = Watch()
        config.pluginmanager.register(Censor(watch), "jitterbit-censor")
        watching = ExitStack()
        watching.enter_context(watched_by(watch.notice))
        config.add_cleanup(watching.close)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    item.config.stash[WATCH].begin(item)
    fixtures = getattr(item, "fixturenames", ())
    if "jitterbit" in fixtures and not _FAKE_FILESYSTEMS.isdisjoint(fixtures):
        import_everything()


def import_everything() -> None:
    for module in _IMPORTED_ON_DEMAND:
        import_module(module)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    watch = item.config.stash[WATCH]
    marks = watch.marks
    watch.expectations = _verdict().read_markers(marks, item.config) if marks else []
    yield
    # Its fixtures and its body may have applied more.
    if added := [mark for mark in jitterbit_marks(item) if mark not in marks]:
        watch.marks = marks + added
        watch.expectations += _verdict().read_markers(added, item.config)
    if watch.marks or watch.harmonies:
        _verdict().judge_body(item, watch)
    watch.has_passed = True


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    watch = item.config.stash[WATCH]
    try:
        yield
    finally:
        watch.is_testing = False
    if watch.has_passed and watch.harmonies:
        _verdict().judge_teardown(item, watch)


def _verdict() -> ModuleType:
    from .judging import verdict

    return verdict


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    harmony = item.stash.get(HARMONY, None)
    error = call.excinfo.value if call.excinfo else None
    concerns_us = item.config.stash[WATCH].harmonies or isinstance(error, JitterbitError)
    if error and concerns_us and not item.config.getoption("fulltrace", False):
        call.excinfo = pytest.ExceptionInfo.from_exception(_without_our_frames(error))
    report = yield
    is_told = call.when == "call" or (call.when == "setup" and error)
    if is_told and hasattr(item, "account") and MUTATING not in item.config.stash:
        setattr(report, ACCOUNT, item.account(error if report.failed else None))
    if harmony and report.failed and (harmony.trace.runs or harmony.hazards):
        from ..reports.tree import render_tree

        add_section(report, CHAINS, render_tree(harmony.trace))
    return report


def add_section(report: pytest.TestReport, title: str, text: str) -> None:
    """As part of the failure itself, it also reaches JUnit files and survives --show-capture=no."""
    if add := getattr(report.longrepr, "addsection", None):
        add(title, text)
    elif isinstance(report.longrepr, str):
        report.longrepr += f"\n{f' {title} ':-^80}\n{text}"
    else:
        report.sections.append((title, text))


def _without_our_frames(error: BaseException) -> BaseException:
    """They tell the user nothing, and their arguments may hold secrets. A crash of our own keeps them."""
    entries = []
    entry = error.__traceback__
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    if entries and (isinstance(error, JitterbitError) or not _is_ours(entries[-1])):
        kept = None
        for entry in reversed(entries):
            if not _is_ours(entry):
                kept = TracebackType(kept, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
        error.__traceback__ = kept or error.__traceback__
    return error


def _is_ours(entry: TracebackType) -> bool:
    module = entry.tb_frame.f_globals.get("__name__", "")
    is_script = entry.tb_frame.f_code.co_filename.startswith("<jitterbit")
    return is_script or module.partition(".")[0] == "pytest_jitterbit"
