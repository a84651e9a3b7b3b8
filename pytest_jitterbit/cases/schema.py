"""The JSON Schema of case files, for editors. To renew the one that ships, run this module."""

import json
from pathlib import Path

from ..grammar.parts import Schema
from .format import FILE

SHIPPED = Path(__file__).with_name("jitterbit.schema.json")


def schema_text() -> str:
    definitions: Schema = {}
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A pytest-jitterbit case file",
        **FILE.schema(definitions),
        "definitions": definitions,
    }
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    SHIPPED.write_text(schema_text(), encoding="utf-8", newline="\n")
