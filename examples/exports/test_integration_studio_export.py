"""An Integration Studio project that writes Salesforce contacts to a file."""

from pathlib import Path

import pytest

from pytest_jitterbit import load_project


@pytest.fixture
def jitterbit_project():
    return load_project(Path(__file__).parent / "Contacts.json")


def test_contacts_become_rows(jitterbit):
    jitterbit.mock("Query contacts", [{"Name": "Fjord, Ltd", "Email": "Post@Example.com"}])

    run = jitterbit.run("Export contacts")

    assert run.agent.files["Norway/contacts.csv"] == b'name,email\n"Fjord, Ltd",post@example.com\n'
