"""One table of credentials, and one of what only looks like them, go through all that the plugin puts out."""

import re

from pytest_jitterbit.secrets.classifying import digest
from tests.support.design_studio import DesignStudioExport, long_text

# Each `~` is a value of its own.
VARIABLES = [
    *(
        "password",
        "password2",
        "db_pass",
        "sf_pw",
        "signing_key",
        "SFTP_PWD_UAT",
        "password_prod",
        "ftpPasswd",
    ),
    *(
        "clientSecret",
        "APIKEY",
        "x-api-key",
        "access_token",
        "refreshToken",
        "passphrase",
        "ldap.credentials",
    ),
    *("NetSuite_Token_Key", "stripe_key", "password_oracle", "authorization", "session_id", "DBPASSWORD"),
]
SCRIPTS = [
    '$db_password = "~"; $db_password',
    '$pwd = If($env == "prod", "~", "~"); $pwd',
    '$pwd = Case($env == "a", "~", true, "~"); $pwd',
    '$secret = IfEmpty($given, Trim("~")); $secret',
    'Set("api_key", "~"); Get("api_key")',
    'keys = Dict(); keys["password"] = "~"; keys["password"]',
    'keys = Dict(); AddToDict(keys, "token", "~"); keys["token"]',
    'If(Get("jitterbit.api.request.headers.x_api_key") == "~", "yes", "no")',
    'If("~" != Trim($jitterbit.api.request.headers.x_api_key), "no", "yes")',
    'wanted = "~"; If($jitterbit.api.request.headers.x_api_key == wanted, "yes", "no")',
    'sent = Get("jitterbit.api.request.parameters.token"); If(Equal(sent, "~"), "yes", "no")',
    'mail = "~"; SendEmail("a@example.com", "b@example.com", "s", "m", "smtp", "me", mail); mail',
    'SendEmail("a@example.com", "b@example.com", "s", "m", "smtp", "me",\n"~")',
    'If(InList($jitterbit.api.request.headers.x_api_key, "~", "~") > 0, "yes", "no")',
    'If(false, AESEncryption("text", "~")); 1',
    '"Bearer ~"',
    '"Basic " + Base64Encode("bob:~")',
    '"https://bob:~@erp.example.com/in"',
    '"https://erp.example.com/in?page=1&api_key=~"',
    '"https://erp.example.com/in?sig=" + "~"',
    '"https://erp.example.com/hooks/KqZwPxVb~"',
    '"Server=erp;Pwd=~;"',
    '"grant_type=password&client_secret=~"',
    r'"{\"password\": \"~\"}"',
    "\"<ns:Password Type='text'>~</ns:Password>\"",
    "\"SELECT 1 FROM users WHERE password = '~'\"",
    '"X-Api-Key: ~"',
    '"sk_live_~"',
    '"-----BEGIN PRIVATE KEY-----\n~\n~\n-----END PRIVATE KEY-----"',
    '// $password = "~";\n1',
]
JAVASCRIPT = [
    'var login = {password: "~"}; $out = login.password;',
    'var quote = /"/; var secret = "~"; $out = secret;',
    'var token = $env == "prod" ? "~" : "~"; $out = token;',
]
SETTINGS = [
    {"httpurl": "https://bob:~@erp.example.com/a"},
    {"httpurl": "https://erp.example.com/b?token=~"},
    {"httpurl": "https://erp.example.com/c", "http_request_headers": "Authorization: Bearer ~"},
    {"httpurl": "https://erp.example.com/d", "http_request_headers": "X-Shop: ~"},
    {"httpurl": "https://erp.example.com/e?apikey=[unset{~}]"},
]
LOOK_ALIKES = {
    "gl_account": "4000-17",
    "sort_key": "created_at2",
    "primary_key": "Order1234",
    "cache_key": "rates2025",
    "partition_key": "emea2025",
    "customer_key": "CUST00123",
    "key": "Legacy_Id__c",
    "card_authorization": "Approved",
    "auth_mode": "oauth2flow",
    "token_url": "https://erp.example.com/oauth2",
    "token_type": "opaque2025",
    "page_token": "page2of9xx",
    "password_length": "128512",
    "password_reset_subject": "Reset2025",
    "secret_name": "vault2entry",
    "api_key_file": "keys2025.pem",
    "private_key": "/etc/keys/partner.pem",
    "bypass": "warehouse7",
    "passenger": "Lovelace1815",
    "compass": "north2east",
    "boarding_pass": "Printed",
    "author": "Shelley1818",
    "keyword": "summer2025",
    "cookie": "Shortbread",
    "signature": "Kind regards",
    "tokenizer": "unicode61",
}
SECRET = re.compile("Zq[0-9a-f]{6}Vw", re.IGNORECASE)
CONFTEST = """
import re
import pytest

@pytest.fixture(autouse=True)
def routes(jitterbit):
    jitterbit.http.post(re.compile(".*"))
"""
FAILING = """
import pytest

@pytest.mark.jitterbit(project="Orders.jpk")
def test_all(jitterbit):
    for name in jitterbit.project.operations:
        print(dict(jitterbit.run(name).variables))
    for script in jitterbit.project.components.all_scripts():
        print(script.source)
    assert jitterbit.effects == {}
"""


