"""Read and Write activities."""

import re

import pytest

from pytest_jitterbit import Invoke, Status, UnknownNameError, UnsupportedError

pytestmark = pytest.mark.jitterbit(agents=1)
GB = 2**30
DISABLED = "Set EnableLocalFileLocation=true"


def test_a_write_overwrites_unless_it_appends(org, temp, run_steps):
    for text in ("one", "two"):
        run_steps(f'"{text}"', temp.write("last.txt"), temp.write("all.txt", path="a/b", append=True))

    assert org.agents[0].files == {"last.txt": b"two", "a/b/all.txt": b"onetwo"}


def test_an_empty_file_is_written_unless_skipped(temp, run_steps):
    run = run_steps('""', temp.write("kept"), temp.write("skipped", skip_empty=True))

    assert run.agent.files == {"kept": b""}


def test_endpoints_meet_through_path_and_name(project, temp, run_steps, read_with):
    run_steps('"x"', temp.write("b\\c.txt", path="/a/"))

    assert read_with(project.temporary_storage("Other").read("c.txt", path="a/./b")) == {"c.txt": b"x"}


@pytest.mark.parametrize(
    ("filter", "names"),
    [
        ("*.csv", ["a.csv", "ab.csv", "b[1].csv"]),
        ("?.csv", ["a.csv"]),
        ("*.txt, a.csv", ["a.csv", "c.txt"]),
        ("b[1].*", ["b[1].csv"]),
        ("sub/*", ["d.csv"]),
        ("D.CSV", ["D.CSV"]),
        ("[base{*}].txt", ["c.txt"]),
    ],
)
def test_filters(org, temp, read_with, filter, names):
    for name in ("c.txt", "b[1].csv", "ab.csv", "a.csv", "D.CSV", "sub/d.csv"):
        org.agents.write(name)

    assert list(read_with(temp.read(filter))) == names


def test_a_source_describes_its_files(org, temp, run_steps):
    org.agents.write("in/a.txt", "1")
    org.agents.write("in/b.txt", "22")

    variables = run_steps(temp.read("*", path="in"), temp.write("[file].out")).variables

    assert variables["jitterbit.source.filenames"] == ["a.txt", "b.txt"]
    assert variables["jitterbit.source.locators"][0] == "/tmp/jitterbit/TemporaryStorage/in/a.txt"
    assert (variables["jitterbit.source.sizes"], variables["jitterbit.target.file_count"]) == ([1, 2], 2)


@pytest.mark.jitterbit(now="2025-03-04T23:06:07Z", timezone="Europe/Oslo")
@pytest.mark.parametrize(
    ("template", "files"),
    [
        ("[date]", {"2025-Mar-05": b"12"}),
        ("[TIME]", {"000607": b"12"}),
        ("n[Sequence]", {"n1": b"1", "n2": b"2"}),
        ("[ext]-[file]", {"csv-a.b": b"1", "-plain": b"2"}),
        ("[Region]_[unset{x}]_[blank{y}]_[region{z}]", {"EU_x_y_EU": b"12"}),
        ("[jitterbit.operation.name] [%base]", {"Op 1 b": b"12"}),
    ],
)
def test_keywords_and_variables_in_a_name(org, project, temp, run_steps, template, files):
    org.agents.write("a.b.csv", "1")
    org.agents.write("plain", "2")
    variables = {"date": "loses to the keyword", "region": "EU", "blank": "", "%base": "b"}

    run_steps(temp.read("*"), project.ftp("Out").write(template), variables=variables)

    assert org.remote("Out").files == files
    assert org.hazards == []


