"""Salesforce refuses records one by one, and the operation succeeds unless a script looks at the count."""

import pytest

from pytest_jitterbit import Csv, Status

GUARD = 'If($jitterbit.sfdc.failure_record_count > 0, RaiseError("Salesforce refused some leads"));'


@pytest.mark.parametrize(("last_steps", "status"), [([], Status.SUCCESS), ([GUARD], Status.ERROR)])
def test_a_lead_without_a_company_is_lost(jitterbit, last_steps, status):
    project = jitterbit.project
    leads = project.transformation(
        "Leads",
        source=Csv("name", "company"),
        target="records",
        mappings={"LastName": "name", "Company": "company"},
    )
    rows, insert = project.variable_endpoint("rows").read(), project.salesforce("CRM").insert("Lead")
    project.operation("Load", rows, leads, insert, *last_steps)
    org = jitterbit.salesforce()
    org.reject("Lead", "REQUIRED_FIELD_MISSING: Company", where="Company = null")

    run = jitterbit.run("Load", variables={"rows": "Berg,Fjord\nDahl,\n"})

    assert [lead["LastName"] for lead in org.records("Lead")] == ["Berg"]
    assert run.status == status
