"""The transformation, as a step of an operation."""

from ..engine.api import Connector, Host, Need, as_argument
from ..engine.document import as_documents
from ..errors import UnsupportedError
from ..model.activities import Activity
from ..model.components import Unsupported
from ..model.transformation import Tables, Transformation
from . import functions  # noqa: F401  (registers them)
from .functions.diff import take_request
from .hazards import CHUNK_VARIABLES


class Transformations(Connector):
    """To the engine, a transformation is one more type of step."""

    components = (Transformation,)

    def needs(self, component: Transformation) -> Need | None:
        for structure in (component.source, component.target):
            if isinstance(structure, Unsupported):
                return Need("mock", structure.reason)
        if isinstance(component.target, Tables):
            return Need("mock", "a target of joined tables isn't simulated")
        return None

    def run_step(self, host: Host, step: Transformation) -> None:
        payload, operation = host.payload, host.run.operation
        has_input = payload.documents is not None or not (step.source is None or payload.value is None)
        documents = payload.for_target() if has_input else []
        diff = take_request(host)
        if mock := host.mock_for(step):
            results = [mock(as_argument(host, document)) for document in documents] or [mock()]
            payload.documents = [each for result in results for each in as_documents(result or "", step)]
            return
        if step.source is not None and not has_input:
            raise UnsupportedError(
                f"The transformation {step.name!r} has a source schema, but was given no data. "
                "Put a source before it, or give the data as its input."
            )
        # On demand, since it is slow to import.
        from .run import TransformationRun

        if operation.chunking:
            host.could_arise(CHUNK_VARIABLES)
        target = next((each for each in operation.steps[host.position :] if isinstance(each, Activity)), None)
        if target:
            documents = host.connector(target).adjust_source(target, documents)
        payload.documents = TransformationRun(host, step, target, diff).outputs(documents)
