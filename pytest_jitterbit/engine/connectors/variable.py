"""Variable endpoints, and the sizes at which they slow down or cut data."""

from contextlib import suppress

from ...errors import OperationError
from ...model.activities import VariableActivity
from ...script.values import to_string
from ...script.variables import variable_key
from ...services.contents import require_contents
from ..document import Document
from ..execution import Execution
from ..text import cut_text
from ..trace import VariableCarried

ASYNCHRONOUS_LIMIT = 7 * 1024
SLOW_SIZE = 4 * 2**20
LIMIT = 50 * 2**20


def read(execution: Execution, activity: VariableActivity) -> Document:
    name = execution.fill(activity.variable)
    return Document(_carry(execution, name, _held(execution, name)), origin=activity)


def write(execution: Execution, activity: VariableActivity, documents: list[Document]) -> None:
    name = execution.fill(activity.variable)
    content = _held(execution, name) if activity.append else ""
    for document in documents:
        content = _extended(content, document, execution.encoding("source"))
    execution.variables[variable_key(name)] = _carry(execution, name, content)


def _held(execution: Execution, name: str) -> str | bytes:
    value = execution.variables[variable_key(name)]
    return value if isinstance(value, bytes) else to_string(value)


def _extended(content: str | bytes, document: Document, encoding: str) -> str | bytes:
    """Data that isn't text, such as a PDF, makes the variable binary."""
    if isinstance(content, str):
        with suppress(OperationError):
            return content + document.text(encoding).removeprefix(document.header if content else "")
    return Document(content).data() + require_contents(document.data())


def _carry(execution: Execution, name: str, content: str | bytes) -> str | bytes:
    asynchronous = bool(execution.chain.lineage)
    limit = ASYNCHRONOUS_LIMIT if asynchronous else LIMIT
    size = kept = _size(content)
    if size > limit:
        content = content[:limit] if isinstance(content, bytes) else cut_text(content, limit)
        kept = _size(content)
        rule = "In an asynchronous operation it carries 7 KB" if asynchronous else "It carries 50 MB"
        fix = "Call the operation synchronously, or pass" if asynchronous else "Pass"
        place = "the cloud cache or a shared file server" if asynchronous else "temporary storage"
        message = f"The Variable endpoint cut ${name} from {size:,} to {kept:,} bytes. {rule} at most."
        execution.hazard("truncation", f"{message} {fix} the data through {place}.", variable_key(name))
    if kept > SLOW_SIZE:
        execution.hazard(
            "slow-variable",
            f"The Variable endpoint carried {kept:,} bytes in ${name}, and slows down above 4 MB. "
            "Use temporary storage for data of this size.",
        )
    trace = execution.org.trace
    if size:
        trace.exercised.update(("truncation", "slow-variable"))
    trace.events.append(VariableCarried(execution.run, variable_key(name), size, kept))
    return content


def _size(content: str | bytes) -> int:
    if isinstance(content, bytes) or content.isascii():
        return len(content)
    return len(content.encode(errors="replace"))
