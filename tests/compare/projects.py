"""Projects whose one argument is what a test edits."""


def prices(shop, mapping, name="Price"):
    source = shop.source("In", "FTP", file_name="in.csv")
    price = shop.mapping(name, ("sku", "qty"), {"sku": "sku", "total": mapping})
    target = shop.target("Out", "FTP", file_name="out.csv")
    shop.operation("Send prices", source, price, target, schedule_id=shop.nightly())


def posting(shop, script):
    shop.sending("Post", script, shop.http("Shop", "POST", "orders"))


def handing_over(shop, mappings):
    """One operation writes a temporary file, and another sends it on."""
    first, second = mappings
    source = shop.source("In", "FTP", file_name="in.csv")
    stage = shop.mapping("Stage", ("sku", "qty"), {"sku": "sku", "qty": first})
    send = shop.mapping("Send", ("sku", "qty"), {"sku": second, "qty": "qty"})
    staged, out = (
        shop.source("Staged", file_name="staged.csv"),
        shop.target("Out", "FTP", file_name="out.csv"),
    )
    sending = shop.operation("Sending", staged, send, out)
    shop.operation(
        "Staging", source, stage, shop.target("Stage", file_name="staged.csv"), success_operation_id=sending
    )
