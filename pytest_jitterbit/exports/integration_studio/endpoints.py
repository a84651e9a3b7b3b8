"""Endpoints, and what their activities need of them."""

from ...model.activities import Endpoint
from .forms import answers_of, setting_names, unknown_settings
from .stored import Stored, identity, settings_of, text

# Hidden fields that a built-in connector fixes, whatever the user does. Its activities have the real ones.
_FIXED = {
    *("source_type_id", "document_id", "encrypt_choice", "http_verb", "http_ssl_version", "timeout", "port"),
    *("transfer_type", "passive_mode", "secured", "file_share_create_directories"),
    *("ui.test-connection-enabled", "clearpasswordfields", "status"),
}
# How to reach and log in to a server, which a test never does.
_CONNECTING = {
    "tempstorage": (),
    "variable": (),
    "ftp": (
        *("login", "ftp.usedefaultport", "transfer_timeout", "security_option", "ssl_option"),
        *("ftps_auth", "ftps_explicit", "proxy_tunnel", "custom_proxy_host", "custom_proxy_port"),
        *("custom_proxy_user", "custom_proxy_ntlm", "custom_proxy_laxcertpolicy"),
    ),
    "salesforce": ("url", "sandbox", "username", "api_version"),
    "netsuite": (
        *("authtype", "accountname", "wsdldownloadurl", "consumerkey", "tokenkey", "signalgo"),
        *("calltimeout", "retryonconcurrentexception", "maxretry", "retryinterval"),
    ),
}
# The one setting that says where an endpoint's data is. Its activities read it.
LOCATIONS = {"variable": "variable", "ftp": "locator"}


def read_endpoint(stored: Stored) -> Endpoint:
    adapter = text(stored["adapterId"])
    if adapter in _CONNECTING:
        accounted_for = {*_FIXED, *_CONNECTING[adapter], LOCATIONS.get(adapter, "")}
        unknown = unknown_settings(stored, settings_of(answers_of(stored)), accounted_for)
    else:
        unknown = setting_names(stored)
    return Endpoint(**identity(stored), adapter=adapter, unknown_settings=unknown)
