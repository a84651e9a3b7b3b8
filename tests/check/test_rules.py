import pytest

from pytest_jitterbit import load_project
from pytest_jitterbit.analysis.graph import Graph
from pytest_jitterbit.check import check
from tests.support.check import CIPHERTEXT, NOTHING, Export, findings_in, step, studio_export


@pytest.fixture
def export(tmp_path):
    return Export(tmp_path)


def rules(findings):
    return [each.partition(":")[0] for each in findings]


def test_bad_syntax_fails_with_the_compilers_message(export):
    export.running("Load", "x = 1;\ny = (2;")
    assert export.findings() == ["FAIL syntax: script 'Load', line 3: This '(' has no closing ')'."]


def test_what_only_the_compiler_sees_is_found_behind_an_unknown_function(export):
    export.running("Load", "Frob(); Frob(); Case(true, 1, 2)")
    assert rules(export.findings()) == ["warn unknown-function", "FAIL syntax"]


def test_every_wrong_count_is_found_also_in_platform_functions(export):
    export.running("Load", 'Left("a");\nWriteToOperationLog()')
    first, second = export.findings()
    assert first.startswith("FAIL argument-count: script 'Load', line 2: Left can't take 1 argument.")
    assert second.startswith("FAIL argument-count: script 'Load', line 3: WriteToOperationLog can't take 0")


def test_an_unknown_function_only_warns_and_offers_the_nearest(export):
    export.running("Load", 'ToUper("a")')
    (finding,) = export.findings()
    assert finding.startswith("warn unknown-function")
    assert "Did you mean 'ToUpper'?" in finding


def test_a_mapping_is_reported_under_its_transformation(export):
    export.operation("Load", export.transformation("Rows", {"sku": "Trim()"}, target=export.document("sku")))
    (finding,) = export.findings()
    assert finding.startswith("FAIL argument-count: transformation 'Rows', in sku, line 2: Trim")


def test_a_script_that_no_operation_reaches_has_no_findings(export):
    export.script("Old", "Left(")
    used = export.script("Helper", "Left(")
    export.running("Load", f'RunScript("sc.{used}")')
    (helper,) = export.findings()
    assert helper.startswith("FAIL syntax: script 'Helper'")


def test_a_finding_keeps_its_key_when_ids_and_lines_change(tmp_path):
    def keys(padding):
        (folder := tmp_path / str(padding)).mkdir()
        export = Export(folder)
        for number in range(padding):
            export.script(f"Other {number}", "1")
        gone = NOTHING.replace("9", str(padding))
        export.running("Load", "\n" * padding + f'Left("a"); Right("a"); RunOperation("op.{gone}"); 1')
        export.operation("Send", export.target("Out", file_name="[one][two]"))
        return [each.key for each in check(Graph(export.load()), agents=2)]

    assert keys(1) == keys(2)
    assert len(set(keys(3))) == 6


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("<javascript>Jitterbit.Newer()</javascript>", ["warn unknown-function"]),
        ("Dear customer,", []),
        (f"<trans>{'(' * 5000}1{')' * 5000}</trans>", ["warn syntax"]),
        (f"<trans>{' ' * 2_000_000}1</trans>", ["warn syntax"]),
    ],
    ids=["JavaScript", "plain text", "too deep for us", "too long for us"],
)
def test_what_the_platform_may_accept_does_not_fail(tmp_path, script, expected):
    assert rules(findings_in(load_project(studio_export(tmp_path, script)))) == expected


def test_steps_and_actions_that_refer_to_nothing_fail(export):
    export.operation("Load", step("SCRIPT", NOTHING), success_operation_id=NOTHING)
    start = "FAIL missing-reference: operation 'Load':"
    assert export.findings() == [
        f"{start} Step 1 refers to nothing: the export doesn't hold its script.",
        f"{start} On Success refers to nothing: the export doesn't hold its operation.",
    ]


def test_an_operation_that_is_listed_but_has_no_file_fails(export):
    export.operation("Deleted", deleted=True)
    del export.files[f"Data/Operation/{export.operation('Load', folder='Orders')}.xml"]
    assert export.findings() == [
        "FAIL missing-reference: operation 'Orders/Load': Step 1 refers to nothing: "
        "the export doesn't hold its operation's file, which project.xml lists."
    ]


def test_a_transformation_without_its_format_fails(export):
    export.operation("Load", export.transformation("Rows", {"sku": "1"}, target=NOTHING))
    assert rules(export.findings()) == ["FAIL missing-reference"]


