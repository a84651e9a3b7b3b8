"""The description of an export: readable, the same until an edit, and with no secrets."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from pytest_jitterbit import Csv, Harmony, Invoke, Project, Schedule, load_project
from pytest_jitterbit.model.components import Encrypted
from pytest_jitterbit.reports.description import describe_export
from pytest_jitterbit.reports.description.writer import Writer
from pytest_jitterbit.secrets.stored import redacted
from tests.support.design_studio import CIPHERTEXT, DesignStudioExport
from tests.support.integration_studio import activity, component, endpoint, operation

EXAMPLES = Path(__file__).parents[2] / "examples/exports"
XSD = """<xs:element name="order"><xs:complexType><xs:sequence>
    <xs:element name="sku" type="xs:string"/><xs:element name="n" type="xs:int" maxOccurs="9"/>%s
    </xs:sequence></xs:complexType></xs:element>"""
EXPECTED = """\
project Orders
  variables:
    region: EU
    vault: ******** #
  hidden variables: vault
  schema files: #

operation Archive
  step 1: script Tidy

operation Send
  step 1: script Start
  step 2: source Inbox
  step 3: transformation Rows
  step 4: target Shop
  on fail: operation Archive

transformation Rows
  source: delimited
    field: sku
    field: count
  target: xml
    schema:
      order
        sku
        n (repeats, integer, int)
  mappings:
    order$n.: count
    order$sku$: Trim(sku)

script Start
  | If($region == "EU",
  |   RunOperation("<TAG>Operations/Archive</TAG>"))

script Tidy
  | $api_token = "******** #"

source Inbox
  endpoint: ftp
  function: ftp_read
  text: default encoding latin-1
  filename: *.csv
  server: (encrypted)
  as stored: #

target Shop
  endpoint: http
  function: http_write
  method: POST
  url: https://example.com/in
  headers:
    X-Key: ******** #
  as stored: #
