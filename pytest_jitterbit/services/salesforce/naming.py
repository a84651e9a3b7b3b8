"""What Salesforce's standard objects and naming conventions say, where no schema does."""

import re
from collections.abc import Iterable

from ...safeguards.slips import is_typo, slip_of

KEY_PREFIXES = {
    "Account": "001",
    "Asset": "02i",
    "Attachment": "00P",
    "Campaign": "701",
    "CampaignMember": "00v",
    "Case": "500",
    "CaseComment": "00a",
    "Contact": "003",
    "Contract": "800",
    "Event": "00U",
    "Group": "00G",
    "Lead": "00Q",
    "Note": "002",
    "Opportunity": "006",
    "OpportunityContactRole": "00K",
    "OpportunityLineItem": "00k",
    "Order": "801",
    "OrderItem": "802",
    "Pricebook2": "01s",
    "PricebookEntry": "01u",
    "Product2": "01t",
    "Profile": "00e",
    "Quote": "0Q0",
    "QuoteLineItem": "0QL",
    "RecordType": "012",
    "Task": "00T",
    "User": "005",
    "UserRole": "00E",
}
STANDARD_OBJECTS = {name.lower(): name for name in KEY_PREFIXES}
# Every real org has records of these, and mappings often hold their ids as constants.
SETUP_OBJECTS = {"user", "recordtype", "profile", "userrole"}
# The Name of these is made of FirstName and LastName.
PEOPLE = {"contact", "lead", "user"}
# Objects, with the field that names a parent whose deletion takes them along.
CASCADES = {
    *((child, "parentid") for child in ("attachment", "casecomment", "emailmessage", "note")),
    *((child, link) for child in ("event", "task") for link in ("whatid", "whoid")),
    *((child, "caseid") for child in ("casecontactrole", "casehistory", "casesolution")),
    *((child, "accountid") for child in ("accountcontactrole", "asset", "contract", "order")),
    *((child, "contactid") for child in ("accountcontactrole", "opportunitycontactrole")),
    *(("campaignmember", link) for link in ("campaignid", "contactid", "leadid")),
    ("contact", "accountid"),
    ("opportunity", "accountid"),
    ("opportunitycontactrole", "opportunityid"),
    ("opportunitylineitem", "opportunityid"),
    ("orderitem", "orderid"),
    ("pricebookentry", "pricebook2id"),
    ("pricebookentry", "product2id"),
    ("quote", "opportunityid"),
    ("quotelineitem", "quoteid"),
}
# The same, where the parent can't be deleted until they are.
OBSTACLES = {("case", "accountid"), ("case", "contactid")}
# The Description of these is long text.
DESCRIBED_AT_LENGTH = {"account", "campaign", "contact", "event", "lead", "opportunity", "task"}
# All that can be read through a link that may lead to several objects.
POLYMORPHIC_FIELDS = (
    *("Id", "Name", "Type", "Alias", "Email", "FirstName", "MiddleName", "LastName", "Suffix", "IsActive"),
    *("LastReferencedDate", "LastViewedDate", "Phone", "Title", "Username", "Profile", "ProfileId"),
    *("RecordType", "RecordTypeId", "UserRole", "UserRoleId"),
)
ADDRESSES = {"address", "billingaddress", "mailingaddress", "otheraddress", "shippingaddress"}
ADDRESS_PARTS = ("street", "city", "state", "stateCode", "postalCode", "country", "countryCode")

_CHECKBOX = re.compile(r"(Is|Has)[A-Z][A-Za-z]*|DoNotCall")
_SHORTEST_MISTYPED = 8
_USER_RELATIONSHIPS = {"owner", "createdby", "lastmodifiedby", "manager"}
_HIERARCHIES = {
    ("account", "parent"),
    ("asset", "parent"),
    ("campaign", "parent"),
    ("case", "parent"),
    ("contact", "reportsto"),
}


def is_custom(name: str) -> bool:
    return name.lower().endswith(("__c", "__r"))


def is_compound(field: str) -> bool:
    return field.lower() in ADDRESSES


def is_checkbox(field: str) -> bool:
    return _CHECKBOX.fullmatch(field) is not None


def is_polymorphic(object: str, relationship: str) -> bool:
    object, relationship = object.lower(), relationship.lower()
    if relationship == "owner":
        return is_custom(object) or object in ("case", "event", "lead", "order", "task")
    if relationship == "parent":
        return object in ("attachment", "note")
    return relationship in ("what", "who")


def meant_by(name: str, known: Iterable[str]) -> str:
    """The known name of an object or a field of which this one is a misspelling, or ""."""
    # Contract is a letter away from Contact.
    stem = name.lower().removesuffix("__c").removesuffix("id")
    others = [each for each in known if stem not in STANDARD_OBJECTS or each.lower().startswith(stem)]
    return slip_of(name, others) or next((each for each in others if _is_mistyped(name, each)), "")


def resembles(name: str, other: str) -> bool:
    """Looser than `meant_by`: also a slip in a short name, a dropped `__c`, and a field's label."""
    one, two = (each.removesuffix("__c") for each in (name, other))
    stems = {each.lower().replace("_", "").removesuffix("id") for each in (one, two)}
    if len(stems) == 1 or f"{two}name".lower() == one.lower():
        return True
    is_changed = len(one) == len(two) and sorted(one.lower()) != sorted(two.lower())
    return is_typo(one, two) and not is_changed and not stems <= STANDARD_OBJECTS.keys()


def _is_mistyped(name: str, other: str) -> bool:
    """One wrong letter inside a word. A capital or a digit is how names are told apart."""
    if not len(name) == len(other) >= _SHORTEST_MISTYPED:
        return False
    changes = [one + two for one, two in zip(name, other, strict=True) if one.lower() != two.lower()]
    return len(changes) == 1 and changes[0].isalpha() and changes[0].islower()


def link_field(relationship: str) -> str:
    """The field that holds a parent's id: AccountId for Account, and Depot__c for Depot__r."""
    return f"{relationship[:-1]}c" if is_custom(relationship) else f"{relationship}Id"


def relationship_of(field: str) -> str | None:
    """The reverse of `link_field`, if the name could be that of a link."""
    if field.lower().endswith("__c"):
        return f"{field[:-1]}r"
    return field[:-2] or None if field.lower().endswith("id") else None


def parent_object(object: str, relationship: str) -> str | None:
    """The object that a standard relationship leads to."""
    key = relationship.lower()
    if (object.lower(), key) in _HIERARCHIES:
        return object
    return "User" if key in _USER_RELATIONSHIPS else STANDARD_OBJECTS.get(key)


def child_objects(relationship: str) -> list[str]:
    """The names, in lower case, that the object of a child relationship may have."""
    plural = relationship.lower().removesuffix("__r")
    stems = [plural.removesuffix("s"), plural.removesuffix("es"), plural.removesuffix("ies") + "y", plural]
    if is_custom(relationship):
        return [f"{stem}__c" for stem in stems] + stems
    return [stem.removeprefix("child") for stem in stems]


def standard_link(parent: str, relationship: str) -> str:
    """The field by which the children of a standard relationship name their parent."""
    key = relationship.lower()
    if key in ("tasks", "events"):
        return "WhoId" if parent.lower() in PEOPLE else "WhatId"
    return "ParentId" if key in ("notes", "attachments") or key.startswith("child") else f"{parent}Id"
