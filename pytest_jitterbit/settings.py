"""Settings. Each is a `Harmony` argument, a marker argument and, after `jitterbit_`, an ini key."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING, Any

from .errors import suggestion

if TYPE_CHECKING:
    from .model.project import BaseProject

_MAY_BE_ZERO = ("operation_seconds", "frequency_in_hours", "max_async_operation_chain_length")
_CHOICES = {"unique_keyword": ("guid", "timestamp"), "datastore_tier": ("beta", "basic", "premium")}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Settings:
    """What a test can say about its organization. docs/reference/options.md explains each."""

    project: "BaseProject | str | PathLike[str] | None" = None
    agents: int = 2
    cloud: bool = False
    now: datetime | str = "2025-01-06T09:00:00+00:00"
    timezone: str = "UTC"
    environment: str = "Development"
    organization: str = "Organization"
    seed: int = 0
    cache_calls_per_minute: int = 100
    cleanup_hours: float = 24.0
    operation_seconds: float = 0.0
    concurrent_operations: int = 8
    unique_keyword: str = "guid"
    datastore_tier: str = "beta"
    max_repeats: int = 10_000
    max_scheduled_runs: int = 200_000
    max_script_steps: int = 15_000_000
    max_text_length: int = 150_000_000
    max_array_length: int = 10_000_000
    ignored_variables: str = ""
    # Keys of jitterbit.conf.
    always_run_success_operation: bool = False
    enable_api_timeout: bool = False
    enable_local_file_location: bool = True
    frequency_in_hours: float = 0.0
    javascript_max_iterations: int = 50_000
    max_async_operation_chain_length: int = 50
    max_async_operation_chain_length_override_allowed: bool = False
    max_operation_runtime_seconds: float = 86_400.0


DEFAULTS: Mapping[str, Any] = {each.name: each.default for each in fields(Settings)}


def check_settings(given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if name not in DEFAULTS:
            raise TypeError(f"There is no setting named {name!r}.{suggestion(name, DEFAULTS)}")
        if name == "now":
            _check_moment(value)
        elif name != "project":
            _check_plain(name, value)


def _check_moment(value: object) -> None:
    try:
        datetime.fromisoformat(str(value))
    except ValueError:
        raise ValueError(f"The setting now is a datetime or ISO text, not {value!r}.") from None


def _check_plain(name: str, value: Any) -> None:
    wanted = type(DEFAULTS[name])
    if type(value) is not wanted and (wanted, type(value)) != (float, int):
        raise TypeError(f"The setting {name} takes a value like {DEFAULTS[name]!r}, not {value!r}.")
    if value not in _CHOICES.get(name, (value,)):
        raise ValueError(f"The setting {name} can't be {value!r}.{suggestion(value, _CHOICES[name])}")
    if wanted in (int, float) and name != "seed" and not (value > 0 or (value == 0 and name in _MAY_BE_ZERO)):
        raise ValueError(f"The setting {name} must be positive, not {value!r}.")
