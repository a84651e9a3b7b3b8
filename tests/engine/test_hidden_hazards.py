"""Hazards that a mock, an order of events or another way of using a file mustn't hide."""

import pytest

from pytest_jitterbit import Csv, Harmony, Project

pytestmark = pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")


@pytest.fixture
def jitterbit_project():
    project = Project(variables={"key": "s3cr3t-välue"}, hidden=["key", "token"])
    disk = project.temporary_storage()
    read, append = disk.read("log.txt"), disk.write("log.txt", append=True)
    project.operation("Append", '"line"', append)
    project.operation("Read", read)
    project.operation("Delete", f'DeleteFile("{read.tag}")')
    project.operation("Afresh", f'DeleteFiles("{read.tag}"); "line"', append)
    project.operation("Too soon", 'RunOperation("Append", false)', read)
    return project


def kinds(jitterbit):
    return [hazard.kind for hazard in jitterbit.hazards]


@pytest.mark.parametrize(
    ("names", "hazards"),
    [
        (["Append", "Append"], 1),
        (["Append", "Delete"], 1),
        (["Too soon"], 1),
        (["Afresh", "Afresh", "Afresh"], 0),
        (["Read", "Append"], 0),
    ],
)
@pytest.mark.parametrize("agents", [1, 2])
def test_every_use_of_another_chains_file_needs_its_agent(jitterbit_project, names, hazards, agents):
    with Harmony(project=jitterbit_project, agents=agents) as jitterbit:
        for name in names:
            jitterbit.run(name)

    assert kinds(jitterbit) == ["agent-affinity"] * hazards * (agents - 1)


@pytest.mark.parametrize(("rename", "hazards"), [("done.txt", ["overwrite"]), ("[file].txt", [])])
def test_a_rename_that_replaces_a_file(jitterbit, rename, hazards):
    jitterbit.project.operation("Take", jitterbit.project.ftp("Bank").read("*.csv", rename=rename))
    for name in ("a.csv", "b.csv"):
        jitterbit.remote("Bank").write(name, name)

    jitterbit.run("Take")

    assert kinds(jitterbit) == hazards


@pytest.mark.parametrize(
    "build",
    [
        lambda project: project.http("API", "https://example.com").post("[region]"),
        lambda project: project.ftp("Bank").read("[region].csv"),
        lambda project: project.ftp("Bank").write("[date]-[region].csv"),
        lambda project: project.email("Alert", "[region]@example.com", "[Label]"),
        lambda project: project.database("Shop").query("SELECT [id] FROM t WHERE region = '[region]'"),
    ],
)
def test_a_mock_hides_no_gap(jitterbit, build):
    step = build(jitterbit.project)
    jitterbit.project.operation("Use", '"data"', step)
    jitterbit.mock(step)

    assert jitterbit.run("Use", {"region": "EU"}).hazards == []
    assert [hazard.kind for hazard in jitterbit.run("Use").hazards] == ["unset-placeholder"]


def test_a_mocked_email_still_exposes_a_secret(jitterbit):
    jitterbit.mock(jitterbit.project.email("Alert", "ops@example.com", "Failed", "The key is [key]"))

    assert (
        "secret-exposed" in jitterbit.run(jitterbit.project.operation("Go", "1", on_success="Alert")).hazards
    )


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_basic_authentication_is_no_disguise(jitterbit, user):
    jitterbit.evaluate(f'WriteToOperationLog("Basic " + Base64Encode("{user}:" + $key))')

    assert kinds(jitterbit) == ["secret-exposed"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-be"])
def test_nor_is_an_encoding(jitterbit, encoding):
    data = "<s3cr3t-välue>".encode(encoding)
    alert = jitterbit.project.email("Alert", "ops@example.com", "Keys", "Attached")

    jitterbit.run(jitterbit.project.operation("Send", lambda context: data, alert))

    assert kinds(jitterbit) == ["secret-exposed"]
    assert "cr3t" not in jitterbit.trace.secrets.hide(repr(data)[:-12]).replace("\\x00", "")
    assert "lue" not in jitterbit.trace.secrets.hide(repr(data)).replace("\\x00", "")


@pytest.mark.parametrize("clear", ['$token = ""', 'Set("token", Null())'])
def test_a_secret_that_is_cleared_within_its_step(jitterbit, clear):
    script = (
        f'$token = "Bearer "; $token = $token + "x9-fresh"; copy = $token; {clear}; WriteToOperationLog(copy)'
    )

    run = jitterbit.run(jitterbit.project.operation("Log in", script + '; WriteToOperationLog("Bearer ok")'))

    assert run.log == ["********", "Bearer ok"]
    assert kinds(jitterbit) == ["secret-exposed"]


@pytest.mark.parametrize(
    ("price", "hazards"), [("FindValue(sku, sku#, price#)", ["merged-records"]), ("Sum(price#)", [])]
)
def test_a_lookup_is_no_use_of_the_rows_that_were_merged(jitterbit, price, hazards):
    mappings = {"json$item.sku$": "sku", "json$item.price$": price}
    jitterbit.project.transformation("Lines", source=Csv("sku", "price"), target="json", mappings=mappings)

    jitterbit.transform("Lines", "pen,2\npen,3\n")

    assert kinds(jitterbit) == hazards
