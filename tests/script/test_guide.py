import re
from pathlib import Path

import pytest

from pytest_jitterbit.errors import OperationError
from pytest_jitterbit.script import compile_script

GUIDE = (Path(__file__).parents[2] / "docs/platform/script.md").read_text("utf-8")
SURPRISES = GUIDE.partition("## Rules that surprise")[2].partition("##")[0]


@pytest.mark.parametrize(
    ("source", "result"), re.findall(r"^\| `(.+?)` \| `(.+?)` \|", SURPRISES, re.MULTILINE)
)
def test_the_surprising_results_are_ours(run, source, result):
    assert run(source) == run(result)


def test_the_error_is_shown_as_it_prints(host):
    with pytest.raises(OperationError) as raised:
        compile_script('gross = "9";\nnet = gross - 4;', "Totals").run(host)
    assert f"```text\n{raised.value}\n```" in GUIDE
