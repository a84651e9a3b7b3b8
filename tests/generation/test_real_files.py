"""--jitterbit-samples: the user's own files, and the pairs of a debug log."""

import json
import re
import shutil

import pytest

from tests.generation.conftest import Generated
from tests.support.design_studio import long_text
from tests.support.manual import ROOT

OPTION = "--jitterbit-samples=samples"
ORDER = {"order-id": "A-1007", "country": "se", "lines": [{"sku": "BOLT-8", "quantity": 4}]}
TIDIED = ORDER | {"country": "SE"}


@pytest.fixture
def sample(pytester):
    def write(name, content):
        path = pytester.path / "samples" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=2) if isinstance(content, dict | list) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture
def dispatch(pytester):
    return shutil.copy(ROOT / "examples/studio/Dispatch.json", pytester.path)


@pytest.fixture
def load(rows):
    rows(["sku", "state"], {"code": "sku", "next": 'If(state == "Closed", "archive", "send")'})


@pytest.fixture
def stock(export):
    database = export.source("Stock", "Database")
    tables = f'<InputStructure sourceId="{database}">{long_text("DbTables", "stock,")}</InputStructure>'
    rules = {"[]": "[]", "a": "sku", "b": "boxes + boxes", "c": 'If(IsNull(site), "none", site)'}
    target = export.document("a", "b", "c")
    count = export.transformation("Count", rules, target=target, body=tables, source_type_id=3)
    export.operation("Report", database, count, export.target("Out", file_name="out.csv"))


def written(case):
    [text] = (each for files in case["expect"]["files"].values() for each in files.values() if each)
    return text.splitlines()


def edited(pytester, old, new):
    text = (pytester.path / "Dispatch.json").read_text("utf-8")
    (pytester.path / "New.json").write_text(text.replace(old, new), "utf-8")
    return "New.json"


def run(pytester, *options):
    return pytester.runpytest_inprocess("-p", "no:cacheprovider", *options)


def test_a_file_is_referred_to_and_its_records_are_steered(generate, load, sample):
    sample("Load in.csv", "BOLT-8,Open\nNUT-8,Waiting\n")

    suite = generate(OPTION)

    assert list(suite.given["files"]["Load in"].values()) == [{"file": "../samples/Load in.csv"}]
    assert written(suite.cases["typical data"]) == ["BOLT-8,send", "NUT-8,send"]
    assert written(suite.cases["state is Closed"]) == ["BOLT-8,send", "NUT-8,archive"]
    assert "Open" not in suite.text
    assert "The data is real" in suite.text
    assert "hold real data" in suite.report
    assert suite.is_complete


@pytest.mark.parametrize(
    "name", ["load_IN.txt", "Load in (1).csv", "Load in/monday.dat", "Load.csv", "Load_0412.csv", "any.csv"]
)
def test_a_file_fits_by_its_name_its_folder_a_filter_or_its_columns(generate, load, rows, sample, name):
    rows(["sku", "site", "bin"], {"code": "sku"}, name="Count")
    sample(name, "BOLT-8,Open\n")

    assert f"{name}: from 'Load in' in 'Load'\n" in generate(OPTION).report


def test_files_that_fit_nothing_or_twice_are_named_and_not_used(generate, load, rows, sample):
    rows(["sku", "site"], {"code": "sku"}, name="Count")
    sample("both.csv", "BOLT-8,Open\n")
    sample("notes.txt", "Hello")
    sample(".DS_Store", b"\0\1")

    suite = generate(OPTION)

    assert "both.csv: it fits 'Count in' in 'Count' and 'Load in' in 'Load'." in suite.report
    assert "notes.txt: it fits no source." in suite.report
    assert "DS_Store" not in suite.report
    assert "BOLT" not in suite.text


