"""A Salesforce org in memory. Tests hold an `Org`, and operations call its `OrgApi`."""

from .api import OrgApi, QueryResult
from .org import Org
from .results import RecordError, SaveResult
from .schema import FieldSchema, ObjectSchema
from .soql import Query, parse_query
from .values import FieldType, to_text

__all__ = [
    "FieldSchema",
    "FieldType",
    "ObjectSchema",
    "Org",
    "OrgApi",
    "Query",
    "QueryResult",
    "RecordError",
    "SaveResult",
    "parse_query",
    "to_text",
]
