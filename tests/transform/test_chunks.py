import json

import pytest

from pytest_jitterbit import Chunking, Csv, Status

FIVE = "1\n2\n3\n4\n5\n"


@pytest.fixture
def chunked(jitterbit):
    def run(chunking, mappings, target="csv", source=None, data=FIVE, to=None, **variables):
        project = jitterbit.project
        step = project.transformation("T", source=source or Csv("n"), target=target, mappings=mappings)
        read, write = project.variable_endpoint("in").read(), project.variable_endpoint("out").write()
        project.operation("Op", read, step, to or write, chunking=chunking)
        return jitterbit.run("Op", {"in": data, "count": 0, **variables})

    return run


@pytest.mark.jitterbit_hazard("chunk-variables", expected=False)
def test_one_thread_keeps_every_change(chunked):
    run = chunked(Chunking(2), {"n": "n", "count": "++$count", "place": "SourceInstanceCount()"})
    assert run.variables["out"] == "1,1,1\n2,2,2\n3,3,1\n4,4,2\n5,5,1\n"
    assert run.variables["count"] == 5


@pytest.mark.jitterbit_hazard("chunk-variables")
def test_only_the_first_threads_changes_survive(chunked):
    run = chunked(Chunking(2, threads=2), {"n": "$seen[Length($seen)] = n", "count": "++$count"}, seen=[])
    assert run.variables["out"] == "1,1\n2,2\n3,1\n4,2\n5,3\n"
    assert (run.variables["count"], run.variables["seen"]) == (3, ["1", "2", "5"])
    assert "Changes to $count, $seen were lost" in run.hazards[0].message


@pytest.mark.jitterbit_hazard("chunk-variables", expected=False)
def test_threads_that_change_nothing_lose_nothing(chunked):
    assert chunked(Chunking(1, threads=3), {"n": "n + $count"}).variables["out"] == "10\n20\n30\n40\n50\n"


def test_a_tree_is_split_and_put_together_again(chunked):
    mappings = {"json$first$": "json$rows$item#1.", "json$rows$item.": "json$rows$item. * 2"}
    run = chunked(Chunking(2), mappings, "json", "json", '{"rows": [1, 2, 3]}')
    assert json.loads(run.variables["out"]) == {"first": 1, "rows": [2, 4, 6]}


def test_a_connector_is_called_once_for_each_chunk(jitterbit, chunked):
    call = jitterbit.project.connector("CRM").call("Upsert")
    upsert = jitterbit.mock(call)
    chunked(Chunking(3), {"id": "Int(n)"}, "records", to=call)
    assert [[record["id"] for record in each.args[0]] for each in upsert.call_args_list] == [
        [1, 2, 3],
        [4, 5],
    ]


@pytest.mark.jitterbit_hazard("chunk-variables")
def test_a_response_is_handled_on_the_thread_of_its_request(jitterbit):
    project = jitterbit.project
    request = project.transformation("Request", source=Csv("n"), target="records", mappings={"n": "n"})
    response = project.transformation(
        "Response", source="records", target="csv", mappings={"n": "$done += n"}
    )
    call = project.connector("CRM").call("Upsert")
    jitterbit.mock(call, side_effect=lambda records: records)
    read, write = project.variable_endpoint("in").read(), project.variable_endpoint("out").write()
    project.operation("Op", read, request, call, response, write, chunking=Chunking(2, threads=2))
    run = jitterbit.run("Op", {"in": FIVE})
    assert (run.variables["done"], run.variables["out"]) == ("125", "1\n12\n3\n34\n125\n")


FAILS_ON_3 = {"n": 'If(n == "3", RaiseError("bad"), n)'}


def test_a_failing_chunk_is_fatal(chunked):
    assert chunked(Chunking(2), FAILS_ON_3).status == Status.ERROR


def test_a_failing_chunk_can_be_a_warning(chunked):
    run = chunked(Chunking(2), FAILS_ON_3, **{"jitterbit.operation.chunking.warn_on_error": True})
    assert (run.status, run.variables["out"]) == (Status.SUCCESS_WITH_WARNING, "1\n2\n5\n")


def test_chunk_data_lasts_for_one_chunk(chunked):
    run = chunked(Chunking(2), {"n": 'SetChunkDataElement("all", GetChunkDataElement("all") + n)'})
    assert run.variables["out"] == "1\n12\n3\n34\n5\n"


def test_a_response_sees_the_data_of_its_own_chunk(jitterbit):
    project = jitterbit.project
    remember, recall = {"n": 'SetChunkDataElement("last", n)'}, {"last": 'GetChunkDataElement("last")'}
    request = project.transformation("Request", source=Csv("n"), target="records", mappings=remember)
    response = project.transformation("Response", source="records", target="csv", mappings=recall)
    call, write = project.connector("CRM").call("Upsert"), project.variable_endpoint("out").write()
    jitterbit.mock(call, [{"ok": True}])
    project.operation("Op", f'"{FIVE}"', request, call, response, write, chunking=Chunking(2))
    assert jitterbit.run("Op").variables["out"] == "2\n4\n5\n"


def test_a_source_after_a_call_is_chunked_afresh(jitterbit):
    project = jitterbit.project
    first = project.transformation("First", source=Csv("n"), target="records", mappings={"n": "n"})
    place = {"place": "SourceInstanceCount()"}
    second = project.transformation("Second", source=Csv("n"), target="csv", mappings=place)
    call, write = project.connector("CRM").call("Upsert"), project.variable_endpoint("out").write()
    jitterbit.mock(call)
    read = project.variable_endpoint("in").read()
    project.operation("Op", '"1"', first, call, read, second, write, chunking=Chunking(3))
    assert jitterbit.run("Op", {"in": FIVE}).variables["out"] == "1\n2\n3\n1\n2\n"


def test_a_target_of_one_record_makes_a_request_for_each_chunk(jitterbit, chunked):
    post = jitterbit.project.http("Shop", "https://shop.test").post("orders")
    sent = jitterbit.mock(post)
    chunked(Chunking(1), {"json$n$": "n"}, "json", to=post)
    assert [json.loads(each.args[0])["n"] for each in sent.call_args_list] == ["1", "2", "3", "4", "5"]


def test_a_failed_chunk_leaves_nothing_for_the_next(chunked):
    mappings = {"n": 'If(n == "3", Unmap(); RaiseError("bad"), n)'}
    run = chunked(Chunking(2), mappings, **{"jitterbit.operation.chunking.warn_on_error": True})
    assert run.variables["out"] == "1\n2\n5\n"
