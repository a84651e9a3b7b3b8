"""Salesforce in exports.

In Design Studio a wizard stores one entity for the call, and makes an operation that names that entity.
"""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from ...exports.design_studio.entities import Entities, Entity, long_text
from ...exports.design_studio.reader import ComponentById, EntityReader, Slot
from ...exports.integration_studio.forms import NO_EFFECT
from ...exports.integration_studio.reader import ActivityForm, FormReader
from ...exports.integration_studio.stored import text
from ...exports.settings import StoredSettings
from ...formats.sql import tokenize
from ...model.activities import Activity, Endpoint
from ...model.components import Component, Script
from ...model.transformation import Transformation
from ..outside.exports import call_options
from ..outside.model import ConnectorActivity
from .model import BulkLoad, BulkQuery, SalesforceQuery, SalesforceWrite, WizardResponse, WizardWrite
from .schemas import from_bulk_load, from_studio
from .wizard_scripts import with_wizard_scripts, without_org_ids

_WIZARD = "salesforce_wizard_guid"
_FAILURE_EMAIL = "target_records_email.failure"


class DesignStudio(EntityReader):
    """Salesforce orgs and calls, and what wizards change in the operations that they make."""

    no_effect = {
        "*": {"It repeats an id, or only the designer uses it.": "salesforce*_id salesforce_wizard_*"},
        "Transformation": {
            "It repeats what the structures say.": "salesforce_object",
            "Only the designer uses it.": (
                "saleforce_wizard_role salesforce_partner_wizard sfdc_edgemart_structure_guid"
            ),
        },
        "Salesforce*": {
            "The wizard has written it into the transformations.": (
                "auto_response date_fmt datetime_fmt related_objects sfdc.soapheader.* timezone"
            ),
            "It tells Salesforce how to divide the same work.": "pkchunking_enabled",
            "It only packs the upload, and Salesforce ends up with the same records.": "compress",
            "It applies only to a bulk load that writes, and is then read.": "*_per_batch serial_mode",
            "Only the designer uses it.": "source_header",
            "It applies only to a file that states no encoding, and is then read.": "*_encoding",
            "The target's own setting decides whether there is a header.": "target_header_mode",
        },
    }

    def __init__(self, entities: Entities, component: ComponentById) -> None:
        super().__init__(entities, component)
        self._operations: dict[str, Entity] = {}
        self._wizards_by_step: dict[str, list[str]] = defaultdict(list)
        for operation in entities.values():
            if operation.type == "Operation" and (wizard := operation.settings.text(_WIZARD)):
                self._operations[wizard] = operation
                for step in operation.element.iterfind("Pipeline/Activities/*"):
                    self._wizards_by_step[step.get("contentId", "")].append(wizard)

    def read(self, entity: Entity) -> Component | None:
        if entity.type == "SalesforceConnector":
            return Endpoint(**entity.identity, adapter="salesforce")
        return self._call(entity) if _is_salesforce(entity) else None

    def read_step(self, slot: Slot) -> Component | None:
        if slot.element.tag == "WEBSERVICECALL":
            # Salesforce operations share one generic call. The wizard's entity is what the user named.
            return self.component(slot.operation.settings.text(_WIZARD))
        is_response = slot.element.tag == "TRANSFORMATION" and isinstance(slot.previous, SalesforceWrite)
        # What a built-in response would write to a target isn't known.
        writes = any(target.get("contentId") for target in slot.element.itersiblings("TARGET"))
        is_built_in = slot.is_built_in and not self.component(slot.content)
        return WizardResponse(slot.name) if is_response and is_built_in and not writes else None

    def amend(self, component: Component, entity: Entity) -> Component:
        if isinstance(component, Transformation):
            return with_wizard_scripts(component)
        if isinstance(component, Script):
            return without_org_ids(component)
        if entity.location and isinstance(component, Activity) and not component.text.encoding:
            return self._with_wizards_encoding(component, entity)
        return component

    def _with_wizards_encoding(self, component: Activity, entity: Entity) -> Activity:
        wizards = filter(None, map(self.entities.get, self._wizards_by_step.get(entity.id, ())))
        stated = {_encoding(wizard.settings, entity.role) for wizard in wizards} - {""}
        if len(stated) > 1:
            return replace(component, unsupported="the wizards that share it disagree on its encoding")
        return (
            replace(component, text=replace(component.text, encoding=stated.pop())) if stated else component
        )

    def exchanges_batches(self, entity: Entity) -> bool:
        return _is_salesforce(entity) or (
            entity.type == "Transformation" and entity.id in self._wizards_by_step
        )

    def _call(self, entity: Entity) -> ConnectorActivity:
        settings, is_bulk = entity.settings, entity.type == "SalesforceBulkLoad"
        options = call_options(self, entity, "salesforce")
        if entity.type == "WebServiceCall":
            return ConnectorActivity(**options, role="call")
        operation = self._operations.get(entity.id)
        # A wizard stores the name after its namespace.
        object_name = settings.text("salesforce_object").rpartition("}")[2]
        if options["function"] == "query":
            options["query"] = long_text(entity.element, "query_string") or settings.text("query_string")
            options["include_deleted"] = settings.flag("query_all")
            return (BulkQuery if is_bulk else SalesforceQuery)(**options, role="source")
        options["object_name"] = object_name
        options["external_id"] = settings.text("external_id" if is_bulk else "external_id_field")
        options["insert_null_values"] = settings.flag("insert_null_values")
        has_header = is_bulk or settings.flag("source_file_has_header")
        options["skipped_lines"] = has_header + max(settings.number("start_at_row") - 1, 0)
        options["failure_email"] = _failure_email(operation.settings) if operation else ""
        if is_bulk:
            options["columns"] = _columns(settings)
            options["describe"] = partial(from_bulk_load, object_name, settings.text("all_target_fields"))
            options["date_format"] = settings.text("date_fmt")
            options["datetime_format"] = settings.text("datetime_fmt")
            options["timezone"] = settings.text("timezone")
            options["batch_records"] = settings.number("recs_per_batch", BulkLoad.batch_records)
            options["batch_characters"] = settings.number("chars_per_batch", BulkLoad.batch_characters)
            options["is_serial"] = settings.flag("serial_mode")
        if settings.problem and operation:
            # A mock may stand in for the call, so it is its operation that must stop the run.
            operation.settings.refuse(f"{entity.name!r} can't be read: {settings.problem}")
        return (BulkLoad if is_bulk else WizardWrite)(**options, role="call")


