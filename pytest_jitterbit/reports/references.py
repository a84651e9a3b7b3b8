from ..analysis.references import links as links
from ..analysis.references import resolve_action as resolve_action
