"""HTTP requests in exports."""

import re

from ...exports.design_studio.entities import Entity
from ...exports.design_studio.reader import EntityReader, source_or_target
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...exports.settings import StoredSettings
from ...model.activities import Activity
from ...model.components import Component
from .forms import ENDPOINT, read_request
from .model import HttpRequest

_VERBS = {"0": "GET", "2": "POST"}
_CUSTOM_VERB = "7"
_HEADER = re.compile(r"(?m)^[ \t]*([\w.\[\]-]+)[ \t]*:(.*)$")


class DesignStudio(EntityReader):
    """HTTP sources and targets."""

    no_effect = {
        "Source Target": {
            "No connection is made, so nothing logs in.": "use_basic_http_authentication",
            "It only shapes the connection, and the other side ends up with the same data.": (
                "allow_weak_ciphers enable_chunked_transfer_encoding enable_content_encoding "
                "http_accept_encoding_gzip http_ssl_version send_expect_100_continue"
            ),
            "It applies only to an HTTP request, and is then read.": "target_target_id",
        },
    }

    def read(self, entity: Entity) -> Component | None:
        if entity.location != "http":
            return None
        settings = entity.settings
        headers = _HEADER.findall(settings.text("http_request_headers"))
        return source_or_target(
            HttpRequest,
            entity,
            "http",
            "utf-8",
            response_target=self._response_target(settings),
            method=_method(settings),
            url=settings.location("httpurl", "url"),
            headers={name: value.strip() for name, value in headers},
            content_type=settings.text("httpcontenttype"),
        )

    def _response_target(self, settings: StoredSettings) -> Component | None:
        target_id = settings.text("target_target_id")
        if target_id in self.entities and self.entities[target_id].location == "http":
            settings.refuse("sending its response on to another HTTP target isn't simulated")
            return None
        target = self.component(target_id)
        if target_id and not target:
            settings.refuse("the export doesn't hold the target for its response")
        return target


class IntegrationStudio(FormReader):
    """The activities of HTTP and HTTP v2."""

    payload = "documents"
    endpoints = {"http": ENDPOINT, "httpv2": ENDPOINT}
    spellings = {"http2": "httpv2"}

    def read_activity(self, form: ActivityForm) -> Activity | None:
        return read_request(form) if form.adapter in self.endpoints else None


def _method(settings: StoredSettings) -> str:
    """The verb is stored as a code and as a word, and it isn't known which of the two wins."""
    code, word = settings.text("http_verb"), settings.text("http_method").strip().upper()
    if code in _VERBS:
        if word not in ("", _VERBS[code]):
            settings.refuse("its http_method and its http_verb disagree")
        return _VERBS[code]
    if not word or (word in _VERBS.values() and code not in ("", _CUSTOM_VERB)):
        settings.refuse("its http_verb is an unknown code")
    return word
