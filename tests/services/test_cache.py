"""The cloud cache."""

from datetime import UTC, datetime

import pytest

from pytest_jitterbit import CacheError, DatastoreError, Project, ScriptError


@pytest.mark.parametrize(
    "value", ["1", 1, 1.5, True, b"\xff", [1, ["a"]], {"k": 1}, datetime(2025, 1, 2, tzinfo=UTC)]
)
def test_types_survive_across_chains_and_agents(jitterbit, cloud_cache, value):
    jitterbit.evaluate('WriteCache("k", $value)', {"value": value}, agent=0)

    for read in (jitterbit.evaluate('ReadCache("k")', agent=1), cloud_cache.read("k"), cloud_cache.peek("k")):
        assert (read, type(read)) == (value, type(value))


def test_an_entry_is_a_copy(jitterbit):
    script = 'a = {1}; WriteCache("k", a); a[0] = 2; b = ReadCache("k"); b[0] = 3; ReadCache("k")'

    assert jitterbit.evaluate(script) == [1]


def test_a_miss_is_null_and_names_keep_their_case(jitterbit, cloud_cache):
    cloud_cache.write("key", 1)

    assert jitterbit.evaluate('IsNull(ReadCache("Key"))') is True


@pytest.mark.parametrize(
    ("written", "read", "life"),
    [
        ("", "1", 1800),
        (", 2592000", "1", 2_592_000),
        ("", 'ReadCache("k")', 1900),
        ("", 'ReadCache("k", -1)', 1800),
    ],
)
def test_the_life_of_an_entry(jitterbit, cloud_cache, written, read, life):
    jitterbit.evaluate(f'WriteCache("k", "v"{written}); Sleep(100); {read}')

    jitterbit.clock.advance(seconds=life - 100, microseconds=-1)
    assert cloud_cache.peek("k") == "v"
    jitterbit.clock.advance(microseconds=1)
    assert cloud_cache.peek("k") is None


def test_scopes(jitterbit, cloud_cache):
    beside, elsewhere = (
        jitterbit.deploy(Project("Other")),
        jitterbit.deploy(Project(), environment="Production"),
    )
    cloud_cache.write("k", "ours")
    cloud_cache.write("k", "shared", scope="env")
    both = '{ReadCache("k", -1, "Project"), ReadCache("k", -1, "ENV")}'

    seen = [jitterbit.evaluate(both, project=each) for each in (jitterbit.project, beside, elsewhere)]

    assert seen == [["ours", "shared"], [None, "shared"], [None, None]]
    with pytest.raises(CacheError, match="no cache scope 'environment'"):
        cloud_cache.read("k", scope="environment")


@pytest.mark.parametrize(("unit", "size"), [("x", 1), ("é", 2), (b"\xff", 1)])
def test_a_value_may_be_1_mb(cloud_cache, unit, size):
    largest = unit * (2**20 // size)
    cloud_cache.write("k", largest)

    with pytest.raises(CacheError, match=f"{2**20 + size:,} bytes, over .* 1 MB"):
        cloud_cache.write("k", largest + unit)
    assert cloud_cache.peek("k") == largest


def test_the_organization_shares_100_calls_a_minute_and_eval_sees_the_refusal(jitterbit, cloud_cache):
    other = jitterbit.deploy(Project("Other"), environment="Production")
    jitterbit.evaluate('i = 0; While(i < 50, WriteCache("k", i); ReadCache("k"); i++)', project=other)

    assert "100 calls a minute" in jitterbit.evaluate('Eval(ReadCache("k"), GetLastError())')
    assert cloud_cache.peek("k") is None


@pytest.mark.parametrize(
    "call", ['ReadCache("k")', 'WriteCache("k", 1)', 'RunScript("<TAG>script:Read</TAG>")']
)
def test_the_cache_is_refused_in_test_mode(jitterbit, call):
    jitterbit.project.script("Read", 'ReadCache("k")')

    with pytest.raises(ScriptError, match="not in test mode"):
        jitterbit.evaluate(call, test_mode=True)


def test_a_project_is_deployed_once_in_an_environment(jitterbit):
    with pytest.raises(ValueError, match="already in 'Development'"):
        jitterbit.deploy(Project())


def test_a_datastore_field_is_in_use_only_in_its_projects_environment(jitterbit, cloud_datastore):
    project = jitterbit.deploy(Project(), environment="Production")
    project.operation("Find", project.datastore("Keys").query(Size=1))
    here, there = (
        datastore.create_key_storage("Keys", fields={"Size": "Number"})
        for datastore in (cloud_datastore, cloud_datastore.environment("Production"))
    )

    here.delete_field("Size")
    with pytest.raises(DatastoreError, match="Size"):
        there.delete_field("Size")
