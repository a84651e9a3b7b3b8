"""Integration Studio's activities, read by their labels from forms of different shapes."""

import json
import pickle
import sqlite3
from base64 import b64encode
from contextlib import closing

import pytest

from pytest_jitterbit.errors import UnsupportedError
from tests.support.design_studio import CIPHERTEXT
from tests.support.integration_studio import component, load_components, operation, rule, transformation
from tests.support.studio_forms import Choice, Picked, Plain, Secret, Table, node

URL = "https://shop.example.com/v1"
NO_AUTH = ("No Auth",)


def run_of(*components):
    """The operation Load, with the components as its steps, and the components."""
    steps = [(each["id"], each["type"]) for each in components if each["type"] != 600]
    return operation("Load", *steps), *components


def script(text):
    return component(400, "Work", scriptBody=f"<trans>{text}</trans>")


def keep(*rules, name="Keep", **keys):
    """A transformation whose rules only set variables."""
    target = {"document": {"root": node("json", *(f"f{number}" for number, _ in enumerate(rules)))}}
    listed = [rule(f"json$f{number}$", each) for number, each in enumerate(rules)]
    return component(700, name, target=target, mappingRules=listed, **keys)


# Files


@pytest.mark.parametrize(
    ("adapter", "connection", "server", "folder"),
    [
        (
            "FTP",
            {"Host": "ftp.example.com", "Username": "me", "Password": Secret("x")},
            "ftp.example.com",
            "in",
        ),
        ("File Share", {"Server and Path": r"\\files\data", "Domain": "corp"}, "files", "data/in"),
        ("File Share", {"Server": "files", "Path": "data"}, "files", "data/in"),
    ],
)
def test_files_are_moved_on_a_server(studio, shape, adapter, connection, server, folder):
    endpoint = shape.endpoint("Partner", adapter, connection)
    reading = {"Path": "in", "Get Files": "*.CSV", "Ignore Case": True, "Delete File": True}
    writing = {"Path": "in", "Filename(s)": "all.txt", "Append To File": True}
    read = shape.activity("Get", endpoint, "Read", "source", reading)
    jitterbit = studio(*run_of(endpoint, read, shape.activity("Put", endpoint, "Write", "target", writing)))
    jitterbit.remote(server).write(f"{folder}/a.csv", "new")
    jitterbit.remote(server).write(f"{folder}/all.txt", "old,")

    jitterbit.run("Load")

    assert jitterbit.remote(server).files == {f"{folder}/all.txt": b"old,new"}


def test_local_storage_is_found_by_the_tag_that_the_export_spells(studio, shape):
    disk = shape.endpoint("Disk", "Local Storage", {"Directory": "/data"})
    write = shape.activity("Put", disk, "Write", "target", {"Path": "out", "Filename(s)": "a.txt"})
    tag = f"<TAG>activity:{disk['adapterId']}/Disk/{write['functionName']}/Put</TAG>"
    work = script(f'WriteFile("{tag}", "hello")')
    jitterbit = studio(*run_of(disk, work), write, settings={"enable_local_file_location": True})

    assert jitterbit.run("Load").agent.fs.get_object("/data/out/a.txt").contents == "hello"


def test_a_choice_goes_by_its_label(studio, shape):
    scratch = shape.endpoint("Scratch", "Temporary Storage")
    answers = {"Filename(s)": "a", "End of line Type": Choice("Windows", ("Default", "Unix"))}
    jitterbit = studio(scratch, shape.activity("Put", scratch, "Write", "target", answers))
    assert jitterbit.project.components.find("Put").text.line_end == "\r\n"


def test_the_host_of_a_proxy_is_not_the_servers(studio):
    shape = Plain()
    ftp = shape.endpoint("Partner", "FTP", {"Proxy Settings": "Custom", "Host": "ftp.example.com"})
    ftp["properties"].insert(0, {"type": "group", "children": shape.form({"Host": "proxy", "Port": 8080})})
    read = studio(ftp, shape.activity("Get", ftp, "Read", "source")).project.components.find("Get")
    assert (read.server, read.unsupported) == ("ftp.example.com", "")


