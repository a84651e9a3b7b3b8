"""The reduced search against brute force, on generated scenarios."""

import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from pytest_jitterbit import Harmony, explore
from pytest_jitterbit.exploration.options import Options
from pytest_jitterbit.exploration.recorder import Planned

pytestmark = pytest.mark.filterwarnings("ignore::pytest_jitterbit.HazardWarning")

READ = '"<TAG>activity:tempstorage/T/tempstorage_read/Read</TAG>"'
WRITE = '"<TAG>activity:tempstorage/T/tempstorage_write/Write</TAG>"'
APPEND = '"<TAG>activity:tempstorage/T/tempstorage_write/Append</TAG>"'
STATEMENTS = [
    '$seen += "," + ReadCache("a", -1)',
    '$seen += "," + ReadCache("b")',
    'WriteCache("a", $me)',
    'WriteCache("b", $me + $seen, 60)',
    'If(IsNull(ReadCache("a")), WriteCache("b", $me))',
    f'WriteFile({WRITE}, $me, "x"); FlushAllFiles()',
    f'WriteFile({APPEND}, $me, "y"); FlushAllFiles()',
    f'$seen += "," + Eval(ReadFile({READ}, "x"), "none")',
    f'$seen += "," + String(FileList({READ}))',
    f'$seen += "," + DeleteFiles({READ})',
    'RunOperation("Child", false)',
    'If(ReadCache("a", -1) == "A", RunOperation("Child", false))',
    'WaitForOperation("Child"); $seen += "," + Long(Now())',
    "$seen += Length(GetOperationQueue())",
    '$seen += IsValid(InitializeDiff("d"))',
    'ResetDiff("d", 1)',
    "Sleep(1)",
    "$seen += GetAgentName()",
    "$seen += Now_()",
    'SendSystemEmail("ops@example.com", $me, "")',
    'RunScript("Python")',
]
statement = st.sampled_from(STATEMENTS)
scenarios = st.fixed_dictionaries(
    {
        "chains": st.lists(st.lists(statement, min_size=1, max_size=3), min_size=2, max_size=3),
        "child": st.sampled_from(STATEMENTS[:10]),
        "agents": st.integers(1, 3),
        "concurrent_operations": st.sampled_from([1, 8, 8]),
        "cache_calls_per_minute": st.sampled_from([2, 100, 100]),
        "cloud": st.booleans(),
        "faults": st.sampled_from([(), (), ("cache",), ("cleanup",)]),
    }
)


def outcome(jitterbit, chains, child):
    """Everything that the run can show, with agents known only by what they hold."""
    project, calls = jitterbit.project, []
    storage = project.temporary_storage("T")
    storage.read("*"), storage.write("x"), storage.write("y", append=True, name="Append")
    project.script("Python", lambda context: calls.append(context.variables["me"]))
    project.operation("Child", f'$me += "c"; {child}')
    for name, statements in zip("ABC", chains, strict=False):
        project.operation(name, f'$me = "{name}"; ' + "; ".join(statements))
    runs = [jitterbit.start(name) for name in "ABC"[: len(chains)]]
    jitterbit.settle()
    return repr(
        [
            [
                sorted((each.name, each.status, str(each.variables.get("seen"))) for each in run)
                for run in runs
            ],
            sorted(sorted(agent.public.files.items()) for agent in jitterbit.agents._group.members),
            [jitterbit.cache.peek(name) for name in "ab"],
            [mail.subject for mail in jitterbit.outbox],
            calls,
        ]
    )


def alternatives(choice, plan):
    """There is no end to delays, so a schedule gets one at most, of up to three rounds."""
    if choice.key[0] != "delay":
        return choice.options[1:]
    return () if any(kind == "delay" for kind, _, _ in plan) else (1, 2, 3)


def brute_force(scenario, options, most, **setting):
    plans, runs = [{}], 0
    while plans:
        if (runs := runs + 1) > most:
            return None
        chooser = Planned(options, plan := plans.pop())
        with Harmony(chooser=chooser, **setting) as jitterbit:
            scenario(jitterbit)
        last = max((index for index, choice in enumerate(chooser.choices) if choice.taken), default=-1)
        for choice in chooser.choices[last + 1 :]:
            plans += [{**plan, choice.key: option} for option in alternatives(choice, plan)]
    return runs


def compare(chains, child, faults, most=150, **setting):
    everything, reduced = set(), set()
    runs = brute_force(
        lambda jitterbit: everything.add(outcome(jitterbit, chains, child)),
        Options(faults=faults, max_delay=0),
        most,
        **setting,
    )
    assume(runs)
    report = explore(
        lambda jitterbit: reduced.add(outcome(jitterbit, chains, child)),
        max_runs=runs,
        faults=faults,
        max_delay=0,
        **setting,
    )
    assert report.exhaustive or report.unmet == tuple(faults) != ()
    assert reduced == everything


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(scenarios)
@example({"chains": [STATEMENTS[1:3], STATEMENTS[3:5]], "child": "1", "faults": ()})
@example(
    {
        "chains": [[STATEMENTS[11]], [STATEMENTS[13]], [STATEMENTS[11]] * 2],
        "child": "1",
        "faults": (),
        "agents": 1,
        "cache_calls_per_minute": 2,
    }
)
def test_reduced_search_reaches_exactly_the_outcomes_of_brute_force(scenario):
    compare(**scenario)


# What a clock shows isn't varied for its own sake, so these don't read one.
TIMELESS = [
    '$seen += "," + ReadCache("a", -1)',
    '$seen += "," + ReadCache("b", -1)',
    'WriteCache("a", $me)',
    'WriteCache("b", $me + $seen)',
    'If(IsNull(ReadCache("a", -1)), WriteCache("b", $me))',
    'SendSystemEmail("ops@example.com", $me, "")',
    "$seen += Length(GetOperationQueue())",
    'RunOperation("Child", false)',
    'RunOperation("Child")',
    'WaitForOperation("Child", 3600, 1)',
]
timed_chain = st.lists(
    st.builds("{}{}".format, st.sampled_from(["", "Sleep(1); ", "Sleep(2); "]), st.sampled_from(TIMELESS)),
    min_size=1,
    max_size=2,
)


@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(timed_chain, min_size=2, max_size=2), st.sampled_from(TIMELESS[:6]))
@example([[TIMELESS[6], "Sleep(1)", TIMELESS[9]], ["Sleep(2)", TIMELESS[7]]], TIMELESS[2])
def test_reduced_search_reaches_every_outcome_that_delays_give_brute_force(chains, child):
    everything, reduced = set(), set()
    delays = Options(max_delay=60)
    assume(brute_force(lambda each: everything.add(outcome(each, chains, child)), delays, 800, agents=1))
    report = explore(lambda each: reduced.add(outcome(each, chains, child)), max_runs=800, agents=1)
    assert report.exhaustive
    assert reduced >= everything


def test_an_outcome_that_needs_three_chains_to_be_late_is_reached():
    look, seen = TIMELESS[6], set()
    chains = [
        ["Sleep(2)", TIMELESS[0], "Sleep(1)", look],
        ["Sleep(2)", look, "Sleep(2)", 'RunOperation("Child")'],
        ["Sleep(2)", look, "Sleep(1)", TIMELESS[3]],
    ]

    def scenario(jitterbit):
        outcome(jitterbit, chains, TIMELESS[4])
        seen.add((*(run.variables["seen"] for run in jitterbit.runs), jitterbit.cache.peek("b")))

    assert explore(scenario, agents=1, max_runs=400).exhaustive
    assert (",2", 3, 4, "Bc") in seen
