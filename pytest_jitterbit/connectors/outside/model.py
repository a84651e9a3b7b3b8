"""The activities of systems that only a mock can stand in for."""

from dataclasses import dataclass

from ...model.activities import Activity


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConnectorActivity(Activity):
    """Salesforce, NetSuite, SOAP or any other system that only a mock can stand in for."""

    query: str = ""
    # What a Salesforce write works on, and the field by which an upsert finds a record.
    object_name: str = ""
    external_id: str = ""
    # One that a test described stands for a web service, whatever its adapter.
    built: bool = False
