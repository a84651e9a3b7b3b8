"""The scope of variables, and the limits of Variable endpoints."""

import pytest

from pytest_jitterbit import Invoke, UnknownNameError

MB = 2**20


def test_globals_follow_the_chain_and_end_with_it(project, run_steps):
    project.operation("Child", '$trail += "child ";')
    project.operation("Alert", '$trail += "alert";')
    project.operation("Next", '$TRAIL += "next "; RaiseError("x");', on_fail="Alert")

    run = run_steps('$trail = "first ";', Invoke("Child"), on_success="Next")

    assert run.variables["$Trail"] == "first child next alert"
    assert run["Child"].variables["trail"] == "first child "
    assert dict(run_steps("1;").variables) == {}


def test_a_local_ends_with_its_script(run_steps):
    assert "subtotal" in run_steps("subtotal = 1;", "$total = subtotal + 1;").error


def test_an_asynchronous_child_gets_a_deep_copy_as_of_the_call(project, run_steps):
    project.operation("Child", "$list[0][1] = 9; $own = 1;")

    run = run_steps("$list = {{1, 2}};", Invoke("Child", asynchronous=True), "$list[0][0] = 7;")

    assert dict(run.variables) == {"list": [[7, 2]]}
    assert run["Child"].variables["list"] == [[1, 9]]


def test_a_project_variable_changes_for_one_chain_only(org, project):
    project.variables.update(region="EU", codes=[1])

    assert org.evaluate('$region += "!"; $codes[0] = 2; $region') == "EU!"
    assert org.evaluate("$region", {"$Region": "US"}) == "US"
    assert org.evaluate("{$region, $codes}") == ["EU", [1]]


def test_a_caller_gets_its_own_name_back(project, run_steps):
    project.operation("Child", '$inner = $jitterbit.operation.name; WriteToOperationLog("child");')

    run = run_steps(
        'WriteToOperationLog("a"); WriteToOperationLog("b"); $guid = $jitterbit.operation.guid;',
        Invoke("Child"),
        "$outer = {$jitterbit.operation.name, $jitterbit.operation.info};",
        "$same = $jitterbit.operation.guid == $guid;",
    )

    assert (run.variables["inner"], run.variables["outer"]) == ("Child", ["Op 1", "a\nb"])
    assert run.variables["same"] is True


def test_the_next_operation_has_the_error_in_variables_but_not_in_getlasterror(project, run_steps):
    names = ", ".join(f"$jitterbit.operation.{name}" for name in ("error", "last_error", "previous.error"))
    project.operation("Alert", f"$seen = {{GetLastError(), {names}}};")

    run = run_steps('RaiseError("x");', on_fail="Alert")

    assert run.variables["seen"] == ["", *[run.error] * 3]


def test_previous_success_holds_messages(project, run_steps):
    project.operation("Next", "$seen = $jitterbit.operation.previous.success;")

    assert run_steps('WriteToOperationLog("done");', on_success="Next").variables["seen"] == "done"


def test_a_misspelt_variable_suggests_the_nearest(run_steps):
    with pytest.raises(UnknownNameError, match="Did you mean 'total'"):
        run_steps("$total = 1;").variables["totl"]


def test_an_endpoint_replaces_or_appends(project, run_steps):
    source, last, every = map(project.variable_endpoint, ("$source", "last", "every"))
    variables = {"source": 12, "last": "x", "every": "x"}

    run = run_steps(source.read(), last.write(), every.write(append=True), variables=variables)

    assert (run.variables["last"], run.variables["every"]) == ("12", "x12")


def test_an_appending_endpoint_gets_one_header(project, run_steps):
    rows = project.transformation("Rows", target="csv", mappings={"n": "1"})
    project.operation("Add", rows, project.variable_endpoint("out").write(append=True, write_headers=True))

    assert run_steps(Invoke("Add"), Invoke("Add")).variables["out"] == "n\n1\n1\n"


def test_binary_survives_an_endpoint(org, project, temp, run_steps):
    org.agents.write("in", b"\xff\x00")
    blob = project.variable_endpoint("blob")

    run = run_steps(temp.read("in"), blob.write(), blob.write(append=True), blob.read(), temp.write("out"))

    assert run.variables["blob"] == run.agent.files["out"] == b"\xff\x00" * 2


@pytest.mark.parametrize(
    ("data", "kept"),
    [
        pytest.param("x" * 7168, 7168, id="at the limit"),
        pytest.param("x" * 7169, 7168, id="past it"),
        pytest.param("€" * 2400, 7167, id="whole characters"),
        pytest.param(b"\xff" * 7169, 7168, id="binary"),
    ],
)
def test_an_asynchronous_read_carries_7_kb(org, project, temp, run_steps, data, kept):
    project.operation("Child", project.variable_endpoint("Data").read(), temp.write("out"))
    whole = data if isinstance(data, bytes) else data.encode()

    run = run_steps(Invoke("Child", asynchronous=True), variables={"data": data})

    assert run["Child"].agent.files["out"] == whole[:kept]
    assert run["Child"].variables["data"] == data
    told = f"cut $Data from {len(whole):,} to {kept:,} bytes. In an asynchronous operation it carries 7 KB"
    assert [(each.kind, each.subject, told in each.message) for each in org.hazards] == (
        [("truncation", "data", True)] * (kept < len(whole))
    )


def test_7_kb_applies_to_writes_downstream_but_not_to_the_caller(project, run_steps):
    write = project.variable_endpoint("out").write()
    project.operation("Callee", "$data", write)
    project.operation("Next", Invoke("Callee"))
    project.operation("Child", "1;", on_success="Next")

    run = run_steps(Invoke("Child", asynchronous=True), "$data", write, variables={"data": "x" * 8000})

    assert (len(run.variables["out"]), len(run["Callee"].variables["out"])) == (8000, 7168)


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (4 * MB, []),
        (4 * MB + 1, ["slow-variable"]),
        (50 * MB, ["slow-variable"]),
        (50 * MB + 1, ["truncation", "slow-variable"]),
    ],
)
def test_an_endpoint_slows_at_4_mb_and_cuts_at_50(project, run_steps, kinds, size, expected):
    run = run_steps("$data", project.variable_endpoint("out").write(), variables={"data": "x" * size})

    assert (len(run.variables["out"]), kinds()) == (min(size, 50 * MB), expected)


@pytest.mark.parametrize(
    ("asynchronous", "advice"),
    [
        (True, "Call the operation synchronously, or pass the data through the cloud cache"),
        (False, "Pass the data through temporary storage"),
    ],
)
def test_a_cut_comes_with_advice_that_fits(org, project, run_steps, asynchronous, advice):
    project.operation("Child", project.variable_endpoint("data").read())

    run_steps(Invoke("Child", asynchronous=asynchronous), variables={"data": "x" * (50 * MB + 1)})

    assert advice in org.hazards[0].message


@pytest.mark.jitterbit_truncation("data", expected=False)
@pytest.mark.jitterbit_hazard("truncation", expected=False)
@pytest.mark.jitterbit_hazard("slow-variable", expected=False)
def test_carrying_data_gives_the_markers_something_to_judge(jitterbit):
    project = jitterbit.project
    jitterbit.run(project.operation("A", project.variable_endpoint("data").read()), {"data": "x"})
