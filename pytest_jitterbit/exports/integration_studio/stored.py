"""Components as the JSON holds them."""

from collections.abc import Mapping
from typing import Any

from ..settings import Identity, Settings, revealed

Stored = Mapping[str, Any]

OPERATION, SCRIPT, ACTIVITY, ENDPOINT, TRANSFORMATION = 200, 400, 500, 600, 700
SCHEMA, PROJECT_VARIABLE, EMAIL, GLOBAL_VARIABLE = 900, 1000, 1200, 1300


def identity(stored: Stored) -> Identity:
    return Identity(name=stored["name"], folder="", id=stored["id"])


def settings_of(values: Stored) -> Settings:
    return Settings((key, revealed(value)) for key, value in values.items())


def text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value