def test_built_in_steps_comments_and_left_out_emails_are_no_findings(export):
    built_in = (
        step("SOURCE", "d1b5723a-3aaa-4205-846d-dcca925e901e"),
        step("TRANSFORMATION", "735d2200-fbcd-4502-8cb6-981ecc50cb0f"),
    )
    script = export.script("Notes", f'// RunScript("sc.{NOTHING}");\n/* Left( */ x = "op.{NOTHING}"')
    export.operation("Load", *built_in, script, failure_message_id=NOTHING)
    assert export.findings() == []


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('RunScript("<TAG>script:Start</TAG>")', None),
        ('RunScript("<TAG>script:" + $name + "</TAG>")', None),
        ('RunScript("<TAG>Projects/Other/Scripts/Begin</TAG>")', None),
        ('RunScript("<TAG>script:Partial</TAG>")', None),
        ('ReadFile("<TAG>activity:ftp/Partner/ftp_read/Read</TAG>")', None),
        ('RunScript("<TAG>script:Stat</TAG>")', "FAIL"),
        (f'RunScript("sc.{NOTHING}")', "FAIL"),
        ('RunScript("<TAG>operation:Main</TAG>")', "FAIL"),
        ('ReadFile("<TAG>activity:ftp/Other/ftp_read/Read</TAG>")', "FAIL"),
        ('DBLookup("<TAG>endpoint:database/Stock</TAG>", "SELECT 1")', "FAIL"),
        ('RunScript("<TAG>script:START</TAG>")', "warn"),
        ('ReadFile("<TAG>activity:ftp/Partner/read/Read</TAG>")', "warn"),
        ('SendEmailMessage("<TAG>email:Alert</TAG>")', "warn"),
    ],
)
def test_a_call_fails_only_if_its_reference_is_certainly_to_nothing(tmp_path, call, expected):
    partner = {"type": 600, "id": "e", "name": "Partner", "adapterId": "ftp"}
    read = {"type": 500, "id": "a", "name": "Read", "adapterId": "ftp", "functionName": "ftp_read"}
    read |= {"polarity": "source", "endpoint": {"id": "e"}}
    partial = {"type": 400, "id": "p", "name": "Partial", "partial": True}
    project = load_project(studio_export(tmp_path, f"<trans>{call}</trans>", partner, read, partial))
    assert rules(findings_in(project)) == ([f"{expected} missing-reference"] if expected else [])


def test_an_unset_placeholder_names_the_nearest_variable_and_no_stored_text(export):
    target = export.target("Count", file_name="private_[RowSeen].txt")
    export.operation("Load", export.script("Names", '$RowsSeen = "n"'), target)
    assert export.findings() == [
        "warn unset-placeholder: target 'Count': Nothing sets [RowSeen], which is in the filename. "
        "Did you mean [RowsSeen]?"
    ]


@pytest.mark.parametrize(
    "script",
    [
        "$BATCH.ID = 1",
        "$batch.id++",
        'Set("batch.id", 1)',
        'Set("batch." + "id", 1)',
        'names = {"batch.id"}; Set(names[0], 1)',
        "ArgumentList($batch.id)",
        'RegExMatch("a", "(a)", $batch.id)',
    ],
)
def test_each_way_to_set_a_variable_counts(export, script):
    export.operation("Load", export.script("Names", script), export.target("Out", file_name="[batch.id]"))
    assert export.findings() == []


def test_reading_a_variable_does_not_set_it(export):
    export.operation("Load", export.script("Names", "x = $batch"), export.target("Out", file_name="[batch]"))
    assert rules(export.findings()) == ["warn unset-placeholder"]


def test_brackets_that_need_no_script_are_no_findings(export):
    export.entity("ProjectVariable", "region", value=CIPHERTEXT)
    export.target("Unused", file_name="[nothing]")
    export.entity(
        "Script",
        "Js",
        '<konga.string name="script">&lt;javascript>var $js = 1&lt;/javascript></konga.string>',
    )
    mail = export.entity("EmailMessage", "Alert", send_to="[region]", subject="[URGENT] It failed")
    export.operation(
        "Load",
        export.source("In", file_name="[a-z]+", **{"filterOption.regularExpression": 1}),
        export.target("Kept", "GlobalData", locator="kept"),
        export.target("Out", file_name="[Date][region][kept][js][other{x}][jitterbit.operation.name]"),
        failure_message_id=mail,
    )
    assert export.findings() == []


def test_placeholders_in_emails_and_in_a_calls_file_name_are_checked(export):
    mail = export.entity("EmailMessage", "Alert", send_to="[owners]", message_text="[order_ids]")
    target = export.target("Out", file_name="out")
    script = f'$order_id = 1; WriteFile("t.{target}", "[text]", "[name].csv")'
    export.running("Load", script, failure_message_id=mail)
    unset = [each.split("Nothing sets ")[1].split(",")[0] for each in export.findings()]
    assert unset == ["[owners]", "[order_ids]", "[name]"]


