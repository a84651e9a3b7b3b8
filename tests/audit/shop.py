"""The parts from which the audit's tests build a project, with a bug or with its repair."""

from tests.support.check import Export, step
from tests.support.design_studio import long_text

RECORDS = "root$transaction.response$body$queryResponse$result$records."


class Shop(Export):
    def http(self, name, method, path, **settings):
        add = self.source if method == "GET" else self.target
        url = f"https://shop.example.com/{path}"
        return add(
            name,
            "HTTP",
            http_method=method,
            http_verb={"GET": 0, "POST": 2}.get(method, 7),
            httpurl=url,
            **settings,
        )

    def mail(self):
        return self.entity("EmailMessage", "Alert", send_to="ops@example.com", subject="It went wrong")

    def nightly(self):
        return self.entity("Schedule", "Nightly", frequency_once_time="02:00")

    def mapping(self, name, columns, mappings, **layout):
        """From a CSV file with these columns, to one with a column for each mapping."""
        layouts = {"source": self.document(*columns), "target": self.document(*mappings, **layout)}
        return self.transformation(name, {"[]": "[]", **mappings}, **layouts)

    def each_row(self, name, columns, script, source=None, **settings):
        """An operation that runs a script for each row of a file on a server."""
        source = source or self.source(f"{name} in", "FTP", file_name="in.csv")
        return self.operation(
            name, source, self.mapping(f"{name} rows", columns, {"done": script}), **settings
        )

    def sending(self, name, text, target, **settings):
        return self.operation(name, self.script(f"{name} text", text), target, **settings)

    def query(self, soql, name):
        return self.entity("SalesforceQuery", name, long_text("query_string", soql), connector_id=self.org)

    @property
    def org(self):
        if "_org" not in vars(self):
            self._org = self.entity("SalesforceConnector", "CRM")
        return self._org

    def each_record(self, name, soql, script):
        """An operation that runs a script for each record of a query. A field is written as `@Name`."""
        record = f"{RECORDS}{soql.split('FROM ')[1].split()[0]}$"
        rules = {"[]": f"[{RECORDS}]", "done": script.replace("@", record)}
        mapping = self.transformation(
            f"{name} records", rules, target=self.document("done"), source_type_id=14
        )
        return self.operation(name, self.query(soql, f"{name} query"), mapping)

    def saving(self, name, action, mappings, columns=(), source=None, **settings):
        """An operation that writes accounts, from a file's columns or else from globals."""
        verb, kind = action.lower().replace("insert", "create"), f"Salesforce{action}"
        record = f"root$transaction.body${verb}$Account."
        key = {"external_id_field": "Code__c"} if action == "Upsert" else {}
        save = self.entity(kind, f"{name} call", salesforce_object="Account", connector_id=self.org, **key)
        rules = {f"{record}{field}$": script for field, script in mappings.items()}
        rules |= {f"[{record}]": "[]"} if columns else {}
        layout = self.document(*columns) if columns else None
        request = self.transformation(f"{name} request", rules, source=layout, target_type_id=12)
        first = [source or self.source(f"{name} in", "FTP", file_name="in.csv")] if columns else []
        response = step("TRANSFORMATION", "735d2200-fbcd-4502-8cb6-981ecc50cb0f")
        steps = *first, request, step("WEBSERVICECALL", "shared"), response
        return self.operation(name, *steps, salesforce_wizard_guid=save, **{"chunk_size": 200} | settings)
