"""The copy of a project whose credentials are invented."""

import re
from base64 import b64encode
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_jitterbit import Harmony, Project, load_project
from pytest_jitterbit.model.components import Encrypted
from pytest_jitterbit.mutation.inventory import Inventories
from pytest_jitterbit.secrets.classifying import alias_of
from pytest_jitterbit.secrets.finding import read_code
from pytest_jitterbit.secrets.stored import invent_credentials
from tests.support.design_studio import DesignStudioExport

CHECK = """$line = "u:{0}"; $api_key = "{1}"; If(false, $never = 1);
$pem_secret = "first{1}
second{1}";
If($db_password == "{0}", $fits = "yes", $fits = "no"); $to = "ann@corp.test";"""
CASE = "project: Orders.jpk\n%s\ncases: {a: {run: Check, expect: {status: Success}}}"


def exported(folder, password="Tuvolamekisa7", key="Horubatinesa7"):
    export = DesignStudioExport(folder)
    export.entity("ProjectVariable", "db_password", value=password)
    export.operation("Check", export.script("Compare", CHECK.format(password, key)))
    return export.pack()


def variables_of(project):
    with Harmony(project=project) as jitterbit:
        jitterbit.run("Check")
        return jitterbit.effects["variables"]


def test_each_credential_gets_one_value_that_only_its_place_decides(tmp_path):
    first = variables_of(invent_credentials(load_project(exported(tmp_path))))
    rotated = variables_of(invent_credentials(load_project(exported(tmp_path, "An0therOne", "AndAth1rd"))))

    assert first == rotated
    assert re.fullmatch("u:invented-db-password-[0-9a-f]{4}", first["line"])
    assert (first["fits"], first["to"]) == ("yes", alias_of("Ann@Corp.test"))
    assert len({first["api_key"], *first["pem_secret"].split("\n")}) == 3


def test_the_project_itself_and_what_is_encrypted_stay_as_they_are():
    project = Project(variables={"token": "abc123def", "password": Encrypted(), "ftp_user": "jo.bloggs"})

    copy = invent_credentials(project)

    assert (project.variables["token"], copy.variables["password"]) == ("abc123def", Encrypted())
    assert copy.variables["ftp_user"] == alias_of("jo.bloggs") != alias_of("al.bloggs")
    assert invent_credentials(copy).variables == copy.variables


def test_a_change_to_what_only_may_be_a_credential_still_shows():
    one, other = (Project(variables={"order_key": each}) for each in ("ord-1001a", "ord-1002a"))

    assert invent_credentials(one).variables != invent_credentials(other).variables


@pytest.mark.parametrize("name", ["authorization", "token", "secret", "credential", "cookie"])
def test_a_changed_word_shows_whatever_its_variable_is_called(name):
    def result(word):
        project = Project()
        project.operation("Check", f'${name} = If(1 < 2, "{word}", "none")')
        return variables_of(invent_credentials(project))

    assert result("Approved") != result("Declined")


def test_a_number_can_be_a_password():
    project = Project()
    project.operation("Check", "$password = 12345678; $fits = $password == 12345678")

    variables = variables_of(invent_credentials(project))

    assert variables["fits"] is True and variables["password"].startswith("invented-")


def test_a_file_in_base64_is_left_whole():
    project = Project(variables={"logo": b64encode(Random(1).randbytes(3000)).decode()})

    assert invent_credentials(project).variables == project.variables


def test_the_copies_of_an_export_share_their_components(tmp_path):
    path = exported(tmp_path)

    one, other = (invent_credentials(load_project(path)) for _ in range(2))

    assert one.components.export is other.components.export is not load_project(path).components.export


def test_an_edit_is_the_same_whatever_the_credentials(tmp_path):
    def edits(project):
        inventory = Inventories(Path.cwd()).of_project(project)
        return {(edit, edit.after) for each in inventory.by_point.values() for edit in each}

    stored = edits(project := load_project(exported(tmp_path)))

    assert stored == edits(invent_credentials(project))
    assert stored == edits(load_project(exported(tmp_path, "An0therOne", "AndAth1rd")))
    assert not any('"********X"' in after for _, after in stored)


def test_coverage_counts_a_script_once(pytester):
    exported(pytester.path)
    pytester.makefile(".jitterbit.yaml", test_stored=CASE % "")
    alone = pytester.runpytest("--jitterbit-cov")
    pytester.makefile(".jitterbit.yaml", test_invented=CASE % "given: {credentials: invented}")

    both = pytester.runpytest("--jitterbit-cov")

    both.assert_outcomes(passed=2)
    tables = [
        each.stdout.str().partition("Jitterbit coverage")[2].splitlines()[:-1] for each in (alone, both)
    ]
    assert tables[0] == tables[1] != []


def test_only_a_whole_file_can_ask_for_it(pytester):
    pytester.makefile(".jitterbit.yaml", test_a="cases: {a: {given: {credentials: invented}, run: A}}")

    assert pytester.runpytest().ret == pytest.ExitCode.INTERRUPTED


PIECES = [
    "$password",
    "token",
    "If",
    "Set",
    "SendEmail",
    '"abc123def"',
    "'",
    '"',
    "\n",
    "<trans>",
    "</trans>",
]


@given(st.lists(st.sampled_from([*PIECES, *"()[]{},;=+?:/*\\ ", "//", "==", "a@corp.test"])).map("".join))
def test_any_text_can_be_read_as_a_script(code):
    found = read_code(code).found

    assert all(
        0 <= each.start < each.end <= len(code) and "\n" not in code[each.start : each.end] for each in found
    )