def test_a_long_file_is_cut_for_the_search_and_run_whole_once(generate, load, sample):
    sample("Load in.csv", "".join(f"BOLT-{number},Open\n" for number in range(40)))
    sample("Load in/broken.csv", "BOLT-1,Open,and more\n")

    cases = generate(OPTION).cases

    assert len(written(cases["typical data"])) == 10
    assert len(written(cases["all of Load in.csv"])) == 40
    assert cases["the data of Load in/broken.csv"]["expect"]["status"] == "Error"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_changed_file_keeps_its_encoding(export, generate, load, sample, encoding):
    sample("Load in.csv", '"Pipé, 8",Open\r\nNUT,Open\r\n'.encode(encoding))

    cases = generate(OPTION).cases

    # The target writes Latin-1, which is shown so.
    for name in ("typical data", "state is Closed"):
        assert written(cases[name])[0].startswith('"Pip\\xe9, 8",')


def test_a_file_that_is_only_copied_is_steered_for_the_operation_that_reads_it(
    export, generate, rows, sample
):
    load = rows(["sku", "state"], {"next": 'If(state == "Closed", "archive", sku)'})
    inbox = export.source("Inbox", "FTP", file_name="in.csv")
    export.operation("Fetch", inbox, export.target("Copy", file_name="Load_1.csv"), success_operation_id=load)
    sample("monday.csv", "BOLT-8,Open\n")

    [file] = generate(OPTION).cases["state is Closed"]["given"]["files"]["Inbox"].values()

    assert file == {"file": "../samples/monday.csv", "delimited_by": ",", "with_values": {"1/2": "Closed"}}


def test_invented_data_covers_what_a_file_lacks(generate, rows, sample):
    rows(["sku", "note"], {"code": "sku", "note": "note"})
    sample("Load in.csv", "BOLT-8,\n")

    assert all(line.split(",")[1] for line in written(generate(OPTION).cases["invented data"]))


@pytest.mark.parametrize(
    "content",
    [
        "sku,boxes,site\n0047,2,Oslo\n0048,3,\n",
        "\ufeffSKU;Boxes;Site\r\n0047;2;Oslo\r\n\r\n0048;3;NULL\r\n".encode("utf-16-le"),
        "sep=;\nStock;;\n\nsku;boxes;site\n0047;2;Oslo\n0048;3;\n",
        [{"sku": "0047", "boxes": 2, "site": "Oslo"}, {"sku": "0048", "boxes": 3, "site": None}],
        '<rows><stock sku="0047" boxes="2" site="Oslo"/><stock sku="0048" boxes="3"/></rows>',
        "<r><s><sku>0047</sku><boxes>2</boxes><site>Oslo</site></s><s><sku>0048</sku><boxes>3</boxes></s></r>",
    ],
)
def test_a_database_gets_rows_in_any_format(generate, stock, sample, content):
    sample("export.dat", content)

    assert written(generate(OPTION).cases["typical data"]) == ["0047,4,Oslo", "0048,6,none"]


def test_rows_that_lack_a_column_are_named(generate, stock, sample):
    sample("Stock.csv", "sku,boxes\n0047,2\n")

    assert "Stock.csv: it is for 'Stock' in 'Report', but has no column site." in generate(OPTION).report


def test_a_number_with_a_comma_is_not_guessed_at(generate, stock, sample):
    sample("Stock.csv", "sku;boxes;site\n0047;1,250;Oslo\n")

    assert "Stock.csv has '1,250' under 'boxes', which may be a number" in generate(OPTION).report


def test_a_credential_in_a_file_reaches_no_case(export, generate, sample):
    login = export.source("Login", "HTTP", http_verb=0, httpurl="https://example.com/login")
    script = f'reply = JSONParser(ReadFile("s.{login}")); $sent = reply["access_token"] + reply["plan"]'
    export.running("Go", script)
    sample("Login.json", {"access_token": "s3cr3tT0kenValue99", "plan": "/gold"})

    suite = generate(OPTION)

    assert re.fullmatch(r"invented-credential-\w+/gold", suite.typical["variables"]["sent"])
    assert "s3cr3t" not in suite.text


