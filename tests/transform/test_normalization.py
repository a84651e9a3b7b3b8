import json

import pytest

from pytest_jitterbit import Chunking, Csv

LINES = Csv("order", "part", "price", types={"price": "integer"})
ROWS = "1,pen,2\n2,pad,5\n1,ink,3\n"
ORDER, LINE = "json$orders$item.", "json$orders$item.lines$item."
NESTED = {ORDER + "id$": "order", LINE: "part"}
TWO_ORDERS = [{"id": "1", "lines": ["pen", "ink"]}, {"id": "2", "lines": ["pad"]}]
DISABLE = "$jitterbit.transformation.disable_normalization = true"

drops_rows = pytest.mark.jitterbit_hazard("merged-records")
drops_nothing = pytest.mark.jitterbit_hazard("merged-records", expected=False)


@pytest.fixture
def run(jitterbit):
    def run(mappings, rows=ROWS, before="0", chunking=None, target="json", **description):
        project = jitterbit.project
        step = project.transformation("T", source=LINES, target=target, mappings=mappings, **description)
        read, write = project.variable_endpoint("in").read(), project.variable_endpoint("out").write()
        project.operation("Op", before, read, step, write, chunking=chunking)
        return jitterbit.run("Op", {"in": rows, "count": 0})

    return run


def output(run):
    return json.loads(run.variables["out"])


@drops_nothing
@pytest.mark.parametrize("loops", [{}, {ORDER: "", LINE: ""}])
def test_rows_that_agree_share_a_parent_wherever_they_are(run, loops):
    assert output(run(NESTED, loops=loops))["orders"] == TWO_ORDERS


@drops_rows
def test_a_duplicate_row_is_dropped(run):
    result = run(NESTED, ROWS + "1, pen ,9\n")
    assert output(result)["orders"] == TWO_ORDERS
    assert "dropped 1 row for repeating an earlier row" in result.hazards[0].message


@drops_nothing
def test_equal_values_under_different_parents_are_no_duplicates(run):
    orders = output(run(NESTED, "1,pen,2\n2,pen,2\n"))["orders"]
    assert [order["lines"] for order in orders] == [["pen"], ["pen"]]


@drops_rows
def test_the_first_row_decides_a_root_that_does_not_repeat(run):
    result = run({"json$id$": "order", "json$lines$item.": "part"})
    assert output(result) == {"id": "1", "lines": ["pen", "ink"]}
    assert "{'order': '2'}" in result.hazards[0].message


@drops_nothing
@pytest.mark.parametrize(
    "where", [{"before": DISABLE}, {"prescripts": {"": DISABLE}}, {"prescripts": {ORDER: DISABLE}}]
)
def test_without_normalization_each_row_has_its_own_branch(run, where):
    orders = output(run(NESTED, "1,pen,2\n1,pen,2\n1,ink,3\n", **where))["orders"]
    assert orders == [{"id": "1", "lines": [part]} for part in ("pen", "pen", "ink")]


@drops_nothing
def test_a_node_that_reads_no_field_occurs_once_even_with_a_stated_loop(run):
    result = run({ORDER + "id$": '"all"', LINE: "part"}, loops={ORDER: ""})
    assert output(result)["orders"] == [{"id": "all", "lines": ["pen", "pad", "ink"]}]


@drops_nothing
def test_sibling_nodes_are_grouped_separately(run):
    result = run({"json$ids$item.": "order", "json$parts$item.": "part"})
    assert output(result) == {"ids": ["1", "2"], "parts": ["pen", "pad", "ink"]}


@drops_nothing
def test_a_target_that_ignores_the_rows_drops_none(run):
    assert output(run({"json$company$": '"Acme"'})) == {"company": "Acme"}


def test_no_rows_make_no_instances(run):
    assert output(run(NESTED, "")) == {"orders": []}


@drops_nothing
def test_a_row_that_fails_a_condition_does_not_hide_one_that_passes(run):
    result = run(NESTED, "1,pen,0\n1,pen,2\n", conditions={LINE: "price > 0"})
    assert output(result)["orders"] == [{"id": "1", "lines": ["pen"]}]


def test_scripts_run_once_for_each_instance(run):
    assert run({ORDER + "id$": "$count++; order", LINE: "part"}).variables["count"] == 2


def test_instance_functions_count_groups(run):
    place = 'SourceInstanceCount() + "/" + CountSourceRecords()'
    result = run({ORDER + "id$": f"order; {place}", LINE: f"part; {place}"})
    assert output(result)["orders"] == [
        {"id": "1/2", "lines": ["1/2", "2/2"]},
        {"id": "2/2", "lines": ["1/1"]},
    ]


@drops_nothing
def test_an_aggregate_covers_the_rows_of_its_instance(run):
    mappings = {"json$all$": "Sum(price#)", ORDER + "id$": "order", ORDER + "sum$": "Sum(price#)"}
    assert output(run(mappings | {ORDER + "second$": "part#2"})) == {
        "all": 10,
        "orders": [{"id": "1", "sum": 5, "second": "ink"}, {"id": "2", "sum": 5, "second": None}],
    }


def test_groups_are_sorted_by_their_first_rows(run):
    result = run(NESTED, prescripts={ORDER: 'SortInstances("item", order#, false)'})
    assert output(result)["orders"] == TWO_ORDERS[::-1]


@drops_nothing
def test_rows_merge_only_within_a_chunk(run):
    assert [order["id"] for order in output(run(NESTED, chunking=Chunking(2)))["orders"]] == ["1", "2", "1"]


@drops_rows
def test_chunks_combined_into_one_record_lose_the_later_rows(run):
    result = run({"json$part$": "part"}, chunking=Chunking(1))
    assert output(result) == {"part": "pen"}
    assert "dropped 2 rows" in result.hazards[0].message


@drops_rows
def test_a_connectors_request_is_normalized(run):
    assert output(run({"id": "order"}, target="records")) == [{"id": "1"}, {"id": "2"}]


def test_a_flat_target_keeps_every_row(run):
    assert run({"id": "order"}, target="csv").variables["out"] == "1\n2\n1\n"


@pytest.mark.parametrize(("is_table", "ids"), [pytest.param(True, [1], marks=drops_rows), (False, [1, 1])])
def test_a_query_is_flat_and_a_connectors_response_is_not(jitterbit, is_table, ids):
    project = jitterbit.project
    query = (project.database("Shop") if is_table else project.connector("CRM")).query(
        "SELECT id FROM orders"
    )
    step = project.transformation("T", source="records", target="json", mappings={"json$item.": "id"})
    project.operation("Op", query, step, project.variable_endpoint("out").write())
    jitterbit.mock(query, [{"id": 1}, {"id": 1}])
    assert output(jitterbit.run("Op")) == ids
