"""Bugs that pass under the default schedule. Each takes `fixed`, which gives its corrected twin."""

import sqlite3
from contextlib import closing

from pytest_jitterbit import Invoke

BUGS = {}


def bug(**settings):
    def register(scenario):
        BUGS[scenario.__name__] = scenario, settings
        return scenario

    return register


def together(jitterbit, *names, **variables):
    runs = [jitterbit.start(name, {"me": f"{name}{n}", **variables}) for n, name in enumerate(names)]
    jitterbit.settle()
    return runs


def busywork(name, count):
    """Accesses that race with nothing, and make the space large."""
    return f'i = 0; While(i < {count}, WriteCache("{name}" + $me + i, i); i++);'


@bug()
def file_left_on_another_agent(jitterbit, fixed):
    project = jitterbit.project
    staging = project.temporary_storage()
    project.operation("Stage", '"rows"', staging.write("a.csv"), on_success="Load" if fixed else None)
    project.operation("Other", "1")
    project.operation("Load", staging.read("a.csv"), project.variable_endpoint("out").write())
    run = jitterbit.run("Stage")
    jitterbit.run("Other")
    assert (run if fixed else jitterbit.run("Load")).variables.get("out") == "rows"


@bug(agents=1, faults=["cleanup"])
def file_cleaned_up_before_a_later_run(jitterbit, fixed):
    project = jitterbit.project
    staging = project.temporary_storage()
    save = ['WriteCache("mark", "7")'] if fixed else ['"7"', staging.write("mark")]
    project.operation("Save", *save)
    project.operation(
        "Use", "$mark = " + ('ReadCache("mark")' if fixed else f'ReadFile("{staging.read("mark").tag}")')
    )
    jitterbit.run("Save")
    assert jitterbit.run("Use").variables.get("mark") == "7"


@bug(faults=["agent"])
def state_kept_on_a_pinned_agent(jitterbit, fixed):
    project = jitterbit.project
    place = project.file_share("Share") if fixed else project.local_storage(path="/state")
    project.operation("Save", '"7"', place.write("mark"))
    project.operation("Use", place.read("mark"), project.variable_endpoint("mark").write())
    first = jitterbit.run("Save")
    assert jitterbit.run("Use", agent=first.agent).variables.get("mark") == "7"


@bug()
def simultaneous_calls_share_a_file_name(jitterbit, fixed):
    project = jitterbit.project
    staging, name = project.temporary_storage(), "[me].txt" if fixed else "request.txt"
    reply = project.variable_endpoint("reply").write()
    project.operation("Call", busywork("n", 8) + "$me", staging.write(name), staging.read(name), reply)
    assert [run.variables["reply"] for run in together(jitterbit, "Call", "Call", "Call")] == [
        "Call0",
        "Call1",
        "Call2",
    ]


@bug()
def appended_file_keeps_old_rows(jitterbit, fixed):
    project = jitterbit.project
    staging = project.temporary_storage()
    steps = staging.write("rows", append=True), staging.read("rows", delete=fixed)
    project.operation("Batch", '"row;"', *steps, project.variable_endpoint("sent").write())
    assert [jitterbit.run("Batch").variables["sent"] for _ in range(2)] == ["row;", "row;"]


@bug()
def output_of_an_asynchronous_child_read_too_early(jitterbit, fixed):
    project = jitterbit.project
    project.operation("Fetch", busywork("f", 10) + 'WriteCache("rows", "ready")')
    project.operation("Report", '$rows = ReadCache("rows")')
    wait = 'WaitForOperation("Fetch")' if fixed else "1"
    project.operation("Main", Invoke("Fetch", asynchronous=True), wait, Invoke("Report", asynchronous=True))
    assert jitterbit.run("Main")["Report"].variables["rows"] == "ready"


@bug()
def parent_prepares_input_after_starting_its_child(jitterbit, fixed):
    project = jitterbit.project
    project.operation("Child", busywork("c", 12) + '$got = ReadCache("input")')
    steps = [Invoke("Child", asynchronous=True), 'WriteCache("input", "x")']
    project.operation("Parent", *(steps[::-1] if fixed else steps))
    assert jitterbit.run("Parent")["Child"].variables["got"] == "x"


@bug()
def lost_update_on_a_counter(jitterbit, fixed):
    key = '"errors" + $me' if fixed else '"errors"'
    count = f"WriteCache({key}, ReadCache({key}) + 1);"
    jitterbit.project.operation("Count", busywork("a", 9) + count + busywork("b", 9))
    together(jitterbit, "Count", "Count", "Count", "Count")
    assert (
        sum(jitterbit.cache.peek(f"errors{end}") or 0 for end in ["", "Count0", "Count1", "Count2", "Count3"])
        == 4
    )


