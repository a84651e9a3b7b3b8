"""The kinds of hazard of Salesforce. Markers need them before the code that raises them is imported."""

from ...trace.hazards import hazard_kind

UNSELECTED_FIELD = hazard_kind(
    "unselected-field", possible_once="a transformation read the result of a Salesforce query"
)
ORG_DEPENDENT = hazard_kind("org-dependent", possible_once="an operation called a Salesforce org")
