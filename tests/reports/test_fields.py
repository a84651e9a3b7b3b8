"""`--jitterbit-fields`."""

import csv
import io
import re

import pytest

from pytest_jitterbit import Csv, Invoke, Project
from pytest_jitterbit.plugin.hooks import import_everything
from pytest_jitterbit.reports.fields import as_csv, field_rows
from tests.support.check import Export


@pytest.fixture
def project():
    return Project(variables={"Company": "ACME-7"})


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def rows_of(project):
    return {row["Field"]: row for row in table(as_csv(field_rows(project)))}


def origins(project):
    return {name: row["Comes from"] for name, row in rows_of(project).items()}


def send(project, mappings, *before, source=None, columns=("a", "b", "c"), **more):
    """An operation that maps the columns of In to a file on a server."""
    step = project.transformation("Map", source=Csv(*columns), target="csv", mappings=mappings, **more)
    source = source or project.ftp("P").read("in.csv", name="In")
    return project.operation("Send", *before, source, step, project.ftp("P").write("out.csv", name="Out"))


@pytest.mark.parametrize(
    ("mapping", "comes_from", "keys", "conditions"),
    [
        ("a", "In: a", "", ""),
        ('a + "-" + b', 'In: a, b | constant: "-"', "", ""),
        ("x = a; x = b; WriteToOperationLog(c); x", "In: b", "", ""),
        ("Left(a, 5)", "In: a", "", ""),
        ("If(a > 1, b, 0)", "In: b | constant: 0", "", "In: a"),
        ("x = b; If(a, x = c); x", "In: c, b", "", "In: a"),
        ("Case(a, 1, b, c)", "In: c | constant: 1", "", "In: a, b"),
        ("IfEmpty(a, b)", "In: a, b", "", ""),
        ("x = {a, b}; x[1]", "In: b", "", ""),
        ("d = Dict(); AddToDict(d, a, b); d[c]", "In: b", "In: c, a", ""),
        ("x = 0; y = 0; While(c, y = x; x = a); y", "In: a | constant: 0", "", ""),
        ('Set("kept", a); Get("kept")', "In: a", "", ""),
        ('RegExMatch(a, "(.)", "first"); $first', "In: a", "", ""),
        ("$company", "project variable: Company", "", ""),
        ("$other", "unset: $other", "", ""),
        ("Now()", "function: Now", "", ""),
        ("// a", "nothing: its mapping gives no value", "", ""),
        (
            'DBLookup("Stock", "SELECT qty FROM bins WHERE id = " + a)',
            "look-up in database: bins.qty",
            "In: a",
            "",
        ),
        ('DBExecute("Stock", "SELECT id, qty FROM bins")[0][1]', "look-up in database: bins.qty", "", ""),
    ],
)
def test_what_a_mapping_is_made_of(project, mapping, comes_from, keys, conditions):
    project.database("Stock")
    send(project, {"out": mapping})

    row = rows_of(project)["out"]

    assert (row["Comes from"], row["Looked up by"], row["Depends on"]) == (comes_from, keys, conditions)


PLACES = {
    "file": lambda p: (p.temporary_storage().write("x.csv"), p.temporary_storage().read("*.csv")),
    "variable": lambda p: (p.variable_endpoint("v").write(), p.variable_endpoint("V").read()),
    "previous": lambda p: (p.temporary_storage().write("x.csv"), p.previous_target()),
}


@pytest.mark.parametrize("place", PLACES)
def test_columns_are_followed_by_position_as_a_run_reads_them(jitterbit, place):
    project = jitterbit.project
    target, source = PLACES[place](project)
    stage = project.transformation(
        "Stage", source=Csv("id", "name"), target="csv", mappings={"a": "id", "b": "name"}
    )
    project.operation("Get", project.ftp("P").read("in.csv", name="In"), stage, target, on_success="Send")
    send(project, {"first": "a", "second": "b"}, source=source, columns=("b", "a"))
    jitterbit.mock("In", return_value="ID,NAME")

    assert jitterbit.run("Get").operations[-1].steps[-1].input.strip() == "NAME,ID"
    assert origins(project) == {"first": "In: name", "second": "In: id"}


def test_a_column_past_the_end_comes_from_nothing(project):
    files = project.local_storage()
    project.operation(
        "Write", project.transformation("One", target="csv", mappings={"a": "1"}), files.write("x")
    )
    send(project, {"out": "c"}, source=files.read("x"))

    assert origins(project) == {"out": "nothing: column 3 isn't written"}


def test_a_dictionary_is_followed_from_the_operation_that_fills_it(project):
    mappings = {"x": "$reps[name] = code"}
    fill = project.transformation("Keep", source=Csv("name", "code"), target="csv", mappings=mappings)
    project.operation("Fill", project.ftp("P").read("reps.csv", name="Reps"), fill)
    project.script("Tidy", "ArgumentList(text); Trim(text)")
    send(project, {"rep": 'RunScript("Tidy", $reps[a])'}, Invoke("Fill"), conditions={"": "b > 0"})

    assert rows_of(project)["rep"] == {
        "Folder": "",
        "Operation": "Send",
        "System": "ftp",
        "Target": "Out (out.csv)",
        "Field": "rep",
        "Comes from": "Reps: code",
        "Looked up by": "In: a | Reps: name",
        "Depends on": "In: b",
        "Through": "$reps > Trim > script Tidy > Map",
    }


