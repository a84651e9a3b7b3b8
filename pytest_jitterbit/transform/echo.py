"""The request that the platform hands to a response's transformation, beside the response."""

import re
from collections.abc import Iterable

from ..engine.document import Document
from ..errors import UnsupportedError
from .source import Data

_REQUEST = re.compile(r"\[?(root\$transaction#?\d*\.request|jbroot\$jbrequest)\$")
_RECORDS = re.compile(r"\[?root\$transaction\.request\$body\$(create|update|upsert|delete)\$(\w+)#?\d*\.")


def add_request(data: Data, response: Document, paths: Iterable[str]) -> Data:
    """Puts the records of a Salesforce write where the paths look for them."""
    records = response.request and response.request.content
    for path in filter(_REQUEST.match, paths):
        if not (found := _RECORDS.match(path)) or not isinstance(records, list) or "root" not in data.tree:
            raise UnsupportedError(
                f"{path} is in the request that the platform hands back beside a response. Of that, only the "
                "records that the same operation wrote to Salesforce are simulated. Use jitterbit.mock() on "
                "the transformation."
            )
        verb, name = found.groups()
        held = data.tree["root"]["transaction"]
        for transaction in held if isinstance(held, list) else [held]:
            transaction["request"] = {"body": {verb: {name: records}}}
    return data
