import pytest

from pytest_jitterbit import Csv, ScriptError, Status, UnknownNameError, UnsupportedError

ORDERS = Csv("sku", "note")
COPY = {"sku": "sku", "note": "note"}
CLEAN = 'A,"two\nlines"\nB,café\n'


@pytest.fixture
def through_files(jitterbit):
    """Runs a file through a transformation, and gives the run."""

    def run(data, read=None, write=None, variables=None, **description):
        project = jitterbit.project
        files = project.ftp("Files")
        jitterbit.remote("Files").write("in.csv", data)
        step = project.transformation(
            "T", **{"source": ORDERS, "target": "csv", "mappings": COPY, **description}
        )
        project.operation(
            "Op", files.read("in.csv", **(read or {})), step, files.write("out.csv", **(write or {}))
        )
        result = jitterbit.run("Op", variables)
        return result, jitterbit.remote("Files").files.get("out.csv")

    return run


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        'A,"two\nlines"\r\nB,café\r\n',
        'A,"two\nlines"\rB,café',
        CLEAN + "\n \n",
        'A,"two\nlines"\n\nB,café\n',
        ' A , "two\nlines"\nB,café,,\n',
    ],
)
def test_a_file_as_people_save_it_gives_the_same_records(through_files, saved):
    assert through_files(saved.encode())[1] == CLEAN.encode()


@pytest.mark.parametrize(
    ("saved", "error"),
    [
        (b"A,1\nB;2\n", "in.csv, line 2: expected 2 fields separated by ',', and found 1"),
        (b"A,1,extra\n", "line 1: expected 2 fields separated by ',', and found 3"),
        (b'A,"open\nB,2\n', "line 2: unexpected end of data"),
    ],
)
def test_a_malformed_file_fails_the_operation(through_files, saved, error):
    run, output = through_files(saved)
    assert (run.status, output) == (Status.ERROR, None)
    assert error in run.error


def test_text_that_is_not_utf_8_asks_for_its_encoding(through_files):
    with pytest.raises(UnsupportedError, match=r"(?s)in.csv can't be read as utf-8.*encoding=\"latin-1\""):
        through_files(b"A,caf\xe9\n")


def test_text_that_is_not_in_its_stated_encoding_stops_the_test(through_files):
    with pytest.raises(UnsupportedError, match="can't be read as utf-8"):
        through_files(b"A,caf\xe9\n", {"encoding": "utf-8"})


def test_ignored_lines_and_headers(through_files):
    read = {"ignore_first": 1, "ignore_last": 1}
    write = {"write_headers": True, "line_end": "\r\n"}
    assert through_files(b"SKU,NOTE\nA,1\nTOTAL 1\n\n", read, write)[1] == b"sku,note\r\nA,1\r\n"


def test_encodings(through_files):
    _, output = through_files(b"A,caf\xe9\n", {"encoding": "latin-1"}, {"encoding": "utf-16-le"})
    assert output == "A,café\n".encode("utf-16-le")


def test_variables_set_the_encoding_and_keep_white_space(through_files):
    variables = {
        "jitterbit.source.text.character_encoding": "latin-1",
        "jitterbit.source.preserve_char_whitespace": True,
    }
    assert through_files(b"A, \xe9 \n", variables=variables)[1] == "A, é \n".encode()


def test_the_file_name_is_known_only_while_it_is_handled(through_files):
    run, output = through_files(b"A,1\n", mappings={"file": "$jitterbit.source.filename"})
    assert output == b"in.csv\n"
    assert run.variables.get("jitterbit.source.filename") is None


def test_a_field_may_be_larger_than_the_csv_modules_limit(through_files):
    assert through_files(b"A," + b"x" * 200_000, mappings={"size": "Length(note)"})[1] == b"200000\n"


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ({}, 'A,,"say ""hi"", twice"\n'),
        ({"always_qualify": True}, '"A","","say ""hi"", twice"\n'),
        ({"delimiter": "\t", "qualifier": ""}, 'A\t\tsay "hi", twice\n'),
    ],
)
def test_qualifiers_and_a_field_with_no_mapping(jitterbit, layout, expected):
    target = Csv("sku", "spare", "note", **layout)
    jitterbit.project.transformation("T", source=ORDERS, target=target, mappings=COPY)
    assert jitterbit.transform("T", 'A,"say ""hi"", twice"') == expected


