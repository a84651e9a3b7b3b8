"""An API answers at once and saves the order later. The caller is told 202, but only 7 KB is saved."""

import json

import pytest

from pytest_jitterbit import Invoke

ORDER = {"lines": [{"sku": f"A-{number}", "quantity": 1} for number in range(300)]}


def post_order(jitterbit, put, get):
    project = jitterbit.project
    project.operation("Save", get, project.ftp("Archive").write("order.json"))
    project.operation(
        "Accept",
        project.api().request(),
        put,
        Invoke("Save", asynchronous=True),
        '$jitterbit.api.response.status_code = 202; $jitterbit.api.response = "Accepted";',
    )

    reply = jitterbit.call_api("Accept", "POST", json=ORDER)

    assert (reply.status_code, reply.text) == (202, "Accepted")
    assert reply.run["Save"].status == "Success"
    return jitterbit.remote("Archive").files["order.json"]


@pytest.mark.jitterbit_truncation("order", kept=7168)
def test_a_variable_endpoint_cuts_the_order(jitterbit):
    order = jitterbit.project.variable_endpoint("order")

    assert len(post_order(jitterbit, order.write(), order.read())) == 7168


def test_a_file_share_hands_over_all_of_it(jitterbit):
    share = jitterbit.project.file_share("Share")

    saved = post_order(jitterbit, share.write("new.json"), share.read("new.json"))

    assert json.loads(saved) == ORDER
