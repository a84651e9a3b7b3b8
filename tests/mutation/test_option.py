"""`--jitterbit-mutate` from the outside."""

import re

import pytest

from tests.support.integration_studio import component, load_components, operation

SHOP = """
@pytest.fixture
def jitterbit_project():
    project = Project("Shop")
    files = project.ftp("Files")
    price = project.transformation(
        "Price",
        source=Csv("sku", "n"),
        target="csv",
        mappings={"sku": "sku", "total": "If(Int(n) >= 10, Int(n) * 4, Int(n) * 5)"},
        conditions={"": "sku != 'test'"},
    )
    project.operation(
        "Load",
        "If($closed, RaiseError('Closed'));\\nWriteToOperationLog('Loading')",
        files.read("in.csv", delete=True),
        price,
        files.write("out.csv", append=True),
        on_success="Count",
        on_fail="Alert",
    )
    project.operation("Count", "$loads = $loads + 1")
    project.operation("Alert", "$alerted = true")
    return project

def load(jitterbit, **variables):
    server = jitterbit.remote("Files")
    server.write("in.csv", "a,9\\nb,10\\ntest,1\\n")
    server.write("out.csv", "old,1\\n")
    return server, jitterbit.run("Load", {"loads": 4, **variables})
"""
CARELESS = """
def test_open(jitterbit):
    load(jitterbit)

def test_closed(jitterbit):
    load(jitterbit, closed=True)
"""
THOROUGH = """
def test_open(jitterbit):
    server, run = load(jitterbit)
    assert server.files["out.csv"].decode().split() == ["old,1", "a,45", "b,40"]
    assert "in.csv" not in server.files
    assert run.variables["loads"] == 5

def test_closed(jitterbit):
    assert load(jitterbit, closed=True)[1].variables["alerted"] is True
"""
ONE = """
def test_it(jitterbit):
    jitterbit.project.operation("Sum", "$a = 1;\\n$b = 2")
    assert jitterbit.run("Sum").variables["a"] == 1
"""


def id_of(result, text):
    return next(line.split()[0] for line in result.section.splitlines() if text in line)


@pytest.mark.parametrize(("tests", "caught"), [(CARELESS, 0), (THOROUGH, 24)], ids=["careless", "thorough"])
def test_the_score_tells_checks_from_coverage_with_any_number_of_workers(mutate, tests, caught):
    alone = mutate(SHOP + tests, "--jitterbit-cov-fail-under=100")
    shared = mutate(SHOP + tests, "-n2", subprocess=True)

    assert alone.ret == shared.ret == 0
    assert alone.score == (caught, 24)
    assert alone.section == shared.section


def test_survivors_are_listed_with_their_place_and_difference(mutate):
    idle = "    jitterbit.project.operation('Idle', '7')\n"
    result = mutate(ONE + idle + "    jitterbit.project.script('Spare', '7')")

    assert re.sub(r"\b[0-9a-f]{8}\b", "ID", result.section).splitlines() == [
        "Survived, and seem to change only variables, logs or temporary files:",
        "  operation 'Sum'",
        *sorted(
            [
                "    ID  step 1, line 2, dropped statement:  «$b = 2»  ->  «Null()»",
                "    ID  step 1, line 2, changed constant:  $b = «2»  ->  $b = «3»",
            ],
            key=lambda line: id_of(result, line[8:]),
        ),
        "        Add a test in which this line matters, and check the variables or files that result.",
        "    Tried on test_inner.py::test_it.",
        "",
        "Unreached: no test gets as far as these edits.",
        "  Add -v to list 1 more:",
        "    operation 'Idle': 1",
        "",
        "Not in use, and so not scored: script 'Spare'.",
        "",
        "Score: 40.0%. The tests caught 2 of 5 edits (2 survived, 1 unreached).",
    ]


