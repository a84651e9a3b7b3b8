import pytest

from pytest_jitterbit import Csv, SimulationError

pytestmark = pytest.mark.jitterbit(max_script_steps=20_000)

LOOP = "j = 0; While(j < 900, j++)"
DOUBLED = """
    a = {1}; b = {1}; d = Dict(); e = Dict(); i = 0;
    While(i++ < 40, a = {a, a}; b = {b, b}; x = d; d["x"] = x; d["y"] = x; x = e; e["x"] = x; e["y"] = x);
"""


@pytest.mark.parametrize(
    "script",
    [
        f"i = 0; While(i < 10, {LOOP})",
        f"While(true, Eval({LOOP}, 0))",
        "While(true, Eval(j = 0; While(true, If(j++ == 900, RaiseError(1))), 0))",
        "$jitterbit.scripting.while.max_iterations = 999999999999; $on = true; Eval(While($on, 0), 0)",
        'While(true, RunScript("<TAG>script:Loop</TAG>"))',
        'While(true, RunOperation("<TAG>operation:Loop</TAG>"))',
        'While(true, RunOperation("<TAG>operation:Loop</TAG>", false))',
        '$jitterbit.scripting.nesting.max = 50; RunScript("<TAG>script:Twice</TAG>", 40)',
        "i = 0; While(i++ < 900, WriteToOperationLog(i))",
        'i = 0; While(i++ < 20, WriteToOperationLog(RPad("", 40000)))',
        "i = 0; While(i++ < 900, Sleep(1))",
        """s = "x"; i = 0; While(i++ < 40, s = RegExReplace(s, ".", "$&$&"))""",
    ],
)
def test_a_script_that_goes_on_stops_the_test(jitterbit, script):
    again = 'RunScript("<TAG>script:Twice</TAG>", _1 - 1)'
    jitterbit.project.script("Twice", f"If(_1 > 0, {again}; {again})")
    jitterbit.project.script("Loop", LOOP)
    jitterbit.project.operation("Loop", LOOP)
    with pytest.raises(SimulationError, match=r"20,000 steps.*raise the setting max_script_steps"):
        jitterbit.evaluate(script)


def test_each_run_may_take_all_the_steps(jitterbit):
    script = "i = 0; While(i < 20000, i++); i"
    assert [jitterbit.evaluate(script), jitterbit.evaluate(script)] == [20_000, 20_000]


def counting(jitterbit, mapping):
    return jitterbit.project.transformation("T", source=Csv("a"), target="csv", mappings={"n": mapping})


def test_many_rows_may_each_have_a_small_loop(jitterbit):
    assert jitterbit.transform(counting(jitterbit, f"{LOOP}; j"), "1\n" * 100) == "900\n" * 100


def test_an_endless_mapping_stops_the_test(jitterbit):
    with pytest.raises(SimulationError, match="max_script_steps"):
        jitterbit.transform(counting(jitterbit, f"While(true, {LOOP})"), "1\n")


@pytest.mark.parametrize(
    "use",
    [
        *("a", "String(a)", "String(d)", "JSONStringify(a)", "WriteToOperationLog(a)", 'WriteCache("k", a)'),
        *("a == b", "d == e", "Equal(a, b)", "InList(a, b)", "a + 1", "-a", "!a", "a++", "Int(a)"),
        *("Count(a)", "SumCSV(a)", "StringLength(a)", "ReduceDimension(a)"),
    ],
)
def test_a_vast_collection_stops_the_test(jitterbit, use):
    with pytest.raises(SimulationError, match="puts a collection into itself"):
        jitterbit.evaluate(f"{DOUBLED} Eval({use}, 0)")


def test_a_cycle_that_reads_ever_more_files_stops_the_test(jitterbit):
    disk = jitterbit.project.temporary_storage()
    jitterbit.project.operation("Write", '"x"', disk.write("[unique].txt"), on_success="Read")
    jitterbit.project.operation("Read", disk.read("*.txt"), on_success="Write")
    with pytest.raises(SimulationError, match="max_script_steps"):
        jitterbit.run("Write")


def test_a_loop_on_a_global_that_it_never_sets_pays_for_its_body(jitterbit):
    loop = "i = $i = 0; While($i < 5000, %s; Trim(Left(Right(Trim(ToUpper($i)), 1), 1)))"
    jitterbit.evaluate(loop % "$i++")
    with pytest.raises(SimulationError, match="max_script_steps"):
        jitterbit.evaluate(loop % "If(i++ == 5000, RaiseError(1))")


@pytest.mark.jitterbit(max_script_steps=20_000)
def test_an_xpath_costs_what_it_searches(jitterbit):
    script = 'x = "<a>1</a>"; While(true, x = "<a>" + x + x + "</a>"; SelectNodes(x, "//a//a"))'

    with pytest.raises(SimulationError, match="seems never to end"):
        jitterbit.evaluate(script)


def test_an_xpath_that_takes_far_longer_than_its_document_explains_costs_its_time(jitterbit, monkeypatch):
    monkeypatch.setattr("pytest_jitterbit.script.running.budget.thread_time", iter([0, 0.2, 1, 4]).__next__)
    script = 'SelectNodes("<a/>", "count(//a//a)")'

    assert jitterbit.evaluate(script) == [0]
    with pytest.raises(SimulationError, match="seems never to end"):
        jitterbit.evaluate(script)
