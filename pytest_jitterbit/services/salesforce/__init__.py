"""A Salesforce org in memory. Tests hold an `Org`, and operations call its `OrgApi`."""

from .api import ANY_USER, OrgApi
from .field_types import FieldType, to_text
from .org import Org
from .schema import FieldSchema, ObjectSchema
from .soql import Query, parse_query

__all__ = [
    "ANY_USER",
    "FieldSchema",
    "FieldType",
    "ObjectSchema",
    "Org",
    "OrgApi",
    "Query",
    "parse_query",
    "to_text",
]
