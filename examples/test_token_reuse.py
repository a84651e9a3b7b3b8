"""Log in once, and share the token through the cloud cache until it expires."""

# Without the -1, every read would renew the entry, and the cache would outlive the token.
AUTHORIZE = """
$token = ReadCache("token", -1);
If(IsNull($token),
  If(!RunOperation("<TAG>operation:Log in</TAG>"), RaiseError(GetLastError()))
);
"""


def test_the_token_is_reused_for_an_hour(jitterbit, frozen_clock):
    project = jitterbit.project
    shop = project.http("Shop", "https://shop.test")
    token = project.variable_endpoint("token")
    project.operation("Log in", shop.post("login"), token.write(), 'WriteCache("token", $token, 3600);')
    project.operation("Fetch", AUTHORIZE, shop.get("orders", headers={"Authorization": "Bearer [token]"}))
    jitterbit.http.post("https://shop.test/login", body="first")
    jitterbit.http.post("https://shop.test/login", body="second")
    orders = jitterbit.http.get("https://shop.test/orders", json=[])

    for minutes in (0, 59, 1):
        frozen_clock.advance(minutes=minutes)
        jitterbit.run("Fetch")

    sent = [call.request.headers["Authorization"] for call in orders.calls]
    assert sent == ["Bearer first", "Bearer first", "Bearer second"]