def test_a_label_that_a_group_repeats_is_not_taken_for_the_setting(studio):
    shape = Plain()
    scratch = shape.endpoint("Scratch", "Temporary Storage")
    read = shape.activity("Get", scratch, "Read", "source", {"Path": ""})
    read["properties"].append({"displayName": "Backup", "children": shape.form({"Path": "old"})})
    assert (
        "nothing explains its setting 'Path'"
        in studio(scratch, read).project.components.find("Get").unsupported
    )


# HTTP


@pytest.mark.parametrize("adapter", ["HTTP", "HTTP v2"])
def test_a_request_has_its_path_parameters_and_headers(studio, shape, adapter):
    shop = shape.endpoint("Shop", adapter, {"Base URL": URL, "Request Headers": Table(Accept="text/plain")})
    answers = {
        "Path": "/orders/{id}?full=1",
        "Request Parameters": Table(id="[order]", note="a b"),
        "Request Headers": Table({"X-Order": "[order]"}),
    }
    jitterbit = studio(
        *run_of(shop, script('"text"'), shape.activity("Send", shop, "PUT", "source", answers))
    )
    jitterbit.http.put(f"{URL}/orders/7")

    jitterbit.run("Load", variables={"order": 7})

    [(request, _)] = jitterbit.http.calls
    assert (request.url, request.body) == (f"{URL}/orders/7?full=1&note=a+b", b"text")
    assert (request.headers["Accept"], request.headers["X-Order"]) == ("text/plain", "7")


@pytest.mark.parametrize(
    "stored",
    [
        [{"key": "A", "value": "1", "id": 4}, {"key": "", "value": ""}],
        {"A": 1},
        {"rows": [{"Name": "A", "Value": "1"}]},
        [["A", "1"]],
        [[{"name": "name", "value": "A"}, {"name": "value", "value": "1"}]],
        "A: 1\n",
    ],
)
def test_a_table_may_be_stored_in_many_ways(studio, stored):
    shop = Plain().endpoint("Shop", "HTTP v2", {"Base URL": URL})
    get = Plain().activity("Get", shop, "GET", "source", {"Request Headers": stored})
    found = studio(shop, get).project.components.find("Get")
    assert (found.headers, found.unsupported) == ({"A": "1"}, "")


@pytest.mark.parametrize(
    "keys",
    [
        {"rows": [{"name": "A", "value": "1"}]},
        {"properties": [{"name": "name", "value": ["A"]}, {"name": "value", "value": ["1"]}]},
        {"children": [{"name": "name", "value": "A"}, {"name": "value", "value": "1"}]},
        {"children": [{"name": "A", "value": "1"}]},
    ],
)
def test_rows_that_are_stored_beside_the_value_are_not_lost(studio, keys):
    shop = Plain().endpoint("Shop", "HTTP v2", {"Base URL": URL})
    get = Plain().activity("Get", shop, "GET", "source")
    get["properties"] = [{"name": "h", "displayName": "Request Headers", "multiple": True, **keys}]
    assert studio(shop, get).project.components.find("Get").headers == {"A": "1"}


@pytest.mark.parametrize(
    ("kind", "answers", "query", "header"),
    [
        ("No Auth", {"Bearer Token": Secret("[key]")}, "", None),
        ("Bearer Token", {"Bearer Token": Secret("[key]")}, "", "Bearer k1"),
        ("Bearer Token", {"Bearer Token": Secret(CIPHERTEXT)}, "", "Bearer stored-credential"),
        (
            "Basic Auth",
            {"Username": "me", "Password": Secret("[key]")},
            "",
            f"Basic {b64encode(b'me:k1').decode()}",
        ),
        ("API Key", {"Key": "Authorization", "Value": "[key]"}, "", "k1"),
        (
            "API Key",
            {"Key": "k", "Value": "[key]", "Add To": Choice("Query Params", ("Header",))},
            "?k=k1",
            None,
        ),
    ],
)
def test_authorization(studio, shape, kind, answers, query, header):
    connection = {"Base URL": URL, "Authorization": Choice(kind, ("OAuth 2.0",)), **answers}
    shop = shape.endpoint("Shop", "HTTP v2", connection)
    jitterbit = studio(*run_of(shop, shape.activity("Get", shop, "GET", "source")))
    jitterbit.http.get(URL)

    jitterbit.run("Load", variables={"key": "k1"})

    [(request, _)] = jitterbit.http.calls
    assert (request.url, request.headers.get("Authorization")) == (URL + query, header)