class IntegrationStudio(FormReader):
    """The Salesforce connector's activities."""

    payload = "batches"
    endpoints = {"salesforce": {NO_EFFECT: "Server host, Sandbox, User Name, Password, Security Token"}}
    # A query's two fields are hidden, and so have no labels.
    labels: ClassVar = {
        "query": "query-string",
        "where": "where-clause",
        "object": "Select the Object Reference",
        "external_id": "External ID",
        "insert_null_values": "Insert null values",
    }

    def read_activity(self, form: ActivityForm) -> Activity | None:
        if form.adapter != "salesforce":
            return None
        settings = form.read(self.labels)
        options: dict[str, Any] = {"query": _soql(settings.answer("query"), settings.text("where"))}
        if root := form.schema_root("output" if options["query"] else "input"):
            options["describe"] = partial(from_studio, root, is_request=not options["query"])
        if options["query"]:
            options["include_deleted"] = settings.answer("query").get("showDeleted") is True
            return form.activity(SalesforceQuery, form.role, seen=True, strict=False, **options)
        options["insert_null_values"] = settings.flag("insert_null_values")
        match settings.answer("object"), settings.answer("external_id"):
            case str(name), {"field": str(field)}:
                options |= {"object_name": name, "external_id": field}
            case str(name), _:
                options["object_name"] = name
        return form.activity(SalesforceWrite, form.role, seen=True, strict=False, **options)


def _is_salesforce(entity: Entity) -> bool:
    if entity.type == "WebServiceCall":
        return entity.settings.flag("salesforce_wizard_object")
    return entity.type.startswith("Salesforce")


def _encoding(wizard: StoredSettings, role: str) -> str:
    return wizard.text("file_encoding") or wizard.text(f"{role}_encoding")


def _failure_email(options: StoredSettings) -> str:
    if any(key.startswith("target_records") and key != _FAILURE_EMAIL for key in options):
        options.refuse("a wizard's success and failure files, and its e-mail on success, aren't simulated")
    email_id = options.text(_FAILURE_EMAIL)
    return email_id and f"m.{email_id}"


def _columns(settings: StoredSettings) -> tuple[tuple[int, str], ...]:
    """A field is stored as its name and its traits, joined by ampersands."""
    positions = settings.text("source_column_indices").split(",")
    names = [field.partition("&")[0] for field in settings.text("target_fields").split("|")]
    if len(positions) != len(names) or not all(names) or not all(map(str.isdecimal, positions)):
        settings.refuse("the columns of its bulk load don't match their fields")
        return ()
    return tuple(zip(map(int, positions), names, strict=True))


def _soql(query: object, where: str) -> str:
    soql = text(query.get("soql", "")) if isinstance(query, dict) else ""
    where = where.strip()
    if not soql or where.upper() in ("", "WHERE"):
        return soql
    # A subquery's WHERE isn't the query's.
    outer = [token.text for token in tokenize(soql) if not token.depth]
    has_clause = " ".join(token.text for token in tokenize(where)) in " ".join(outer)
    return soql if has_clause or "WHERE" in map(str.upper, outer) else f"{soql} {where}"
