"""Runs share a transformation's tree and its compiled mappings, and nothing else."""

import json

from pytest_jitterbit import Csv


def test_a_run_leaves_nothing_for_the_next(jitterbit):
    mappings = {
        "json$item.a$": "If(json$item.a$ == 1, Unmap(), json$item.a$)",
        "json$item.b$": "json$item.b$",
    }
    jitterbit.project.transformation("T", source="json", target="json", mappings=mappings)

    assert json.loads(jitterbit.transform("T", '[{"a": 1}]')) == [{"b": None}]
    assert json.loads(jitterbit.transform("T", '[{"a": 2}, {"a": 1, "b": " x "}]')) == [
        {"a": 2, "b": None},
        {"b": "x"},
    ]


def test_a_mapping_of_a_tree_may_call_a_function_that_only_a_mock_has(jitterbit):
    jitterbit.project.transformation("T", source="json", target="csv", mappings={"a": "Rate(json$code$)"})
    rate = jitterbit.mock("Rate", kind="function", return_value=2)

    assert jitterbit.transform("T", '{"code": "NOK"}') == "2\n"
    rate.assert_called_once_with("NOK")


def test_rows_that_differ_only_in_a_pair_of_fields_stay_apart(jitterbit):
    mappings = {"json$item.a$": "a", "json$item.b$": "b"}
    jitterbit.project.transformation("T", source=Csv("a", "b"), target="json", mappings=mappings)

    rows = json.loads(jitterbit.transform("T", "1,x\n1,y\n2,x\n"))

    assert [row["a"] + row["b"] for row in rows] == ["1x", "1y", "2x"]
