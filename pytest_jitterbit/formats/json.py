"""Reads JSON."""

import json
from collections.abc import Callable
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
