import pytest

from pytest_jitterbit import UnsupportedError
from pytest_jitterbit.cases.recording import Recorder
from pytest_jitterbit.cases.text.writing import format_cases, write_cases
from pytest_jitterbit.grammar.literals import JsonDocument
from tests.cases.shop import shop


def test_a_recording_has_what_an_empty_expect_would_get():
    route = {"method": "POST", "url": "https://shop.example.com/orders", "body": b"thanks"}

    done = Recorder(shop(), {"http": [route]}).record(
        {"given": {"files": {"Text": '{"id": "0047"}'}}, "run": "Post"}
    )

    assert done.expect["status"] == "Success"
    assert done.expect["requests"][0]["body"] == JsonDocument({"id": "0047"})
    assert done.expect["variables"] == {"out": "thanks"}
    assert done.step_outputs("Post, step 2") == ["thanks"]
    assert [run.name for run in done.trace.runs] == ["Post"]
    assert done.unused == []


def test_a_stop_is_raised_as_it_is():
    with pytest.raises(UnsupportedError, match="No route answers"):
        Recorder(shop()).record({"run": "Post"})


def test_a_recording_says_what_was_given_in_vain():
    done = Recorder(shop()).record({"given": {"mocks": {"Ask": None}}, "run": "Echo"})

    assert [each.keys for each in done.unused] == [("mocks", "Ask")]


def test_a_file_is_written_with_its_comments_and_never_replaced(tmp_path):
    data = {"cases": {"a": {"run": "Echo", "expect": {"variables": {"out": "NO"}}}}}
    path = tmp_path / "test_a.jitterbit.yaml"

    write_cases(path, data, {(): "First.", ("cases", "a"): "Why."})

    assert path.read_text(encoding="utf-8") == (
        '# First.\n\ncases:\n  # Why.\n  a:\n    run: Echo\n    expect:\n      variables: {out: "NO"}\n'
    )
    with pytest.raises(FileExistsError):
        write_cases(path, data)
    assert "First" in path.read_text(encoding="utf-8") and "First" not in format_cases(data)
