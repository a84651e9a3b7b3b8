"""Malformed data fails as on the platform, and a limit of ours either doesn't apply or stops the test."""

import csv
from decimal import Decimal

import pytest

from pytest_jitterbit import OperationError, SimulationError, UnsupportedError
from pytest_jitterbit.formats.csv import CsvReader, split_lines
from pytest_jitterbit.formats.json import read_json
from pytest_jitterbit.formats.xml import read_xml


@pytest.mark.parametrize("text", ["", "{", "[1,]", "[NaN]", "-Infinity", '"\0"'])
def test_malformed_json_is_the_platforms_failure(text):
    with pytest.raises(OperationError, match="The reply isn't valid JSON"):
        read_json(text, "The reply")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 200_000 + "]" * 200_000, "nested too deeply"),
        ("9" * 5000, "too long"),
        ("1e" + "9" * 30, "too long"),
    ],
    ids=["depth", "digits", "exponent"],
)
def test_json_past_a_limit_stops_the_test(text, cause):
    with pytest.raises(SimulationError, match=cause):
        read_json(text, "The reply", fraction=Decimal)


@pytest.mark.parametrize(
    "text", ["", "<a>", "<a>&nbsp;</a>", "<a>\0</a>", "<a>\ud800</a>", "<p:a/>"], ids=ascii
)
def test_malformed_xml_is_the_platforms_failure(text):
    with pytest.raises(OperationError, match="The reply isn't well-formed XML"):
        read_xml(text, "The reply")


def test_xml_may_be_long_and_deep():
    long = "x" * 11_000_000
    root = read_xml(f'<a b="{long}">{long}{"<c>" * 1000}{"</c>" * 1000}</a>', "The reply")
    assert (root.text == long, root.get("b") == long, len(list(root.iter("c")))) == (True, True, 1000)


@pytest.mark.parametrize(
    "data",
    [
        '<?xml version="1.0" encoding="x-rare"?><a/>',
        '<a xmlns="not a URI"/>',
        '<a><b xml:id="x"/><b xml:id="x"/></a>',
        '<a xml:id="1"/>',
    ],
)
def test_xml_that_only_our_parser_refuses_stops_the_test(data):
    with pytest.raises(SimulationError, match="past what the simulator's XML parser reads"):
        read_xml(data.encode(), "The reply")


def test_entities_stay_unresolved(tmp_path):
    (tmp_path / "note.txt").write_text("private")
    text = f'<!DOCTYPE a [<!ENTITY note SYSTEM "{(tmp_path / "note.txt").as_uri()}">]><a>&note;</a>'
    with pytest.raises(UnsupportedError, match="uses the entity &note;"):
        read_xml(text, "The reply")


def test_an_external_dtd_is_not_read(tmp_path):
    (tmp_path / "a.dtd").write_text("<!broken")
    assert read_xml(f'<!DOCTYPE a SYSTEM "{(tmp_path / "a.dtd").as_uri()}"><a>1</a>', "The reply").text == "1"


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_xml_bytes_follow_their_declaration_and_text_ignores_it(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><a>café</a>'
    assert read_xml(text.encode(encoding), "It").text == read_xml(text, "It").text == "café"


def test_a_long_field_leaves_the_csv_modules_limit_alone():
    limit = csv.field_size_limit()
    seen = [(len(row[0]), csv.field_size_limit()) for row in CsvReader(["x" * (limit + 1)], "The file")]
    assert (seen, csv.field_size_limit()) == ([(limit + 1, limit)], limit)


def test_a_malformed_row_is_placed():
    limit = csv.field_size_limit()
    with pytest.raises(OperationError, match="The file, line 4: "):
        list(CsvReader(split_lines('a\n"b\n'), "The file", skipped=2))
    assert csv.field_size_limit() == limit


def test_only_a_bare_gap_is_null():
    lines = split_lines(',"",a"b, "x"",\ny",, ,\n"",\n')
    rows = list(CsvReader(lines, "The file", trim=True, nullable=True))
    assert rows == [[None, "", 'a"b', 'x",\ny', None, "", None], ["", None]]