def test_xml_is_steered(export, generate, sample):
    rules = {"[]": "[order$line.]", "a": 'If(order$line.kind == "gift", "free", order$line.price$)'}
    price = export.transformation("Price", rules, target=export.document("a"), source_type_id=4)
    export.operation(
        "Load", export.source("In", file_name="*.xml"), price, export.target("Out", file_name="b")
    )
    lines = '<line kind="sale"><price>12.50</price></line><line kind="loan"><price>7.00</price></line>'
    sample("a.xml", f'<?xml version="1.0"?>\n<order xmlns="urn:o">{lines}</order>')

    assert written(generate(OPTION).cases["kind is gift"]) == ["12.50", "free"]


def test_a_file_that_stops_the_run_is_named_and_no_stand_in_hides_it(pytester, export, sample):
    source = export.document("sku", "note", escape_sequences=1)
    copy = export.transformation(
        "Copy", {"[]": "[]", "a": "note"}, source=source, target=export.document("a")
    )
    export.operation(
        "Load", export.source("In", file_name="*.csv"), copy, export.target("Out", file_name="b")
    )
    sample("In.csv", "BOLT,a\\nb\n")

    suite = Generated(pytester, export.pack().name, OPTION, exit_code=1)

    assert "Load: With the data of In.csv, the run stops:" in suite.report


def test_generating_again_keeps_the_samples_and_outlives_them(pytester, export, generate, load, sample):
    path = sample("Load in.csv", "BOLT-8,Open\n")
    first = generate(OPTION).text

    assert generate().text == first
    path.rename(path.with_name("Load_1.csv"))
    assert generate().text.count("Load_1.csv") == first.count("Load in.csv")
    shutil.rmtree(path.parent)
    gone = run(pytester, f"--jitterbit-project={export.pack().name}", "--jitterbit-generate=cases")
    gone.stderr.fnmatch_lines(["*generated with the samples in *samples, which is gone*"])
    suite = Generated(pytester, export.pack().name, "--jitterbit-samples=")
    assert "samples" not in suite.text
    assert suite.passes("--jitterbit-update")
    assert suite.passes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "*--jitterbit-samples is for --jitterbit-generate or *"),
        (["--jitterbit-project=Dispatch.json", "--jitterbit-generate=cases"], "*no folder of samples at *"),
    ],
)
def test_the_option_needs_a_command_and_a_folder(pytester, dispatch, options, message):
    result = run(pytester, OPTION, *options)

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])


def test_a_logged_pair_expects_the_platforms_output_and_no_update_changes_it(generate, dispatch, sample):
    sample("Tidy order_input.json", ORDER)
    output = sample("Tidy order_output.json", "\ufeff" + json.dumps(dict(reversed(TIDIED.items()))))
    suite = generate(OPTION, path=dispatch)

    output.write_text(json.dumps(ORDER))

    case = suite.cases["Tidy order gives what the platform logged"]
    assert case["expect"] == {"logged": {"Tidy order": "../samples/Tidy order_output.json"}}
    for options in ([], ["--jitterbit-update"], []):
        result = suite.run(*options)
        result.assert_outcomes(passed=len(suite.cases) - 1, failed=1)
        result.stdout.fnmatch_lines(["*Tidy order_output.json > country: expected *se*, got *SE*"])


def test_a_pair_inside_the_chain_is_given_by_a_mock(pytester, dispatch, sample):
    for night, price in (("monday", 9.5), ("tuesday", 99)):
        sample(f"{night}/Item to reply_input", {"items": [{"key": "A-1", "value": "ZX81", "Price": 9.5}]})
        sample(f"{night}/Item to reply_output", {"order": "A-1", "tracking": "ZX81", "price": price})

    result = Generated(pytester, dispatch, OPTION).run("-k", "logged")

    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["FAILED*logged in tuesday*"])


