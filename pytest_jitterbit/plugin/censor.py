"""The one masking pass over all that pytest shows or writes."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any
from warnings import WarningMessage

import pytest

from .internals import filter_live_logs, filter_snapshots, suite_properties
from .judging.watch import Watch

Hide = Callable[[str], str]
_REPORT_TEXTS = ("longrepr", "sections", "user_properties", "wasxfail")
# These fields of a traceback tell pytest how to print it, and where its files are.
_NOT_TEXT = ("style", "path")


class Censor:
    """It goes before the terminal, JUnit, xdist and any other plugin that passes a report on."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._suite_properties: list[tuple[str, str]] = []
        self._properties_seen = 0

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._suite_properties = suite_properties(session.config)
        filter_live_logs(session.config, lambda text: self._watch.secrets.hide(text))

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if "snapshot" in getattr(item, "fixturenames", ()):
            filter_snapshots(item, self._labelled)

    def _labelled(self, snapshot: str) -> str:
        """It gets committed. Unlike a mask, a label still tells one secret from another."""
        from ..secrets.gathering import Labels

        for harmony in self._watch.harmonies:
            snapshot = str(Labels(harmony.trace)(snapshot))
        return snapshot

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        parts = [name for name in _REPORT_TEXTS if getattr(report, name, None)]
        subtest = getattr(report, "context", None)
        if (parts or subtest) and (secrets := self._watch.secrets):
            # A failure's text is in several of its fields.
            hide = cache(secrets.hide)
            for name in parts:
                setattr(report, name, _masked(getattr(report, name), hide))
            if is_dataclass(subtest):
                _mask_fields(subtest, hide)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.pytest_runtest_logreport(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_warning_recorded(self, warning_message: WarningMessage) -> None:
        text = str(warning_message.message)
        if (masked := self._watch.secrets.hide(text)) != text:
            warning_message.message = masked

    def pytest_runtest_logfinish(self) -> None:
        if new := self._suite_properties[self._properties_seen :]:
            self._suite_properties[self._properties_seen :] = _masked(new, self._watch.secrets.hide)
            self._properties_seen += len(new)


def _mask_fields(part: Any, hide: Hide) -> None:
    for field in fields(part):
        if field.name not in _NOT_TEXT and (value := getattr(part, field.name, None)):
            # Some are frozen.
            object.__setattr__(part, field.name, _masked(value, hide))


def _masked(part: Any, hide: Hide) -> Any:
    """A traceback keeps its structure, from which pytest takes colours, the summary and JUnit's message."""
    if isinstance(part, str):
        return hide(part)
    if type(part) is tuple and [type(each) for each in part] == [str, int, str]:
        path, line, reason_to_skip = part
        return path, line, hide(reason_to_skip)
    if type(part) is tuple and len(part) == 2 and isinstance(part[0], str):
        # Other plugins look for a section or a property by its name.
        return part[0], _masked(part[1], hide)
    if type(part) in (list, tuple):
        return type(part)(_masked(each, hide) for each in part)
    if is_dataclass(part) and hasattr(part, "toterminal"):
        _mask_fields(part, hide)
        return part
    if type(part) is dict:
        return {_masked(name, hide): _masked(value, hide) for name, value in part.items()}
    if part is None:
        return None
    text = str(part)
    return part if hide(text) == text else hide(text)
