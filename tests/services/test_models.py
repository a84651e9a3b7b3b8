"""The cache and temporary storage against small models, with clock jumps onto each boundary."""

from datetime import timedelta
from fnmatch import fnmatchcase

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from pytest_jitterbit import CacheError, Harmony, Project

# Random operations run into hazards, which aren't the subject here.
pytestmark = pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40, stateful_step_count=30)
SECOND = 10**6


class Machine(RuleBasedStateMachine):
    """The model's time is in microseconds since the start."""

    def __init__(self, **settings):
        super().__init__()
        self.org = Harmony(**settings)
        self.now = 0

    def teardown(self):
        self.org.close()

    def boundaries(self):
        raise NotImplementedError

    def ahead(self):
        return sorted({moment for moment in self.boundaries() if moment > self.now})

    def move(self, micros):
        self.org.clock.advance(timedelta(microseconds=micros))
        self.now += micros

    @rule(seconds=st.sampled_from([1, 30, 3600]))
    def wait(self, seconds):
        self.move(seconds * SECOND)

    @precondition(lambda self: self.ahead())
    @rule(data=st.data(), offset=st.sampled_from([-1, 0, 1]))
    def jump_to_a_boundary(self, data, offset):
        self.move(data.draw(st.sampled_from(self.ahead())) + offset - self.now)


class CacheMachine(Machine):
    RATE = 3
    keys = st.tuples(st.sampled_from("ab"), st.sampled_from(["project", "env"]))
    lives = st.sampled_from([None, 0, 1, 60, 2_592_000, 2_592_001])

    def __init__(self):
        super().__init__(cache_calls_per_minute=self.RATE)
        self.entries = {}
        self.calls = []

    def boundaries(self):
        return [end for _, end in self.entries.values()] + [call + 60 * SECOND for call in self.calls]

    def value(self, key):
        value, end = self.entries.get(key, (None, 0))
        return value if self.now < end else None

    def keep(self, key, value, life):
        self.entries[key] = value, self.now + min(1800 if life is None else life, 30 * 86_400) * SECOND

    def admitted(self, call, *arguments, key, life):
        """Makes the call, and gives its result in a list unless the model says that it is refused."""
        keywords = {"scope": key[1]} | ({} if life is None else {"expires_in": life})
        if sum(self.now - made < 60 * SECOND for made in self.calls) >= self.RATE:
            with pytest.raises(CacheError, match="rate limit"):
                call(key[0], *arguments, **keywords)
            return []
        self.calls.append(self.now)
        return [call(key[0], *arguments, **keywords)]

    @rule(key=keys, value=st.integers(0, 9), life=lives)
    def write(self, key, value, life):
        if self.admitted(self.org.cache.write, value, key=key, life=life):
            self.keep(key, value, life)

    @rule(key=keys, life=lives | st.just(-1))
    def read(self, key, life):
        for value in self.admitted(self.org.cache.read, key=key, life=life):
            assert value == self.value(key)
            if value is not None and life != -1:
                self.keep(key, value, life)

    @invariant()
    def entries_agree(self):
        assert {key: self.org.cache.peek(*key) for key in self.entries} == {
            key: self.value(key) for key in self.entries
        }


def storage_project():
    project = Project()
    temp, got = project.temporary_storage(), project.variable_endpoint("got").write()
    project.operation("overwrite", "$text", temp.write("[name]"))
    project.operation("append", "$text", temp.write("[name]", append=True))
    project.operation("keep", temp.read("[filter]"), got)
    project.operation("delete", temp.read("[filter]", delete=True), got)
    project.operation("rename", temp.read("[filter]", rename="[file].old"), got)
    return project


class StorageMachine(Machine):
    LIFE = 24 * 3600 * SECOND
    PROJECT = storage_project()
    agents = st.sampled_from([0, 1])

    def __init__(self):
        super().__init__(project=self.PROJECT)
        self.written = [{}, {}]

    def boundaries(self):
        return [when + self.LIFE for disk in self.written for _, when in disk.values()]

    def files(self, agent):
        return {
            name: text for name, (text, when) in self.written[agent].items() if self.now - when < self.LIFE
        }

    @rule(
        agent=agents,
        how=st.sampled_from(["overwrite", "append"]),
        name=st.sampled_from(["a.csv", "b.csv", "a.old"]),
        text=st.sampled_from(["", "x", "é"]),
    )
    def write(self, agent, how, name, text):
        self.org.run(how, {"name": name, "text": text}, agent)
        kept = self.files(agent).get(name, "") if how == "append" else ""
        self.written[agent][name] = kept + text, self.now

    @rule(
        agent=agents,
        how=st.sampled_from(["keep", "delete", "rename"]),
        filter=st.sampled_from(["a.csv", "*.csv", "?.old"]),
    )
    def read(self, agent, how, filter):
        matching = {
            name: text for name, text in sorted(self.files(agent).items()) if fnmatchcase(name, filter)
        }

        run = self.org.run(how, {"filter": filter}, agent)

        assert run.variables.get("got") == ("".join(matching.values()) if matching else None)
        for name, text in matching.items():
            if how != "keep":
                del self.written[agent][name]
            if how == "rename":
                self.written[agent][f"{name[0]}.old"] = text, self.now

    @invariant()
    def disks_agree(self):
        for number, agent in enumerate(self.org.agents):
            assert {name: data.decode() for name, data in agent.files.items()} == self.files(number)


TestCache, TestStorage = CacheMachine.TestCase, StorageMachine.TestCase
TestCache.settings = TestStorage.settings = SEEDED
