"""What each operation sees, and what is kept of it, while a global grows."""

import pytest

from pytest_jitterbit import UnsupportedError
from pytest_jitterbit.engine import snapshots

FILL = '$d = Dict(); $a = Array(); i = 0; While(i < 200, $d["k" + i] = i; $a[i] = i; i++);'
CALL = 'RunOperation("Child", false);'


@pytest.mark.parametrize(
    "change",
    [
        '$d["new"] = 1; $a[200] = 1',
        'AddToDict($d, "new", 1); Set("a", 1, -1)',
        '$d["k0"] = 9; $a[0] = 9',
        'AddToDict($d, "k0", 9); Set($a, 9, 0)',
        'RemoveKey($d, "k0"); $d["new"] = 1; SortArray($a, false)',
        '$d["new"][0] = 1; $a[200][0] = 1',
    ],
)
def test_an_asynchronous_operation_sees_the_globals_as_they_were_at_the_call(jitterbit, change):
    jitterbit.project.operation("Child", '$seen = {Length($d), $d["k0"], Length($a), $a[0]}; $a[1] = 7')
    jitterbit.project.operation("Main", f"{FILL} {CALL} {change}")
    jitterbit.project.operation("Alone", f"{FILL} {change}")

    _, child = run = jitterbit.run("Main")

    assert child.variables["seen"] == [200, 0, 200, 0]
    assert child.variables["d"] == {f"k{number}": number for number in range(200)}
    assert set(child.variables) == {"a", "d", "seen"}
    assert set(child.steps[0].variables) == {"a", "seen"}
    assert run.variables == jitterbit.run("Alone").variables


def test_each_asynchronous_call_gets_its_own_length_and_passes_it_on(jitterbit):
    jitterbit.project.operation("Grandchild", "WriteToOperationLog(Length($d))")
    jitterbit.project.operation("Child", 'RunOperation("Grandchild", false)')
    jitterbit.project.operation("Main", f"{FILL} While(i < 203, $d[i++] = 1; {CALL})")

    logs = [each.log for each in jitterbit.run("Main") if each.name == "Grandchild"]

    assert sorted(logs) == [["201"], ["202"], ["203"]]


@pytest.mark.parametrize(
    "grow", ['$big += RPad("", 2000)', "$big[2000 * $n] = 1", '$big["k"][2000 * $n] = 1']
)
def test_copies_of_a_large_value_stop_being_kept(jitterbit, monkeypatch, grow):
    monkeypatch.setattr(snapshots, "_ALWAYS_KEPT_BYTES", 0)
    jitterbit.project.operation("Child", grow)
    jitterbit.project.operation("Main", '$n = 0; While($n++ < 200, RunOperation("Child"))')

    _, *children = run = jitterbit.run("Main")

    assert all(child.variables["big"] for child in children[:30])
    assert run.variables["big"]
    with pytest.raises(UnsupportedError, match=r"\$big is large.*run.variables"):
        [child.variables["big"] for child in children[-10:]]


def test_copies_of_thousands_of_globals_stop_being_kept(jitterbit, monkeypatch):
    monkeypatch.setattr(snapshots, "_ALWAYS_KEPT_BYTES", 0)
    jitterbit.project.operation("Child", "1")
    fill = 'i = 0; While(i++ < 1500, Set("v" + i, i));'
    jitterbit.project.operation("Main", fill + 'While(i++ < 1550, RunOperation("Child"))')

    _, first, *_, last = run = jitterbit.run("Main")

    assert (first.variables["v1500"], last.variables["v1"], run.variables["v1500"]) == (1500, 1, 1500)
    with pytest.raises(UnsupportedError, match="over 1,000 globals"):
        last.variables["v1500"]
