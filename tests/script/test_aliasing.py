"""Collections are copied on write. No script may be able to tell that from copying on assignment."""

from copy import deepcopy

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_jitterbit.script import compile_script
from pytest_jitterbit.script.values import share, to_python

NAMES = ["a", "b", "$c"]
PLACES = st.tuples(st.sampled_from(NAMES), st.lists(st.sampled_from("xy"), max_size=2))
# How a value gets from one place to another.
ROUTES = [
    "{}",
    "If(true, {})",
    "Eval({}, 0)",
    "IfNull({}, Null())",
    "{{{}}}[0]",
    "FindByPos(1, {{{}}})",
    "Keep({})",
]
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["copy", "copy", "add", "set", "touch", "touch", "remove", "collect", "snapshot"]),
        PLACES,
        PLACES,
        st.sampled_from(ROUTES),
    ),
    max_size=14,
)


def written(name, keys):
    return name + "".join(f'["{key}"]' for key in keys)


class Model:
    """Every variable holds dictionaries all the way down, and every move is a deep copy."""

    def __init__(self):
        self.variables = {name: {"x": {"y": {}}} for name in NAMES}
        self.kept = []

    def read(self, name, keys):
        value = self.variables[name]
        for key in keys:
            value = (value or {}).get(key)
        return deepcopy(value)

    def write(self, name, keys, value):
        *path, last = name, *keys
        level = self.variables
        for key in path:
            level[key] = level.get(key) or {}
            level = level[key]
        level[last] = value

    def step(self, number, action, target, source, route):
        """Does the step, and returns the statement that should do the same."""
        place, value, moved = written(*target), self.read(*source), route.format(written(*source))
        if action == "snapshot":
            self.kept.append(self.read("$c", []))
            return "Snapshot()"
        if action == "touch":
            self.write(target[0], [*target[1], "n"], number)
            return f'{place}["n"] = {number}'
        if action == "remove":
            if (current := self.read(*target)) is None:
                return "0"
            self.write(*target, {key: item for key, item in current.items() if key != "x"})
            return f'RemoveKey({place}, "x")'
        if action == "collect":
            self.kept.append([(value or {}).get("x")])
            return f'Keep(CollectValues(IfNull({written(*source)}, Dict()), {{"x"}}))'
        if route.startswith("Keep"):
            self.kept.append(deepcopy(value))
        if action == "copy":
            self.write(*target, value)
            return f"{place} = {moved}"
        was_null = self.read(*target) is None
        self.write(target[0], [*target[1], "y"], value)
        if action == "add" or was_null:
            return f'AddToDict({place}, "y", {moved})'
        return f'Set({place}, {moved}, "y")'


@settings(derandomize=True, deadline=None, max_examples=400)
@given(STEPS)
def test_scripts_agree_with_a_model_that_copies_everything(make_host, steps):
    model, host, kept = Model(), make_host(), []
    host.mocks.update(
        keep=lambda value: kept.append(value) or value,
        snapshot=lambda: kept.append(host.variables.snapshot()["c"]),
    )
    statements = [f'{name}["x"]["y"] = Dict()' for name in NAMES]
    statements += [model.step(number, *step) for number, step in enumerate(steps)]

    assert host.run("; ".join([*statements, "{a, b, $c}"])) == list(model.variables.values())
    assert to_python(kept) == model.kept


def test_a_script_never_changes_what_the_engine_gave_it(host):
    argument, variable = [[2, 1]], {"k": [1]}
    host.variables["d"] = variable
    host.run('SortArray(_1[0]); _1[0][0] = 9; Set($d, 2, "k", -1); RemoveKey($d, "k")', argument)
    assert (argument, variable) == ([[2, 1]], {"k": [1]})


def test_a_result_and_a_shared_value_stay_as_they_were(host):
    result = compile_script("$a[0][0] = 1; $a[0]", "test").run(host)
    host.run("$a[0][0] = 2")
    shared = share(host.variables["a"])
    host.run("$a[0][0] = 3")
    assert (result, shared) == ([1], [[2]])


def test_an_operand_keeps_its_value_while_a_later_one_runs_another_script(host):
    host.mocks["child"] = lambda: host.run("$a[0] = 5")
    assert host.run("$a[0] = 1; $a + Child()") == [6]


def test_a_fresh_array_of_old_elements_is_safe(run):
    assert run('d["k"][0] = 1; v = CollectValues(d, {"k"}); d["k"][0] = 2; v[0][1] = 3; {d, v}') == [
        {"k": [2]},
        [[1, 3]],
    ]
