"""Ordinary work that is easily made quadratic. Each sets up at a size, and returns what to measure."""

import json
import sqlite3
from functools import partial

from pytest_jitterbit import Csv, Schedule

# Each with the smaller of its two sizes.
WORKLOADS = {}


def workload(size):
    def register(prepare):
        WORKLOADS[prepare.__name__.replace("_", " ")] = prepare, size
        return prepare

    return register


def loop(jitterbit, n, body, before="", ends="true", **variables):
    """`body` runs for each `$i` below `$n`, and `ends` must hold afterwards."""
    script = f'{before}\ni = 0; While(i < $n, $i = i; {body}; i++); If(!({ends}), RaiseError("Wrong result"))'
    jitterbit.project.operation("Main", script)
    variables |= {"n": n, "jitterbit.scripting.while.max_iterations": 10**7}

    def work():
        run = jitterbit.run("Main", variables)
        assert run.status.succeeded, run.error
        return run

    return work


def calls(jitterbit, n, *steps, **options):
    jitterbit.project.operation("Child", *steps)
    return loop(jitterbit, n, 'If(!RunOperation("Child"), RaiseError(GetLastError()))', **options)


# Scripts

FILL = 'a = Array(); d = Dict(); k = 0; While(k < $n, a[k] = "key" + k; d["key" + k] = k; k++);'
LOOPS = {
    "an array taken from a dictionary and put back": (
        'd = Dict(); d["k"] = Array();',
        'a = d["k"]; a[Length(a)] = i; d["k"] = a',
        'Length(d["k"]) == $n',
    ),
    "an array inside a dictionary": ("d = Dict();", 'd["k"][i] = i', 'Length(d["k"]) == $n'),
    "Set and Get": ("$a = Array();", 'Set("a", i, -1); last = Get("a", i)', "Length($a) == $n"),
    "AddToDict and RemoveKey": (FILL, "AddToDict(d, i, i); RemoveKey(d, a[i])", "Length(d) == $n"),
    "MapCache": ("d = Dict();", "MapCache(d, i, i)", "Length(d) == $n"),
    "GetKeys in each pass": (FILL, "last = GetKeys(d)[i]", "HasKey(d, last)"),
    "Count of a growing array": ("a = Array();", "a[Count(a)] = i", "Length(a) == $n"),
    "Count of an array in each pass": (FILL, "last = Count(a)", "last == $n"),
    "FindByPos": (FILL, "last = FindByPos(i + 1, a)", "last == a[$n - 1]"),
    "FindValue in a loop": (FILL, 'last = FindValue("key" + i, a, a)', "last == a[$n - 1]"),
    "Exist in a growing array": (
        "a = Array();",
        'If(!Exist("k" + i, a), a[Length(a)] = "k" + i)',
        "Length(a) == $n",
    ),
    "a string in a dictionary": (
        "d = Dict();",
        'd["k"] = d["k"] + RPad("", 100)',
        'Length(d["k"]) == 100 * $n',
    ),
    "Mid along a text": ('s = RPadChar("", "é", $n * 10);', "last = Mid(s, i * 10, 1)", 'last == "é"'),
    "a string through Set": ("", 'Set("s", Get("s") + RPad("", 100))', "Length($s) == 100 * $n"),
    "a global for each record": ("", 'Set("v" + i, i)', 'Get("v0") == 0'),
    "log messages": ("", "WriteToOperationLog(RPad(i, 100))", "true"),
    "caught errors": ("", 'Eval(RaiseError("no " + i), 0)', "true"),
    "a pattern for each record": ("", 'last = RegExReplace("a" + i, "a(" + i + ")", "$1")', "last == $n - 1"),
    "cache entries": ("", 'WriteCache("k" + i, i); last = ReadCache("k" + i)', "last == $n - 1"),
    "e-mails": ("", 'SendEmail("a@example.com", "b@example.com", "No. " + i, "Text")', "true"),
}
for name, (before, body, ends) in LOOPS.items():
    WORKLOADS[name] = partial(loop, body=body, before=before, ends=ends), 4000


@workload(300)
def json_items_and_their_fields(jitterbit, n):
    text = json.dumps({"o": [{"id": i, "lines": [{"sku": "s", "q": k} for k in range(3)]} for i in range(n)]})
    body = 'o = GetJSONString($s, "/o/[" + i + "]"); last = GetJSONString(o, "/id")'
    return loop(jitterbit, n, body, ends="last == $n - 1", s=text)


