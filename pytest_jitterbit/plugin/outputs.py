"""The files that options ask for."""

import pytest

# An option that is taken for a flag gets the next word, which is then a file of tests or an export.
_INPUTS = (".py", ".yaml", ".yml", ".json", ".jpk")
_OPTIONS = ("--jitterbit-report", "--jitterbit-cov-xml", "--jitterbit-summary")


def refuse_inputs(config: pytest.Config) -> None:
    for option in _OPTIONS:
        if (path := config.getoption(option) or "").lower().endswith(_INPUTS):
            raise pytest.UsageError(f"{option} would overwrite {path}. Give it a file of its own to write.")


def write_output(config: pytest.Config, given: str, text: str) -> None:
    path = config.invocation_params.dir / given
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