@pytest.mark.parametrize(
    ("source", "required", "passes", "words"),
    [
        (ONE, 50, True, "meets the required 50%"),
        (ONE, 50.1, False, "FAILED: The score is 50.0% (2/4), below the required 50.1%"),
        (ONE + "    assert False", 0, False, "no score, because the tests fail"),
        ("def test_it(jitterbit): assert jitterbit.evaluate('1 + 1') == 2", 0, False, "no edit to score"),
    ],
)
def test_the_gate(run_tests, source, required, passes, words):
    result = run_tests(source, f"--jitterbit-mutate-fail-under={required}")

    assert (result.ret == 0) is passes
    assert words in result.stdout.str()


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--jitterbit-mutate-fail-under=101", "from 0 to 100"),
        ("-ojitterbit_mutate_ignore=Sum", "starts with an edit's id"),
        ("--jitterbit-mutate-since=Missing.jpk", "Missing.jpk can't be read"),
        ("--snapshot-update", "Update what the tests expect first"),
        ("--jitterbit-update", "Update what the tests expect first"),
    ],
)
def test_a_wrong_option_is_refused(run_tests, option, words):
    result = run_tests(ONE, "--jitterbit-mutate", option)

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert words in result.stderr.str()


def test_a_survivor_is_replayed_and_silenced_by_its_id(mutate):
    survivor = id_of(mutate(ONE), "$b = «3»")

    replayed = mutate(ONE, f"--jitterbit-mutate-only={survivor}")
    fixed = mutate(ONE.replace('["a"] == 1', '["b"] == 2'), f"--jitterbit-mutate-only={survivor}")
    silenced = mutate(ONE, f"-ojitterbit_mutate_ignore={survivor} nobody reads it\n0123abcd")

    assert replayed.score == (0, 1)
    assert re.search(rf"Survived.*{survivor}.*test_inner.py::test_it", replayed.section, re.S)
    assert re.search(rf"Caught.*{survivor}.*test_inner.py::test_it", fixed.section, re.S)
    assert silenced.score == (2, 3)
    assert "1 silenced" in silenced.section
    assert survivor not in silenced.section
    assert "0123abcd in jitterbit_mutate_ignore matches no edit" in silenced.section


def test_the_run_can_be_limited_to_components(mutate):
    def total(*names):
        return mutate(SHOP + THOROUGH, *(f"--jitterbit-mutate-only={name}" for name in names)).score[1]

    assert (total("Alert"), total("Alert", "Count"), total("Load")) == (2, 5, 19)
    misspelt = mutate(ONE, "--jitterbit-mutate-only=Summ")
    assert misspelt.ret == 1
    assert "Summ matches no edit, component or script file" in misspelt.section


def test_wording_is_edited_on_request(mutate):
    assert "'Loading«X»'" in mutate(SHOP + THOROUGH, "--jitterbit-mutate-logs").section


def test_reruns_show_up_nowhere(run_tests, pytester):
    source = SHOP + THOROUGH + "    import warnings; warnings.warn('Once')"
    source = source.replace('"$alerted = true"', '"$alerted = true; If($never, $x = 1)"')
    options = ("--jitterbit-cov-xml=cov.xml", "--junitxml=junit.xml", "-q")

    def outputs(*more):
        counts = run_tests(source, *options, *more).parseoutcomes()
        files = ((pytester.path / name).read_text("utf-8") for name in ("cov.xml", "junit.xml"))
        return counts, [re.sub(r'time\w*="[^"]*"', "", text) for text in files]

    assert outputs("--jitterbit-mutate") == outputs()


def test_a_snapshot_catches_edits_and_its_summary_stays_clean(run_tests, mutate, monkeypatch):
    # syrupy prints no summary in what it takes for a worker.
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    source = ONE.replace("(jitterbit)", "(jitterbit, snapshot)") + "    assert jitterbit.effects == snapshot"
    run_tests(source, "--snapshot-update", subprocess=True)

    result = mutate(source, subprocess=True)

    assert result.score == (4, 4)
    assert "1 snapshot passed." in result.stdout.lines


