"""Reads JSON."""

import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NoReturn

from ..errors import OperationError, SimulationError
from .nesting import limited_nesting


def read_json(
    text: str,
    name: str,
    integer: Callable[[str], object] = int,
    fraction: Callable[[str], object] = float,
    mapping: Callable[[list[tuple[str, Any]]], object] | None = None,
) -> Any:
    """`name` starts any error's message. `integer` and `fraction` are given each number as it is spelled."""

    def refuse_constant(constant: str) -> NoReturn:
        """Python's parser would accept NaN and Infinity."""
        raise OperationError(f"{name} isn't valid JSON: {constant} isn't JSON.")

    try:
        with limited_nesting(name):
            return json.loads(
                text.removeprefix("\ufeff"),
                parse_int=integer,
                parse_float=fraction,
                parse_constant=refuse_constant,
                object_pairs_hook=mapping,
            )
    except json.JSONDecodeError as error:
        raise OperationError(f"{name} isn't valid JSON: {error}.") from None
    except (ValueError, ArithmeticError):
        raise SimulationError(f"{name} holds a number that is too long for the simulator.") from None


def json_text(data: Any) -> str:
    """`json.dumps` can't keep a number's spelling."""
    if isinstance(data, dict):
        return "{" + ", ".join(f"{json_text(key)}: {json_text(value)}" for key, value in data.items()) + "}"
    if isinstance(data, list):
        return "[" + ", ".join(map(json_text, data)) + "]"
    return str(data) if isinstance(data, Decimal) else json.dumps(data, ensure_ascii=False)
