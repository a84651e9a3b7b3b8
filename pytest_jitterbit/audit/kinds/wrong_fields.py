"""A value reaches a field that it can't be meant for. No two samples are alike, so each tells its source."""

import re
from collections.abc import Iterator
from functools import partial

from ...analysis.graph import Graph, kept
from ...analysis.lineage import deliveries
from ...check.findings import label
from ...connectors import connector_of
from ...model.components import Operation
from ...safeguards.slips import letters_and_digits
from ...trials.naming import identity
from ...trials.samples.inventing import words_in
from ...trials.scenario import Slot
from ...trials.sends import Send, Site, sends_of
from ...trials.trial import Trial
from ..bases import is_data
from ..expecting import expecting
from ..findings import Flaw, Proof, Suspicion, suspicions_from
from ..lab import Lab

# What a field holds, by the end of its name. A name that may mean anything, such as "code", has no entry.
_MEANINGS = {
    word: meaning
    for meaning, words in {
        "an e-mail address": "email emailaddress",
        "a phone number": "phone phonenum phonenumber fax faxnum mobile telephone",
        "a street": "street",
        "a city": "city town",
        "a postal code": "zip zipcode postalcode postcode",
        "a country": "country",
        "an industry": "industry",
        "a web address": "website",
        "a first name": "firstname givenname",
        "a last name": "lastname surname familyname",
        "a date": "date birthdate",
        "an amount": "amount price revenue",
        "a quantity": "quantity qty",
        "a description": "description",
        "an id": "id",
    }.items()
    for word in words.split()
}
_DATE = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}( [\d:]+)?")


def suspicions(lab: Lab, base: Trial) -> Iterator[Suspicion]:
    return suspicions_from(partial(proofs, lab), base)


def proofs(lab: Lab, trial: Trial) -> Iterator[Proof]:
    """Less what follows from columns that the check has found shifted."""
    shifted = (each.component for each in lab.checked if each.rule == "column-order")
    spoilt, seen = lab.graph.family(*(each for each in shifted if isinstance(each, Operation))), set()
    for send in sends_of(trial):
        operation, target = lab.stored(send.run), label(send.by)
        for field, value in () if operation in spoilt else send.fields:
            if (send.site, field) not in seen and (problem := problem_with(lab, send, field, value)):
                seen.add((send.site, field))
                message = f"Its {target} is sent {problem}."
                flaw = Flaw("wrong-field", operation, message, subject=f"{field} of {target}", cause=target)
                yield proof_of(flaw, send, field, value, sibling(trial, source_of(trial, value), field))


def proof_of(flaw: Flaw, send: Send, field: str, value: str, right: str) -> Proof:
    expect = expecting(send, value, right or "the right value", field)
    return Proof(flaw, send.trial, expect, f"{field} gets the value that is meant for it")


def problem_with(lab: Lab, send: Send, field: str, value: str) -> str:
    wanted = value and connector_of(send.by).objection(lab.graph.project, send.by, field, value)
    # A sample is invented from its field's name, so a refusal alone shows only that we guessed badly.
    if slot := source_of(send.trial, value):
        if _is_swapped(send, slot, field):
            return f"{slot.name!r} as its {field!r}, and the other way round"
        has, needs = meaning(slot.name), meaning(field)
        if _clash(has, needs, is_own_id=bool(wanted) or field.lower() == "id"):
            return f"{slot.name!r} of {slot.door.name!r} as its {field!r}, which is {has} for {needs}"
    elif wanted and (
        (send.site, field) in _constants(lab.graph) or ("as in" in wanted and _DATE.fullmatch(value))
    ):
        return f"{value!r} as its {field!r}, and refuses the record, since that must be {wanted}"
    return ""


def _clash(has: str, needs: str, is_own_id: bool) -> bool:
    """Anything may be put in a description, and a field such as CountryId may well take the country."""
    if needs == "an id":
        return is_own_id and has not in ("", "an id", "an e-mail address")
    return bool(has and needs) and has not in (needs, "an id") and needs != "a description"


def _is_swapped(send: Send, slot: Slot, field: str) -> bool:
    other = bare(field) != bare(slot.name) and sibling(send.trial, slot, field)
    return any(bare(name) == bare(slot.name) and value == other for name, value in send.fields)


@kept
def _constants(graph: Graph) -> set[tuple[Site, str]]:
    """The fields whose values owe nothing to any data."""
    return {
        (Site(identity(each.operation), identity(each.target)), each.name)
        for each, mix in deliveries(graph).items()
        if not isinstance(each.target, str) and {origin.kind for origin in mix.origins()} == {"constant"}
    }


def source_of(trial: Trial, value: object) -> Slot | None:
    """The one field of the data that has this value."""
    slots = trial.origins.equal_to(value)
    is_plain = len(slots) == 1 and slots[0] not in trial.scenario.edits
    return slots[0] if is_plain and slots[0].field and is_data(slots[0].door) else None


def sibling(trial: Trial, slot: Slot | None, name: str) -> str:
    """The value that the same record has under another name."""
    for each in trial.origins.named(name):
        if slot and (each.door, each.instance) == (slot.door, slot.instance):
            return str(trial.origins.values[each])
    return ""


def meaning(name: str) -> str:
    words = words_in(name)
    return _MEANINGS.get("".join(words[-2:])) or _MEANINGS.get("".join(words[-1:]), "")


def bare(name: str) -> str:
    return letters_and_digits(name.lower().removesuffix("__c"))
