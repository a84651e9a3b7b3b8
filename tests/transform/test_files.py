import json

import pytest

from pytest_jitterbit import Chunking, Csv, ScriptError

FIVE = "a,1\na,2\na,3\nb,4\nb,5\n"
TREE = {"json$v$": "1", "json$teams$item.name$": "team", "json$teams$item.ids$item.": "Int(n)"}


@pytest.fixture
def files(jitterbit):
    """Runs a transformation into a file target, and gives the text of each file by its name."""

    def run(chunking=None, mappings=None, target="csv", name="[sequence]", before="0", **description):
        project = jitterbit.project
        step = project.transformation(
            "T", source=Csv("team", "n"), target=target, mappings=mappings or {"n": "n"}, **description
        )
        read, write = project.variable_endpoint("in").read(), project.ftp("Out").write(name)
        project.operation("Op", before, read, step, write, chunking=chunking)
        jitterbit.run("Op", {"in": FIVE})
        return {path: data.decode() for path, data in jitterbit.remote("Out").files.items()}

    return run


@pytest.mark.parametrize("size", [0, 1, 3])
def test_the_chunks_are_combined_and_then_split(files, size):
    assert files(Chunking(size, records_per_file=2)) == {"1": "1\n2\n", "2": "3\n4\n", "3": "5\n"}


def test_each_file_gets_its_own_unique_name(files):
    assert len(files(Chunking(1, records_per_file=1), name="[unique].csv")) == 5


@pytest.mark.jitterbit_hazard("overwrite")
def test_files_with_one_name_replace_each_other(files):
    assert files(Chunking(records_per_file=2), name="all") == {"all": "5\n"}


@pytest.mark.parametrize("place", ["before", "prescript"])
def test_a_variable_sets_the_limit(files, place):
    script = "$jitterbit.target.chunk_size = 3"
    where = {"before": script} if place == "before" else {"prescripts": {"": script}}
    assert files(Chunking(records_per_file=1), **where) == {"1": "1\n2\n3\n", "2": "4\n5\n"}


def test_chunks_can_stay_uncombined(files):
    written = files(Chunking(3), before="$jitterbit.target.chunking_uncombined = true")
    assert written == {"1": "1\n2\n3\n", "2": "4\n5\n"}


@pytest.mark.parametrize(
    "script", ['SetChunkDataElement("Name", team + n)', 'Set("SCOPE_CHUNK::Name", team + n)']
)
@pytest.mark.parametrize("name", ["[name]", "[SCOPE_CHUNK::name]"])
def test_a_file_is_named_by_its_chunks_variable(files, script, name):
    chunking = Chunking(1, threads=2, records_per_file=1)
    written = files(chunking, {"n": f"{script}; n"}, name=name, conditions={"": 'n == "2" || n == "5"'})
    assert written == {"a2": "2\n", "b5": "5\n"}


def test_a_tree_is_split_at_its_first_repeating_node(files):
    written = files(Chunking(records_per_file=1), TREE, "json")
    assert [json.loads(text) for text in written.values()] == [
        {"v": 1, "teams": [{"name": "a", "ids": [1, 2, 3]}]},
        {"v": 1, "teams": [{"name": "b", "ids": [4, 5]}]},
    ]


@pytest.mark.parametrize(
    ("node", "before"),
    [("json$teams$item.ids$item.", "0"), ("", '$jitterbit.target.chunk_node_name = "ids"')],
)
def test_each_file_has_the_parents_of_its_records(files, node, before):
    written = files(Chunking(records_per_file=2, target_node=node), TREE, "json", before=before)
    assert [json.loads(text)["teams"] for text in written.values()] == [
        [{"name": "a", "ids": [1, 2]}],
        [{"name": "a", "ids": [3]}, {"name": "b", "ids": [4]}],
        [{"name": "b", "ids": [5]}],
    ]


def test_copies_of_the_node_count_as_records(files):
    written = files(Chunking(records_per_file=4), {"json$item.": "Int(n)", "json$item?1.": "0"}, "json")
    assert [json.loads(text) for text in written.values()] == [[1, 2, 3, 4], [5, 0]]


def test_a_target_with_no_repeating_node_is_one_record(files):
    written = files(Chunking(1, records_per_file=2), {"json$n$": "n"}, "json")
    assert [json.loads(text)["n"] for text in written.values()] == ["1", "2", "3", "4", "5"]


def test_an_unknown_node_is_refused(files):
    with pytest.raises(ScriptError, match="can't be split into files at 'tems'"):
        files(Chunking(records_per_file=1, target_node="tems"), TREE, "json")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"size": "2"}, TypeError, "size is a whole number"),
        ({"records_per_file": True}, TypeError, "records_per_file is a whole number"),
        ({"records_per_file": -1}, ValueError, "records_per_file is at least 0"),
        ({"threads": 0}, ValueError, "threads is at least 1"),
        ({"target_node": None}, TypeError, "target_node is a path"),
    ],
)
def test_chunking_checks_its_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        Chunking(**arguments)
