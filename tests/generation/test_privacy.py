"""Generated files are committed, so they hold none of the export's credentials, logins or addresses."""

from pytest_jitterbit.secrets.classifying import alias_of
from tests.support.design_studio import long_text

PRIVATE = [
    *("hunter2-stored", "jo.bloggs", "ops@corp.test", "boss@corp.test", "dev@corp.test", "admin@corp.test"),
    *("k3y-in-header", "k3y-in-script", "k3y-in-mapping", "k3y-in-query", "pa55-in-url", "url-login"),
]


def test_nothing_private_reaches_a_file_or_the_report(export, generate):
    for name, value in {"db_password": PRIVATE[0], "ftp_user": PRIVATE[1], "notify": PRIVATE[2]}.items():
        export.entity("ProjectVariable", name, value=value)
    org = export.entity("SalesforceConnector", "admin@corp.test")
    find = export.entity(
        "SalesforceQuery", "Find", long_text("query_string", "SELECT Id FROM Lead"), connector_id=org
    )
    script = """$api_key = "k3y-in-script";
        $all = $db_password + " " + $ftp_user + " " + $notify + " " + $api_key;
        WriteToOperationLog($all); $to = Dict(); $to["dev@corp.test"] = 1;
        If($who == "dev@corp.test", RaiseError("no"));
        SendEmail("a@example.com", "dev@corp.test", "Hi", $all);
        SfLookup("<TAG>Salesforce Orgs/admin@corp.test</TAG>", "SELECT Id FROM Lead")"""
    login = export.transformation("Login", {"json$password$": '"k3y-in-mapping"'}, target_type_id=17)
    post = export.target(
        "Post",
        "HTTP",
        http_verb=2,
        httpurl="https://url-login:pa55-in-url@shop.example.com/in?apikey=k3y-in-query",
        http_request_headers="X-Shop: k3y-in-header\nAuthorization: Bearer [db_password]",
    )
    mail = export.entity(
        "EmailMessage", "Done", send_to="Boss <boss@corp.test>, [notify]", subject="For dev@corp.test"
    )
    export.operation("Send", export.script("Start", script), find, login, post, success_message_id=mail)

    suite = generate("-v")

    assert [each for each in PRIVATE if each in suite.text + suite.report] == []
    assert [each["to"] for each in suite.typical["emails"]] == [
        alias_of("dev@corp.test"),
        f"Boss <{alias_of('boss@corp.test')}>, {alias_of('ops@corp.test')}",
    ]
    assert suite.typical["requests"][0]["headers"]["X-Shop"].startswith("invented-")
    assert "{{any}}" not in suite.text and "****" not in suite.text


def test_keys_and_addresses_in_urls_texts_and_cache_keys_stay_out(export, generate):
    export.entity("ProjectVariable", "erp", value="Server=erp;Pwd=k3y-in-variable")
    script = '$form = "a=1&client_secret=k3y-in-form"; $db = $erp; $seen = ReadCache("for dev@corp.test")'
    urls = (
        "https://example.com/hooks/k3yKqZwPxVbRtYmLnHdGaJsU",
        "https://example.com/users/ops@corp.test/mail",
    )
    for number, url in enumerate(urls):
        post = export.target(f"Post {number}", "HTTP", http_verb=2, httpurl=url)
        export.operation(f"Send {number}", export.script(f"Start {number}", script + '; "body"'), post)

    suite = generate("-v")

    assert len(suite.files) == 2
    assert [each for each in ("k3y", "corp.test") if each in suite.text + suite.report] == []
    assert "https://example.com/hooks/invented-key-" in suite.text
    assert f"https://example.com/users/{alias_of('ops@corp.test')}/mail" in suite.text