@bug()
def alert_sent_twice(jitterbit, fixed):
    project = jitterbit.project
    jitterbit.datastore.create_key_storage("Alerts")
    mail = 'SendSystemEmail("ops@example.com", "Down", "")'
    if fixed:
        project.operation("Alert", """'{"key": "down"}'""", project.datastore("Alerts").insert(), mail)
    else:
        project.operation("Alert", f'If(IsNull(ReadCache("sent")), {mail}; WriteCache("sent", 1))')
    together(jitterbit, "Alert", "Alert")
    assert len(jitterbit.outbox) == 1


@bug(faults=["http"])
def watermark_advanced_before_success(jitterbit, fixed):
    project = jitterbit.project
    jitterbit.http.post("https://erp.example/orders")
    steps = ['WriteCache("mark", 1)', project.http("ERP", "https://erp.example").post("orders")]
    project.operation("Poll", *(steps[::-1] if fixed else steps))
    succeeded = jitterbit.run("Poll").status.succeeded
    assert (jitterbit.cache.peek("mark") == 1) == succeeded


@bug(faults=["http"])
def eval_misses_a_failed_child(jitterbit, fixed):
    project = jitterbit.project
    jitterbit.http.get("https://erp.example/stock")
    project.operation("Child", project.http("ERP", "https://erp.example").get("stock"))
    project.operation(
        "Main", 'If(!RunOperation("Child"), $bad = 1)' if fixed else 'Eval(RunOperation("Child"), $bad = 1)'
    )
    run = jitterbit.run("Main")
    assert ("bad" in run.variables) == (run["Child"].status == "Error")


@bug(faults=["cache"])
def cache_call_with_no_retry(jitterbit, fixed):
    jitterbit.cache.write("token", "t")
    read = '$token = ReadCache("token")'
    guarded = 'i = 0; While(i < 30, Eval(WriteCache("n" + i, i), 0); i++);'
    jitterbit.project.operation("Use", guarded + (f"Eval({read}, {read})" if fixed else read))
    assert jitterbit.run("Use").variables.get("token") == "t"


@bug()
def projects_collide_in_the_environment_scope(jitterbit, fixed):
    scope = "project" if fixed else "env"
    other = jitterbit.deploy(type(jitterbit.project)("Billing"))
    for project in jitterbit.projects:
        script = f'WriteCache("id", "{project.name}", 60, "{scope}"); $id = ReadCache("id", -1, "{scope}")'
        project.operation("Sync", script)
    runs = [jitterbit.start("Sync"), jitterbit.start("Sync", project=other)]
    jitterbit.settle()
    assert [run.variables["id"] for run in runs] == ["Project", "Billing"]


@bug(cache_calls_per_minute=6)
def chatty_chain_uses_up_the_cache_allowance(jitterbit, fixed):
    project = jitterbit.project
    project.operation("Vital", 'WriteCache("mark", 1)')
    project.operation("Chatty", f'i = 0; While(i < {5 if fixed else 9}, ReadCache("x"); i++)')
    assert together(jitterbit, "Vital", "Chatty")[0].status == "Success"


@bug()
def work_item_claimed_twice(jitterbit, fixed):
    project = jitterbit.project
    database = project.database("Jobs").tag
    where = "WHERE owner IS NULL" if fixed else ""
    claim = f"""DBExecute("{database}", "UPDATE job SET owner = '" + $me + "' {where}")"""
    owner = f'DBLookup("{database}", "SELECT owner FROM job")'
    check = f"{claim}; $won = {owner} == $me" if fixed else f"$won = Length({owner}) == 0; If($won, {claim})"
    project.operation("Worker", check)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript("CREATE TABLE job (owner); INSERT INTO job VALUES (NULL)")
        jitterbit.connect("Jobs", connection)
        assert sum(run.variables["won"] for run in together(jitterbit, "Worker", "Worker")) == 1


@bug()
def half_written_pair_of_files_on_a_server(jitterbit, fixed):
    project = jitterbit.project
    server = project.ftp("Drop")
    writes = [server.write("orders.done"), server.write("orders.csv")]
    project.operation("Send", '"rows"', *(writes[::-1] if fixed else writes))
    listing = server.read("*").tag
    project.operation("Pick", busywork("p", 15) + f'$files = FileList("{listing}")')
    project.operation("Noise", busywork("n", 15))
    assert together(jitterbit, "Send", "Noise", "Pick")[2].variables["files"] != ["orders.done"]