@pytest.mark.parametrize("token", ["hunter2", Secret("hunter2"), "[key{hunter2}]"])
def test_a_stored_credential_is_never_kept(tmp_path, shape, token):
    shop = shape.endpoint("Shop", "HTTP v2", {"Base URL": URL, "Bearer Token": token})
    project = load_components(tmp_path, shop, shape.activity("Get", shop, "GET", "source"))
    assert "Authorization" in project.components.find("Get").headers
    assert b"hunter2" not in pickle.dumps(project)


def own_schemas(as_xml):
    """Two guesses at HTTP v2's own, with the paths of a request's and a response's fields."""
    if as_xml:
        headers = node("headers", "name", "value", MX="unbounded")
        request = node("request", headers, "body", "multipart")
        response = node("response", "statusCode", headers, "body", "timing")
        schemas = [{"root": each, "O": {"contentType": "xml"}} for each in (request, response)]
        return schemas, "request$", "headers.name$", "response$", "headers#1.value$", "body$"
    headers = node("headers*", "key", "value")
    request = node("json", node("request", node("root", headers, "body", "multipart")))
    response = node(
        "json", node("response", node("responseItem", "statusCode", headers, "responseContent", "timing"))
    )
    paths = "json$request$root$", "headers$item.key$", "json$response$responseItem$"
    return [{"root": request}, {"root": response}], *paths, "headers$item#1.value$", "responseContent$"


def with_own_schemas(studio, as_xml, mapped=(), read=()):
    (request, response), sent, name, got, header, body = own_schemas(as_xml)
    shop = Plain().endpoint("Shop", "HTTP v2", {"Base URL": URL})
    post = Plain().activity("Post", shop, "POST", "source", input=request, output=response)
    values = {name: '"X-Id"', name.rpartition(".")[0] + ".value$": "7", "body$": '"[1]"', **dict(mapped)}
    build = transformation(None, None, [rule(sent + path, value) for path, value in values.items()])
    paths = ["statusCode$", header, body, *read]
    jitterbit = studio(
        *run_of(shop, build, post, keep(*(f"$v{at} = {got}{each}" for at, each in enumerate(paths))))
    )
    jitterbit.http.post(URL, status=201, body="made", content_type="text/plain")
    return jitterbit


@pytest.mark.parametrize("as_xml", [False, True])
def test_mappings_run_against_the_connectors_own_schemas(studio, as_xml):
    jitterbit = with_own_schemas(studio, as_xml)

    variables = jitterbit.run("Load").variables

    [(request, _)] = jitterbit.http.calls
    assert (request.headers["X-Id"], request.body) == ("7", b"[1]")
    assert [variables[f"v{at}"] for at in range(3)] == ["201", "text/plain", "made"]


@pytest.mark.parametrize("as_xml", [False, True])
@pytest.mark.parametrize(
    ("name", "use"), [("multipart", {"mapped": {"multipart$": "1"}}), ("timing", {"read": ["timing$"]})]
)
def test_a_node_of_those_schemas_that_nothing_explains_stops_the_run(studio, as_xml, name, use):
    with pytest.raises(UnsupportedError, match=f"nothing explains '.*{name}"):
        with_own_schemas(studio, as_xml, **use).run("Load")


def test_a_generated_reply_is_the_body_and_not_its_envelope(studio, pytester, tmp_path):
    with_own_schemas(studio, as_xml=False)

    pytester.runpytest_subprocess(f"--jitterbit-project={tmp_path}/Orders.json", "--jitterbit-generate=tests")

    [suite] = pytester.path.glob("tests/*.yaml")
    routes = suite.read_text().partition("\ncases:")[0]
    assert URL in routes
    assert "responseItem" not in routes