def orders_xml(n):
    return (
        "<orders>"
        + "".join(f"<order><id>{i}</id><sku>A &amp; B</sku></order>" for i in range(n))
        + "</orders>"
    )


@workload(300)
def xml_nodes_and_their_fields(jitterbit, n):
    before, body = 'all = SelectNodes($s, "order");', 'last = GetNodeValue(SelectSingleNode(all[i], "id"))'
    return loop(jitterbit, n, body, before, "last == $n - 1", s=orders_xml(n))


@workload(1000)
def xml_nodes_by_position(jitterbit, n):
    body = 'last = GetNodeValue(SelectSingleNode($s, "order[" + (i + 1) + "]/id"))'
    return loop(jitterbit, n, body, ends="last == $n - 1", s=orders_xml(n))


@workload(1000)
def a_growing_array_through_scripts(jitterbit, n):
    tag = jitterbit.project.script("Add", "$a[Length($a)] = _1").tag
    return loop(jitterbit, n, f'RunScript("{tag}", i)', ends="Length($a) == $n")


# Calls


def growing(jitterbit, n, script, ends):
    return calls(jitterbit, n, script, "$other = $i", ends=ends)


for name, script, ends in (
    ("string", '$s += RPad("", 100)', "Length($s) == 100 * $n"),
    ("array", "$a[$i] = $i", "Length($a) == $n"),
    ("dictionary", '$d["k" + $i] = $i', "Length($d) == $n"),
    ("array inside a dictionary", '$d["k"][$i] = $i', 'Length($d["k"]) == $n'),
    ("dictionary, returned", '$d["k" + $i] = $i; $d', "Length($d) == $n"),
    ("set of globals", 'Set("v" + $i, $i)', "$v0 == 0"),
):
    WORKLOADS[f"calls with a growing {name}"] = partial(growing, script=script, ends=ends), 1000


@workload(500)
def asynchronous_calls_with_a_growing_dictionary(jitterbit, n):
    jitterbit.project.operation("Child", "$own = $i")
    return loop(jitterbit, n, '$d["k" + i] = i; RunOperation("Child", false)')


@workload(500)
def asynchronous_calls_that_read_it(jitterbit, n):
    jitterbit.project.operation("Child", 'If(Length($d) != $i + 1, RaiseError("Wrong result"))')
    return loop(jitterbit, n, '$d["k" + i] = i; RunOperation("Child", false)')


@workload(200)
def asynchronous_calls_that_are_waited_for(jitterbit, n):
    jitterbit.project.operation("Child", "Sleep(1)")
    return loop(jitterbit, n, 'RunOperation("Child", false); WaitForOperation("Child", 60, 1)')


@workload(100)
def mocks(jitterbit, n):
    for i in range(n):
        jitterbit.project.operation(f"Child {i}", "1")
    run = loop(jitterbit, n, 'RunOperation("Child " + i)')

    def work():
        made = [jitterbit.mock(f"Child {i}") for i in range(n)]
        run()
        assert all(mock.call_count == 1 for mock in made)

    return work


@workload(500)
def calls_of_one_mock(jitterbit, n):
    run = calls(jitterbit, n, "1")
    jitterbit.mock("Child")
    return run


@workload(1000)
def effects_of_many_operations(jitterbit, n):
    target = jitterbit.project.temporary_storage().write("[i].txt")
    calls(jitterbit, n, 'WriteToOperationLog("No. " + $i); $d["k" + $i] = $i; "text"', target)()
    return lambda: jitterbit.effects


@workload(300)
def effects_of_many_runs(jitterbit, n):
    jitterbit.project.operation("One", 'WriteToOperationLog("No. " + $i); $total = $i')
    for i in range(n):
        jitterbit.run("One", {"i": i})
    return lambda: jitterbit.effects


@workload(500)
def steps_of_many_operations(jitterbit, n):
    run = calls(jitterbit, n, "$a = $i", "$b = $i")()
    return lambda: [(step.output, dict(step.variables)) for each in run.operations for step in each.steps]


@workload(200)
def javascript_calls(jitterbit, n):
    return calls(jitterbit, n, "<javascript>var $total = $i + 1</javascript>", ends="$total == $n")


@workload(200)
def javascript_calls_beside_a_growing_dictionary(jitterbit, n):
    steps = '$d["k" + $i] = $i', "<javascript>var $total = $i + 1</javascript>"
    return calls(jitterbit, n, *steps, ends="$total == $n")


