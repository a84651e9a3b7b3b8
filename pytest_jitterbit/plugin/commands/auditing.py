"""`--jitterbit-audit`: looks for the bugs that an export has today, in place of running tests."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from ...audit.auditing import Audit
from ...audit.page import digest_of
from ...audit.sifting import new_among, not_silenced
from ...reports.digest import Digest
from .checking import silencing_of
from .trying import Progress, samples_folder, usage_errors, with_samples, workers


def audit(config: pytest.Config, settings: dict[str, Any]) -> tuple[Digest, bool]:
    """What it found, and whether our own code crashed on the way."""
    option, here = config.getoption, config.invocation_params.dir
    given, since, only = option("jitterbit_audit"), option("jitterbit_audit_since"), option("jitterbit_only")
    if not given:
        raise pytest.UsageError("Say which export to audit, as in --jitterbit-audit=Orders.jpk.")
    settings.pop("project", None)
    samples = samples_folder(config)
    job = Audit(here / given, settings, only, Path(given).as_posix(), samples)
    old = Audit(here / since, settings, samples=samples) if since else None
    with usage_errors():
        # Before the long work, so that a slip in either path is told at once.
        for name, each in ((given, job), (since, old)):
            if each is not None and not each.graph.operations:
                raise pytest.UsageError(f"{name} holds no operation, so there is nothing to audit.")
        silencing, files = silencing_of(config, [job.graph.project]), job.files
        result = job.run(workers(config), Progress("Auditing"))
        flaws = not_silenced(result.flaws, job.graph, settings, silencing)
        hidden = {"silenced": len(result.flaws) - len(flaws)}
        if old is not None and flaws:
            known = old.run(workers(config), Progress(f"Auditing {since}")).flaws
            new = new_among(flaws, job.graph, known, old.graph)
            hidden[f"already in {Path(since).name}"], flaws = len(flaws) - len(new), new
    in_full = option("verbose") > 0
    digest = digest_of(Path(given).name, replace(result, flaws=flaws), hidden, in_full, in_full or bool(only))
    return with_samples(digest, files), result.has_crashed
