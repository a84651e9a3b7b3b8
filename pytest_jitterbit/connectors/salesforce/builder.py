"""Describes Salesforce's activities in Python."""

from ...errors import check_flags
from ...model.endpoints import EndpointBuilder
from .model import SalesforceQuery, SalesforceWrite


class SalesforceEndpoint(EndpointBuilder):
    """A Salesforce org. Each write takes records, and responds with a result for each."""

    adapter = "salesforce"

    def query(self, soql: str, *, name: str | None = None) -> SalesforceQuery:
        if not (isinstance(soql, str) and soql.strip()):
            raise ValueError(f"A query is SOQL, such as 'SELECT Id FROM Account', not {soql!r}.")
        return self._add(SalesforceQuery, "Query", "source", name, function="query", query=soql)

    def insert(self, object: str, *, all_or_none: bool = False, name: str | None = None) -> SalesforceWrite:
        return self._write("insert", name, all_or_none, object_name=object)

    def update(self, object: str, *, all_or_none: bool = False, name: str | None = None) -> SalesforceWrite:
        """Each record has the `Id` of the one to change."""
        return self._write("update", name, all_or_none, object_name=object)

    def upsert(
        self, object: str, external_id: str, *, all_or_none: bool = False, name: str | None = None
    ) -> SalesforceWrite:
        return self._write("upsert", name, all_or_none, object_name=object, external_id=external_id)

    def delete(self, object: str, *, all_or_none: bool = False, name: str | None = None) -> SalesforceWrite:
        """Each record has the `Id` of the one to delete."""
        return self._write("delete", name, all_or_none, object_name=object)

    def _write(self, action: str, name: str | None, all_or_none: bool, **names: str) -> SalesforceWrite:
        check_flags(all_or_none=all_or_none)
        for each in names.values():
            if not (isinstance(each, str) and each.isidentifier()):
                raise ValueError(f"Expected an API name, such as 'Account' or 'Code__c', not {each!r}.")
        settings = {"function": action, "all_or_none": all_or_none, **names}
        return self._add(SalesforceWrite, action.title(), "call", name, **settings)
