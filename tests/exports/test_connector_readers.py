"""A connector in one file brings its own builder and readers."""

from dataclasses import dataclass

import pytest

from pytest_jitterbit import Project
from pytest_jitterbit.connectors import CONNECTORS, declared_in
from pytest_jitterbit.engine.api import Connector
from pytest_jitterbit.exports.design_studio.reader import EntityReader, source_or_target
from pytest_jitterbit.model.activities import Activity
from pytest_jitterbit.model.endpoints import EndpointBuilder


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Take(Activity):
    topic: str


class Queue(EndpointBuilder):
    adapter = "queue"

    def take(self, topic):
        return self._add(Take, "Take", "source", None, topic=topic)


class DesignStudio(EntityReader):
    no_effect = {"Source": {"No connection is made.": "broker"}}  # noqa: RUF012

    def read(self, entity):
        if entity.location != "queue":
            return None
        return source_or_target(Take, entity, "queue", topic=entity.settings.text("topic"))


class Queues(Connector):
    components = (Take,)


@pytest.fixture
def registered():
    CONNECTORS.insert(0, Queues())
    declared_in.cache_clear()
    yield
    del CONNECTORS[0]
    declared_in.cache_clear()


def test_its_builder_needs_no_shortcut():
    project = Project()
    first, second = (Queue(project, "Orders").take(topic) for topic in ("new", "late"))

    assert first.endpoint is second.endpoint is project.components.find("<TAG>endpoint:queue/Orders</TAG>")
    assert project.components.find("Take 2").topic == "late"


def test_its_reader_is_found(export, deploy, registered):
    export.source("Orders", "Queue", topic="new", broker="mq", priority="high")
    source = deploy().project.components.find("Orders")

    assert (source.topic, source.unknown_settings) == ("new", ("priority",))
