"""An invented Design Studio project, exported as the designer does it: with new ids and ciphertext each time.

The files in release_0_2_0 were generated from `Depot(folder, seed=1)`, so its components must stay.
"""

from base64 import b64encode
from random import Random

from tests.support.check import CIPHERTEXT, Export
from tests.support.design_studio import long_text

LOGIN = "admin@corp.test"
COLUMNS = ("sku", "quantity", "note")
MAPPINGS = {"code": "ToUpper(sku)", "size": 'If(Int(quantity) > 9, "bulk", "small")', "note": "note"}


class Depot(Export):
    def __init__(
        self, folder, seed=1, columns=COLUMNS, mappings=MAPPINGS, hour="02:00", steps=(), without=""
    ):
        """`steps` are scripts to put first in Post summary. `without` is an operation to leave out."""
        super().__init__(folder, seed)
        self.entity("ProjectVariable", "region", value=CIPHERTEXT)
        self.entity("ProjectVariable", "ledger", value="4000")
        warehouse = self.target("Warehouse", "HTTP", http_verb=2, httpurl=CIPHERTEXT)
        first = [self.script(f"Extra {number}", each) for number, each in enumerate(steps)]
        summary = self.script("Summarize", '$region + ":" + $ledger')
        post = self.operation("Post summary", *first, summary, warehouse)
        stock = self.source("Stock", "Database")
        count = f'$boxes = DBLookup("s.{stock}", "SELECT boxes FROM stock WHERE sku = \'a\'");'
        check = self.operation(
            "Check stock", self.script("Count boxes", f'{count}\nRunOperation("op.{post}")')
        )
        layouts = {"source": self.document(*columns), "target": self.document(*mappings)}
        self.operation(
            "Load orders",
            self.source("Orders", file_name="orders_*.csv"),
            self.transformation("Price orders", {"[]": "[]", **mappings}, **layouts),
            self.target("Orders", file_name="priced.txt"),
            success_operation_id=check,
            failure_message_id=self.entity("EmailMessage", "Alert", send_to="ops@example.com", subject="No"),
            **{"schedule_id": self.entity("Schedule", "Nightly", frequency_once_time=hour)} if hour else {},
        )
        org = self.entity("SalesforceConnector", LOGIN)
        query = long_text("query_string", "SELECT Id FROM Lead WHERE Status = 'Open'")
        find = self.entity("SalesforceQuery", "Find leads", query, connector_id=org)
        owner = self.script("Find owner", f'$owner = SfLookup("so.{org}", "SELECT Id FROM User")')
        if without != "Sync leads":
            self.operation("Sync leads", owner, find)
        for number in "12":
            self.operation("Tidy", self.script(f"Tidy {number}", f"$tidied = {number}"))
        self.edit(CIPHERTEXT, f"$00{b64encode(Random(seed).randbytes(12)).decode()}")

    def edit(self, old, new):
        assert any(old in each for each in self.files.values())
        self.files = {name: text.replace(old, new) for name, text in self.files.items()}
        self._index = [each.replace(old, new) for each in self._index]
        return self

    def rename(self, old, new):
        return self.edit(f'ame="{old}"', f'ame="{new}"')
