"""The activities of HTTP endpoints."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...model.activities import Activity
from ...model.components import Component, Encrypted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HttpRequest(Activity):
    """One HTTP request, whose response also goes to any `response_target`.

    `url` is added to `base_url`, unless it is a full URL.
    """

    fixed = ("response_target",)

    method: str
    url: str | Encrypted
    base_url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    # Sent unless `headers` has a Content-Type of its own.
    content_type: str = ""
    params: Mapping[str, str] = field(default_factory=dict)
    ignore_errors: bool = False
    response_target: Component | None = None

    @property
    def parts(self) -> list[Component | None]:
        return [self.response_target]
