"""A cache call can fail on the network. A wrapper that tries again survives that."""

import pytest

from pytest_jitterbit import Status, explore

BARE = 'WriteCache("last order", $order);'
RETRYING = """
saved = false;
tries = 0;
While(!saved && tries < 3,
  saved = Eval(WriteCache("last order", $order); "saved", "failed") == "saved";
  tries++
);
If(!saved, RaiseError(GetLastError()));
"""


def remember_an_order(jitterbit, script):
    jitterbit.project.operation("Remember", script)
    assert jitterbit.run("Remember", variables={"order": "A-1"}).status == Status.SUCCESS
    assert jitterbit.cache.peek("last order") == "A-1"


def test_a_bare_call_fails_with_the_cache():
    with pytest.raises(AssertionError, match="The cache call for 'last order' failed in Remember"):
        explore(lambda jitterbit: remember_an_order(jitterbit, BARE), faults=["cache"])


@pytest.mark.jitterbit_explore(faults=["cache"], max_faults=2)
def test_the_wrapper_survives_two_faults(jitterbit):
    remember_an_order(jitterbit, RETRYING)
