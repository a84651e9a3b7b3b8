"""Writes small Design Studio projects for the tests and the load benchmark."""

import gzip
from itertools import count
from random import Random
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from pytest_jitterbit.project import load_project

CIPHERTEXT = "$00c2VjcmV0IGJ5dGVz"


def items(values):
    def item(key, value):
        encrypted = ' enc="true"' if value == CIPHERTEXT else ""
        return f'<Item key="{key}"{encrypted} value={quoteattr(str(value))}/>'

    return f"<Properties>{''.join(item(*each) for each in values.items())}</Properties>"


def long_text(name, text):
    return f'<konga.string name="{name}">{escape(text)}</konga.string>'


def step(tag, content):
    return f'<{tag} contentId="{content}" role="{tag.title()}"/>'


class DesignStudioExport:
    """Each method adds an entity and returns its id."""

    def __init__(self, folder, seed=0):
        """Another `seed` gives other ids, in another order, as each real export does."""
        self.folder = folder
        self._seed = seed
        self.files = {}
        self._index = []
        self._numbers = count(1)

    def entity(self, kind, name, body="", *, folder="", deleted=False, **settings):
        number = next(self._numbers)
        drawn = Random(f"{self._seed} {number}").getrandbits(32) if self._seed else 0
        entity_id = f"{drawn:08x}-0000-4000-8000-{number:012}"
        header = f'<Header ID="{entity_id}" Name={quoteattr(name)} Deleted="{str(deleted).lower()}"/>'
        text = f'<Entity type="{kind}">{header}{items(settings)}{body}</Entity>'
        self.files[f"Data/{kind}/{entity_id}.xml"] = text
        listed = f'<Entity entityId="{entity_id}" name={quoteattr(name)}/>'
        for part in reversed(folder.split("/") if folder else ()):
            listed = f'<Folder name="{part}">{listed}</Folder>'
        self._index.append(f'<EntityType name="{kind}">{listed}</EntityType>')
        return entity_id

    def script(self, name, text, **options):
        return self.entity("Script", name, long_text("script", f"<trans>\n{text}\n</trans>"), **options)

    def activity(self, kind, name, location="TemporaryStorage", *, folder="", **settings):
        body = f'<Location type="{location}"><Data>{items(settings)}</Data></Location>'
        return self.entity(kind, name, body, folder=folder)

    def source(self, *arguments, **settings):
        return self.activity("Source", *arguments, **settings)

    def target(self, *arguments, **settings):
        return self.activity("Target", *arguments, **settings)

    def operation(self, name, *steps, **settings):
        """A step is an entity's id, or the step's own XML."""
        tags = {entry[-40:-4]: entry.split("/")[1].upper() for entry in self.files}
        listed = "".join(step(tags[each], each) if each in tags else each for each in steps)
        return self.entity(
            "Operation", name, f"<Pipeline><Activities>{listed}</Activities></Pipeline>", **settings
        )

    def document(self, *fields, delimiter=",", **settings):
        """A field is a name, or the field's own XML."""
        listed = "".join(each if "<" in each else f'<Field name="{each}" type="String"/>' for each in fields)
        body = f"<Delimiter value={quoteattr(delimiter)}/>"
        body += f"<Structure><Segment><Fields>{listed}</Fields></Segment></Structure>"
        return self.entity(
            "Document", "Rows", body, **{"format_type_id": 2, "text_qualifier": '"'} | settings
        )

    def transformation(self, name, rules, *, source=None, target=None, body="", **settings):
        """`rules` maps left sides to loop sources or scripts. `source` and `target` are documents."""
        sides = {"source_type_id": 13}
        for side, document in (("source", source), ("target", target)):
            if document:
                sides |= {f"{side}_type_id": 1, f"{side}_text_doc": document}
        expressions = [
            f"{left}\t{right}" if left.startswith("[") else f"{left}\t<trans>\n{right}\n</trans>"
            for left, right in rules.items()
        ]
        mappings = "".join(f"<Mapping>{long_text('expr', each)}</Mapping>" for each in expressions)
        return self.entity(
            "Transformation", name, f"{body}<Mappings>{mappings}</Mappings>", **sides | settings
        )

    def schema(self, filename, body, attributes=""):
        namespace = 'xmlns:xs="http://www.w3.org/2001/XMLSchema"'
        self.files[f"files/{filename}"] = f"<xs:schema {namespace} {attributes}>{body}</xs:schema>"

    def cache(self, transformation, direction, body):
        entry = f"cache/TransformationStructures/{transformation}_{direction}.gz"
        self.files[entry] = gzip.compress(f'<JTR Type="Xml">{body}</JTR>'.encode())

    def _entries(self):
        entries = {"project.xml": f'<Project name="Orders">{"".join(self._index)}</Project>'} | self.files
        return {name: data.encode() if isinstance(data, str) else data for name, data in entries.items()}

    def save(self, name="Orders"):
        for entry, data in self._entries().items():
            path = self.folder / name / entry
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return self.folder / name

    def pack(self, compression=ZIP_DEFLATED):
        with ZipFile(self.folder / "Orders.jpk", "w", compression) as archive:
            for entry, data in self._entries().items():
                archive.writestr(f"Orders/{entry}", data)
        return self.folder / "Orders.jpk"

    def load(self, **options):
        return load_project(self.pack(), **options)

    def find(self, name, kind=""):
        return self.load().components.find(name, kind)
