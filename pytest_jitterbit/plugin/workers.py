"""Carries what an xdist worker gathered to the process that has the terminal."""

import pickle
from typing import Any

import pytest


def is_worker(config: pytest.Config) -> bool:
    return hasattr(config, "workerinput")


def hand_over(config: Any, key: str, value: object) -> None:
    """In a worker, as it ends. xdist itself carries only built-in values, and only text that UTF-8 holds."""
    config.workeroutput[key] = pickle.dumps(value)


def handed_over(node: Any, key: str) -> Any:
    """What a worker that has ended handed over. It is None if the worker crashed, or had nothing to give."""
    sent = getattr(node, "workeroutput", {}).get(key)
    return None if sent is None else pickle.loads(sent)