"""


def describe(component, project):
    shown = redacted(project)
    return Writer(shown, {}).text(dict(zip(project.components, shown.components, strict=True))[component])


def orders(folder, extra_fields=""):
    export = DesignStudioExport(folder)
    export.schema("order.xsd", XSD % extra_fields)
    export.entity("ProjectVariable", "region", value="EU")
    export.entity("ProjectVariable", "vault", value="first-hidden", hide_value=1)
    archive = export.operation("Archive", export.script("Tidy", '$api_token = "first-literal"'))
    rows = export.document("sku", "count")
    sides = {"target_type_id": 4, "target_xml": "order.xsd", "targetdtd_root": "order"}
    rules = {"order$sku$": "Trim(sku)", "order$n.": "count"}
    export.operation(
        "Send",
        export.script("Start", f'If($region == "EU",\n  RunOperation("op.{archive}"))'),
        export.source("Inbox", "FTP", file_name="*.csv", locator=CIPHERTEXT, login="first-login", port=21),
        export.transformation("Rows", rules, source=rows, **sides),
        export.target(
            "Shop",
            "HTTP",
            http_verb=2,
            httpurl="https://example.com/in",
            http_request_headers="X-Key: first-header",
        ),
        failure_operation_id=archive,
    )
    return export


def edited(export, pattern, replacement):
    before = dict(export.files)
    export.files = {name: re.sub(pattern, replacement, text) for name, text in before.items()}
    assert export.files != before
    return describe_export(export.pack())


def test_a_project_reads_as_plain_text(tmp_path):
    text = re.sub("#[0-9a-f]{4}", "#", describe_export(orders(tmp_path).pack()))

    assert text == EXPECTED


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ('"EU"/>', '"US"/>'),
        ("Trim", "ToUpper"),
        (r"\*\.csv", "*.txt"),
        ("failure_operation", "success_operation"),
        ('<Field name="sku" type="String"/>(<Field[^>]*>)', r'\1<Field name="sku" type="String"/>'),
        ('Delimiter value=","', 'Delimiter value=";"'),
        ("xs:int", "xs:long"),
        ('maxOccurs="9"', 'maxOccurs="8"'),
        ("(<SCRIPT [^>]*>)(<SOURCE [^>]*>)", r"\2\1"),
        ('value="21"', 'value="22"'),
        *((f"first-{each}", f"other-{each}") for each in ("hidden", "literal", "login", "header")),
    ],
)
def test_an_edit_changes_the_text_and_shows_no_secret(tmp_path, pattern, replacement):
    export = orders(tmp_path)
    before = describe_export(export.pack())

    after = edited(export, pattern, replacement)

    assert after != before
    assert not re.search("first-|other-", before + after)


def test_exporting_again_changes_nothing(tmp_path):
    export = orders(tmp_path)
    before, ids = describe_export(export.pack()), {}

    def renewed(text):
        text = re.sub(r"0{8}-[-\d]{27}", lambda found: ids.setdefault(found[0], str(uuid4())), text)
        return text.replace(CIPHERTEXT, "$00YW5vdGhlciBzYWx0").replace("<Header ", '<Header Modified="2" ')

    export.files = {
        renewed(name): renewed(text).replace("\n", "\r\n") for name, text in reversed(export.files.items())
    }
    export._index = [*map(renewed, reversed(export._index))]

    assert describe_export(export.pack()) == describe_export(export.save()) == before


def studio(folder, *, suffix="", service="Orders", called="first", password="$00Zmlyc3Qgc2FsdA==", **noise):
    answers = {"service": {"value": service}, "key": {"value": password, "widgetHint": "password"}}
    listed = [
        endpoint("Scratch", "erp", host="example.com", password=password),
        activity("Post", "erp", "target", answers, **noise),
        component(777, "Call", operationId=called),
        operation("Main", ("post", 500), ("call", 777), **noise),
        *(operation(name, ("post", 500)) for name in ("First", "Second")),
    ]
    text = json.dumps({"project": {"name": "Orders", "components": listed[:: -1 if suffix else 1]}})
    path = folder / "Orders.json"
    path.write_text(
        re.sub('"(scratch|post|call|main|first|second)"', rf'"\1{suffix}"', text), encoding="utf-8"
    )
    return describe_export(path)


def test_a_setting_that_no_reader_understands_still_counts(tmp_path):
    before = studio(tmp_path)

    assert before == studio(tmp_path, suffix="-2", password="$00b3RoZXIgc2FsdA==", modifiedOn=5, checksum="9")
    assert len({before, studio(tmp_path, service="Quotes"), studio(tmp_path, called="second")}) == 3


def test_components_that_share_a_name_are_told_apart(export):
    first, second = (export.script("Twin", text) for text in "12")
    export.operation("Main", first)

    assert describe_export(export.pack()) != edited(export, f'contentId="{first}"', f'contentId="{second}"')


def test_a_large_or_endless_schema_shows_what_is_used(tmp_path):
    text = describe_export(orders(tmp_path, '<xs:element ref="order"/><xs:element name="note"/>').pack())

    assert "      order\n        sku\n        n (repeats, integer, int)\n        ... and 2 that no" in text


def test_a_damaged_schema_costs_only_its_own_lines(tmp_path):
    text = describe_export(orders(tmp_path, '<xs:element name="note" type="Gone"/>').pack())

    assert "the rest of the schema can't be read: the export doesn't hold the type Gone" in text
    assert "order$sku$: Trim(sku)" in text


def test_a_connection_named_after_a_login_is_masked(export):
    org = export.entity("SalesforceConnector", "ann@example.com.test (2)")
    export.entity("SalesforceQuery", "Accounts", connector_id=org, query_string="SELECT Id FROM Account")
    export.script("Look", f'SfLookup("so.{org}", $q); "<TAG>Salesforce Orgs/Ann@example.com.test (2)</TAG>"')
    export.entity("EmailMessage", "Alert", send_to="ops@example.com")

    text = describe_export(export.pack())

    assert "ann@" not in text.lower()
    assert "SELECT Id FROM Account" in text and "ops@example.com" in text


@pytest.mark.parametrize(
    "code",
    [
        '$db_password = "%s"',
        '$ftp_user = "%s"',
        'Set("$api_key", "%s")',
        '$url = "https://ann:%s@example.com/"',
        '$url = "https://example.com/?a=1&sig=%s&b=2"',
        '$body = "grant_type=a&client_secret=%s"',
        '$url = "https://example.com/hooks/KqZwPxVbRtYmLnHd%s"',
        '$db = "Server=a;Pwd=%s;"',
        r'$body = "{\"password\": \"%s\"}"',
        """$body = '{"password": "%s"}'""",
        "$body = \"<ns:Password Type='text'>%s</ns:Password>\"",
        '$headers = "X-Api-Key: %s"',
        '$header = "Bearer %s"',
        '$x = "a1b2c3d4e5f6a7b8c9d0" + "a1b2c3d4e5%s"',
        '<javascript>var login = {password: "%s"}</javascript>',
    ],
)
def test_a_credential_in_a_script_is_masked_and_its_change_shows(code):
    def described(secret):
        project = Project()
        return describe(project.script("Log in", code % secret), project)

    assert "hunter" not in described("hunter2hunter") != described("hunter3hunter")


def test_code_that_only_handles_credentials_is_shown_whole():
    project, code = Project(), '$token = $reply; $url = "?token=" + $token + "&user=[user]";'

    assert describe(project.script("Log in", code), project) == f"script Log in\n  | {code}\n"


def test_private_values_are_known_by_their_names():
    project = Project()
    get = project.http("Shop").get("/a", params={"api_key": "hunter2", "page": "1", "token": "[token]"})
    mappings = {"json$password$": '"hunter2"', "json$user$": "$name"}
    text = describe(get, project) + describe(
        project.transformation("T", target="json", mappings=mappings), project
    )

    assert "hunter2" not in text
    assert all(each in text for each in ("page: 1", "token: [token]", "json$user$: $name"))


def test_a_long_query_has_a_line_for_each_field(export):
    fields = ", ".join(f"Field{number}__c" for number in range(20))
    export.entity("SalesforceQuery", "Accounts", query_string=f"SELECT {fields} FROM Account")

    assert "\n    |  Field7__c,\n" in describe_export(export.pack())


def test_a_project_built_in_python_can_be_described():
    project = Project()
    project.transformation("Rows", source=Csv("a"), target="csv", mappings={"b": "a"})
    project.operation("Child", "1;")
    main = project.operation(
        "Main", "$a = 1;\n$b = 2;", Invoke("Child", asynchronous=True), schedule=Schedule(weekdays=["mon"])
    )

    assert describe(main, project).splitlines() == [
        "operation Main",
        "  step 1:",
        "    | $a = 1;",
        "    | $b = 2;",
        "  step 2: operation Child, asynchronous yes",
        "  schedule: weekdays (mon)",
    ]


def test_the_record_that_it_shows_is_one_that_a_mock_can_give():
    project = load_project(EXAMPLES / "Contacts.json")
    [transformation] = (each for each in project.components if each.kind == "transformation")
    shown = re.search("a mock's record: (.*)", describe(transformation, project))[1]

    with Harmony(project=project) as jitterbit:
        output = jitterbit.transform(transformation.name, [json.loads(shown.replace('""', '"zebra"'))])

    assert output.lower().count("zebra") == shown.count('""') > 0


def test_the_option_prints_the_description_alone(pytester):
    path = orders(pytester.path).pack()
    pytester.makeconftest("print('noise'); raise ImportError")

    result = pytester.runpytest_inprocess("--jitterbit-describe", path.name)

    assert (result.ret, result.stdout.str()) == (0, describe_export(path).removesuffix("\n"))


@pytest.mark.parametrize("name", ["gone.jpk", "empty.json"])
def test_an_export_that_cannot_be_read_is_an_error(pytester, name):
    (pytester.path / "empty.json").touch()

    result = pytester.runpytest_inprocess(f"--jitterbit-describe={name}")

    assert (result.ret, result.stdout.str()) == (pytest.ExitCode.USAGE_ERROR, "")
    assert name in result.stderr.str()


@pytest.mark.skipif(not shutil.which("git"), reason="git isn't installed")
def test_git_shows_what_changed_in_a_jitterpak(tmp_path):
    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True).stdout

    export = orders(tmp_path)
    export.pack()
    (tmp_path / ".gitattributes").write_text("*.jpk diff=jitterbit\n", encoding="utf-8")
    git("init")
    git("config", "diff.jitterbit.textconv", f"'{sys.executable}' -m pytest --jitterbit-describe")
    git("add", ".")
    edited(export, r"Trim\(sku\)", '"é"')

    changed = [line for line in git("diff", "--no-color").decode().split("\n")[4:] if line[:1] in ("-", "+")]

    assert changed == ["-    order$sku$: Trim(sku)", '+    order$sku$: "é"']


def test_values_that_differ_never_read_the_same():
    values = [",", "','", '","', "", "''", " ", "\n", "\r", "\r\n", r"\n", "\x01", r"\x01", "a ", "a", "a\nb"]
    values += ["a\r\nb", "a b", "yes", True, "(encrypted)", Encrypted(), "'a '", "\ufeffa"]

    assert len({Writer(Project(variables={"v": each}), {}).heading() for each in values}) == len(values)


@pytest.mark.parametrize("pair", [("x\n", "x\r\n"), ("\n", "\r\n"), ("a: \nb", "a:\nb"), (";", "';'")])
def test_settings_that_differ_never_read_the_same(pair):
    def described(text):
        project = Project()
        return describe(project.email("Mail", "a@example.com", body=text), project)

    assert described(pair[0]) != described(pair[1])


def test_a_recipient_has_an_alias_so_that_a_change_shows():
    def described(address):
        project = Project()
        return describe(project.email(f"Tell {address}", f"Ann <{address}>"), project)

    assert "corp" not in described("ann@corp.test") != described("anne@corp.test")
