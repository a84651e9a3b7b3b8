"""The scripts that Design Studio's wizards write."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ...model.components import Script
from ...model.transformation import Transformation

_ORG_ID = re.compile(r"(__Salesforce\.\w+)\.[0-9a-f]{8}-[0-9a-f-]{27}", re.IGNORECASE)
_SIGNED = re.compile(
    r"\s*<trans>\s*// This mapping is part of a Salesforce wizard\.\s*//[^\n]*\n(.*)</trans>\s*", re.DOTALL
)
_HEADER = "root$transaction.header$"
# The wizard's comment outlives a user's edit, so the code has to match too. These leave out white space.
_DEFAULT_HEADERS = ("false", 'Get("__Salesforce.SessionID")')
_RETRIES = (
    "$jitterbit.web_service_call.number_of_retries=3;$jitterbit.web_service_call.retry_wait_seconds=30;true"
)
_LOGS_REFUSALS = re.compile(
    r"""If\((root\$transaction\.response\$body\$\w+\$result\.)success\$==false,WriteToOperationLog\(
    (?:"Thefollowingrecordfailedtoprocess\.(\w+)"\+
       FindByPos\(SourceInstanceCount\(\),root\$transaction\.request\$body\$\w+\$\2\#\.Id\$\)\+"Theissuewas:"\+)?
    SumString\(\1errors\#\.message\$,"\.",false\)\)\)""",
    re.VERBOSE,
)


def without_org_ids(script: Script) -> Script:
    """A session's variable ends in the id of its org, which is new in each export and picks nothing here."""
    if not _ORG_ID.search(script.source):
        return script
    return replace(script, source=_ORG_ID.sub(r"\1", script.source))


def with_wizard_scripts(transformation: Transformation) -> Transformation:
    """The same, with no org's id in its scripts, and with those marked that are as the wizard wrote them."""
    return replace(
        transformation,
        # The structures stay unread.
        source=lambda: transformation.source,
        target=lambda: transformation.target,
        mappings=_read(transformation.mappings),
        conditions=_read(transformation.conditions),
        prescripts=_read(transformation.prescripts),
    )


def _read(scripts: Mapping[str, Script]) -> dict[str, Script]:
    plain = {path: without_org_ids(script) for path, script in scripts.items()}
    return {
        path: replace(script, is_boilerplate=True) if _is_boilerplate(path, script.source) else script
        for path, script in plain.items()
    }


def _is_boilerplate(path: str, source: str) -> bool:
    """A header that is on, an upsert's key and a field's mapping each hold a choice of the user's."""
    if not (signed := _SIGNED.fullmatch(source)):
        return False
    code = "".join(signed[1].split())
    if path.startswith(_HEADER):
        return code in _DEFAULT_HEADERS
    return code == _RETRIES or bool(_LOGS_REFUSALS.fullmatch(code))
