"""Design Studio draws new ids for each export, so components are known by their names."""

import pytest

from pytest_jitterbit import ScriptError, UnknownNameError
from tests.support.design_studio import DesignStudioExport


def test_a_script_has_tags_where_the_export_has_ids(export, jitterbit):
    child = export.operation('Say "a" -> b', export.script("Mark", "$ran = true"), folder="Jobs")
    export.operation("Start", export.script("Call", f'next = "op.{child}"; RunOperation(next)'))
    project = jitterbit.deploy(export.load(), "Other")

    assert r'"<TAG>Operations/Jobs/Say \"a\" -> b</TAG>"' in project.scripts["Call"].source
    assert jitterbit.run("Start", project=project).variables["ran"] is True


def test_an_id_that_refers_to_nothing_is_not_shown(export, jitterbit):
    export.operation("Start", export.script("Call", 'RunScript("sc.12345678-0000-4000-8000-000000000099")'))

    with pytest.raises(ScriptError, match=r"Scripts/\(not in the export\)") as stop:
        jitterbit.run("Start", project=jitterbit.deploy(export.load(), "Other"))

    assert "12345678" not in str(stop.value)


def test_a_source_and_a_target_may_share_a_name(export):
    export.source("Orders")
    export.target("Orders")
    catalog = export.load().components

    assert [catalog.name_of(each) for each in catalog.matches("Orders")] == [
        "Sources/Orders",
        "Targets/Orders",
    ]
    assert catalog.address(catalog.find("Targets/Orders")) == "target 'Orders'"


@pytest.mark.parametrize("seed", range(1, 6))
def test_exact_duplicates_have_the_same_numbers_in_every_export(tmp_path, seed):
    export = DesignStudioExport(tmp_path, seed)
    export.operation("B", export.script("Copy", "1"))
    export.operation("A", export.script("Copy", "2"))
    export.script("Copy", "3")
    project = export.load()

    assert project.operations["A"].steps[0].full_name == "Copy (2 of 3)"
    assert project.components.find("Copy (3 of 3)") is project.operations["B"].steps[0]
    with pytest.raises(UnknownNameError, match=r"(?s)ambiguous.*Copy \(1 of 3\)"):
        project.components.find("Copy")


def test_an_operation_has_the_same_guid_in_every_export(tmp_path, jitterbit):
    guids = set()
    for seed in (1, 2):
        export = DesignStudioExport(tmp_path, seed)
        export.operation("Start", export.script("Note", "$guid = $jitterbit.operation.guid"))
        guids.add(
            jitterbit.run("Start", project=jitterbit.deploy(export.load(), str(seed))).variables["guid"]
        )

    assert [len(each) for each in guids] == [36]
