"""WriteFile, ReadFile and their kin."""

import pytest

from pytest_jitterbit import ScriptError, Status

pytestmark = pytest.mark.jitterbit(agents=1)


@pytest.fixture
def tags(temp):
    """As globals, for scripts to use."""
    activities = {
        "r": temp.read("*.txt", delete=True),
        "w": temp.write("a.txt"),
        "log": temp.write("log", append=True),
        "old": temp.write("[file].[ext]", path="old"),
    }
    return {name: activity.tag for name, activity in activities.items()}


@pytest.fixture
def script(run_steps, tags):
    return lambda *steps: run_steps(*steps, variables=tags)


@pytest.fixture
def files(org):
    return org.agents[0].files


def test_the_first_activities_have_studios_tags(tags):
    assert tags["r"] == "<TAG>activity:tempstorage/Temp/tempstorage_read/Read</TAG>"
    assert tags["w"] == "<TAG>activity:tempstorage/Temp/tempstorage_write/Write</TAG>"


def test_writes_accumulate_until_the_step_ends(script, files):
    run = script('WriteFile($w, "a"); WriteFile($w, 1); $during = FileList($r);', "$after = ReadFile($r);")

    assert (run.variables["during"], run.variables["after"]) == ([], "a1")
    assert files == {"a.txt": b"a1"}


def test_the_activity_decides_whether_a_flush_appends(script, files):
    script(*[f'WriteFile($w, "{text}"); WriteFile($log, "{text}");' for text in "ab"])

    assert files == {"a.txt": b"b", "log": b"ab"}


@pytest.mark.parametrize(
    ("flush", "left"),
    [
        ("1", []),
        ("FlushFile($w)", ["a.txt"]),
        ('FlushFile($w, "b")', ["b"]),
        ('FlushFile($w, "never written")', []),
        ("FlushAllFiles($w)", ["a.txt", "b"]),
        ("FlushAllFiles()", ["a.txt", "b", "log"]),
    ],
)
def test_an_error_discards_what_was_not_flushed(script, files, flush, left):
    script(f'WriteFile($w, 1); WriteFile($w, 2, "b"); WriteFile($log, 3); {flush}; RaiseError("x");')

    assert list(files) == left


def test_binary_stays_binary(script, files):
    script('WriteFile($w, HexToBinary("ff00"));')

    assert files["a.txt"] == b"\xff\x00"


def test_two_writes_to_a_unique_name_make_one_file(script, files):
    script('WriteFile($w, "a", "[unique]"); WriteFile($w, "b", "[unique]");')

    assert list(files.values()) == [b"ab"]


def test_readfile_takes_the_first_match_and_deletes_nothing(org, tags, files):
    org.agents.write("b.txt", "second")
    org.agents.write("a.txt", "\ufefffirst")

    assert org.evaluate('{ReadFile($r), ReadFile($r, "b*")}', tags) == ["first", "second"]
    assert len(files) == 2


@pytest.mark.parametrize("call", ["ReadFile($r)", 'WriteFile($w, 1, "../x")', "ArchiveFile($r, $old)"])
def test_a_failed_file_function_ends_only_its_script(script, kinds, call):
    run = script(f"{call}; $same = 1;", "$next = 1;")

    assert run.status == Status.SUCCESS_WITH_WARNING
    assert ("same" in run.variables, "next" in run.variables) == (False, True)
    assert kinds() == ["script-aborted"]


def test_an_aborted_script_gives_its_target_no_earlier_value(script, temp, files):
    script('"setup"', "ReadFile($r)", temp.write("out"))

    assert files["out"] == b""


def test_eval_turns_a_missing_file_into_a_failure(script, kinds):
    run = script("Eval(ReadFile($r), RaiseError(GetLastError()));")

    assert (run.status, kinds()) == (Status.ERROR, [])
    assert "File not found" in run.error


def test_evaluate_raises_a_failed_file_function(org, tags):
    with pytest.raises(ScriptError, match="File not found"):
        org.evaluate("ReadFile($r)", tags)


def test_listing(org, tags):
    for path in ("b.txt", "a.txt", "c.xml", "sub/d.txt", "tub/e"):
        org.agents.write(path)

    listings = 'FileList($r), FileList($r, "", "*.xml"), FileList($r, "sub"), FileList($r, "none")'
    assert org.evaluate(f"{{{listings}}}", tags) == [["a.txt", "b.txt"], ["c.xml"], ["d.txt"], []]
    assert org.evaluate('{DirList($r), DirList($r, "", "s*")}', tags) == [["sub", "tub"], ["sub"]]


def test_deleting(org, tags, script, files):
    for path in ("a.txt", "b.txt", "c.txt", "d.xml"):
        org.agents.write(path)

    assert "found 3 files" in script("DeleteFile($r);").error
    assert "no folder" in script('DeleteFiles($r, "none/*");').error
    assert org.evaluate('{DeleteFile($r, "a.txt"), DeleteFile($r, "a.txt"), DeleteFiles($r)}', tags) == [
        1,
        0,
        2,
    ]
    assert list(files) == ["d.xml"]


def test_archiving_copies_and_never_overwrites(org, script, files):
    org.agents.write("a.txt", "first")
    script("ArchiveFile($r, $old, true);")
    org.agents.write("a.txt", "second")

    assert script("ArchiveFile($r, $old, true);").status == Status.SUCCESS_WITH_WARNING
    assert files == {"a.txt": b"second", "old/a.txt": b"first"}


@pytest.mark.parametrize("call", ["ReadFile($w)", "WriteFile($r, 1)", "FileList($w)"])
def test_an_activity_of_the_wrong_role_is_a_broken_script(script, call):
    with pytest.raises(ScriptError, match="There is no (source|target) named"):
        script(f'Eval({call}, "hidden");')


def test_test_mode_reads_50_kb_at_most(org, tags):
    org.agents.write("a.txt", "x" * 51_200)
    org.agents.write("b.txt", "x" * 51_201)

    assert len(org.evaluate('ReadFile($r) + "cut"', tags, test_mode=True)) == 51_200
    assert len(org.evaluate('ReadFile($r, "b.txt")', tags)) == 51_201
    with pytest.raises(ScriptError, match="over 50 KB"):
        org.evaluate('ReadFile($r, "b.txt")', tags, test_mode=True)
    with pytest.raises(ScriptError, match="a script may be 50 KB"):
        org.evaluate("1;" + " " * 51_199, test_mode=True)
