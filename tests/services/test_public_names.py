"""What a test is handed shows its documented names, and none of the simulator's."""

import pytest

STORAGE = """add_field delete delete_field delete_many description edit environment fields get id insert
    insert_many name query update update_many"""


def remote(jitterbit):
    return jitterbit.remote(jitterbit.project.ftp("Partner"))


def countries(jitterbit):
    return jitterbit.datastore.create_key_storage("Countries", fields={"Prefix": int})


@pytest.mark.parametrize(
    ("get", "names"),
    [
        (lambda jitterbit: jitterbit.clock, "advance move_to now"),
        (lambda jitterbit: jitterbit.cache, "peek read write"),
        (lambda jitterbit: jitterbit.agents, "add count index write"),
        (lambda jitterbit: jitterbit.agents[0], "files fs local_files name start stop write"),
        (remote, "files fs name write"),
        (
            lambda jitterbit: jitterbit.datastore,
            "create_key_storage create_status_storage delete_storage environment",
        ),
        (countries, STORAGE),
        (
            lambda jitterbit: jitterbit.datastore.create_status_storage("Orders"),
            f"{STORAGE} abort retries retry_minutes",
        ),
        (
            lambda jitterbit: countries(jitterbit).insert("US"),
            "Prefix alternative_key as_dict created_on fields id key updated_on value",
        ),
    ],
)
def test_only_the_documented_names_show(jitterbit, get, names):
    assert {name for name in dir(get(jitterbit)) if not name.startswith("_")} == set(names.split())
