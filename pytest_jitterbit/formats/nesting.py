"""Python's recursion limit, as a limit of the simulator's."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import SimulationError


@contextmanager
def limited_nesting(name: str) -> Iterator[None]:
    """Surrounds code that recurses over the data called `name`."""
    try:
        yield
    except RecursionError:
        raise SimulationError(f"{name} is nested too deeply for the simulator.") from None
