"""Times records upserted into an org and queried back, through operations, at growing sizes."""

from time import process_time

from pytest_jitterbit import Chunking, Csv, Harmony

FIELDS = ("Code__c", "Name", "Phone", "BillingCity")


def round_trip(count):
    rows = "".join(f"A{n},Account {n},555-{n},Oslo\n" for n in range(count))
    mappings = {name: name for name in FIELDS}
    with Harmony() as jitterbit:
        project = jitterbit.project
        crm, data = project.salesforce("CRM"), project.temporary_storage()
        request = project.transformation("Request", source=Csv(*FIELDS), target="records", mappings=mappings)
        response = project.transformation("Response", source="records", target="csv", mappings=mappings)
        project.operation(
            "Push", data.read("in.csv"), request, crm.upsert("Account", "Code__c"), chunking=Chunking(200)
        )
        query = crm.query(f"SELECT {', '.join(FIELDS)} FROM Account WHERE LastModifiedDate = TODAY")
        project.operation("Pull", query, response, data.write("out.csv"))
        jitterbit.salesforce()
        jitterbit.agents.write("in.csv", rows)

        start = process_time()
        jitterbit.run("Push")
        middle = process_time()
        assert jitterbit.run("Pull").agent.files["out.csv"].decode() == rows
        return middle - start, process_time() - middle


if __name__ == "__main__":
    round_trip(10)
    for count in (10_000, 100_000, 200_000):
        push, pull = round_trip(count)
        each = (push + pull) / count * 1e6
        print(
            f"{count:7,} records: upsert {push:.2f} s, query {pull:.2f} s, {each:.0f} microseconds a record"
        )
