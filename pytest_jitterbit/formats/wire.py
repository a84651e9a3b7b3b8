"""Python's values as other systems write them."""


def wire_text(value: object) -> str:
    """A Python value as a connector would have sent it."""
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
