import pytest

from pytest_jitterbit import ScriptError, ScriptFailedError, SoapFault, UnsupportedError, explore

CRM = '"<TAG>Salesforce Orgs/CRM</TAG>"'


@pytest.fixture
def org(jitterbit):
    org = jitterbit.salesforce(jitterbit.project.salesforce("CRM"))
    [fjord] = org.add("Account", [{"Name": "Fjord, [EU]"}])
    org.add("Contact", [{"LastName": "Berg", "AccountId": fjord, "DoNotCall": True}, {"LastName": "Dahl"}])
    return org


@pytest.mark.parametrize(
    ("soql", "expected"),
    [
        ("SELECT lastname, Id FROM Contact ORDER BY LastName DESC", "Dahl"),
        ("SELECT Account.Name FROM Contact WHERE LastName = '[who]'", "Fjord, [EU]"),
        ("SELECT LastName FROM Contact WHERE Account.Name = 'Fjord, [EU]'", "Berg"),
        ("SELECT DoNotCall FROM Contact", "true"),
        ("SELECT CreatedDate FROM Contact", "2025-01-06T09:00:00.000Z"),
        ("SELECT COUNT() FROM Contact", "2"),
        ("SELECT MAX(LastName) FROM Contact", "Dahl"),
        ("SELECT Id FROM Lead", None),
    ],
)
def test_a_look_up(jitterbit, org, soql, expected):
    assert jitterbit.evaluate(f"SfLookup({CRM}, $soql)", {"soql": soql, "who": "Berg"}) == expected


def test_all_records_by_position_and_by_name(jitterbit, org):
    script = f'rows = SfLookupAll({CRM}, "SELECT LastName, Account.Name FROM Contact");'
    assert jitterbit.evaluate(script + "rows") == [["Berg", "Fjord, [EU]"], ["Dahl", None]]
    assert jitterbit.evaluate(script + 'rows[0]["Account.Name"]') == "Fjord, [EU]"


def test_all_records_to_a_file(jitterbit, org):
    target = jitterbit.project.temporary_storage().write("out.csv").tag
    script = f'$n = SfLookupAllToFile({CRM}, "SELECT LastName, Account.Name FROM Contact", "{target}")'
    jitterbit.project.operation("Dump", script)

    run = jitterbit.run("Dump")

    assert (run.variables["n"], run.agent.files["out.csv"]) == (2, b'Berg,"Fjord, [EU]"\nDahl,\n')


def test_a_cached_look_up_asks_once_in_a_chain(jitterbit, org):
    look_up = f'SfCacheLookup({CRM}, "SELECT LastName FROM Contact")'
    assert [jitterbit.evaluate(f"{look_up} + {look_up}") for _ in range(2)] == ["BergBerg"] * 2
    call = {"name": "SfCacheLookup", "endpoint": "CRM", "action": "query", "object": "Contact"}
    assert jitterbit.effects["calls"] == [call | {"query": "SELECT LastName FROM Contact"}] * 2


def test_logging_in_and_the_time(jitterbit, org):
    timestamp = "GetSalesforceTimestamp($Salesforce.ServerURL, $Salesforce.SessionID)"

    assert jitterbit.evaluate(f"If(SalesforceLogin({CRM}), {timestamp})") == "2025-01-06 09:00:00"
    assert jitterbit.evaluate(f'SetSalesforceSession({CRM}, "s", "u"); {timestamp}') == "2025-01-06 09:00:00"
    assert (
        jitterbit.evaluate(f'LoginToSalesforceAndGetTimeStamp({CRM}, "Europe/Oslo")') == "2025-01-06 10:00:00"
    )
    assert "INVALID_SESSION_ID" in jitterbit.evaluate(f"If(IsNull({timestamp}), GetLastError())")
    with pytest.raises(ScriptFailedError, match="needs"):
        jitterbit.evaluate(f'SetSalesforceSession({CRM}, "", "u")')


@pytest.mark.jitterbit(timezone="America/Chicago", now="2025-01-06T15:00:00Z")
def test_the_time_is_in_the_orgs_zone(jitterbit, org):
    assert jitterbit.evaluate(f"LoginToSalesforceAndGetTimeStamp({CRM})") == "2025-01-06 09:00:00"


