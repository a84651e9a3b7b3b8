import pytest

from pytest_jitterbit import Chunking, Csv

PREFIX = "$jitterbit.transformation."
FACTS = ["name", "chunking", "chunk_number", "total_chunks", "thread_number", "total_threads"]
ABOUT = {fact: PREFIX + fact for fact in FACTS}


@pytest.fixture
def run(jitterbit):
    def run(mappings, data="1\n2\n3\n", chunking=None, before="0", after="0", **description):
        project = jitterbit.project
        description = {"source": Csv("n"), "target": "csv", **description}
        step = project.transformation("T", mappings=mappings, **description)
        read, write = project.variable_endpoint("in").read(), project.variable_endpoint("out").write()
        project.operation("Op", before, read, step, after, write, chunking=chunking)
        return jitterbit.run("Op", {"in": data}).variables

    return run


def test_a_transformation_without_chunking_is_one_chunk(run):
    assert run(ABOUT, "1\n")["out"] == "T,0,1,1,1,1\n"


def test_each_chunk_knows_its_place(run):
    assert run(ABOUT, chunking=Chunking(1, 2))["out"] == "T,1,1,3,1,2\nT,1,2,3,2,2\nT,1,3,3,1,2\n"


@pytest.mark.parametrize("chunking", [None, Chunking(1, 2)])
def test_nothing_about_a_transformation_outlives_it(run, chunking):
    left = f'$left = {{{", ".join(ABOUT.values())}, GetChunkDataElement("n")}}'
    assert run({"n": 'SetChunkDataElement("n", n)'}, chunking=chunking, after=left)["left"] == [None] * 7


def test_a_nested_transformation_gives_everything_back(jitterbit):
    project = jitterbit.project
    inner = project.transformation(
        "Inner", source=Csv("n"), target="csv", mappings={"n": 'SetChunkDataElement("mine", "inner")'}
    )
    project.operation("Child", '"x"', inner)
    script = f"""
        SetChunkDataElement("mine", n);
        RunOperation("<TAG>operation:Child</TAG>");
        {PREFIX}name + {PREFIX}chunk_number + GetChunkDataElement("mine") + $jitterbit.source.filename
    """
    outer = project.transformation("Outer", source=Csv("n"), target="csv", mappings={"n": script})
    read, write = project.ftp("In").read("*.csv"), project.variable_endpoint("out").write()
    project.operation("Op", read, outer, write, chunking=Chunking(1))
    jitterbit.remote("In").write("in.csv", "a\nb\n")
    assert jitterbit.run("Op").variables["out"] == "Outer1ain.csv\nOuter2bin.csv\n"


def test_chunk_data_from_a_script_ends_with_its_operation(jitterbit):
    jitterbit.project.operation("Next", '$later = GetChunkDataElement("a")')
    script = 'SetChunkDataElement("a", 1); $now = GetChunkDataElement("a")'
    jitterbit.project.operation("Op", script, on_success="Next")
    variables = jitterbit.run("Op").variables
    assert (variables["now"], variables["later"]) == (1, None)


@pytest.mark.parametrize(
    ("setting", "written"), [("0", "1"), (PREFIX + "trim_extra_linebreaks = false", '"1\r\n\n"')]
)
def test_line_breaks_at_the_end_of_a_mapping_are_trimmed(run, setting, written):
    assert run({"n": r'n + "\r\n\n"'}, "1\n", prescripts={"": setting})["out"] == written + "\n"


def test_a_prescript_can_preserve_white_space(run):
    prescripts = {"": "$jitterbit.source.preserve_char_whitespace = true"}
    assert run({"n": "json$n$"}, '{"n": " a "}', source="json", prescripts=prescripts)["out"] == " a \n"


@pytest.mark.parametrize(("preserve", "written"), [(False, "a\n"), (True, "a  \n")])
def test_a_columns_padding_can_be_preserved(jitterbit, preserve, written):
    project = jitterbit.project
    query = project.database("Shop").query("SELECT sku FROM stock")
    step = project.transformation("T", source="records", target="csv", mappings={"sku": "sku"})
    project.operation("Op", query, step, project.variable_endpoint("out").write())
    jitterbit.mock(query, [{"sku": "a  "}])
    run = jitterbit.run("Op", {"jitterbit.source.db.preserve_char_whitespace": preserve})
    assert run.variables["out"] == written