def filled(text, place):
    first, *rest = text.split("~")
    return first + "".join(f"Zq{digest(f'{place} {at}', 6)}Vw7kT{each}" for at, each in enumerate(rest))


def vault(folder):
    export = DesignStudioExport(folder)
    names = [*VARIABLES, "vault", "carried", *LOOK_ALIKES]
    for name in names:
        value = LOOK_ALIKES.get(name) or filled("~", name)
        export.entity("ProjectVariable", name, value=value, hide_value=int(name == "vault"))
    read = "".join(f'$v{at} = "is " + Get("{name}");\n' for at, name in enumerate(names))
    export.operation("Read", export.script("Read all", read))
    scripts = [re.sub(r"([^;\n]|;(?! )|\n(?!1))+$", r"$out = (\g<0>)", each) for each in SCRIPTS]
    scripts = [f"<trans>{each}</trans>" for each in scripts]
    scripts += [f"<javascript>{each}</javascript>" for each in JAVASCRIPT]
    for at, code in enumerate(scripts):
        script = export.entity("Script", f"Code {at}", long_text("script", filled(code, at)))
        export.operation(f"Script {at}", script)
    carrier = {"httpurl": "https://erp.example.com/f", "http_request_headers": "X-Api-Key: [carried]"}
    for at, settings in enumerate([*SETTINGS, carrier]):
        own = {name: filled(value, f"setting {at}") for name, value in settings.items()}
        form = export.transformation(
            f"Form {at}", {"json$pw$": filled('"~"', f"form {at}")}, target_type_id=17
        )
        export.operation(f"Send {at}", form, export.target(f"Post {at}", "HTTP", http_verb=2, **own))
    return export


def test_no_credential_is_in_any_output_and_no_look_alike_is_missing(pytester):
    export = vault(pytester.path)
    stored = set(SECRET.findall("".join(export.files.values())))
    operations = ["Read", *(f"Script {at}" for at in range(len(SCRIPTS + JAVASCRIPT)))]
    operations += [f"Send {at}" for at in range(len(SETTINGS) + 1)]
    assert export.pack().name == "Orders.jpk" and len(stored) == 72

    def run(*options, exit_code=0):
        result = pytester.runpytest_inprocess("-p", "no:cacheprovider", *options)
        assert result.ret == exit_code
        return result.stdout.str()

    def read(pattern):
        return "".join(path.read_text(encoding="utf-8") for path in pytester.path.glob(pattern))

    route = "given: {http: {method: POST, url: '*'}}"
    cases = "".join(f"  {name}: {{run: {name}, {route * name.startswith('Send')}}}\n" for name in operations)
    pytester.makefile(".jitterbit.yaml", test_own=f"project: Orders.jpk\ncases:\n{cases}")
    pytester.mkdir("python").joinpath("conftest.py").write_text(CONFTEST, encoding="utf-8")
    pytester.makepyfile(**{"python/test_all": FAILING})
    pytester.makeini("[pytest]")

    reports = ("--junitxml=junit.xml", "--jitterbit-report=page.html", "--jitterbit-cov-xml=coverage.xml")
    outputs = {"the terminal": run("python", "-vv", "--showlocals", *reports, exit_code=1)}
    outputs |= {"JUnit": read("junit.xml"), "the page": read("page.html")}
    outputs["the description"] = run("--jitterbit-describe=Orders.jpk")
    outputs["generated cases"] = run("--jitterbit-project=Orders.jpk", "--jitterbit-generate=t") + read("t/*")
    outputs["an update"] = run("test_own.jitterbit.yaml", "--jitterbit-update") + read("test_own.*")
    run("t", "test_own.jitterbit.yaml")
    pytester.makepyfile(test_none="def test_nothing(): pass")
    mutate = ("--jitterbit-project=Orders.jpk", "--jitterbit-mutate", "--jitterbit-report=edits.html")
    edits = run("test_none.py", "-v", *mutate) + read("edits.html")

    assert "changed constant" in edits
    assert {name: found for name, text in outputs.items() if (found := SECRET.findall(text))} == {}
    assert SECRET.findall(edits + read("coverage.xml")) == []
    lost = {
        name: [each for each in LOOK_ALIKES.values() if each not in text] for name, text in outputs.items()
    }
    assert lost == {name: [] for name in outputs}