def test_a_short_row_is_padded_with_nulls(jitterbit):
    mappings = {"missing": "IsNull(c)", "empty": "IsNull(b)"}
    jitterbit.project.transformation("T", source=Csv("a", "b", "c"), target="csv", mappings=mappings)
    assert jitterbit.transform("T", "1,") == "1,0\n"


def test_a_lone_empty_field_is_an_empty_line(jitterbit):
    jitterbit.project.transformation("T", source=ORDERS, target="csv", mappings={"note": "note"})
    assert jitterbit.transform("T", "A,\nB,x") == "\nx\n"


def test_types(jitterbit):
    jitterbit.project.transformation(
        "T",
        source=Csv("count", "code", types={"count": "integer"}),
        target=Csv("next", "joined", "raw", "whole", types={"whole": "integer"}),
        mappings={
            "next": "count + 1",
            "joined": "code + 1",
            "raw": "GetInputString(count)",
            "whole": "7 / 2",
        },
    )
    assert jitterbit.transform("T", "4 boxes,4") == "5,41,4 boxes,3\n"


def test_a_number_that_is_not_one_is_a_warning(through_files):
    run, output = through_files(
        b'A,"1,200"\nB,n/a\nC,\n', source=Csv("sku", "note", types={"note": "double"})
    )
    assert (run.status, output) == (Status.SUCCESS_WITH_WARNING, b"A,1\nB,0\nC,\n")
    assert run.log == ["The source's note isn't a number: '1,200' was read as 1.0."]


def test_punctuation_in_a_field_name_is_a_question_mark(jitterbit):
    jitterbit.project.transformation("T", source=Csv("Item no"), target="csv", mappings={"a b": "Item?no"})
    assert jitterbit.transform("T", "7") == "7\n"


def test_a_misspelt_field_is_no_platform_failure(through_files):
    with pytest.raises(ScriptError, match="has no field 'skuu'. Did you mean 'sku'"):
        through_files(b"A,1\n", mappings={"sku": "ToUpper(skuu)"})


def test_records_stand_in_for_the_file(jitterbit):
    jitterbit.project.transformation("T", source=ORDERS, target="csv", mappings=COPY)
    assert jitterbit.transform("T", [{"sku": "A", "note": 1}, {"sku": "B"}]) == "A,1\nB,\n"
    with pytest.raises(ScriptError, match="has no note"):
        jitterbit.transform("T", [{"sku": "A", "remark": 1}])


@pytest.mark.parametrize(
    ("description", "error", "message"),
    [
        ({"source": "csv"}, ValueError, "needs its fields"),
        ({"source": "yaml"}, UnknownNameError, "no format named 'yaml'"),
        (
            {"target": Csv("sku", "notes")},
            UnknownNameError,
            "target field named 'note'. Did you mean 'notes'",
        ),
        ({"conditions": {"sku": "true"}}, UnknownNameError, "no target node named 'sku'"),
        ({"loops": {"": "lines"}}, ValueError, "such as 'lines.'"),
        ({"target": "json"}, ValueError, "must start at the one root"),
        ({"target": "xml", "mappings": {"a$b$": "1", "c$d$": "2"}}, ValueError, "must start at the one root"),
        (
            {"target": "xml", "mappings": {"a$b.c$": "1"}, "loops": {"a$b$": ""}},
            UnknownNameError,
            "mean 'a.b",
        ),
    ],
)
def test_a_wrong_description_is_refused(jitterbit, description, error, message):
    with pytest.raises(error, match=message):
        jitterbit.project.transformation(
            "T", **{"source": ORDERS, "target": "csv", "mappings": COPY, **description}
        )


@pytest.mark.parametrize(
    ("fields", "options", "message"),
    [
        ((), {}, "name of each field"),
        (("a", "a"), {}, "name of each field"),
        ((["a", "b"],), {}, "name of each field"),
        (("a",), {"delimiter": "||"}, "one character"),
        (("a",), {"types": {"b": "integer"}}, "no field named 'b'"),
        (("a",), {"types": {"a": "int"}}, "no type named 'int'"),
    ],
)
def test_a_wrong_layout_is_refused(fields, options, message):
    with pytest.raises((ValueError, UnknownNameError), match=message):
        Csv(*fields, **options)
