"""`--jitterbit-compare`: says how two exports behave differently, in place of running tests."""

import subprocess
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import pytest

from ...compare.comparison import Comparison
from ...compare.page import case_text, digest_of, new_findings
from ...compare.verdicts import verdicts
from ...generation.naming import file_name, slug
from ...reports.digest import Digest
from ...services.garbage import collecting_garbage_seldom
from ...trials.real.data import path_from
from .trying import Progress, chosen_export, samples_folder, usage_errors, with_samples, workers


def compare(config: pytest.Config, settings: dict[str, Any]) -> Digest:
    option, here = config.getoption, config.invocation_params.dir
    if not option("jitterbit_compare"):
        raise pytest.UsageError("Say which export to compare with, as in --jitterbit-compare=Old.jpk.")
    new = chosen_export(config, settings, "--jitterbit-compare")
    names = option("jitterbit_compare"), option("jitterbit_project") or str(new)
    given = here / option("jitterbit_given") if option("jitterbit_given") else None
    with ExitStack() as cleanup, usage_errors(), collecting_garbage_seldom():
        old, new = (_export(name, here, cleanup) for name in names)
        comparison = Comparison(old, new, settings, option("jitterbit_only"), given, samples_folder(config))
        files = comparison.files
        found = verdicts(comparison, comparison.results(workers(config), Progress("Comparing")))
        findings = new_findings(comparison)
        folder = here / (option("jitterbit_keep") or "tests")
        export = path_from(folder, here / _split(names[1], here)[1])
        cases = {each.address: text for each in found if (text := case_text(each, export, settings, folder))}
        title = f"What changes from {Path(names[0]).name} to {Path(names[1]).name}"
        digest = with_samples(digest_of(title, found, findings, cases, in_full=option("verbose") > 0), files)
        if option("jitterbit_keep"):
            note = f"Kept as cases in {option('jitterbit_keep')}: {_keep(cases, folder)}."
        else:
            note = "To keep each difference as a case, add --jitterbit-keep=tests."
    return replace(digest, notes=[*digest.notes, note]) if cases else digest


def _split(name: str, here: Path) -> tuple[str, str]:
    """Git's revision, colon and path. A file of that name, or a Windows drive, comes first."""
    revision, _, path = name.partition(":")
    is_in_git = path and len(revision) > 1 and not revision.startswith("-") and not (here / name).exists()
    return (revision, path) if is_in_git else ("", name)


def _export(name: str, here: Path, cleanup: ExitStack) -> Path:
    revision, path = _split(name, here)
    if not revision:
        return here / path
    command = ["git", "archive", "--format=zip", revision, "--", path]
    try:
        archive = subprocess.run(command, cwd=here, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        reason = error if isinstance(error, OSError) else error.stderr.decode(errors="replace").strip()
        raise pytest.UsageError(f"There is no file {name}, and git can't give it: {reason}") from None
    folder = Path(cleanup.enter_context(TemporaryDirectory()))
    ZipFile(BytesIO(archive)).extractall(folder)
    return folder / path


def _keep(cases: dict[str, str], folder: Path) -> int:
    """No file is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    for address, text in cases.items():
        stem = f"test_edit_of_{slug(address)}"
        namesakes = {each.name: each.read_bytes() for each in folder.glob(f"{stem}*.jitterbit.yaml")}
        if text.encode() not in namesakes.values():
            (folder / file_name(stem, namesakes)).write_bytes(text.encode())
    return len(cases)
