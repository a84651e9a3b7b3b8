"""Times the audit, and runs each case that it gives: `python -m tests.benchmarks.auditing [EXPORT...]`.

With no export, it audits invented ones. `--released=DIR` also times generating with the code in that folder.
"""

import os
import resource
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree

from tests.audit.shop import Shop


def invented(folder, jobs, under_one_root, edited=()):
    """Each job has four operations: a look-up, a query, a post for each record and a write-back.

    The `edited` jobs post a name in capitals.
    """
    shop, starts = Shop(folder), []
    mail = shop.mail()
    for job in range(jobs):
        rates = shop.operation(f"Get rates {job}", shop.http(f"Rates {job}", "GET", f"rates/r{job}"))
        back = shop.saving(f"Note {job}", "Update", {"Id": "$id", "Sent__c": "true"}, failure_message_id=mail)
        target = shop.http(f"ERP {job}", "POST", f"customers/c{job}")
        text = """'{"name": "' + $name + '", "id": "' + $id + '"}'"""
        text = text.replace("$name", "ToUpper($name)") if job in edited else text
        post = shop.sending(f"Send {job}", text, target, success_operation_id=back, failure_message_id=mail)
        script = f'RunOperation("op.{rates}"); $id = @Id$; $name = @Name$; RunOperation("op.{post}")'
        starts.append(
            shop.each_record(f"Sync {job}", "SELECT Id, Name FROM Account WHERE Sent__c = false", script)
        )
    if under_one_root:
        shop.running("Nightly", ";".join(f'RunOperation("op.{each}")' for each in starts))
    return shop.pack()


def pytest_in(folder, *options, code=None):
    """Its output, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *options]
    env = os.environ | ({"PYTHONPATH": code} if code else {})
    output = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cases_in(junit):
    """Each is marked so that only a failed expectation counts as an expected failure."""
    for failure in etree.parse(junit).iter("failure"):
        _, found, rest = failure.text.partition("\n  project: ")
        if found:
            yield f"project: {rest}".replace("\n  ", "\n").replace(
                "\n    run:", "\n    xfail: a bug\n    run:"
            )


def measure(name, export, released, runs_cases=True):
    with TemporaryDirectory() as folder:
        page, seconds = pytest_in(folder, f"--jitterbit-audit={export.resolve()}", "--junitxml=audit.xml")
        junit = Path(folder, "audit.xml")
        kinds = Counter(each.get("message").split()[0] for each in etree.parse(junit).iter("failure"))
        print(f"{name}: {seconds:.1f} CPU s, {len(page.splitlines())} lines, {dict(kinds)}")
        if runs_cases:
            for number, case in enumerate(cases_in(junit)):
                Path(folder, f"test_{number}.jitterbit.yaml").write_text(case, encoding="utf-8")
            print(f"  its cases: {pytest_in(folder, '-q')[0].splitlines()[-1]}")
        if released:
            options = f"--jitterbit-project={export.resolve()}", "--jitterbit-generate=cases"
            print(f"  generating, as released: {pytest_in(folder, *options, code=released)[1]:.1f} CPU s")


if __name__ == "__main__":
    released = next((each.partition("=")[2] for each in sys.argv if each.startswith("--released=")), None)
    exports = [Path(each) for each in sys.argv[1:] if not each.startswith("--")]
    for export in exports:
        measure(export.name, export, released)
    for jobs, under_one_root in () if exports else ((5, False), (50, False), (5, True), (50, True)):
        with TemporaryDirectory() as folder:
            name = f"{4 * jobs} operations, {'one root' if under_one_root else f'{jobs} roots'}"
            measure(name, invented(Path(folder), jobs, under_one_root), released, runs_cases=False)
