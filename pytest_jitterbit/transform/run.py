"""One transformation step, from the source's documents to the target's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial, reduce
from itertools import chain, islice
from typing import Any

from ..engine.api import Host
from ..engine.document import Document
from ..errors import UnsupportedError, mock_of
from ..formats.paths import parse_path
from ..model.activities import Activity, TextOptions
from ..model.components import Chunking, Unsupported
from ..model.transformation import Delimited, Json, Message, Tables, Transformation, Xml
from ..script import usage_of
from ..script.values import Value
from .chunks import Batch, chunk_facts, chunk_scope, describing, merge, on_threads, split
from .documents.changes import keep_changes, unknown_result
from .documents.readers import Reader
from .documents.splitting import divide, record_route
from .documents.tables import from_records, read_tables
from .documents.writers import table_rows, write
from .functions.diff import Request
from .mapping.mapper import Mapper, asks_for_field
from .mapping.normalization import Normalizer
from .mapping.progress import Transforming
from .mapping.source import Data, Source
from .mapping.target import target_tree
from .paths import record_path

_BLANKS = " \t\r\n"


def _are_responses(documents: list[Document], requests: int) -> bool:
    fetched = any(document.origin and document.origin.role == "source" for document in documents)
    return len(documents) == requests > 0 and not fetched


class TransformationRun:
    """A transformation, with the activity that gets its output and the operation's chunking."""

    def __init__(
        self, host: Host, transformation: Transformation, target: Activity | None, diff: Request | None
    ) -> None:
        self._host = host
        self._transformation = transformation
        self._options = target.text if target else TextOptions()
        self._chunking = host.run.operation.chunking or Chunking()
        self._diff = diff
        if need := host.connector(transformation).needs(transformation):
            raise self._refusal(need.reason)
        assert not isinstance(transformation.target, Unsupported | Tables)
        self._structure = transformation.target
        self._root = target_tree(transformation)
        message = self._structure if isinstance(self._structure, Message) else None
        connector = host.connector(target) if target else None
        self._makes_requests = bool(message or (connector and connector.takes_requests))
        to_table = message and (message.rows or (connector and connector.takes_rows))
        self._makes_rows = bool(to_table) and self._root.is_flat
        self._can_split = connector is not None and connector.splits_into_files(target)

    def outputs(self, documents: list[Document]) -> list[Document]:
        host, transformation, chunking = self._host, self._transformation, self._chunking
        state = host.state(Transforming)
        sent, state.sent_chunks = state.sent_chunks, []
        if self._diff and len(documents) != 1:
            cause = f"is given {len(documents)} files, and compares one file or table"
            raise unknown_result(self._diff[0], cause)
        with describing(host, {"transformation.name": transformation.name, **chunk_facts(chunking.size > 0)}):
            if transformation.source is None:
                outputs = self._transform(Data({}))
            elif _are_responses(documents, len(sent)):
                # Each response is handled as part of the chunk that made its request, and on its thread.
                responses = list(zip(documents, sent, strict=True))
                handled = on_threads(host, responses, chunking.threads, lambda each: self._handle(*each))
                outputs = [*chain.from_iterable(handled)]
            else:
                outputs = [*chain.from_iterable(map(self._handle, documents))]
        if chunking.size and self._makes_requests:
            state.sent_chunks = [output.variables for output in outputs]
        return outputs

    def _refusal(self, reason: str) -> UnsupportedError:
        name = self._transformation.full_name
        return UnsupportedError(
            f"The transformation {name!r} can't be run because {reason}. Give it a stand-in:",
            remedies=[mock_of(name, "transformation")],
        )

    def _handle(self, document: Document, chunk: Mapping[str, Value] | None = None) -> list[Document]:
        """`chunk` is given for a response: the variables of the chunk that it answers."""
        about: dict[str, Value] = {
            "source.filename": document.name,
            "source.locator": document.locator,
            "source.size": document.size,
        }
        with describing(self._host, about):
            sources = self._read(document)
            if self._diff and len(sources) > 1:
                raise unknown_result(self._diff[0], f"is given {len(sources)} documents, and compares one")
            if self._diff:
                keep_changes(sources[0], *self._diff)
            outputs = [each for data in sources for each in self._transform(data, document.origin, chunk)]
        return [replace(output, name=document.name) for output in outputs]

    def _blanks(self, origin: Activity | None) -> str:
        """The characters to trim from each end of a source's strings."""
        host = self._host
        padded = origin and host.connector(origin).keeps_blanks(host)
        return "" if padded or host.system.flag("source.preserve_char_whitespace") else _BLANKS

    def _is_table(self, origin: Activity | None, data: Data) -> bool:
        """Whether the source is flat on the platform. A connector's records are a tree there."""
        if isinstance(self._transformation.source, Delimited | Tables):
            return True
        return (
            origin is not None
            and self._host.connector(origin).gives_rows
            and data.names is not None
            and not any(isinstance(value, list | dict) for row in data.tree[""] for value in row.values())
        )

    def _read(self, document: Document) -> list[Data]:
        structure, origin = self._transformation.source, document.origin
        if origin and (select := self._host.connector(origin).table_reader(self._host, origin)):
            if not isinstance(structure, Tables):
                raise self._refusal(f"neither it nor {origin.name!r} says what to select")
            delimiter = self._host.system.text("source.db.schema_name_delimiter")
            return [read_tables(structure, select, delimiter)]
        if isinstance(structure, Tables):
            return [from_records(structure, document)]
        assert isinstance(structure, Delimited | Xml | Json | Message)
        if origin and isinstance(structure, Delimited | Message):
            document = self._host.connector(origin).as_mapped(
                self._host, document, self._fields_read(structure)
            )
        scripts = [] if isinstance(structure, Delimited) else self._transformation.scripts
        paths = [path for script in scripts for path in usage_of(script.source).paths]
        wants_nodes = any(path.startswith("[") for path in paths)
        return Reader(
            self._host,
            document,
            [*self._transformation.loops.values(), *paths],
            trim=bool(self._blanks(origin)),
            keep_elements=wants_nodes or any(map(asks_for_field, scripts)),
        ).read(structure)

    def _fields_read(self, structure: Delimited | Message) -> Iterator[list[str]]:
        """The way from a record to each field that the mappings read."""
        above = [part.name for part in record_path(structure)] if isinstance(structure, Message) else []
        if not above:
            yield from ([name] for name in sorted(_unassigned_names(self._transformation)))
        for script in self._transformation.scripts:
            for path in usage_of(script.source).paths:
                names = [part.name for part in parse_path(path)]
                if names[: len(above)] == above and names != above:
                    yield names[len(above) :]

    def _transform(
        self, data: Data, origin: Activity | None = None, chunk: Mapping[str, Value] | None = None
    ) -> list[Document]:
        host = self._host
        if data.names == ():
            data.names = _unassigned_names(self._transformation)
        source = Source(data)
        to_tree = not (self._makes_rows or isinstance(self._structure, Delimited))
        normalizer = None
        if to_tree and source.row and self._is_table(origin, data):
            normalizer = Normalizer(host, source, source.row)
        mapper = Mapper(host, self._root, source, normalizer, partial(self._blanks, origin))
        state = host.state(Transforming)
        state.progress = mapper.progress
        try:
            if self._chunking.size and chunk is None:
                return self._write(mapper, self._in_chunks(source, mapper))
            with chunk_scope(host, chunk) as variables:
                # Rows stream to the writer. The first is built now, since its scripts may say how to write.
                rest = iter(self._instances(mapper))
                return self._write(mapper, [Batch(chain(list(islice(rest, 1)), rest), variables)])
        finally:
            state.progress = None
            if normalizer:
                normalizer.report(self._transformation.name)

    def _instances(self, mapper: Mapper) -> Iterable[Any]:
        instances = mapper.instances()
        return table_rows(self._root, instances, mapper.progress) if self._makes_rows else instances

    def _in_chunks(self, source: Source, mapper: Mapper) -> list[Batch]:
        chunking = self._chunking
        if chunking.source_node.strip("-") not in ("", "flat"):
            node = source.loop_node(chunking.source_node)
        else:
            node = next((driver for driver in mapper.loops if driver.part.repeats), source.row or source.root)
        tree = source.data.tree
        chunks = list(split(tree, node.lineage, chunking.size)) if node.lineage else []

        def run(chunk: Any) -> Batch:
            source.restart(chunk)
            with chunk_scope(self._host) as variables:
                return Batch(list(self._instances(mapper)), variables)

        return on_threads(self._host, chunks or [tree], chunking.threads, run)

    def _write(self, mapper: Mapper, parts: list[Batch]) -> list[Document]:
        """A service gets a request for each chunk, and a file gets them all unless it is to be split."""
        if self._makes_rows:
            return [Document(list(part.instances), variables=part.variables) for part in parts]
        system = self._host.system
        limit = max(system.number("target.chunk_size"), 0) or self._chunking.records_per_file
        uncombined = self._chunking.size > 0 and system.flag("target.chunking_uncombined")
        own_files = self._can_split and (limit > 0 or uncombined)
        # A root that loops over the source makes a document each time.
        one_document = self._root.part.repeats or not mapper.loops[0].part.repeats
        outputs: Iterable[Batch] = parts
        if own_files and limit:
            outputs = self._files(parts, limit, together=one_document and not uncombined)
        elif len(parts) != 1 and not (own_files or self._makes_requests):
            outputs = [self._combined(parts, one_document)]
            if mapper.normalizer and not record_route(self._root, ""):
                mapper.normalizer.lose_later_chunks()
        documents_of = partial(write, self._host, self._structure, self._root, self._options)
        return [
            replace(document, variables=output.variables, own_file=own_files)
            for output in outputs
            for document in documents_of(output.instances)
        ]

    def _combined(self, parts: list[Batch], one_document: bool) -> Batch:
        instances = [instance for part in parts for instance in part.instances]
        if instances and one_document and not self._root.part.repeats:
            instances = [reduce(partial(merge, self._root), instances)]
        return Batch(instances, parts[0].variables if parts else {})

    def _files(self, parts: list[Batch], limit: int, together: bool) -> Iterator[Batch]:
        records = self._structure.records.rpartition(".")[0] if isinstance(self._structure, Message) else ""
        node = self._host.system.text("target.chunk_node_name") or self._chunking.target_node or records
        route = record_route(self._root, node)
        if not self._root.part.repeats:
            parts = [Batch([tree], part.variables) for part in parts for tree in part.instances]
        if not route:
            return iter(parts)
        runs = [parts] if together else [[part] for part in parts]
        return (file for run in runs for file in divide(self._root, route, run, limit))


def _unassigned_names(transformation: Transformation) -> tuple[str, ...]:
    """With no records to name a flat source's fields, any name that isn't a local is taken for one."""
    usages = [usage_of(script.source) for script in transformation.scripts]
    names = {name for usage in usages for name in usage.locals - usage.written_locals}
    return tuple(name for name in names if not name.lstrip("_").isdigit())
