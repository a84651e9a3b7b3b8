"""The project that the tests of case files run. The frozen file of version 1 needs all of it."""

from pytest_jitterbit import Csv, Invoke, Project, Schedule


def shop():
    project = Project("Shop", {"region": "EU", "api_key": "k3y-0f-th3-sh0p"}, hidden=["api_key"])
    operation = project.operation
    ftp, temp = project.ftp("Partner"), project.temporary_storage("Staging")
    web = project.http("Web", "https://shop.example.com")
    text, out = project.variable_endpoint("text"), project.variable_endpoint("out").write(name="Keep")
    project.email("Alert", "ops@example.com", "Failed in [region]", "See the log.")
    rows = project.transformation(
        "Rows",
        source=Csv("sku", "boxes", types={"boxes": "integer"}),
        target="csv",
        mappings={"sku": "ToUpper(sku)", "units": "boxes * 12"},
    )
    inbox = ftp.read("*.csv", path="in", delete=True, name="Inbox")
    operation("Convert", inbox, rows, temp.write("out/[region].csv"), on_fail="Alert")
    operation("Archive", ftp.read("*.txt", path="old", name="Old"), out)
    operation("Legacy", temp.read("old.txt", encoding="cp1252", name="Legacy file"), out)
    operation("By day", '$day = "mon";', temp.read("[day]_*.txt", path="days/[day]", name="Daily"), out)
    operation("Echo", text.read(name="Text"), out)
    operation("Post", text.read(), web.post("orders", name="Send"), out, on_fail="Alert")
    operation("Fetch", web.get("items/[item{1}]", headers={"X-Key": "[api_key]"}, name="Get"), out)
    operation("Pull", project.connector("ERP").query("all", name="Ask"), out)
    operation("Look up", '$found = SfLookup("org", "SELECT " + $what);')
    operation("Stock", project.database("Stock").query("SELECT sku FROM dbo.stock WHERE boxes > '1'"), out)
    operation(
        "Sell", 'DBExecute("<TAG>endpoint:database/Stock</TAG>", "UPDATE stock SET boxes = boxes - 1");'
    )
    operation("Count", 'WriteCache("count", Int(ReadCache("count", -1)) + 1);')
    operation("Rate", '$rate = ReadCache("rate", -1, "env");')
    operation("Country", project.datastore("Countries").query(key="NO"), out)
    operation("Order", project.datastore("Orders").query(), out)
    operation("Fail", 'RaiseError("No such customer");', on_fail="Alert")
    operation("Parent", Invoke("Fail"), "$after = true;")
    operation("Hand over", Invoke("Echo", asynchronous=True))
    operation("Stage", '"a,1"', temp.write("handed.csv"))
    operation("Load", temp.read("handed.csv", name="Handed"), out)
    operation("Tick", "$now = String(Now());", schedule=Schedule(every_minutes=30))
    greet = '$jitterbit.api.response = "Hello, " + $jitterbit.api.request.parameters.name;'
    operation("Greet", greet, '$jitterbit.api.response.headers.X_Shop = "open";')
    operation("Mirror", project.api().request(), project.api().response())
    crm = project.salesforce("CRM")
    mappings = {"Name": "Name", "Code__c": "Code__c"}
    leads = project.transformation("Leads", source="records", target="records", mappings=mappings)
    operation("Copy", crm.query("SELECT Name, Code__c FROM Lead"), leads, crm.upsert("Account", "Code__c"))
    return project