@pytest.mark.parametrize(
    ("keyword", "shape"), [("guid", r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"), ("timestamp", r"20\d{15}")]
)
def test_unique_names_differ_under_a_frozen_clock_and_repeat_with_the_seed(harmony, keyword, shape):
    def names():
        org = harmony(agents=1, unique_keyword=keyword)
        write = org.project.operation("Write", '"x"', org.project.temporary_storage().write("[unique]"))
        for _ in range(3):
            org.run(write)
        return list(org.agents[0].files)

    assert [bool(re.fullmatch(shape, name)) for name in names()] == [True] * 3
    assert names() == names()


def test_the_seed_decides_guids(harmony):
    assert len({harmony(seed=seed).evaluate("GUID()") for seed in (1, 1, 2)}) == 2


@pytest.mark.parametrize(
    ("option", "last_step", "left"),
    [
        ({}, "1;", ["in/a.csv"]),
        ({"delete": True}, "1;", []),
        ({"rename": "[file].done"}, "1;", ["in/a.done"]),
        ({"rename": "../old/[file].[ext]"}, "1;", ["old/a.csv"]),
        ({"delete": True}, 'RaiseError("x")', ["in/a.csv"]),
        ({"rename": "[file].done"}, 'RaiseError("x")', ["in/a.csv"]),
        ({"delete": True}, "Sleep(9999);", ["in/a.csv"]),
    ],
)
def test_a_file_is_deleted_or_renamed_only_after_success(org, temp, run_steps, option, last_step, left):
    org.agents.write("in/a.csv", "x")

    run_steps(temp.read("*.csv", path="in", **option), last_step)

    assert org.agents[0].files == dict.fromkeys(left, b"x")


@pytest.mark.parametrize(
    ("settings", "option", "names"),
    [
        ({}, False, ["A"]),
        ({}, True, ["A", "Next"]),
        ({"always_run_success_operation": True}, False, ["A", "Next"]),
    ],
)
def test_no_matching_file_stops_the_operation_quietly(harmony, settings, option, names):
    project = (org := harmony(**settings)).project
    project.operation("Next", "1;")
    project.operation("Alert", "1;")
    read = project.temporary_storage().read("*.csv")
    project.operation(
        "A", read, "$x = 1;", on_success="Next", on_fail="Alert", run_success_without_files=option
    )

    run = org.run("A")

    assert (run.status, run.names, dict(run.variables)) == (Status.SUCCESS_WITH_INFO, names, {})
    assert "nothing matches '*.csv' on agent-1" in run.log[0]


def test_bytes_pass_through_and_text_is_encoded(org, temp, run_steps):
    org.agents.write("in", b"\xff\x00")
    run_steps(temp.read("in"), temp.write("copy"))
    for _ in range(2):
        run_steps(
            '"é"', temp.write("latin", encoding="latin-1"), temp.write("wide", encoding="utf-16", append=True)
        )

    files = org.agents[0].files
    assert (files["copy"], files["latin"], files["wide"].decode("utf-16")) == (b"\xff\x00", b"\xe9", "éé")


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\..\\x", "[up]/x"])
def test_a_name_cannot_leave_its_storage(org, temp, run_steps, name):
    for steps in (['"x"', temp.write(name)], [temp.read(name)]):
        assert "leads out of its storage" in run_steps(*steps, variables={"up": ".."}).error
    assert org.agents[0].local_files == {}


def test_a_real_path_names_a_fake_file(org, project, temp, run_steps, read_with, tmp_path):
    (tmp_path / "real").write_text("x")
    local = project.local_storage(path=str(tmp_path))

    run_steps('"x"', local.write("a"), temp.write(str(tmp_path / "b")))

    assert read_with(local.read("real")) is None
    assert [path.name for path in tmp_path.iterdir()] == ["real"]
    assert org.agents[0].local_files == {f"/{tmp_path.as_posix().lstrip('/')}/a": b"x"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("[name{}]", "is empty"), ("dir", "it is a folder"), ("dir/file/x", "'file' is a file")],
)
def test_a_name_that_cannot_be_a_file_fails(org, temp, run_steps, name, message):
    org.agents.write("dir/file")

    assert message in run_steps('"x"', temp.write(name)).error


def test_a_write_restarts_the_24_hours(org, temp, run_steps):
    append = temp.write("a", append=True)
    run_steps('"x"', append)
    org.clock.advance(hours=20)
    run_steps('"y"', append)

    org.clock.advance(hours=24, microseconds=-1)
    assert org.agents[0].files == {"a": b"xy"}
    org.clock.advance(microseconds=1)
    assert org.agents[0].files == {}


def test_local_storage_and_servers_are_never_cleaned(org, project, run_steps):
    run_steps('"x"', project.local_storage(path="C:\\data").write("a"), project.ftp("FTP").write("a"))

    org.clock.advance(days=400)

    assert org.agents[0].local_files["C:\\data\\a"] == org.remote("FTP").files["a"] == b"x"


@pytest.mark.jitterbit(cloud=True, agents=1)
def test_a_cloud_agent_keeps_a_file_until_the_chains_descendants_end(org, project, temp, run_steps):
    project.operation("Child", "Sleep(60);", temp.read("a"), project.variable_endpoint("read").write())

    run = run_steps('"x"', temp.write("a"), Invoke("Child", asynchronous=True))

    assert run["Child"].variables["read"] == "x"
    assert run.agent.files == {}


@pytest.mark.parametrize("settings", [{"cloud": True}, {"enable_local_file_location": False}])
@pytest.mark.parametrize("option", ["", "trigger_file", "success_folder", "error_folder"])
def test_local_files_need_a_private_agent_that_allows_them(harmony, settings, option):
    project = (org := harmony(**settings)).project
    read = project.ftp("FTP").read("a", **{option: "x"}) if option else project.local_storage().read("a")

    assert DISABLED in org.run(project.operation("A", read)).error


@pytest.mark.parametrize(
    ("cloud", "size", "status"),
    [(True, 50 * GB, "Success"), (True, 50 * GB + 1, "Error"), (False, 60 * GB, "Success")],
)
def test_only_cloud_agents_limit_a_file_to_50_gb(harmony, cloud, size, status):
    project = (org := harmony(cloud=cloud)).project
    project.operation("Copy", project.ftp("FTP").read("big"), project.temporary_storage().write("big"))
    org.remote("FTP").write("big", size=size)

    assert org.run("Copy").status == status


@pytest.mark.jitterbit(cloud=True)
def test_an_append_can_pass_50_gb(org, temp, run_steps):
    org.agents.write("big", size=50 * GB)

    assert "limit of 50 GB" in run_steps('"x"', temp.write("big", append=True)).error


def test_a_file_with_only_a_size_is_not_read_as_empty(org, project, temp, run_steps):
    org.agents.write("big", size=10)
    org.http.post("https://api.test")
    read, post = temp.read("big"), project.http("API", "https://api.test").post()

    for step in (
        f'ReadFile("{read.tag}")',
        f'Base64EncodeFile("{read.tag}")',
        post,
        project.variable_endpoint("out").write(),
        project.email("Mail", "ops@example.com"),
    ):
        with pytest.raises(UnsupportedError, match="only a size"):
            run_steps(read, step)


@pytest.mark.jitterbit(agents=2)
@pytest.mark.parametrize("kind", ["ftp", "file_share"])
def test_every_agent_sees_a_server(org, project, run_steps, read_with, kind):
    server = getattr(project, kind)("Server", path="in")
    run_steps('"x"', server.write("a"), agent=0)
    org.remote("Server").write("in/b", "y")

    assert read_with(server.read("*", delete=True), agent=1) == {"a": b"x", "b": b"y"}
    assert (org.remote("Server").files, org.hazards) == ({}, [])


def test_servers_are_separate_and_found_by_name(org, project, read_with):
    project.ftp("Orders")
    org.remote("Orders").write("a")

    assert read_with(project.ftp("Invoices").read("a")) is None
    with pytest.raises(UnknownNameError, match="Did you mean 'Orders'"):
        org.remote("Order")


def test_a_trigger_file_holds_a_read_back_and_is_used_up(org, temp, run_steps, read_with):
    read = temp.read("*.csv", trigger_file="go")
    org.agents.write("a.csv", "x")
    assert read_with(read) is None

    org.agents.write("go")
    assert run_steps(read, 'RaiseError("x")').status == Status.ERROR

    assert read_with(read) == {"a.csv": b"x"}
    assert list(org.agents[0].files) == ["a.csv"]


@pytest.mark.parametrize(("last_step", "copy"), [("1;", "/good/a"), ('RaiseError("x")', "/bad/a")])
def test_success_and_error_folders_get_a_copy(org, temp, run_steps, last_step, copy):
    org.agents.write("a", "x")

    run = run_steps(temp.read("a", success_folder="/good", error_folder="/bad"), last_step)

    assert run.agent.local_files == {copy: b"x"}


@pytest.mark.parametrize(("server", "root"), [("depot", "ftp://depot"), ("sftp://depot/", "sftp://depot")])
def test_the_locator_of_an_ftp_file_is_a_url(jitterbit, server, root):
    jitterbit.project.operation("Fetch", jitterbit.project.ftp(server, "out").read("*.csv"))
    jitterbit.remote(server).write("out/a.csv", "pen")

    assert jitterbit.run("Fetch").variables["jitterbit.source.locators"] == [f"{root}/out/a.csv"]
