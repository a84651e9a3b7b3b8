"""The kinds of hazard of a query. Markers need them before the code that raises them is imported."""

from ...trace.hazards import hazard_kind

UNSELECTED_FIELD = hazard_kind(
    "unselected-field", possible_once="a transformation read the result of a Salesforce query"
)
