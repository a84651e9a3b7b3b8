import pytest


@pytest.fixture
def run_js(jitterbit):
    """Runs code as the one step of the operation "Main", with the globals given as keywords."""

    def run(code, **variables):
        jitterbit.project.operation(
            "Main", jitterbit.project.script("Code", f"<javascript>{code}</javascript>")
        )
        return jitterbit.run("Main", variables)

    return run


@pytest.fixture
def result_of(jitterbit):
    """Gives the value of an expression, after some statements."""

    def evaluate(expression, before="", **variables):
        return jitterbit.evaluate(
            f"<javascript>{before};SetScriptResult({expression})</javascript>", variables
        )

    return evaluate