def look_ups(jitterbit, soql):
    target = jitterbit.project.temporary_storage().write("out.csv").tag
    calls = [f'{name}({CRM}, "{soql}")' for name in ("SfLookup", "SfCacheLookup", "SfLookupAll")]
    return [*calls, f'SfLookupAllToFile({CRM}, "{soql}", "{target}")']


def test_no_records_are_null_and_no_error(jitterbit, org):
    for call in look_ups(jitterbit, "SELECT Id FROM Lead"):
        assert jitterbit.evaluate(f"If(IsNull({call}), GetLastError())") == ""


def test_a_failed_call_is_null_and_the_script_goes_on(jitterbit, org):
    jitterbit.mock("CRM", side_effect=SoapFault("SERVER_UNAVAILABLE"))
    for call in (*look_ups(jitterbit, "SELECT Id FROM Account"), f"LoginToSalesforceAndGetTimeStamp({CRM})"):
        assert jitterbit.evaluate(f"If(IsNull({call}), GetLastError())") == "SERVER_UNAVAILABLE"


def test_exploration_fails_a_look_up_which_is_not_remembered():
    seen = set()

    def scenario(jitterbit):
        jitterbit.salesforce(jitterbit.project.salesforce("CRM")).add("Lead", [{"Company": "Bay"}])
        look_up = f'SfCacheLookup({CRM}, "SELECT Company FROM Lead")'
        seen.add(jitterbit.evaluate(f'IfNull({look_up}, "none") + " " + {look_up}'))

    explore(scenario, faults=["salesforce"])

    assert seen == {"Bay Bay", "none Bay"}


@pytest.mark.parametrize("soql", ["SELECT account.name FROM Contact", "SELECT toLabel(Name) FROM Contact"])
def test_a_mock_of_the_endpoint_answers_logins_and_look_ups(jitterbit, soql):
    jitterbit.project.salesforce("CRM")
    mock = jitterbit.mock("CRM", [{"Account.Name": "Bay"}])

    assert jitterbit.evaluate(f'If(SalesforceLogin({CRM}), SfLookup({CRM}, "{soql}"))') == "Bay"
    assert [call.args for call in mock.call_args_list] == [("login",), (soql,)]
    assert [(call["name"], call["action"]) for call in jitterbit.effects["calls"]] == [
        ("SalesforceLogin", "login"),
        ("SfLookup", "query"),
    ]


def test_a_login_that_fails_gives_false():
    seen = set()

    def scenario(jitterbit):
        jitterbit.salesforce(jitterbit.project.salesforce("CRM"))
        seen.add(jitterbit.evaluate(f'If(SalesforceLogin({CRM}), "in", GetLastError())'))

    explore(scenario, faults=["salesforce"])

    assert seen == {"in", "'SalesforceLogin' failed: The connection to Salesforce failed."}


@pytest.mark.parametrize(
    "call",
    [
        f'SfLookup({CRM}, "SELECT Id FROM Lead")',
        f"SalesforceLogin({CRM})",
        'GetSalesforceTimestamp("u", "s")',
    ],
)
def test_without_an_org_the_test_stops(jitterbit, call):
    jitterbit.project.salesforce("CRM")
    with pytest.raises(UnsupportedError, match=r"(?s)jitterbit.salesforce\(.*jitterbit.mock\("):
        jitterbit.evaluate(f"Eval({call}, 0)")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (f'SfLookup({CRM}, "SELECT FROM Lead")', ScriptError, "SOQL isn't valid"),
        (f'SfLookupAll({CRM}, "SELECT (SELECT Id FROM Contacts) FROM Account")', UnsupportedError, "child"),
        ('SfLookup("CRN", "SELECT Id FROM Lead")', UnsupportedError, "no such endpoint. Did you mean 'CRM'"),
        ('SfLookup("Shop", "SELECT Id FROM Lead")', ScriptError, "isn't a Salesforce endpoint"),
    ],
)
def test_eval_hides_none_of_our_limits(jitterbit, org, call, error, message):
    jitterbit.project.database("Shop")
    with pytest.raises(error, match=message):
        jitterbit.evaluate(f"Eval({call}, 0)")