def test_a_global_that_fills_a_field_is_taken_from_the_log(generate, dispatch, sample):
    sample("Booking to item_input.json", {"tracking": "ZX81", "price": 12.5})
    sample("Booking to item_output.json", {"items": [{"key": "A-1007", "value": "ZX81", "Price": 12.5}]})

    case = generate(OPTION, path=dispatch).cases["Booking to item gives what the platform logged"]

    assert "A-1007" in case["run"]["body"]


def test_a_logged_pair_of_text_ignores_only_line_ends(generate, load, sample):
    sample("Load rows_input.csv", "BOLT-8,Closed\n")
    output = sample("Load rows_output.csv", "BOLT-8,archive\r\n")
    suite = generate(OPTION)

    output.write_text("BOLT-8,archive \n")

    assert not suite.passes()


def test_a_pair_follows_a_renamed_transformation(pytester, generate, dispatch, sample):
    sample("Tidy order_input.json", ORDER)
    sample("Tidy order_output.json", TIDIED)
    sample("Gone_output.json", TIDIED)
    generate(OPTION, path=dispatch)

    suite = generate(path=edited(pytester, "Tidy order", "Clean order"))

    assert [name for name in suite.cases if "logged" in name] == [
        "Clean order gives what the platform logged"
    ]
    assert "Gone_output.json: no step is named 'Gone'." in suite.report


def test_an_output_with_no_input_is_named(generate, dispatch, sample):
    sample("Tidy order_output.json", TIDIED)

    assert "no file has what that was given" in generate(OPTION, path=dispatch).report


@pytest.mark.parametrize("options", [[], [OPTION]], ids=["invented", "real"])
def test_the_studio_example_is_generated_and_compared(pytester, generate, dispatch, sample, options):
    sample("order.json", ORDER)
    edited(pytester, "ToUpper(", "ToLower(")

    suite = generate(*options, path=dispatch)
    compare = ["--jitterbit-compare=Dispatch.json", *options]
    same = run(pytester, "--jitterbit-project=Dispatch.json", *compare)
    changed = run(pytester, "--jitterbit-project=New.json", *compare, "--jitterbit-keep=kept")

    assert suite.is_complete
    assert not suite.passes("--jitterbit-project=New.json")
    assert (same.ret, changed.ret) == (0, 1)
    changed.stdout.fnmatch_lines(["*transformation 'Tidy order'", "*international: false -> true*"])
    [kept] = pytester.path.glob("kept/*.yaml")
    assert ('"../samples/order.json"' in kept.read_text("utf-8")) == bool(options)
    assert run(pytester, "kept").ret == 0
    assert run(pytester, "kept", "--jitterbit-project=Dispatch.json").ret == 1


@pytest.mark.parametrize("options", [[], [OPTION]], ids=["invented", "real"])
def test_the_studio_example_is_audited(pytester, dispatch, sample, options):
    sample("order.json", ORDER)
    careless = edited(pytester, '"defaultValue": false, "value": true', '"defaultValue": false')

    sound = run(pytester, "--jitterbit-audit=Dispatch.json", *options)
    flawed = run(pytester, f"--jitterbit-audit={careless}", "-v", *options)

    assert (sound.ret, flawed.ret) == (0, 1)
    flawed.stdout.fnmatch_lines(["*silent-failure*"])
    # Where invented data shows a flaw as well, its case keeps the real data off the page.
    assert "{file: samples/order.json}" not in flawed.stdout.str()


def test_the_audit_names_a_file_on_which_the_project_fails(pytester, dispatch, sample):
    sample("Request.json", '{"order-id": "A-1", "lines": [')

    result = run(pytester, "--jitterbit-audit=Dispatch.json", OPTION)

    result.stdout.fnmatch_lines(["*With the data of Request.json, it fails: The source isn't valid JSON*"])
