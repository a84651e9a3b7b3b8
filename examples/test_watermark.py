"""A poll asks for what changed since the last one, so only a poll that worked may move that date."""

import pytest

from pytest_jitterbit import OperationError

BEGIN = """
$since = IfNull(ReadCache("last poll", -1), "2020-01-01 00:00:00");
$until = String(Now());
"""


@pytest.mark.jitterbit(now="2025-03-03T09:00:00Z")
def test_a_failed_poll_is_made_up_for(jitterbit, frozen_clock, cloud_cache):
    project = jitterbit.project
    changes = project.connector("CRM").query("SELECT Id FROM Account WHERE Modified > '[since]'")
    project.operation("Poll", BEGIN, changes, on_success="Advance")
    project.operation("Advance", 'WriteCache("last poll", $until, 2592000);')
    crm = jitterbit.mock(changes, side_effect=[[], OperationError("CRM is down"), []])

    watermarks = []
    for _ in range(3):
        jitterbit.run("Poll")
        watermarks.append(cloud_cache.peek("last poll"))
        frozen_clock.advance(hours=1)

    assert watermarks == ["2025-03-03 09:00:00", "2025-03-03 09:00:00", "2025-03-03 11:00:00"]
    crm.assert_called_with("SELECT Id FROM Account WHERE Modified > '2025-03-03 09:00:00'")