def test_a_users_document_that_has_a_body_is_sent_whole(studio):
    shop = Plain().endpoint("Shop", "HTTP v2", {"Base URL": URL})
    post = Plain().activity("Post", shop, "POST", "source", input={"root": node("json", "title", "body")})
    jitterbit = studio(*run_of(shop, transformation(None, None, [rule("json$body$", '"hi"')]), post))
    jitterbit.http.post(URL)

    jitterbit.run("Load")

    assert json.loads(jitterbit.http.calls[0].request.body) == {"body": "hi"}


def test_a_schema_that_is_only_a_body_stops_the_run(studio):
    shop = Plain().endpoint("Shop", "HTTP v2", {"Base URL": URL})
    post = Plain().activity("Post", shop, "POST", "source", input={"root": node("json", "body")})
    with pytest.raises(UnsupportedError, match="the whole document or holds its body"):
        studio(*run_of(shop, post)).run("Load")


# Databases


@pytest.fixture
def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE stock (sku TEXT, count INTEGER)")
        connection.execute("CREATE TABLE copy (sku TEXT, count INTEGER)")
        connection.execute("INSERT INTO stock VALUES ('PEN', 2), ('PEN', 2), ('INK', 0)")
        connection.execute("INSERT INTO copy VALUES ('PEN', 9)")
        yield connection


@pytest.mark.parametrize("is_flat", [False, True])
@pytest.mark.parametrize(
    ("query", "verb", "write", "rows"),
    [
        (
            {"Select Table(s)": Picked("stock"), "Where Clause": "count > [least]", "Search": "st"},
            "Insert",
            {"Provide the Table Names Reference": "copy"},
            [("PEN", 9), ("PEN", 2), ("PEN", 2)],
        ),
        (
            {"Manual SQL": "SELECT sku, count FROM stock"},
            "Upsert",
            {"Select Table": Picked("copy"), "Update Key(s)": ["sku"]},
            [("PEN", 2), ("INK", 0)],
        ),
        ({"Table": "stock"}, "Update", {"Table": "copy", "Update Key": "sku"}, [("PEN", 2)]),
    ],
)
def test_rows_are_copied(studio, shape, database, is_flat, query, verb, write, rows):
    def table(name):
        return {
            "root": node("__flat__" if is_flat else name, "sku", node("count", T="integer"), MX="unbounded")
        }

    erp = shape.endpoint("ERP", "Database", {"Driver Type": Choice("ODBC", ("JDBC",)), "Driver": "Any"})
    rules = [
        rule(each, each) if is_flat else rule(f"copy.{each}$", f"stock.{each}$") for each in ("sku", "count")
    ]
    loops = [] if is_flat else [{"srcLoopPath": "stock.", "tgtLoopPath": "copy."}]
    get = shape.activity("Get", erp, "Query", "source", query, output=table("stock"))
    put = shape.activity("Put", erp, verb, "target", write, input=table("copy"))
    jitterbit = studio(*run_of(erp, get, transformation(None, None, rules, loopMappingRules=loops), put))
    jitterbit.connect("ERP", database)

    assert jitterbit.run("Load", variables={"least": 0}).status == "Success"
    assert database.execute("SELECT * FROM copy").fetchall() == rows


# APIs and Cloud Datastore


def test_an_api_echoes(studio, shape):
    api = shape.endpoint("API", "API")
    steps = shape.activity("In", api, "Request", "source"), shape.activity("Out", api, "Response", "target")
    assert studio(*run_of(api, *steps)).call_api("Load", "POST", body="ping").text == "ping"


def items(as_xml, root, *fields):
    """A guess at a schema of Cloud Datastore's, and the path of its items."""
    if as_xml:
        tree = node(root, "storageId", "page", node("record", *fields, MX="unbounded"))
        return {"root": tree, "O": {"contentType": "xml"}}, f"{root}$record."
    return {"root": node("json", "page", node("items*", *fields))}, "json$items$item."


PICKED = {
    "Select storage": Choice("Select existent storage", ("Enter storage name manually",)),
    "Select a storage": Picked("Orders"),
    "Storage name": "Left over",
}
TYPED = {
    "Select storage": Choice("Enter storage name manually", ("Select existent storage",)),
    "Select a storage": Picked("Left over"),
    "Storage name": "[storage{Orders}]",
}


