"""One transformation step, from the source's documents to the target's."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from typing import Any

from ...errors import UnsupportedError
from ...model.activities import Activity, DatabaseQuery, FileActivity, TextOptions, VariableActivity
from ...model.components import Chunking, Unsupported
from ...model.transformation import Delimited, Json, Message, Tables, Transformation, Xml
from ...script import compile_script, parse, walk
from ...script.nodes import Assignment, Name
from ...script.values import to_bool
from ..databases import Database
from ..document import Document
from ..execution import Execution
from ..functions.instances import CHUNK_DATA, PROGRESS
from . import writers
from .chunks import merge, on_threads, split
from .mapper import ASKS_FOR_FIELD, Mapper
from .readers import Reader
from .source import Data, Source
from .tables import from_records, read_tables
from .target import target_tree

_BLANKS = " \t\r\n"
_SENT_IN_CHUNKS = "sent in chunks"


def run_transformation(
    host: Execution,
    transformation: Transformation,
    documents: list[Document],
    target: Activity | None,
    chunking: Chunking | None,
) -> list[Document]:
    chunking = chunking if chunking and chunking.size > 0 else None
    if chunking and host.scratch.pop(_SENT_IN_CHUNKS, False):
        # Each response is handled by the thread that made its request.
        run = _Run(host, transformation, target, None)
        return [*chain.from_iterable(on_threads(host, documents, chunking.threads, run.handle))]
    run = _Run(host, transformation, target, chunking)
    if transformation.source is None:
        return run.transform(Data({}))
    return [*chain.from_iterable(map(run.handle, documents))]


class _Run:
    def __init__(
        self,
        host: Execution,
        transformation: Transformation,
        target: Activity | None,
        chunking: Chunking | None,
    ) -> None:
        self._host = host
        self._transformation = transformation
        self._activity = target
        self._options = target.text if target else TextOptions()
        self._chunking = chunking
        self._blanks = "" if to_bool(self._setting("source.preserve_char_whitespace")) else _BLANKS
        if isinstance(transformation.source, Unsupported):
            raise self._refusal(transformation.source.reason)
        if isinstance(transformation.target, Unsupported):
            raise self._refusal(transformation.target.reason)
        if isinstance(transformation.target, Tables):
            raise self._refusal("database targets aren't simulated")
        self._structure = transformation.target
        self._root = target_tree(transformation, self._structure)

    def _setting(self, name: str) -> Any:
        return self._host.variables[f"jitterbit.{name}"]

    def _refusal(self, reason: str) -> UnsupportedError:
        name = self._transformation.full_name
        return UnsupportedError(
            f"The transformation {name!r} can't be run because {reason}. Give it a stand-in:\n"
            f'    jitterbit.mock({name!r}, kind="transformation", return_value=...)'
        )

    def handle(self, document: Document) -> list[Document]:
        variables = self._host.variables
        about = {"jitterbit.source.filename": document.name, "jitterbit.source.locator": document.locator}
        variables.update(about)
        try:
            outputs = [output for data in self._read(document) for output in self.transform(data)]
        finally:
            for key in about:
                variables.pop(key, None)
        return [replace(output, name=document.name) for output in outputs]

    def _read(self, document: Document) -> list[Data]:
        structure, origin = self._transformation.source, document.origin
        if isinstance(origin, DatabaseQuery) and not origin.sql:
            if not isinstance(structure, Tables):
                raise self._refusal(f"neither it nor {origin.name!r} says what to select")
            return [read_tables(structure, Database(self._host, origin).select)]
        if isinstance(structure, Tables):
            return [from_records(structure, document)]
        assert isinstance(structure, Delimited | Xml | Json | Message)
        scripts = [] if isinstance(structure, Delimited) else self._transformation.scripts
        paths = [path for script in scripts for path in compile_script(script.source, script.full_name).paths]
        wants_nodes = any(path.startswith("[") for path in paths)
        return Reader(
            self._host,
            document,
            [*self._transformation.loops.values(), *paths],
            trim=bool(self._blanks),
            keep_elements=wants_nodes or any(ASKS_FOR_FIELD.search(script.source) for script in scripts),
        ).read(structure)

    def transform(self, data: Data) -> list[Document]:
        if data.names == ():
            data.names = _unassigned_names(self._transformation)
        source = Source(data)
        mapper = Mapper(self._host, self._root, source, self._blanks)
        self._host.scratch[PROGRESS] = mapper.progress
        try:
            chunking = self._chunking
            batches = self._in_chunks(chunking, source, mapper) if chunking else [mapper.instances()]
            write = partial(writers.write, self._host, self._structure, self._root, self._options)
            return [document for batch in batches for document in write(batch)]
        finally:
            del self._host.scratch[PROGRESS]

    def _in_chunks(self, chunking: Chunking, source: Source, mapper: Mapper) -> list[Iterable[Any]]:
        """The instances for each output: a file gets all the chunks, and a service a request for each."""
        if chunking.source_node.strip("-") not in ("", "flat"):
            node = source.loop_node(chunking.source_node)
        else:
            node = next((driver for driver in mapper.loops if driver.step.repeats), source.root)
        tree = source.data.tree
        chunks = list(split(tree, node.lineage, chunking.size)) if node.lineage else []

        def run(chunk: Any) -> list[Any]:
            source.restart(chunk)
            self._host.scratch.pop(CHUNK_DATA, None)
            return list(mapper.instances())

        parts: list[Any] = on_threads(self._host, chunks or [tree], chunking.threads, run)
        to_file = self._activity is None or isinstance(self._activity, FileActivity | VariableActivity)
        if isinstance(self._structure, Message) or not to_file:
            self._host.scratch[_SENT_IN_CHUNKS] = True
            return parts
        instances = list(chain.from_iterable(parts))
        if self._root.step.repeats or mapper.loops[0].step.repeats or not instances:
            return [instances]
        return [[reduce(partial(merge, self._root), instances)]]


def _unassigned_names(transformation: Transformation) -> tuple[str, ...]:
    """With no records to name a flat source's fields, any name that isn't a local is taken for one."""
    names: set[str] = set()
    for script in transformation.scripts:
        tree = list(walk(parse(script.source, script.full_name)))
        targets = [node.target for node in tree if isinstance(node, Assignment)]
        assigned = {node.name for node in targets if isinstance(node, Name)}
        names |= {node.name for node in tree if isinstance(node, Name)} - assigned
    return tuple(name for name in names if not name.lstrip("_").isdigit())