def test_no_view_shows_a_secret(mutate, pytester):
    source = """
    @pytest.mark.jitterbit(project=Project(variables={"pin": "tr0ub4dor"}, hidden=["pin", "key"]))
    def test_it(jitterbit):
        script = "$password = 'hunter22'; $key = 'zq9';\\n$n = 1; $url = 'https://example.com/?a=tr0ub4dor'"
        jitterbit.run(jitterbit.project.operation("Log in", script))
        mappings = {"pwd": "'hunter33'", "n": "2"}
        form = jitterbit.project.transformation("Form", target="csv", mappings=mappings)
        jitterbit.project.operation("Fill in", form)
    """

    result = mutate(source, "-v", "--jitterbit-report=report.html")

    shown = result.stdout.str() + (pytester.path / "report.html").read_text(encoding="utf-8")
    assert "$n = «2»" in result.section
    assert not re.search("hunter|tr0ub|b4dor|zq9", shown)


def test_running_an_empty_operation_catches_nothing(mutate, tmp_path):
    count = component(400, "Count", scriptBody="<trans>$n = 1</trans>")
    load_components(tmp_path, count, operation("Load", ("count", 400)), operation("Empty"))
    source = """
    def test_it(jitterbit):
        jitterbit.run("Load")
        jitterbit.run("Empty")
    """

    assert mutate(source, f"--jitterbit-project={tmp_path / 'Orders.json'}").score == (0, 2)


def test_an_export_is_edited_and_counts_whole(mutate, export):
    export.operation("Load", export.script("Count", "$n = 1"), export.target("Out", file_name="out.txt"))
    export.script("Spare", "2")
    source = """
    def test_it(jitterbit):
        jitterbit.project.operation("Probe", "$probed = 1", Invoke("Load"))
        assert jitterbit.run("Probe").variables["n"] == 1

    def test_nothing(): pass
    """
    setting = f"-ojitterbit_project={export.pack()}"

    assert mutate(source, setting).score == (2, 3)
    assert mutate(source, setting, "-k", "nothing").score == (0, 3)


def test_the_run_can_be_limited_to_what_changed(mutate, export):
    changed = export.script("Changed", "$a = 1")
    export.operation("Load", changed, export.script("Same", "$b = 1"))
    earlier, entry = export.save("Earlier"), f"Data/Script/{changed}.xml"
    export.files[entry] = export.files[entry].replace("$a = 1", "$a = 2")
    export.script("New", "3")
    source = "def test_it(jitterbit): jitterbit.run('Load')"

    result = mutate(source, f"-ojitterbit_project={export.pack()}", f"--jitterbit-mutate-since={earlier}")

    assert re.findall(r"script '(\w+)'", result.section) == ["Changed", "New"]


def test_a_rename_a_comment_and_new_ids_are_no_change(mutate, export, tmp_path):
    def save(export, name, comment, columns):
        rules = export.transformation("Map", {"a": "1"}, target=export.document(*columns))
        export.operation("Load", export.script(name, f"$a = 1 {comment}"), rules)
        return export.save(name)

    earlier = save(type(export)(tmp_path, seed=1), "Old", "", "ab")
    options = (f"-ojitterbit_project={save(export, 'New', '// why', 'ba')}", "-v")

    result = mutate("def test_it(): pass", *options, f"--jitterbit-mutate-since={earlier}")

    assert re.findall(r"^  (\w+ '\w+')", result.section, re.M) == ["transformation 'Map'"]


def test_case_files_catch_edits(mutate, export, pytester):
    export.operation("Load", export.script("Count", "$a = 1; $b = $c"))
    case = "{run: Load, expect: {variables: {a: 1, b: null}}}"
    pytester.makefile(
        ".jitterbit.yaml", test_it=f"project: {export.pack().as_posix()}\ncases:\n  loads: {case}"
    )

    assert mutate("").score == (3, 3)