def hand_over(export, synchronous, written="orders_[unique].csv", read="orders_*.csv", **place):
    reader = export.operation("Reader", export.source("In", file_name=read, **place))
    start = export.script("Start", f'ok = RunOperation("op.{reader}", {synchronous})')
    export.operation("Writer", export.target("Out", file_name=written), start)


def test_a_temporary_file_read_by_another_chain_warns_unless_there_is_one_agent(export):
    hand_over(export, "false")
    assert export.findings() == [
        "warn agent-affinity: operation 'Reader': "
        "Its source 'In' reads what another chain writes, in 'Writer'."
    ]
    assert export.findings(agents=1) == []


@pytest.mark.parametrize(
    "case",
    [
        {"synchronous": "true"},
        {"synchronous": "$flag"},
        {"synchronous": "false", "read": "invoices.csv"},
        {"synchronous": "false", "locator": "elsewhere"},
    ],
)
def test_one_chain_or_another_file_is_no_finding(export, case):
    hand_over(export, **case)
    assert export.findings() == []


def test_an_encrypted_folder_may_be_the_writers(export):
    hand_over(export, "false", locator=CIPHERTEXT)
    assert rules(export.findings()) == ["warn agent-affinity"]


def test_an_id_with_a_prefix_that_we_do_not_know_only_warns(export):
    export.running("Load", f'NetSuiteLogin("zz.{export.entity("NetSuiteEndpoint", "Books")}")')
    assert rules(export.findings()) == ["warn missing-reference"]


def test_siblings_of_one_caller_and_action_targets_share_a_chain(export):
    source, target = export.source("In", file_name="a"), export.target("Out", file_name="a")
    reader = export.running("Reader", f'ReadFile("s.{source}")')
    writer = export.running("Writer", f'WriteFile("t.{target}", "x")')
    assert rules(export.findings()) == ["warn agent-affinity"]
    export.running("Main", f'ok = RunOperation("op.{writer}")', success_operation_id=reader)
    assert export.findings() == []


def test_a_file_that_the_readers_chain_may_write_is_no_finding(export):
    source, target = export.source("In", file_name="a"), export.target("Out", file_name="a")
    export.operation("Writer", target)
    export.running("Reader", f'WriteFile("t.{target}", "x", $name); ReadFile("s.{source}")')
    assert export.findings() == []


@pytest.mark.parametrize(("synchronous", "expected"), [("false", ["warn async-variable"]), ("true", [])])
def test_a_variable_endpoint_downstream_of_an_asynchronous_call_warns(export, synchronous, expected):
    last = export.operation("Last", export.source("Payload", "GlobalData", locator="payload"))
    child = export.running("Child", "1", success_operation_id=last)
    export.running("Main", f'ok = RunOperation("op.{child}", {synchronous})')
    assert rules(export.findings()) == expected


@pytest.mark.parametrize(
    ("script", "warns"),
    [
        ("RUN", True),
        ("RUN; RUN; RUN", True),
        ("If($go, RUN; 1)", True),
        ("Case($go, RUN)", True),
        ("While($go, RUN)", True),
        ("RunOperation($which)", True),
        ("Eval(RUN, RaiseError(GetLastError()))", True),
        ("GetLastError(); RUN", True),
        ("If(!RUN, RaiseError(GetLastError()))", False),
        ("ok = If($go, RUN)", False),
        ("While(RUN, 1)", False),
        ('RUN; If(GetLastError() != "", RaiseError("no"))', False),
        ("RUN; WriteToOperationLog($jitterbit.operation.last_error)", False),
        ("RunOperation($which, false)", False),
    ],
)
def test_a_dropped_result_warns_once_a_script(export, script, warns):
    child = export.running("Child", "1")
    export.running("Main", script.replace("RUN", f'RunOperation("op.{child}")'))
    assert rules(export.findings()) == ["warn unchecked-operation"] * warns


def test_a_failure_that_on_fail_or_a_calling_script_sees_is_noticed(export):
    plain = export.running("Plain", "1")
    guarded = export.running("Guarded", "1", failure_operation_id=plain)
    helper = export.script("Helper", f'RunOperation("op.{plain}")')
    export.running("Main", f'RunOperation("op.{guarded}"); ok = RunScript("sc.{helper}")')
    assert export.findings() == []
    export.running("Hopeful", f'Eval(RunOperation("op.{guarded}"), RaiseError("no"))')
    (finding,) = export.findings()
    assert finding.endswith("Eval doesn't catch a failed operation.")