@pytest.mark.parametrize("as_xml", [False, True])
@pytest.mark.parametrize("storage", [PICKED, TYPED])
def test_items_are_inserted_found_and_updated(studio, shape, storage, as_xml):
    store = shape.endpoint("Store", "Cloud Datastore", {"Access Token": Secret(CIPHERTEXT)})
    request, sent = items(as_xml, "request", "id", "key", "alternativeKey", "value")
    response, got = items(as_xml, "response", "id", "Key", "createdAt")

    def mapping(name, **fields):
        return component(
            700, name, mappingRules=[rule(f"{sent}{key}$", each) for key, each in fields.items()]
        )

    jitterbit = studio(
        *run_of(
            store,
            mapping("New", key='"A"', alternativeKey='"B"') | {"source": None},
            shape.activity("Add", store, "Insert Items", "target", storage, input=request),
            mapping("Filter", alternativeKey='"B"'),
            shape.activity("Find", store, "Query Items", "source", storage, input=request, output=response),
            mapping("Change", id=f"{got}id$", value=f"{got}Key$ + Left({got}createdAt$, 4)"),
            shape.activity("Save", store, "Update Items", "target", storage, input=request),
        )
    )
    orders = jitterbit.datastore.create_key_storage("Orders")
    orders.insert("other")

    assert jitterbit.run("Load").status == "Success"
    assert [(item.key, item.value) for item in orders] == [("other", None), ("A", "A2025")]


def test_items_are_deleted_by_key_if_the_transformations_copy_of_the_schema_has_no_id(studio):
    store = Plain().endpoint("Store", "Cloud Datastore")
    way, picked, _ = Plain().form(PICKED)
    form = [way, {"type": "group", "children": [picked]}]
    drop = Plain().activity("Drop", store, "deleteitems", "target") | {"properties": form}
    request, sent = items(False, "request", "key")
    jitterbit = studio(
        *run_of(store, transformation(None, {"document": request}, [rule(f"{sent}key$", "1")]), drop)
    )
    orders = jitterbit.datastore.create_key_storage("Orders")
    orders.insert_many([{"key": "1"}, {"key": "2"}])

    jitterbit.run("Load")

    assert [item.key for item in orders] == ["2"]


def test_a_storage_is_made_from_the_schemas_only_on_request(studio):
    store = Plain().endpoint("Store", "Cloud Datastore")
    request, sent = items(False, "request", "key", "status", node("Amount", T="double"))
    add = Plain().activity("Add", store, "Insert Items", "target", PICKED, input=request)
    rules = [rule(f"{sent}key$", '"A"'), rule(f"{sent}Amount$", "1.5")]
    components = run_of(store, transformation(None, None, rules), add)
    assert "no storage named 'Orders'" in studio(*components).run("Load").error

    jitterbit = studio(*components, overrides={"Add": {"create_storage": True}})
    jitterbit.run("Load")

    assert [(item.status, item.Amount) for item in jitterbit.datastore["Orders"]] == [("PENDING", 1.5)]


def test_a_mapped_field_that_no_storage_has_stops_the_run(studio):
    store = Plain().endpoint("Store", "Cloud Datastore")
    find = Plain().activity("Find", store, "Query Items", "source", PICKED, input=items(False, "", "key")[0])
    jitterbit = studio(*run_of(store, transformation(None, None, [rule("json$page$", "2")]), find))
    jitterbit.datastore.create_key_storage("Orders")
    with pytest.raises(UnsupportedError, match="nothing explains 'page' in its request's schema"):
        jitterbit.run("Load")


# What stops a run

FORMS = [
    ("FTP", {"Host": "h"}, "Read", "source", {"Get Files": "*"}),
    ("File Share", {"Server": "h"}, "Write", "target", {"Filename(s)": "a"}),
    ("Local Storage", {}, "Read", "source", {"Get Files": "*"}),
    ("Temporary Storage", {}, "Write", "target", {"Filename(s)": "a"}),
    ("Variable", {"Variable Name": "v"}, "Write", "target", {}),
    ("HTTP", {"Base URL": URL}, "POST", "target", {}),
    ("HTTP v2", {"Base URL": URL}, "GET", "source", {}),
    ("Database", {}, "Query", "source", {"Table": "stock"}),
    ("Database", {}, "Insert", "target", {"Table": "stock"}),
    ("API", {}, "Response", "target", {}),
    ("Cloud Datastore", {}, "Query Items", "source", PICKED),
]


