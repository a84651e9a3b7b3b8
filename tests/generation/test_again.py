"""A generated suite, and the exports that come after it."""

import json
import re
import shutil

import pytest

from tests.support.manual import read

from .conftest import Generated, data_in
from .depot import COLUMNS, LOGIN, MAPPINGS, Depot

LOAD, LEADS = "test_load_orders.jitterbit.yaml", "test_sync_leads.jitterbit.yaml"
MINE = """
  # Orders of ten are bulk.
  my own case:
    given:
      files:
        Sources/Orders: {orders_1.csv: [{sku: a, quantity: 10}]}
    run: Load orders
    expect:
      status: Success  # It must.
"""


class Team:
    """Has generated a suite for the first export, and goes on from there."""

    def __init__(self, pytester):
        self._pytester = pytester
        self.folder = pytester.path / "cases"

    def export(self, **changes):
        return Depot(self._pytester.path, seed=2, **changes)

    def run(self, *options):
        return self._pytester.runpytest_inprocess("-p", "no:cacheprovider", "-W", "error", "cases", *options)

    def generate(self, *options, exit_code=0):
        return Generated(self._pytester, "Orders.jpk", *options, exit_code=exit_code)

    def accept(self, export):
        """Gives what generating said."""
        export.pack()
        report = self.generate().report
        assert self.run("--jitterbit-update").ret == 0
        assert self.run().ret == 0
        return report

    def read(self, name=LOAD):
        return (self.folder / name).read_text("utf-8")

    def edit(self, pattern, new, name=LOAD):
        text, count = re.subn(pattern, new, self.read(name), count=1)
        assert count
        (self.folder / name).write_text(text, "utf-8")

    @property
    def stored(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


@pytest.fixture(scope="module")
def first_suite(tmp_path_factory):
    return tmp_path_factory.mktemp("first") / "cases"


@pytest.fixture
def team(pytester, first_suite):
    team = Team(pytester)
    Depot(pytester.path).pack()
    if first_suite.exists():
        shutil.copytree(first_suite, team.folder)
    else:
        shutil.copytree(team.generate().folder, first_suite)
    return team


def causes_in(result):
    return re.findall(r"(?m)^\d+\. (.*) \(\d+ cases?\)$", result.stdout.str())


def test_new_ids_and_ciphertext_turn_nothing_red_and_change_no_byte(team):
    before = team.stored
    team.export().pack()

    result = team.run()
    team.generate()

    assert result.ret == 0
    assert "No case reaches" not in result.stdout.str()
    assert team.stored == before
    assert [
        each for each in (b"-0000-4000-", b"$00", LOGIN.encode()) if each in b"".join(before.values())
    ] == []


def test_the_suite_is_the_same_from_any_export_and_with_any_number_of_workers(team, pytester):
    before = team.stored
    shutil.rmtree(team.folder)
    team.export().pack()

    pytester.runpytest_subprocess("--jitterbit-project=Orders.jpk", "--jitterbit-generate=cases", "-n2")

    assert team.stored == before


def test_logging_comments_and_spacing_turn_nothing_red(team):
    export = team.export(steps=['WriteToOperationLog("Posting")'])
    export.edit("$boxes =", '// How many are left?\nWriteToOperationLog("Counting");\n$boxes  =')
    export.edit("ToUpper(sku)", "WriteToOperationLog(sku); /* In capitals. */ ToUpper(sku)")
    export.edit(" FROM ", "\n   FROM  ").edit(" = '", "='").pack()

    assert team.run().ret == 0


@pytest.mark.parametrize("hour", ["03:00", None])
def test_a_schedule_that_changes_or_goes_turns_it_red(team, hour):
    team.export(hour=hour).pack()

    result = team.run()

    assert len(causes_in(result)) == 1
    result.stdout.fnmatch_lines(["*schedules > Load orders: *02:00*"])


def test_failures_are_grouped_under_the_components_that_were_edited(team):
    team.export().edit("ToUpper(sku)", "ToLower(sku)").edit("'Open'", "'New'").pack()

    result = team.run()

    assert causes_in(result) == [
        "transformation 'Price orders' has changed",
        "source 'Find leads' has changed",
    ]
    result.stdout.fnmatch_lines(
        ["   Load orders, step 2, mapping code", "*priced.txt, line 1, field 1: expected CODE*, got code*"]
    )


def test_a_new_step_that_stops_the_cases_is_their_one_cause(team):
    team.export(steps=["$fresh = Frob()"]).pack()

    result = team.run()

    assert causes_in(result) == ["script 'Extra 0' has changed"]
    result.stdout.fnmatch_lines(["   Post summary, step 1", "*Frob*"])


def test_generating_again_accepts_no_change(team):
    before = team.read()
    team.export().edit("ToUpper(sku)", "ToLower(sku)").pack()

    report = team.generate().report

    assert "No expectation was changed" in report
    assert team.read() == before
    assert causes_in(team.run()) == ["transformation 'Price orders' has changed"]


def test_an_accepted_edit_is_not_blamed_for_the_next(team):
    team.accept(team.export().edit("ToUpper(sku)", "ToLower(sku)"))
    team.export().edit("ToUpper(sku)", "ToLower(sku)").edit('value="4000"', 'value="4100"').pack()

    assert causes_in(team.run()) == ["project variable 'ledger' has changed"]


def test_a_new_column_gets_values_and_leaves_the_others_theirs(team):
    before = data_in(team.read())

    report = team.accept(team.export(columns=("site", *COLUMNS), mappings=MAPPINGS | {"site": "site"}))

    after = data_in(team.read())
    [old], [new] = (only(file["given"]["files"]).values() for file in (before, after))
    assert [{name: row[name] for name in COLUMNS} for row in new] == old
    assert new[0]["site"] in only(after["cases"]["typical data"]["expect"]["files"])["priced.txt"]
    assert "renewed files: " in report


def only(mapping):
    [value] = mapping.values()
    return value


def test_a_new_branch_and_a_new_call_get_cases(team):
    export = team.export(mappings=MAPPINGS | {"note": 'If(note == "rush", "!", note)'})
    feed = export.source("Rates", "HTTP", http_verb=0, httpurl="https://rates.example.com/today")

    report = team.accept(export.edit("$boxes =", f'$rate = ReadFile("s.{feed}"); $boxes ='))

    assert "added http: GET https://rates.example.com/today" in report
    assert "added the case 'Rates fails'" in report
    assert any("note is rush" in name for name in data_in(team.read())["cases"])


def test_a_case_for_a_call_that_has_gone_is_dropped_and_leaves_nothing_behind(team):
    team.edit(r"\Z", MINE)

    report = team.accept(team.export().edit('RunOperation("op.', '// "'))

    assert "dropped the case 'Warehouse fails'" in report
    assert "Warehouse" not in team.read()
    assert "Warehouse fails" in team.read("test_post_summary.jitterbit.yaml")
    assert MINE in team.read()


def test_what_only_a_hand_written_case_still_needs_stays_in_the_files_given(team):
    team.edit(r"\Z", "  mine: {run: Post summary, expect: {status: Success}}\n")

    team.accept(team.export().edit('RunOperation("op.', '// "'))

    assert data_in(team.read())["given"].keys() >= {"overrides", "http", "variables"}


def test_a_stand_in_goes_once_its_step_can_run_even_beside_a_hand_written_case(team):
    team.edit(r"\Z", MINE)
    team.accept(team.export().edit('$region + ":"', 'Left("a") + ":"'))
    assert "# A stand-in. Left can't take 1 argument." in team.read()

    team.accept(team.export())

    assert "stand-in" not in team.read() and ":4000" in team.read()


def test_no_case_is_dropped_for_a_slip_in_what_a_person_gave_them_all(team):
    team.edit(r"\n  mocks:\n", "\n  mocks:\n    No such step: a\n")
    before = team.read()

    assert "Correct its file's `given`" in team.generate(exit_code=1).report
    assert team.read() == before


def test_what_a_person_wrote_changed_or_deleted_stays_so(team):
    team.edit(r"\Z", MINE)
    team.edit(r"\ngiven:\n", "\n# Agreed with the warehouse.\ngiven:\n")
    team.edit(r"sku: \[Code\d+", "sku: [mine")
    team.edit(r"(?s)\n  Stock fails:.*?\n\n", "\n")
    assert team.run("--jitterbit-update").ret == 0

    team.accept(team.export(columns=(*COLUMNS, "site"), mappings=MAPPINGS | {"site": "site"}))
    team.accept(team.export(columns=(*COLUMNS, "site"), mappings=MAPPINGS | {"site": "Trim(site)"}))

    text = team.read()
    assert MINE in text
    assert "# Agreed with the warehouse.\ngiven:" in text
    assert "sku: [mine" in text and "MINE," in text and "site: [Site" in text
    assert "Stock fails" not in text


def test_a_case_that_a_person_edited_stays_even_if_it_can_no_longer_run(team):
    team.edit(r"  Stock fails:\n", "  Stock fails:\n    marks: []\n")
    team.export().edit("$boxes =", "// ").pack()

    report = team.generate().report

    assert "you edited 'Stock fails', so it stays, but it can't run" in report
    assert "Stock fails" in team.read()


def test_renames_are_followed_and_a_hand_written_case_is_told(team):
    team.edit(r"\Z", MINE)
    before = team.read()
    names = {"Load orders": "Import orders", "Warehouse": "Depot", "Stock": "Shelves", "Check stock": "Count"}
    export = team.export()
    for old, new in names.items():
        export.rename(old, new)
    export.pack()
    team.run().stdout.fnmatch_lines(["*'Warehouse' is now called 'Depot'. Generate again*"])

    suite = team.generate()

    assert "operation 'Load orders' is now 'Import orders'" in suite.report
    assert "added" not in suite.report and "dropped" not in suite.report
    assert "  Depot fails:" in team.read() and MINE in team.read()
    assert team.read().count("\n") == before.count("\n")
    result = team.run()
    assert result.parseoutcomes()["failed"] == 1
    result.stdout.fnmatch_lines(["*'Load orders' is now called 'Import orders'. Write that in its place."])


def test_an_operation_that_has_gone_loses_its_file(team):
    report = team.accept(team.export(without="Sync leads"))

    assert "deleted, since its operation has gone" in report
    assert LEADS not in team.stored
    assert LEADS not in team.read("generated.jitterbit.json")


@pytest.mark.parametrize("where", [r"\A", r"\Z"])
def test_its_file_is_only_set_aside_if_it_holds_a_comment(team, where):
    team.edit(where, "# Ask sales about this.\n", LEADS)
    before = team.read(LEADS)

    team.accept(team.export(without="Sync leads"))

    assert team.read(f"{LEADS}.off") == before


def test_a_run_names_a_new_operation_and_generating_gives_it_a_file(team):
    export = team.export()
    export.running("Load: orders", "$other = 1")
    export.pack()
    before = team.read()
    team.run().stdout.fnmatch_lines(["No case reaches these operations: 'Load: orders'."])

    team.generate()

    assert "Load: orders" in team.read("test_load_orders_2.jitterbit.yaml")
    assert team.read() == before


def test_each_case_alone_notices_all_that_it_did_beside_the_others(team):
    team.export().edit("ToUpper(sku)", "ToLower(sku)").pack()
    red = team.run().parseoutcomes()["failed"]

    team.edit(r"(?s)\n  typical data:.*?\n\n", "\n")

    assert team.run().parseoutcomes()["failed"] == red - 1 > 3
    assert not re.search(r"\.\.\.|&", team.read().partition("\ncases:")[2])


def test_files_with_windows_line_ends_and_a_byte_order_mark_keep_both(team, pytester):
    export = team.export(columns=(*COLUMNS, "site"), mappings=MAPPINGS | {"site": 'If(site == "x", 1, 2)'})
    first = team.stored
    team.accept(export.rename("Stock", "Shelves"))
    plain = team.stored

    def as_on_windows(data):
        return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")

    for name, data in first.items():
        (team.folder / name).write_bytes(as_on_windows(data))
    team.accept(export)

    assert team.stored[LOAD] == as_on_windows(plain[LOAD])
    assert team.stored["generated.jitterbit.json"] == plain["generated.jitterbit.json"]


def test_a_file_that_cannot_be_read_is_left_and_named(team):
    team.edit(r"\Z", "  oops: [\n")
    before = team.stored

    report = team.generate(exit_code=1).report

    assert f"Load orders: {LOAD}:" in report
    assert team.stored == before


def test_a_manifest_that_cannot_be_read_stops_generating(team, pytester):
    team.edit(r"\A", "<<<<<<< HEAD\n", "generated.jitterbit.json")

    result = pytester.runpytest_inprocess("--jitterbit-project=Orders.jpk", "--jitterbit-generate=cases")

    result.stderr.fnmatch_lines(["*generated.jitterbit.json can't be read*Restore it from git*"])
    assert team.run().ret == 0


def test_the_manifests_keys_are_those_of_the_manual_and_a_later_version_is_refused(team, pytester):
    documented = re.findall(
        r"(?m)^\| `(\w+)` \|", read("docs/reference/suites.md").partition("## The manifest")[2]
    )
    assert json.loads(team.read("generated.jitterbit.json")).keys() ^ documented == {"about", "samples"}
    team.edit('"version": 1', '"version": 2', "generated.jitterbit.json")

    result = pytester.runpytest_inprocess("--jitterbit-project=Orders.jpk", "--jitterbit-generate=cases")

    result.stderr.fnmatch_lines(["*written by a later pytest-jitterbit*"])


def test_with_no_manifest_every_case_is_left_as_it_is(team):
    (team.folder / "generated.jitterbit.json").unlink()
    before = team.stored

    team.generate()

    assert team.stored.keys() - before.keys() == {"generated.jitterbit.json"}
    assert team.stored.items() >= before.items()


def test_only_gives_a_starter_for_any_operation_and_leaves_the_rest(team):
    before = team.stored

    suite = team.generate("--jitterbit-only=Check stock")

    starter = "test_check_stock.jitterbit.yaml"
    assert team.stored.keys() - before.keys() == {starter}
    assert team.stored[LOAD] == before[LOAD]
    assert data_in(team.read(starter))["cases"]["typical data"]["run"] == "Check stock"
    assert suite.is_complete and suite.passes()


def test_another_export_can_be_named_when_the_files_own_is_missing(team, pytester):
    team.export().pack().rename(pytester.path / "Next.jpk")

    assert team.run("--jitterbit-project=Next.jpk").ret == 0


def test_a_sample_does_not_hide_the_value_that_a_variable_has_got(pytester):
    team = Team(pytester)
    team.export().edit('"4000"', '""').pack()
    team.generate()
    assert "ledger:" in team.read() and team.run().ret == 0

    team.export().pack()

    for options in ([], ["--jitterbit-update"]):
        team.run(*options).stdout.fnmatch_lines(["*new value for 'ledger', which this one hides*"])
    team.accept(team.export())
    assert "ledger:" not in team.read() and ":4000" in team.read()