@workload(500)
def scheduled_runs_that_write_files(jitterbit, n):
    target = jitterbit.project.temporary_storage().write("[unique].txt")
    jitterbit.project.operation("Poll", '"text"', target, schedule=Schedule(every_minutes=5))
    jitterbit.enable_schedules()
    return partial(jitterbit.clock.advance, minutes=5 * n)


@workload(500)
def scheduled_runs_that_poll_a_folder(jitterbit, n):
    files = jitterbit.project.temporary_storage()
    steps = '"text"', files.write("[unique].txt"), f'FileList("{files.read("*.csv").tag}")'
    jitterbit.project.operation("Poll", *steps, schedule=Schedule(every_minutes=60))
    jitterbit.enable_schedules()
    return partial(jitterbit.clock.advance, hours=n)


# Variable endpoints and files


@workload(1000)
def appends_to_a_variable_endpoint(jitterbit, n):
    target = jitterbit.project.variable_endpoint("all").write(append=True)
    return calls(jitterbit, n, 'RPad("", 300)', target, ends="Length($all) == 300 * $n")


@workload(1000)
def binary_appends_to_a_variable_endpoint(jitterbit, n):
    target = jitterbit.project.variable_endpoint("all").write(append=True)
    return calls(jitterbit, n, "$piece", target, ends="Length($all) == 300 * $n", piece=b"\0\xff\x01" * 100)


@workload(700)
def appends_to_a_file(jitterbit, n):
    tag = jitterbit.project.temporary_storage().write("log", append=True).tag
    return loop(jitterbit, n, f'WriteFile("{tag}", RPad("", 1500)); FlushFile("{tag}")')


def archiving(jitterbit, n, files):
    source, target = files.read("*.csv").tag, files.write("done/[file].csv").tag
    fill = f'k = 0; While(k++ < $n, WriteFile("{files.write("x").tag}", k, k + ".csv")); FlushAllFiles();'
    return loop(
        jitterbit, n, f'ArchiveFile("{source}", "{target}", true)', fill, f'Length(FileList("{source}")) == 0'
    )


@workload(200)
def a_wildcard_archive_loop_on_a_server(jitterbit, n):
    return archiving(jitterbit, n, jitterbit.project.ftp("Files"))


@workload(200)
def a_wildcard_archive_loop_on_an_agent(jitterbit, n):
    return archiving(jitterbit, n, jitterbit.project.temporary_storage())


@workload(300)
def reads_among_many_buffers(jitterbit, n):
    files = jitterbit.project.temporary_storage()
    jitterbit.agents.write("in.txt", "text")
    return loop(
        jitterbit, n, f'WriteFile("{files.write("[i].txt").tag}", ReadFile("{files.read("in.txt").tag}"))'
    )


@workload(300)
def files_looked_for_written_and_deleted(jitterbit, n):
    files = jitterbit.project.temporary_storage()
    source, target = files.read("[i].txt").tag, files.write("[i].txt", append=True).tag
    body = (
        f'FileList("{source}"); WriteFile("{target}", "text"); FlushFile("{target}"); DeleteFile("{source}")'
    )
    return loop(jitterbit, n, body)


@workload(300)
def listed_files_read_one_by_one(jitterbit, n):
    files = jitterbit.project.ftp("Files")
    for i in range(n):
        jitterbit.remote(files).write(f"{i}.csv", "text")
    source = files.read("*.csv").tag
    return loop(jitterbit, n, f'ReadFile("{source}", names[i])', f'names = FileList("{source}");')


@workload(300)
def hazards(jitterbit, n):
    tag = jitterbit.project.temporary_storage().read("[i].txt").tag
    run = calls(jitterbit, n, f'ReadFile("{tag}")')
    return lambda: (run().hazards, jitterbit.effects)


# Other systems


@workload(100)
def a_route_for_each_record(jitterbit, n):
    for i in range(n):
        jitterbit.http.get(f"https://api.example.com/{i}")
    return calls(jitterbit, n, jitterbit.project.http("Api", "https://api.example.com").get("/[i]"))


@workload(100)
def a_route_for_each_page(jitterbit, n):
    for i in range(n):
        jitterbit.http.get(f"https://api.example.com/orders?page={i}")
    return calls(
        jitterbit, n, jitterbit.project.http("Api", "https://api.example.com").get("/orders?page=[i]")
    )


