"""A loop that takes the first matching file again and again."""

import pytest


def reading(jitterbit, files, *between):
    """Reads and deletes a file before and after each step."""
    source = files.read("*.csv").tag
    take = f'$text = ReadFile("{source}"); $seen += $text; DeleteFile("{source}", $text + ".csv")'
    jitterbit.project.operation("Main", take, take, *(step for each in between for step in (each, take)))
    return jitterbit.run("Main")


def test_files_that_come_and_go_meanwhile_are_taken_in_order(jitterbit):
    files = jitterbit.project.ftp("Files")
    server = jitterbit.remote(files)
    for name in "fdbceg":
        server.write(f"{name}.csv", name)

    def change(context):
        server.fs.remove("/d.csv")
        server.fs.create_dir("/0.csv")
        server.fs.create_file("/b.csv", contents="b")

    write = f'WriteFile("{files.write("a.csv").tag}", "a")'
    assert reading(jitterbit, files, write, change, "1").variables["seen"] == "bcabe"


@pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")
def test_a_file_that_reaches_another_agent_meanwhile_is_a_hazard(jitterbit):
    files = jitterbit.project.temporary_storage()
    for name in "abcd":
        jitterbit.agents[0].write(f"{name}.csv", name)
    jitterbit.project.operation("Other", '"z"', files.write("z.csv"))

    run = reading(jitterbit, files, 'RunOperation("Other", false); Sleep(1)')

    assert run.variables["seen"] == "abc"
    [hazard] = run.hazards
    assert (hazard.kind, "'Other' wrote 'z.csv'" in hazard.message) == ("agent-affinity", True)


def test_thousands_of_files_are_archived_within_the_limit_on_steps(jitterbit):
    files = jitterbit.project.ftp("Files")
    server = jitterbit.remote(files)
    for number in range(4000):
        server.write(f"{number}.csv", "text")
    archive = f'ArchiveFile("{files.read("*.csv").tag}", "{files.write("[file].done").tag}", true)'

    jitterbit.evaluate(f"i = 0; While(i++ < 4000, {archive})")

    assert set(server.files) == {f"{number}.done" for number in range(4000)}
