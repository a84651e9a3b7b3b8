"""Functions that are known by name and signature only. A mock answers for them."""

from ..registry import Trait, needs_mock

_ORG = ("",)

needs_mock("GetHostByIP", "address", "Looks up a host name in DNS.")

needs_mock(
    "FromDataLoaderDate",
    "text, zone?, is_european?",
    "Reads a date as Data Loader does. Deprecated.",
    traits=Trait.NONE,
)
needs_mock("FromDataLoaderDateTime", "text, zone?, is_european?", "The same, with a time.", traits=Trait.NONE)

needs_mock(
    "ArrayToMultipleValues", "array", "Marks an array as a multi-valued LDAP attribute.", traits=Trait.NONE
)
needs_mock("LDAPAdd", "attribute, value", "Queues an addition.")
needs_mock("LDAPConnect", "host, user, password, mode?, port?", "Connects to a directory.")
needs_mock("LDAPDeleteEntry", "dn", "Deletes an entry.")
needs_mock("LDAPExecute", "dn", "Applies the queued changes to an entry.")
needs_mock("LDAPRemove", "attribute, value", "Queues a removal.")
needs_mock("LDAPRename", 'dn, new_rdn, new_parent="", delete_old_rdn=false', "Renames or moves an entry.")
needs_mock("LDAPReplace", "attribute, value", "Queues a replacement.")
needs_mock("LDAPSearch", "path, filter, detail, attribute...", "Searches the directory.")

needs_mock(
    "NetSuiteGetSelectValue", "org, record_type, field, sublist?", "A picklist, as a dictionary.", _ORG
)
needs_mock("NetSuiteGetServerTime", "org", "NetSuite's time.", _ORG)
needs_mock("NetSuiteLogin", "org", "Logs in, and gives the session ID.", _ORG)
