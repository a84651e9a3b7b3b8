"""Files that aren't readable exports, and exports as other tools save them."""

import gzip
import json
import shutil
from unittest.mock import patch
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from pytest_jitterbit.errors import ExportError
from pytest_jitterbit.exports import files
from pytest_jitterbit.project import load_project

SCRIPT = (
    '<Entity type="Script"><Header ID="a" Name="Café"/><konga.string name="script">{}</konga.string></Entity>'
)


def test_a_missing_file(tmp_path):
    with pytest.raises(ExportError, match="Orders.jpk can't be read: .*(No such file|not found|cannot find)"):
        load_project(tmp_path / "Orders.jpk")


def test_a_folder_that_is_no_project(tmp_path):
    with pytest.raises(ExportError, match="isn't a Design Studio export: it holds no project.xml"):
        load_project(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jpk", b"", "is cut short, damaged or no Jitterpak"),
        ("a.txt", b"sku,quantity", "is neither a Jitterpak nor well-formed JSON"),
        ("a.png", b"\x89PNG\xff", "is neither a Jitterpak nor well-formed JSON"),
        ("a.json", b'{"project":\n{', "is neither .* line 2 column 2"),
        ("a.json", b"[1]", "isn't an Integration Studio export"),
        ("a.json", b'{"project": {"components": {}}}', "isn't an Integration Studio export"),
        ("a.json", b'{"project": {"components": [{"id": "a"}]}}', r"project.components\[0\] needs an id"),
        pytest.param("a.json", b"[" * 200_000, "is nested far more deeply", id="deep"),
    ],
)
def test_a_file_that_is_no_export(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ExportError, match=f"{name}:? {cause}"):
        load_project(tmp_path / name)


def test_an_archive_that_is_cut_or_damaged_anywhere_never_gives_a_damaged_script(export):
    export.script("Set up", "$a = 1;")
    path = export.pack()
    whole = path.read_bytes()
    cut = [whole[:end] for end in range(0, len(whole), 23)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :] for at in range(0, len(whole), 3)]
    for number, damaged in enumerate(cut + flipped):
        copy = path.with_name(f"{number}.jpk")
        copy.write_bytes(damaged)
        try:
            assert all("$a = 1;" in script.source for script in load_project(copy).scripts.values())
        except ExportError as error:
            assert copy.name in str(error)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<Entity><Header></Entity>", "isn't well-formed XML: .* line 1"),
        ("<html/>", "isn't an entity"),
        pytest.param("<a>" * 5000 + "</a>" * 5000, "isn't well-formed XML: Excessive depth", id="deep"),
    ],
)
def test_a_bad_entry_is_named(export, content, cause):
    export.files["Data/Script/a.xml"] = content
    with pytest.raises(ExportError, match=f"Orders.jpk: Orders/Data/Script/a.xml {cause}"):
        export.load()


def test_an_index_of_some_other_program(export):
    export.files["project.xml"] = "<project/>"
    with pytest.raises(ExportError, match="project.xml isn't a Design Studio index"):
        export.load()


def test_an_external_entity_is_never_read(export, tmp_path):
    (tmp_path / "outside.txt").write_text("outside")
    doctype = f'<!DOCTYPE Entity [<!ENTITY x SYSTEM "{(tmp_path / "outside.txt").as_uri()}">]>'
    export.files["Data/Script/a.xml"] = doctype + SCRIPT.format("&x;")
    with pytest.raises(ExportError, match="a.xml isn't well-formed XML: Entity 'x' not defined"):
        export.load()


def test_entities_that_multiply_are_refused(export):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    export.files["Data/Script/a.xml"] = f'<!DOCTYPE Entity [<!ENTITY e0 "x">{entities}]>' + SCRIPT.format(
        "&e9;"
    )
    with pytest.raises(ExportError, match="a.xml isn't well-formed XML"):
        export.load()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_ENTRY_BYTES", "unpacks to more than the limit of 1 MiB"),
        ("MAX_EXPORT_BYTES", "takes the export past"),
    ],
)
def test_unpacked_size_is_limited(export, monkeypatch, limit, cause):
    monkeypatch.setattr(files, limit, 2**20)
    export.script("Large", " " * 2**20)
    with pytest.raises(ExportError, match=rf"Data/Script/.*\.xml {cause}"):
        export.load()


