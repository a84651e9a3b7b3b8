"""APIs that a project serves."""

from typing import ClassVar

from ...engine.api import Connector, Feed, Host
from ...engine.document import Document
from ...errors import Remedy, ScriptError, UnsupportedError
from .exchange import Exchange
from .model import BODY, ApiActivity, ApiEndpoint


class Apis(Connector):
    """Hands a call's body to the Request activity, and the Response activity's data back."""

    endpoints: ClassVar = {"api": ApiEndpoint}
    components = (ApiActivity,)
    descriptions: ClassVar = {"api": ("api", ("request", {}), ("response", {}))}
    responds = takes_requests = False

    def feed(self, component: ApiActivity) -> Feed:
        is_request = component.role == "source" and not component.unsupported
        return Feed("variable", BODY) if is_request else super().feed(component)

    def read(self, host: Host, source: ApiActivity) -> list[Document]:
        _refuse_scripts(host, source)
        if caller := host.run.parent:
            raise UnsupportedError(
                f"{caller.name!r} led to {host.run.name!r}, which has the API request {source.name!r}. The "
                "platform allows one only in a chain's first operation. Read $jitterbit.api.request.body."
            )
        if (request := host.state(Exchange).request) is None:
            python = f'jitterbit.call_api({host.run.name!r}, "POST", json={{...}})'
            raise UnsupportedError(
                f"{source.name!r} reads an API request, and nothing called {host.run.name!r} as an API:",
                remedies=[Remedy("run", "", {"api": host.run.name, "json": {}}, python)],
            )
        return [Document(request.body, origin=source, encoding=request.charset)]

    def write(self, host: Host, target: ApiActivity, documents: list[Document]) -> list[Document]:
        _refuse_scripts(host, target)
        host.state(Exchange).response = documents
        return documents


def _refuse_scripts(host: Host, activity: ApiActivity) -> None:
    if host.position is None or host.run.operation.steps[host.position] is not activity:
        raise ScriptError(
            f"A script can't use the API activity {activity.name!r}. Use $jitterbit.api.request.body and "
            "$jitterbit.api.response."
        )
