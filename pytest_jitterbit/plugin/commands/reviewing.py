"""Runs the comparison, the audit or both, and publishes what they find together."""

from typing import Any

import pytest

from .trying import fields_asked_for, publish, usage_errors


def review(config: pytest.Config, settings: dict[str, Any]) -> pytest.ExitCode:
    option = config.getoption
    if option("jitterbit_generate") is not None:
        raise pytest.UsageError("Run --jitterbit-generate apart from a comparison or an audit.")
    if option("jitterbit_fields") is not None and not option("jitterbit_report"):
        raise pytest.UsageError(
            "Beside a comparison or an audit, the field map goes on the page. Add --jitterbit-report=FILE."
        )
    # Before the long work, so that a slip in its path is told at once.
    with usage_errors():
        fields = fields_asked_for(config)
    digests, has_crashed = [], False
    if option("jitterbit_compare") is not None:
        from .comparing import compare

        digests.append(compare(config, dict(settings)))
    if option("jitterbit_audit") is not None or option("jitterbit_audit_since") is not None:
        from .auditing import audit

        digest, has_crashed = audit(config, dict(settings))
        digests.append(digest)
    status = publish(config, digests, fields)
    return pytest.ExitCode.INTERNAL_ERROR if has_crashed else status
