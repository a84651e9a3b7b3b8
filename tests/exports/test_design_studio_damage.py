"""Design Studio projects that a merge, a backup or an editor has damaged."""

from zipfile import ZipFile

import pytest

from pytest_jitterbit import ExportError, load_project

MAPPING = '<Mapping><konga.string name="expr">{}</konga.string></Mapping></Mappings>'


@pytest.fixture
def entry(export):
    layout = export.document("sku")
    entity = export.transformation("Copy", {"[]": "[]", "sku": "sku"}, source=layout, target=layout)
    return f"Data/Transformation/{entity}.xml"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("sku\t", "sku    ", "has a mapping, on line 1, that isn't a target, a tab and a script"),
        ("sku\t&lt;trans&gt;\n", "sku  &lt;trans&gt;\n\t", "has a mapping, .* that isn't a target, a tab"),
        ("[]\t[]", "[] []", "has a mapping, .* that isn't a target, a tab"),
        ("</Mappings>", MAPPING.format("sku\tother"), "has a mapping, .* for sku, which an earlier one"),
        ("</Mappings>", MAPPING.format("[]\t[other.]"), r"has a mapping, .* for \[\], which an earlier one"),
        ("<Mappings>", "\n<<<<<<< HEAD\n<Mappings>", "holds the markers of a merge conflict"),
        ("<Mappings>", "\n>>>>>>> main\n<Mappings>", "holds the markers of a merge conflict"),
        ("</Properties>", '<Item key="source_type_id" value="4"/></Properties>', "holds the setting source_"),
        ("<Mappings>", '<konga.string name="a"/>' * 2 + "<Mappings>", "holds the text 'a' twice"),
        ("<Mappings>", '<Header ID="other"/><Mappings>', "holds the element Header twice"),
        ('type="Transformation"', 'type="Script"', "is of the type Script, so it belongs in Data/Script"),
    ],
)
def test_a_damaged_entity_is_named(export, entry, old, new, cause):
    export.files[entry] = export.files[entry].replace(old, new)
    with pytest.raises(ExportError, match=f"{entry} {cause}"):
        export.load()


@pytest.mark.parametrize(
    ("old", "new"), [("sku\t", "\n    sku \t"), ("</Mappings>", MAPPING.format("[]\t[]")), ("\n", "\r\n")]
)
def test_harmless_edits_change_nothing(export, deploy, entry, old, new):
    export.files[entry] = export.files[entry].replace(old, new)
    assert deploy().transform("Copy", "a\nb\n") == "a\nb\n"


def test_two_files_with_one_id_are_both_named(export, entry):
    copy = entry.replace(".xml", "_BASE_12.xml")
    export.files[copy] = export.files[entry]
    with pytest.raises(ExportError, match=f"{copy} has the same ID as {entry}"):
        export.load()


def test_an_entry_that_was_added_to_the_archive_again(export, entry):
    path = export.pack()
    with ZipFile(path, "a") as archive, pytest.warns(UserWarning, match="Duplicate name"):
        archive.writestr(f"Orders/{entry}", export.files[entry].replace("sku", "code"))
    with pytest.raises(ExportError, match=f"{entry} is in the archive twice"):
        load_project(path)


def test_a_step_that_a_merge_doubled(export):
    step = f'<SCRIPT activityId="first" contentId="{export.script("Work", "1")}"/>'
    export.operation("Load", step, step)
    with pytest.raises(ExportError, match="holds the step first twice"):
        export.load()
