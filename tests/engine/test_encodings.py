"""Which encoding applies, on every path between bytes and text."""

import codecs
from dataclasses import replace

import pytest

from pytest_jitterbit import Csv, Project, UnsupportedError
from pytest_jitterbit.model.activities import TextOptions

SOURCE_ENCODING = "jitterbit.source.text.character_encoding"
TARGET_ENCODING = "jitterbit.target.text.character_encoding"


@pytest.fixture
def design_studio(project):
    """Gives files whose activities state no encoding, as Design Studio's may."""
    elsewhere = Project("Elsewhere").temporary_storage("Old")
    text = TextOptions(default_encoding="latin-1")
    return lambda verb, name: project.add(replace(getattr(elsewhere, verb)(name), text=text))


@pytest.fixture(params=["ReadFile", "Python", "mock", "e-mail", "transformation", "variable"])
def text_of(request, org, project, run_steps):
    """Gives the text that one of the ways of reading makes of a source."""

    def read(source, variables=None):
        got = project.variable_endpoint("got").write()
        steps = {
            "ReadFile": [f'$got = Eval(ReadFile("{source.tag}"), "hidden")'],
            "Python": [source, lambda context: context.variables.update(got=context.data)],
            "mock": [source, project.connector("ERP").call("Echo"), got],
            "e-mail": [source, project.email("Mail", to="team@example.com")],
            "transformation": [
                source,
                project.transformation("Map", source=Csv("a"), target="csv", mappings={"a": "$got = a"}),
            ],
            "variable": [source, got],
        }
        org.mock("Echo", side_effect=lambda text: text)
        run = run_steps(*steps[request.param], variables=variables)
        return org.outbox[0].body if org.outbox else run.variables["got"]

    read.holds_binary = request.param == "variable"
    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_reads_like_a_clean_file(org, temp, text_of, kinds, encoding):
    org.agents.write("in", "café".encode(encoding))

    assert (text_of(temp.read("in")), kinds()) == ("café", [])


def test_design_studio_reads_latin_1(org, design_studio, text_of, kinds):
    org.agents.write("in", "café".encode("latin-1"))

    assert (text_of(design_studio("read", "in")), kinds()) == ("café", [])


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_utf_8_that_is_read_as_latin_1_is_a_hazard(org, design_studio, text_of, kinds, mark):
    org.agents.write("in", mark + "café".encode())

    assert (text_of(design_studio("read", "in")), kinds()) == ("cafÃ©", ["encoding"])
    assert "in is UTF-8 but was read as Latin-1, so 'é' became 'Ã©'" in org.hazards[0].message


@pytest.mark.parametrize(("own", "variable"), [("", "cp1252"), ("cp1252", "utf-8")])
def test_the_activity_comes_before_the_variable(org, temp, text_of, own, variable):
    org.agents.write("in", b"\x80")

    assert text_of(temp.read("in", encoding=own), {SOURCE_ENCODING: variable}) == "€"


@pytest.mark.parametrize("encoding", ["", "ascii"])
def test_undecodable_bytes_stop_the_test_unless_they_can_stay_binary(org, temp, text_of, encoding):
    org.agents.write("in", b"caf\xe9")
    source = temp.read("in", encoding=encoding)

    if text_of.holds_binary:
        assert text_of(source) == b"caf\xe9"
    else:
        with pytest.raises(UnsupportedError, match=r'(?s)in can\'t be read as .*encoding="latin-1"'):
            text_of(source)


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_a_source_encoding_that_python_lacks_stops_the_test(org, temp, text_of, encoding):
    org.agents.write("in", "a")

    with pytest.raises(UnsupportedError, match=f"as {encoding}: Python has no such encoding"):
        text_of(temp.read("in"), {SOURCE_ENCODING: encoding})


def test_binary_data_stays_binary_under_latin_1(org, project, design_studio, run_steps):
    org.agents.write("in", b"%PDF\xff\x00")

    run = run_steps(design_studio("read", "in"), project.variable_endpoint("got").write())

    assert run.variables["got"] == b"%PDF\xff\x00"


def test_the_datastore_reads_json_as_utf_8_unless_told(org, project, design_studio, run_steps):
    storage, insert = org.datastore.create_key_storage("S"), project.datastore("S").insert()
    org.agents.write("a", '{"key": "a", "value": "é"}')
    org.agents.write("b", '{"key": "b", "value": "é"}'.encode("latin-1"))

    run_steps(design_studio("read", "a"), insert)
    run_steps(design_studio("read", "b"), insert, variables={SOURCE_ENCODING: "latin-1"})

    assert [storage.get(key).value for key in "ab"] == ["é", "é"]


@pytest.fixture(params=["step", "WriteFile", "ArchiveFile"])
def write(request, org, project, run_steps):
    """Gives the bytes that one of the ways of writing makes of some text."""

    def written(target, text, variables=None):
        source = project.variable_endpoint("text").read()
        steps = {
            "step": [source, target],
            "WriteFile": [f'Eval(WriteFile("{target.tag}", $text); FlushAllFiles(), "hidden")'],
            "ArchiveFile": [f'Eval(ArchiveFile("{source.tag}", "{target.tag}"), "hidden")'],
        }
        run_steps(*steps[request.param], variables={"text": text, **(variables or {})})
        return org.agents[0].files["out"]

    return written


def test_design_studio_writes_latin_1(design_studio, write):
    assert write(design_studio("write", "out"), "é") == b"\xe9"


def test_the_variable_names_the_encoding_of_a_target(temp, write):
    assert write(temp.write("out"), "€", {TARGET_ENCODING: "cp1252"}) == b"\x80"


def test_a_character_that_does_not_fit_stops_the_test(design_studio, write):
    with pytest.raises(UnsupportedError, match=r"""(?s)no character '€' \(U\+20AC\).*"encoding": "utf-8"}"""):
        write(design_studio("write", "out"), "5 €")


def test_a_target_encoding_that_python_lacks_stops_the_test(temp, write):
    with pytest.raises(UnsupportedError, match="as klingon: Python has no such encoding"):
        write(temp.write("out"), "a", {TARGET_ENCODING: "klingon"})


def test_requests_and_attachments_follow_the_variable(org, project, run_steps):
    route = org.http.post("https://api.test/")
    mail = project.email("Mail", to="team@example.com")

    run_steps(
        '"é"', mail, project.http("API", "https://api.test/").post(), variables={TARGET_ENCODING: "latin-1"}
    )

    assert route.calls[0].request.body == org.outbox[0].attachments["data-1.txt"] == b"\xe9"


def test_a_response_that_is_not_in_its_charset_stops_the_test(org, project, run_steps):
    org.http.get("https://api.test/", body=b"\xe9", content_type="text/plain; charset=ascii")

    with pytest.raises(UnsupportedError, match="The data of 'GET' can't be read as ascii"):
        run_steps(project.http("API", "https://api.test/").get(), lambda context: context.data)
