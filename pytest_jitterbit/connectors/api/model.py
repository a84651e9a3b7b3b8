"""The activities of APIs, and how a test describes them."""

from dataclasses import dataclass

from ...model.activities import Activity, TextOptions
from ...model.endpoints import EndpointBuilder

BODY = "jitterbit.api.request.body"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ApiActivity(Activity):
    """Request, as a source, or Response, as a target."""

    @property
    def variables(self) -> tuple[str, ...]:
        """Scripts know the same data by these names."""
        return (BODY if self.role == "source" else "jitterbit.api.response",)


class ApiEndpoint(EndpointBuilder):
    """The API connector's one connection. `jitterbit.call_api` is its caller."""

    adapter = "api"

    def request(self, *, ignore_first: int = 0, name: str | None = None) -> ApiActivity:
        """A source that gives the call's body."""
        return self._add(ApiActivity, "Request", "source", name, text=TextOptions(ignore_first=ignore_first))

    def response(self, *, write_headers: bool = False, name: str | None = None) -> ApiActivity:
        """A target whose data is the reply."""
        text = TextOptions(write_headers=write_headers)
        return self._add(ApiActivity, "Response", "target", name, text=text)
