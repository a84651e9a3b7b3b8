from pathlib import Path

import pytest

GENERATE = ("--jitterbit-project=Orders.jpk", "--jitterbit-generate=cases")


def test_each_root_gets_a_file_that_names_the_export_relatively(export, generate, rows):
    rows(["sku"], {"code": "sku"}, success_operation_id=export.running("Child", "$done = 1"))
    export.running("Poll", 'If(false, RunOperation("<TAG>Operations/Poll</TAG>"))')

    suite = generate()

    assert list(suite.files) == ["test_load.jitterbit.yaml", "test_poll.jitterbit.yaml"]
    for text in suite.files.values():
        assert 'project: "../Orders.jpk"' in text
        assert "which may be wrong" in text
    assert "Wrote 4 cases in 2 files." in suite.report


def test_the_page_and_the_summary_say_what_was_written(pytester, export, generate):
    export.running("Stamp", "$done = 1")

    generate("--jitterbit-report=cases.html", "--jitterbit-summary=cases.md")

    for name in ("cases.html", "cases.md"):
        assert "test_stamp.jitterbit.yaml: 1 case" in (pytester.path / name).read_text("utf-8")


def test_file_names_suit_windows_and_differ_in_more_than_case(export, generate):
    for name in ("Été: a/b?", "ete a B", "???", "x" * 300):
        export.operation(name, export.script(f"Script {len(export.files)}", "1"))

    assert {name.removesuffix(".jitterbit.yaml") for name in generate().files} == {
        *("test_ete_a_b", "test_ete_a_b_2", "test_operation", "test_" + "x" * 60)
    }


def test_the_files_are_the_same_whatever_the_hash_seed(pytester, monkeypatch, export, rows):
    mappings = {"a": 'If(kind == "x" || $mode == "y", GUID(), $other + $third)', "b": "Int(total) > 5"}
    rows(["kind", "total"], mappings, failure_operation_id=export.running("Alert", "$why = GetLastError()"))
    export.pack()
    texts = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        pytester.runpytest_subprocess(GENERATE[0], f"--jitterbit-generate=cases{seed}")
        texts.append((pytester.path / f"cases{seed}/test_load.jitterbit.yaml").read_bytes())

    assert texts[0] == texts[1]


def test_the_ini_file_gives_the_project_and_the_settings(pytester, export):
    export.running("Stamp", "$now = Now()")
    export.pack()
    pytester.makeini("[pytest]\njitterbit_project = Orders.jpk\njitterbit_now = 2030-02-03T04:05:06Z")

    pytester.runpytest_inprocess(GENERATE[1])

    assert "2030-02-03T04:05:06" in (pytester.path / "cases/test_stamp.jitterbit.yaml").read_text("utf-8")
    pytester.makeini("[pytest]")
    pytester.runpytest_inprocess("cases").assert_outcomes(passed=1)


def test_the_project_option_serves_python_tests_too(pytester, export):
    export.running("Stamp", "1")
    export.pack()
    pytester.makepyfile("def test(jitterbit): assert jitterbit.run('Stamp').status == 'Success'")

    pytester.runpytest_inprocess(GENERATE[0]).assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (GENERATE[1:], "needs an export"),
        (("--jitterbit-project=Gone.jpk", GENERATE[1]), "Gone.jpk can't be read"),
        ((GENERATE[0], "--jitterbit-generate=Orders.jpk"), "Orders.jpk can't be written"),
    ],
)
def test_a_wrong_command_says_what_is_wrong(pytester, export, options, message):
    export.running("Stamp", "1")
    export.pack()

    result = pytester.runpytest_inprocess(*options)

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


def test_the_report_says_what_was_not_reached_and_why(export, generate):
    export.script("Spare", "$unused = 1")
    export.running("Never", "DebugBreak(); If(1 == 2,\n$x = 1)")
    export.running("Fails", 'RaiseError("Always");\n$x = 1')
    export.running("Broken", 'Left("a")')

    report = generate("-v").report

    assert "Not reached. No operation uses it.\n  script Spare: all of it" in report
    assert "Not reached. None of the data that was tried leads there.\n  script Never: line 3" in report
    assert "Not reached. 'Fails' fails in every case: Fatal Error Always" in report
    assert "A mock stands in for each of these:\n  Broken: Left can't take 1 argument." in report
    assert "DebugBreak" not in report


def test_an_operation_that_cannot_be_handled_leaves_the_others_their_files(export, generate):
    export.running("Fine", "1")
    export.running("Endless", "1", success_operation_id="00000000-0000-4000-8000-000000000004")

    suite = generate(exit_code=1)

    assert "test_fine.jitterbit.yaml" in suite.files
    assert "No case could be written or renewed for these operations:\n  Endless: The cycle" in suite.report


def test_the_export_is_found_from_the_ini_file_whatever_the_rootdir(pytester, export):
    export.running("Load", "1")
    ini = pytester.makeini(f"[pytest]\njitterbit_project = {export.pack().name}")

    result = pytester.runpytest(
        f"-c={ini}", f"--rootdir={pytester.mkdir('root')}", "--jitterbit-generate=cases"
    )

    result.stdout.fnmatch_lines(["*Wrote 1 case in 1 file.*"])


def test_a_crash_of_ours_fails_the_command_and_is_never_mocked(monkeypatch, export, generate, rows):
    def crash(*arguments, **options):
        raise TypeError("Our own fault")

    monkeypatch.setattr("pytest_jitterbit.transform.run.TransformationRun.outputs", crash)
    rows(["sku"], {"code": "sku"})
    export.running("Fine", "1")

    suite = generate(exit_code=pytest.ExitCode.INTERNAL_ERROR)

    assert list(suite.files) == ["test_fine.jitterbit.yaml"]
    assert "Load: pytest-jitterbit crashed, with TypeError('Our own fault')" in suite.report


def test_a_full_disk_leaves_no_part_of_a_file(pytester, monkeypatch, export):
    def write_half(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    export.running("Load", "1")
    export.pack()
    monkeypatch.setattr(Path, "write_bytes", write_half)

    result = pytester.runpytest_inprocess(*GENERATE)

    result.stderr.fnmatch_lines(["*test_load.jitterbit.yaml can't be written: No space left on device."])
    assert list(pytester.path.glob("cases/*")) == []
