"""The blind test of Integration Studio's label reader: `python -m tests.benchmarks.blind [EXPORT...]`.

A suite is generated for each export, and run on a copy in which every labelled setting has another stored
name. As a control, it is also run on a copy that has lost its labels too, where it must fail.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.studio_forms import scramble

EXAMPLE = Path(__file__).parents[2] / "examples/studio/Dispatch.json"


def last_line(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", *arguments]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout
    return output.splitlines()[-1].rpartition(" in ")[0]


def measure(path):
    export = json.loads(path.read_bytes())
    renamed = scramble(export["project"]["components"])
    with TemporaryDirectory() as folder:
        Path(folder, "blind.json").write_text(json.dumps(export))
        Path(folder, "control.json").write_text(json.dumps(export).replace('"displayName"', '"icon"'))
        last_line(folder, f"--jitterbit-project={path.absolute()}", "--jitterbit-generate=tests")
        blind, control = (
            last_line(folder, "tests", f"--jitterbit-project={each}.json") for each in ("blind", "control")
        )
    print(f"{path.name}, {renamed} names scrambled: {blind}. With no labels: {control}.")


if __name__ == "__main__":
    for each in sys.argv[1:] or [EXAMPLE]:
        if Path(each).suffix == ".json":
            measure(Path(each))