@pytest.mark.parametrize("whose", ["its", "its endpoint's"])
@pytest.mark.parametrize(("adapter", "connection", "verb", "polarity", "answers"), FORMS)
def test_a_value_that_nothing_explains_stops_the_run(
    studio, shape, whose, adapter, connection, verb, polarity, answers
):
    extra = {"Throttle": "private"}
    endpoint = shape.endpoint("Other", adapter, connection | ({} if whose == "its" else extra))
    step = shape.activity("Step", endpoint, verb, polarity, answers | (extra if whose == "its" else {}))

    with pytest.raises(UnsupportedError, match=f"(?i)nothing explains {whose} setting 'Throttle") as stop:
        studio(*run_of(endpoint, step)).run("Load")

    assert "private" not in str(stop.value)


@pytest.mark.parametrize(
    ("adapter", "connection", "verb", "answers", "reason"),
    [
        (
            "HTTP v2",
            {"Base URL": URL, "Authorization": Choice("OAuth 2.0", NO_AUTH)},
            "GET",
            {},
            "of a kind that",
        ),
        ("HTTP v2", {"Base URL": URL, "Authorization": "3"}, "GET", {}, "of a kind that"),
        ("HTTP v2", {}, "GET", {"Path": "/a"}, "doesn't hold the Base URL"),
        ("HTTP v2", {"Base URL": URL}, "BULK", {}, "which HTTP method"),
        ("HTTP v2", {"Base URL": URL}, "GET", {"Method": "POST"}, "which HTTP method"),
        (
            "HTTP v2",
            {"Base URL": URL},
            "GET",
            {"Path": "a", "HTTP Activity URL": "b"},
            "which of its settings",
        ),
        ("HTTP v2", {"Base URL": URL}, "GET", {"Path": {"text": "a"}}, "unknown form"),
        ("HTTP v2", {"Base URL": URL}, "GET", {"Headers": [{"name": "A", "enabled": False}]}, "unknown form"),
        (
            "HTTP v2",
            {"Base URL": URL},
            "GET",
            {"Parameters": [["a", "1"], ["a", "2"]]},
            "two rows of one name",
        ),
        ("HTTP v2", {"Base URL": URL}, "GET", {"Additional Settings": Table(a="1")}, "nothing explains"),
        ("FTP", {"Host": "h"}, "Read", {"Transfer Type": Choice("ASCII", ("Binary",))}, "ASCII"),
        ("FTP", {"Host": "h"}, "Read", {"Append To File": True}, "nothing explains"),
        ("FTP", {"Host": "h"}, "Delete", {}, "only reading and writing"),
        ("Database", {}, "Query", {"Select Table(s)": ["a", "b"]}, "joined tables"),
        ("Database", {}, "Query", {"Table": {"name": "a", "filter": "b = 1"}}, "unknown form"),
        ("Database", {}, "Upsert", {"Table": "a"}, "update key"),
        ("Database", {}, "Delete", {"Table": "a"}, "only the activities"),
        ("API", {}, "SOAP Request", {}, "SOAP"),
        ("Cloud Datastore", {}, "Delete Storage", {"Storage": "a"}, "only the activities"),
        ("Cloud Datastore", {}, "Query Items", {"Storage": "a", "Select a storage": "b"}, "which storage"),
    ],
)
def test_what_is_not_understood_stops_the_run(studio, shape, adapter, connection, verb, answers, reason):
    endpoint = shape.endpoint("Other", adapter, connection)
    with pytest.raises(UnsupportedError, match=reason):
        studio(*run_of(endpoint, shape.activity("Step", endpoint, verb, "source", answers))).run("Load")


def test_a_key_outside_an_unseen_form_stops_the_run(studio, shape):
    api = shape.endpoint("API", "API")
    with pytest.raises(UnsupportedError, match="nothing explains its setting 'statusCode'"):
        studio(*run_of(api, shape.activity("Out", api, "Response", "target", statusCode=201))).run("Load")
