"""The whole benchmark: `python tests/benchmarks [folder in which the Node peer is installed]`."""

import subprocess
import sys
from pathlib import Path

PARTS = [["suites.py"], ["scale.py"], ["export_load.py"], ["csv_transform.py"]]

for script, *arguments in PARTS + [["script_peer.py", folder] for folder in sys.argv[1:]]:
    print(f"\n{script}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)
