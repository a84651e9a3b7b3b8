"""SOAP faults: telling one from any other reply, and what the platform keeps of it."""

from collections.abc import Callable
from typing import Any

from ...engine.api import Host
from ...errors import OperationError, ReplyError, SoapFault
from ..replies import Protocol

WEB_SERVICE = Protocol("web_service_call.status_code", "web_service_call.time_out", 200)


def raising_faults(host: Host, call: Callable[[], Any]) -> Any:
    """Make a call. A fault is one whether a mock raises it, returns it, or refuses with it as the body."""
    try:
        reply = call()
    except SoapFault as fault:
        raise noted(host, fault) from None
    except ReplyError as error:
        raise noted(host, _fault_in(error.body, error.code) or error) from None
    if isinstance(reply, str | bytes) and (returned := _fault_in(reply, 500)):
        raise noted(host, returned)
    return reply


def noted(host: Host, error: ReplyError) -> ReplyError:
    """The same error, once the variables that describe it are set."""
    system = host.system
    system[WEB_SERVICE.code] = error.code
    if error.code >= 500:
        kept = error.body
        if isinstance(error, SoapFault):
            kept = f"<root><transaction>{kept}</transaction></root>"
        system["web_service.last_fault"] = system["webservice.last_fault"] = kept
    return error


def _fault_in(reply: str | bytes, status: int) -> SoapFault | None:
    """That of SOAP 1.1 or 1.2, with or without its envelope."""
    if not (b"Fault" in reply if isinstance(reply, bytes) else "Fault" in reply):
        return None

    from lxml import etree

    from ...formats.xml import read_xml

    try:
        root = read_xml(reply, "The reply")
    except OperationError:
        return None
    element = next(root.iterfind("{*}Body/*"), root)
    code = element.findtext("{*}faultcode") or element.findtext("{*}Code/{*}Value") or ""
    reason = element.findtext("{*}faultstring") or element.findtext("{*}Reason/{*}Text") or ""
    if etree.QName(element).localname != "Fault" or not (code or reason):
        return None
    fault = SoapFault(code.strip() or "Server", reason.strip())
    fault.code, fault.body = status, etree.tostring(element, encoding="unicode", with_tail=False)
    return fault
