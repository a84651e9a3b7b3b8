"""How an HTTP request is put together."""

import re
from email import message_from_bytes

import pytest

from pytest_jitterbit import SimulationError


@pytest.fixture
def api(project):
    return project.http("API", "https://api.test/v1")


@pytest.fixture
def sent(org, run_steps):
    """Runs its steps, and gives the last request."""
    for method in ("GET", "POST"):
        org.http.add(method, re.compile(r"https://\w+\.test/.*"))

    def send(*steps, **variables):
        assert run_steps(*steps, variables=variables).error is None
        return org.http.calls[-1].request

    return send


@pytest.mark.parametrize(
    ("path", "url"),
    [
        ("", "https://api.test/v1"),
        ("/orders", "https://api.test/v1/orders"),
        ("HTTPS://other.test/a", "https://other.test/a"),
        ("[next]", "https://other.test/a?page=2"),
        ("go/[next]", "https://api.test/v1/go/https://other.test/a?page=2"),
    ],
)
def test_a_full_url_replaces_the_base_url(api, sent, path, url):
    assert sent(api.get(path), next="https://other.test/a?page=2").url == url


def test_a_path_parameter_is_escaped_and_leaves_the_query(api, sent, kinds):
    get = api.get("orders/{id}/[tab{lines}]", params={"id": "[id]", "lines": "all"})

    assert sent(get, id="a/b?c#{lines}").url.endswith("/orders/a%2Fb%3Fc%23%7Blines%7D/lines?lines=all")
    assert kinds() == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"path": "orders/[id]"}, "[id] in the URL of 'GET' has no value"),
        ({"path": "orders/{id}"}, "{id} in the URL of 'GET' was sent as it is"),
        ({"params": {"q": "[id]"}}, "[id] in the parameter 'q' of 'GET'"),
        ({"headers": {"X-Key": "[id]"}}, "[id] in the header 'X-Key' of 'GET'"),
    ],
)
def test_an_unset_placeholder_is_a_hazard(org, api, sent, kinds, settings, message):
    sent(api.get(**settings))

    assert kinds() == ["unset-placeholder"]
    assert message in org.hazards[0].message


def test_a_default_an_empty_value_and_braces_in_a_query_are_no_hazard(api, sent, kinds):
    sent(api.get("graph?query={name}", params={"cursor": "[cursor]", "size": "[size{}]"}), cursor="")

    assert kinds() == []


def test_other_settings_report_unset_placeholders_too(org, project, run_steps):
    org.datastore.create_key_storage("S")
    org.mock(query := project.connector("CRM").query("SELECT Id FROM Lead WHERE Name = '[lead]'"))

    run_steps(
        query,
        project.datastore("S").query(key="k[key]"),
        project.variable_endpoint("out[suffix]").write(),
        project.email("Mail", to="team@example.com", cc="[boss]", subject="[URGENT] Look"),
    )

    assert [hazard.message.split()[0] for hazard in org.hazards] == ["[lead]", "[key]", "[suffix]", "[boss]"]


@pytest.mark.parametrize(
    ("headers", "expected"), [({}, "text/csv"), ({"content-type": "text/xml"}, "text/xml")]
)
def test_a_header_comes_before_the_content_type(api, sent, headers, expected):
    request = sent('"x"', api.post(content_type="text/csv", headers=headers))

    assert request.headers["Content-Type"] == expected


def test_trailing_line_breaks_go_on_request_even_for_a_mock(org, api, sent):
    script = '$jitterbit.target.http.remove_trailing_linebreaks = $remove; "a\\nb\\r\\n\\n"'
    mock = org.mock(mocked := api.post())

    assert sent(script, api.post(), remove=False).body == b"a\nb\r\n\n"
    assert sent(script, api.post(encoding="utf-16-le"), remove=True).body == "a\nb".encode("utf-16-le")
    sent(script, mocked, remove=True)
    mock.assert_called_once_with("a\nb")


def upload(request):
    form = message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + request.body)
    [part] = form.get_payload()
    name = part.get_param("name", header="Content-Disposition")
    return name, part.get_filename(), part.get_content_type(), part.get_payload()


def test_a_form_upload_is_named_after_its_file_and_never_varies(org, api, temp, sent):
    org.agents.write("in.csv", "a,b")
    steps = (
        "$jitterbit.target.http.form_data = true",
        temp.read("in.csv"),
        api.post(content_type="text/csv"),
    )

    assert upload(sent(*steps)) == ("file", "in.csv", "application/octet-stream", "a,b")
    assert sent(*steps).body == sent(*steps).body


def test_variables_describe_a_form_upload(api, sent):
    script = """
        $jitterbit.target.http.form_data = true;
        $jitterbit.target.http.form_data.name = "report";
        $jitterbit.target.http.form_data.filename = "may.csv";
        $jitterbit.target.http.form_data.ContentType = "text/csv";
        "a,b"
    """

    assert upload(sent(script, api.post())) == ("report", "may.csv", "text/csv", "a,b")


def test_endless_redirects_stop_the_test(org, api, run_steps):
    org.http.get("https://api.test/v1", status=302, headers={"Location": "/v1"})

    with pytest.raises(SimulationError, match="redirected 100 times"):
        run_steps(api.get(), variables={"jitterbit.source.http.max_redirs": -1})