@workload(100)
def answers_in_turn_from_one_url(jitterbit, n):
    for i in range(n):
        jitterbit.http.get("https://api.example.com/next", json=i)
    return calls(jitterbit, n, jitterbit.project.http("Api", "https://api.example.com").get("/next"))


@workload(200)
def calls_of_one_route(jitterbit, n):
    jitterbit.http.get("https://api.example.com/ping")
    return calls(jitterbit, n, jitterbit.project.http("Api", "https://api.example.com").get("/ping"))


@workload(3000)
def datastore_queries_by_field(jitterbit, n):
    storage = jitterbit.datastore.create_key_storage("S", fields={"F": "Number"})
    storage.insert_many([{"key": str(i), "F": i} for i in range(n)])
    return lambda: [storage.query(F=i)[0] for i in range(n)]


@workload(500)
def database_statements(jitterbit, n):
    shop, connection = jitterbit.project.database("Shop"), sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE stock (sku INTEGER PRIMARY KEY)")
    jitterbit.connect(shop, connection)
    body = f"""DBExecute("{shop.tag}", "INSERT INTO stock VALUES (" + i + ")");
        last = CacheLookup("{shop.tag}", "SELECT sku FROM stock WHERE sku = " + i)"""
    return loop(jitterbit, n, body, ends="last == $n - 1")


def large_org(jitterbit, n):
    crm = jitterbit.project.salesforce("CRM")
    jitterbit.salesforce().add("Account", [{"Name": f"N{i}", "Code__c": f"A{i}"} for i in range(n)])
    return crm


@workload(200)
def salesforce_lookups(jitterbit, n):
    org = large_org(jitterbit, n).tag
    body = f"""last = SfLookup("{org}", "SELECT Name FROM Account WHERE Code__c = 'A" + i + "'")"""
    return loop(jitterbit, n, body, ends='last == "N" + ($n - 1)')


@workload(200)
def salesforce_upserts(jitterbit, n):
    crm, mappings = large_org(jitterbit, n), {"Code__c": '"A" + $i', "Name": '"New"'}
    request = jitterbit.project.transformation("Request", target="records", mappings=mappings)
    return calls(jitterbit, n, request, crm.upsert("Account", "Code__c"))


# Transformations


def each_row(jitterbit, n, script):
    mappings = {"json$o$item.id$": "json$o$item.id$", "json$o$item.result$": script}
    jitterbit.project.transformation("T", source="json", target="json", mappings=mappings)
    return partial(jitterbit.transform, "T", json.dumps({"o": [{"id": i, "sku": f"A{i}"} for i in range(n)]}))


for name, script in {
    "Sum": "Sum(json$o$item#.id$)",
    "Count": "Count(json$o$item#.id$)",
    "Max": "Max(json$o$item#.id$)",
    "FindValue": "FindValue(json$o$item.sku$, json$o$item#.sku$, json$o$item#.id$)",
    "Exist": "Exist(json$o$item.id$, json$o$item#.id$)",
    "FindByPos": "FindByPos(SourceInstanceCount(), json$o$item#.id$)",
    "CountSourceRecords": "CountSourceRecords()",
    "a growing string": '$s += RPad("", 100); 1',
    "a growing dictionary": "$d[json$o$item.sku$] = 1",
}.items():
    WORKLOADS[f"{name} in each row"] = partial(each_row, script=script), 1000


@workload(100)
def fields_of_a_flat_file(jitterbit, n):
    names = [f"field{i}" for i in range(n)]
    mappings = {name: f"Trim({name})" for name in names}
    jitterbit.project.transformation("T", source=Csv(*names), target=Csv(*names), mappings=mappings)
    return partial(jitterbit.transform, "T", ",".join(names))


@workload(100)
def fields_of_a_document(jitterbit, n):
    mappings = {f"out$field{i}$": f"Trim(json$field{i}$)" for i in range(n)}
    jitterbit.project.transformation("T", source="json", target="xml", mappings=mappings)
    return partial(jitterbit.transform, "T", json.dumps({f"field{i}": "x" for i in range(n)}))


@workload(1000)
def instances_from_an_array(jitterbit, n):
    mappings = {"json$count$": 'SetInstances("item", $a); 1', "json$o$item.id$": "GetInstance()"}
    jitterbit.project.transformation("T", target="json", mappings=mappings)
    return partial(jitterbit.transform, "T", None, {"a": list(range(n))})
