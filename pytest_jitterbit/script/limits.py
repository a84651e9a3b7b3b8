"""Our own limits. The platform's are unknown, so passing one stops the test and `Eval` can't catch it."""

from ..errors import SimulationError

MAX_SOURCE_LENGTH = 2_000_000
MAX_NESTING = 120
MAX_TEXT_LENGTH = 2**28
MAX_ARRAY_LENGTH = 10_000_000
REGEX_SECONDS = 2.0


def check_text_length(length: int) -> None:
    if length > MAX_TEXT_LENGTH:
        raise SimulationError(
            f"The script makes a string of {length:,} characters. The simulator's limit is {MAX_TEXT_LENGTH:,}."
        )


def check_array_length(length: int) -> None:
    if length > MAX_ARRAY_LENGTH:
        raise SimulationError(
            f"The script makes an array of {length:,} elements. The simulator's limit is {MAX_ARRAY_LENGTH:,}."
        )
