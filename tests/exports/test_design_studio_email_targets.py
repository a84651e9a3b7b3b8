"""Design Studio's e-mail targets, run."""

import pytest

from pytest_jitterbit.analysis.references import reached
from pytest_jitterbit.errors import UnsupportedError


@pytest.fixture
def send(export, deploy):
    def send(**settings):
        email = export.entity("EmailMessage", "Rejects", send_to="a@example.com", message_text="See [who].")
        target = export.target("Mail", "EmailTarget", **{"email_message_id": email} | settings)
        export.operation("Report", export.source("Bad", file_name="*.csv"), target)
        jitterbit = deploy()
        jitterbit.agents.write("a.csv", "1\n")
        jitterbit.agents.write("b.csv", "2\n")
        jitterbit.run("Report", {"who": "these"})
        return jitterbit.outbox

    return send


@pytest.mark.parametrize(
    ("settings", "attachments"),
    [
        ({}, [{"a.csv": b"1\n", "b.csv": b"2\n"}]),
        ({"send_attachments_separately": 1}, [{"a.csv": b"1\n"}, {"b.csv": b"2\n"}]),
        ({"attachment_name": "[who]-[file].txt"}, [{"these-a.txt": b"1\n", "these-b.txt": b"2\n"}]),
        ({"attachment_name": "all.csv", "attachment_size_limit_num": 4}, [{"all.csv": b"1\n2\n"}]),
    ],
)
def test_the_files_are_attached(send, settings, attachments):
    outbox = send(**settings)
    assert [sent.attachments for sent in outbox] == attachments
    assert {(sent.to, sent.body) for sent in outbox} == {("a@example.com", "See these.")}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"attachment_size_limit_num": 3}, "over its limit of 3 bytes"),
        ({"email_message_id": "gone"}, "doesn't hold its e-mail"),
    ],
)
def test_what_cannot_be_sent_stops_the_test(send, settings, cause):
    with pytest.raises(UnsupportedError, match=cause):
        send(**settings)


def test_a_script_can_write_to_it(export, deploy):
    email = export.entity("EmailMessage", "Rejects", send_to="a@example.com")
    target = export.target("Mail", "EmailTarget", email_message_id=email, attachment_name="note.txt")
    export.operation("Report", export.script("Write", f'WriteFile("t.{target}", "late")'))
    jitterbit = deploy()

    jitterbit.run("Report")

    assert [sent.attachments for sent in jitterbit.outbox] == [{"note.txt": b"late"}]


def test_its_email_is_a_part_of_its_operation(export, deploy):
    email = export.entity("EmailMessage", "Rejects", send_to="a@example.com")
    export.operation("Report", export.target("Mail", "EmailTarget", email_message_id=email))
    project = deploy().project
    assert [part.name for part in reached(project, project.operations["Report"].steps)] == ["Mail", "Rejects"]
