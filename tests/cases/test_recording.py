import pytest

from pytest_jitterbit import UnsupportedError
from pytest_jitterbit.cases.recording import Recorder
from pytest_jitterbit.cases.text.writing import format_cases
from tests.cases.shop import shop


def test_a_recording_has_its_behaviour():
    route = {"method": "POST", "url": "https://shop.example.com/orders", "body": b"thanks"}

    done = Recorder(shop(), {"http": [route]}).record(
        {"given": {"files": {"Text": '{"id": "0047"}'}}, "run": "Post"}
    )

    assert done.behaviour["status"] == "Success"
    assert done.behaviour["requests"][0]["body"] == '{"id": "0047"}'
    assert done.behaviour["variables"] == {"out": "thanks"}
    assert done.step_outputs("Post, step 2") == ["thanks"]
    assert [run.name for run in done.trace.runs] == ["Post"]
    assert done.unused == []


def test_a_stop_is_raised_as_it_is():
    with pytest.raises(UnsupportedError, match="No route answers"):
        Recorder(shop()).record({"run": "Post"})


def test_a_recording_says_what_was_given_in_vain():
    done = Recorder(shop()).record({"given": {"mocks": {"Ask": None}}, "run": "Echo"})

    assert [each.keys for each in done.unused] == [("mocks", "Ask")]


def test_a_file_is_written_with_its_comments():
    data = {"cases": {"a": {"run": "Echo", "expect": {"variables": {"out": "NO"}}}}}

    assert format_cases(data, {(): "First.", ("cases", "a"): "Why."}) == (
        '# First.\n\ncases:\n  # Why.\n  a:\n    run: Echo\n    expect:\n      variables: {out: "NO"}\n'
    )