def test_tiny_elements_are_limited_across_entries(export):
    for name in "ab":
        header = f'<Entity type="Script"><Header ID="{name}"/>'
        export.files[f"Data/Script/{name}.xml"] = f"{header}<p>{'<a/>' * 30_000}</p></Entity>".encode()
    with (
        patch.object(files, "MAX_PARTS", 50_000),
        pytest.raises(ExportError, match=r"b\.xml takes the export past the limit of 50,000 XML tags"),
    ):
        export.load()


def test_tiny_json_values_are_limited(tmp_path):
    path = tmp_path / "dense.json"
    path.write_bytes(b"[" + b"{}," * 2_000_000 + b"{}]")
    with pytest.raises(ExportError, match="more than the limit of 4,000,000 JSON values"):
        load_project(path)


def test_the_files_of_an_archive_are_limited(tmp_path):
    path = tmp_path / "many.jpk"
    with ZipFile(path, "w") as archive:
        for name in ("project.xml", "a", "b"):
            archive.writestr(name, "")
    with patch.object(files, "MAX_FILES", 2), pytest.raises(ExportError, match="the limit of 2 files"):
        load_project(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(b" " * 2**21), "unpacks to more than the limit"),
        (gzip.compress(b"<JTR/>")[:-9], "can't be read"),
        (gzip.compress(b"<JTR><CROM/></JTR>"), "isn't a cached structure"),
    ],
    ids=["large", "cut", "untyped"],
)
def test_a_bad_cached_structure_is_named_when_it_is_used(jitterbit, export, monkeypatch, content, cause):
    monkeypatch.setattr(files, "MAX_ENTRY_BYTES", 2**20)
    transformation = export.transformation("Map", {}, target_type_id=4)
    export.files[f"cache/TransformationStructures/{transformation}_output.gz"] = content
    export.operation("Send", transformation)
    project = jitterbit.deploy(export.load())
    with pytest.raises(ExportError, match=f"_output.gz {cause}"):
        jitterbit.run("Send", project=project)


def test_the_check_reads_every_structure(export, pytester):
    transformation = export.transformation("Map", {}, target_type_id=4)
    export.operation("Send", transformation)
    export.files[f"cache/TransformationStructures/{transformation}_output.gz"] = b"cut"

    result = pytester.runpytest_subprocess(f"--jitterbit-check={export.pack()}")

    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*_output.gz can't be read*"])


def test_a_folder_may_go_once_it_is_loaded(export):
    transformation = export.transformation("Map", {}, target_type_id=4)
    cached = b'<JTR Type="Xml"><CROM Name="order" Type="0x1"/></JTR>'
    export.files[f"cache/TransformationStructures/{transformation}_output.gz"] = gzip.compress(cached)
    project = load_project(folder := export.save())

    shutil.rmtree(folder)

    assert project.components.find("Map").target.root.name == "order"


def test_compression_that_cannot_be_bounded_is_refused(export):
    with pytest.raises(ExportError, match="another method than Deflate"):
        load_project(export.pack(ZIP_BZIP2))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(export, tmp_path, encoding):
    export.files["Data/Script/a.xml"] = SCRIPT.format("&lt;trans>1;\r\n2&lt;/trans>").encode(encoding)
    component = {"id": "a", "type": 400, "name": "Café", "scriptBody": "<trans>1;\n2</trans>"}
    text = json.dumps({"project": {"components": [component]}}, ensure_ascii=False, indent=1)
    (tmp_path / "a.json").write_text(text, encoding, newline="\r\n")

    for project in (export.load(), load_project(tmp_path / "a.json")):
        assert project.scripts["Café"].source == "<trans>1;\n2</trans>"
