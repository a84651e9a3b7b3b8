"""What Salesforce's standard objects and naming conventions say, where no schema does."""

KEY_PREFIXES = {
    "Account": "001",
    "Asset": "02i",
    "Attachment": "00P",
    "Campaign": "701",
    "CampaignMember": "00v",
    "Case": "500",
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
    ("campaignmember", "campaignid"),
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
ADDRESSES = {"address", "billingaddress", "mailingaddress", "otheraddress", "shippingaddress"}
ADDRESS_PARTS = ("street", "city", "state", "stateCode", "postalCode", "country", "countryCode")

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
