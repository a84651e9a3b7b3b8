"""Limits that the platform counts in bytes."""


def cut_text(text: str, limit: int) -> str:
    """As many whole characters as fit in `limit` bytes of UTF-8."""
    if len(text) * 4 <= limit:
        return text
    data = text.encode(errors="replace")
    return text if len(data) <= limit else data[:limit].decode(errors="ignore")


def size_in_bytes(content: str | bytes) -> int:
    if isinstance(content, bytes) or content.isascii():
        return len(content)
    return len(content.encode(errors="replace"))
