"""Makes the records of a target that is one database table."""

from collections.abc import Iterator

from ..engine.document import Record
from ..formats.paths import ROW
from .mapper import Mapper
from .progress import ForcedRecord
from .scalars import as_plain
from .target import UNMAPPED, TargetNode


def is_flat(root: TargetNode) -> bool:
    return root.part == ROW and not any(each.children or each.part.repeats for each in root.children.values())


def table_rows(mapper: Mapper, root: TargetNode) -> Iterator[Record]:
    """Unlike a message's, a row's binaries stay binary."""
    names = [child.name for child in root.children.values()]
    for instance in mapper.instances():
        record = {
            name: value if type(value) is str or isinstance(value, bytes) else as_plain(value, None)
            for name, value in zip(names, instance, strict=True)
            if value is not UNMAPPED
        }
        action = mapper.progress.loop.forced
        yield ForcedRecord(record, action) if action else record
