"""Text formats, which Design Studio calls documents."""

from ...model.transformation import Field, Structure
from ..structures import VALUE_TYPES, delimited, value_type
from .entities import Entity


def read_document(entity: Entity) -> Structure:
    settings = entity.settings
    settings.choice("format_type_id", {"2": "delimited"})
    if settings.flag("fixedfield", "edifact") or len(entity.element.findall("Structure//Segment")) != 1:
        settings.refuse("only delimited text with one kind of record is simulated")
    # The wizard marks every field as required, even one that it leaves empty on success.
    by_wizard = settings.flag("salesforce_wizard_object")
    fields = []
    for field in entity.element.iterfind("Structure/Segment/Fields/Field"):
        name, type_name = field.get("name", ""), field.get("type") or "String"
        if type_name.lower() not in VALUE_TYPES:
            settings.refuse(f"its field {name} has the unknown type {type_name}")
        if field.get("format") or field.get("fixWidth") == "true":
            settings.refuse(f"the format or width of its field {name} isn't simulated")
        required = field.get("required") in ("1", "true") and not by_wizard
        fields.append(Field(name, value_type(type_name), field.get("default", ""), required))
    delimiter = entity.element.find("Delimiter")
    return delimited(entity.name, settings, "" if delimiter is None else delimiter.get("value", ""), fields)