def test_a_global_holds_what_its_own_caller_put_there(project):
    shop = project.http("Shop", "https://example.com")
    for name in ("Accounts", "Orders"):
        body = project.transformation(
            f"{name} body", target="json", mappings={f"json${name}$item.id$": "$id"}
        )
        project.operation(f"Post {name}", body, shop.post("/[id]"))
        mappings = {"x": f'$id = key; If(new, RunOperation("Post {name}"))'}
        each = project.transformation(
            f"Each of {name}", source=Csv("key", "new"), target="csv", mappings=mappings
        )
        project.operation(f"Get {name}", project.ftp("P").read(name, name=name), each)
    project.operation("Main", Invoke("Get Accounts"), Invoke("Get Orders"))

    assert [
        (row["Field"], row["Comes from"], row["Depends on"]) for row in table(as_csv(field_rows(project)))
    ] == [
        ("Accounts[].id", "Accounts: key", "Accounts: new"),
        ("[id] in the url", "Accounts: key", "Accounts: new"),
        ("Orders[].id", "Orders: key", "Orders: new"),
        ("[id] in the url", "Orders: key", "Orders: new"),
    ]


def test_what_an_asynchronous_operation_sets_does_not_come_back(project):
    project.operation("Aside", "$x = 1")
    send(project, {"out": "$x"}, Invoke("Aside", asynchronous=True))

    assert origins(project) == {"out": "unset: $x"}


def test_a_global_is_carried_from_one_record_to_the_next(project):
    send(project, {"before": "$last", "keep": "$last = a; 1"})

    assert origins(project)["before"] == "In: a"


def test_a_response_is_an_origin(project):
    post = project.http("Shop", "https://example.com").post(name="Create")
    reply = project.transformation("Reply", source="json", target="csv", mappings={"id": "json$order$id$"})
    project.operation("Main", '"{}";', post, reply, project.database("Stock").insert("orders"))

    assert origins(project) == {"(all the data)": 'constant: "{}"', "id": "response of Create: order.id"}


def test_what_scripts_send_has_rows_too(project):
    project.database("Stock")
    mail = project.email("Alert", to="ops@example.com", body="[who] of [company]")
    script = f"""$who = a; SendEmailMessage("{mail.tag}"); SendSystemEmail("ops", b, "text");
        DBExecute("Stock", "DELETE FROM bins WHERE id = " + c); 1"""
    send(project, {"out": script})

    assert origins(project) == {
        "[who] in the body": "In: a",
        "subject": "In: b",
        "DBExecute": 'In: c | constant: "DELETE FROM bins WHERE id = "',
        "out": "constant: 1",
    }


def test_long_chains_and_cycles_are_followed(project):
    project.operation("Step 0", "$x = 7", on_success="Step 1")
    for number in range(1, 1000):
        project.operation(
            f"Step {number}", "$x = $x", on_success=f"Step {number + 1}" if number < 999 else "Send"
        )
    project.script("Again", 'If($more, RunScript("Again"); RunOperation("Send")); $x')
    send(project, {"out": 'RunScript("Again")'})

    assert origins(project) == {"out": "constant: 7"}


def test_it_opens_in_excel_with_no_formula_and_no_credential(project):
    mappings = {
        "=cmd": "a",
        "-1": "a",
        "Straße": '$api_password = "hunter2-Xy77"; $api_password',
        "z": '"a\nb"',
    }
    send(project, mappings)

    data = as_csv(field_rows(project))

    assert data.startswith(b"\xef\xbb\xbf")
    assert data.count(b"\n") == data.count(b"\r\n") == 5
    assert [row["Field"] for row in table(data)] == ["'=cmd", "'-1", "Straße", "z"]
    assert b"hunter2" not in data


def test_the_option_prints_nothing_else(pytester):
    import_everything()
    pytester.makeconftest("print('noise')")
    export = Export(pytester.path)
    export.operation("Café", export.script("Text", '"é"'), export.target("Out", "FTP", file_name="a.txt"))
    export.pack()

    result = pytester.runpytest_subprocess("--jitterbit-fields=Orders.jpk")

    assert result.ret == 0
    (row,) = table((pytester.path / "stdout").read_bytes())
    assert (row["Operation"], row["Comes from"]) == ("Café", 'constant: "é"')


def test_the_option_knows_the_functions_of_the_platform(pytester):
    """In a process of its own, where no run has loaded them."""
    export = Export(pytester.path)
    export.script("Name", '"Ada"')
    caller = export.script("Text", 'RunScript("<TAG>Scripts/Name</TAG>")')
    export.operation("Send", caller, export.target("Out", "FTP", file_name="a.txt"))
    export.pack()

    pytester.runpytest_subprocess("--jitterbit-fields=Orders.jpk")

    (row,) = table((pytester.path / "stdout").read_bytes())
    assert row["Comes from"] == 'constant: "Ada"'


def test_the_map_goes_on_the_page_alone_or_beside_a_comparison_and_an_audit(pytester, request):
    export = request.config.rootpath / "examples/exports/orders"
    fields, page = f"--jitterbit-fields={export}", pytester.path / "report.html"
    trying = [f"--jitterbit-{name}={export}" for name in ("project", "compare", "audit")]

    assert pytester.runpytest_inprocess(fields, *trying).ret == pytest.ExitCode.USAGE_ERROR
    for others, views in (((), {"fields"}), (trying, {"comparison", "audit", "fields"})):
        pytester.runpytest_subprocess(fields, *others, f"--jitterbit-report={page}")
        assert set(re.findall(r'<section id="(\w+)"', text := page.read_text(encoding="utf-8"))) == views
        assert "<dt>" in text


def test_an_export_that_cannot_be_read_is_a_usage_error(pytester):
    import_everything()
    result = pytester.runpytest_inprocess("--jitterbit-fields=gone.jpk")

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*gone.jpk*"])
