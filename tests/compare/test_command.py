"""`--jitterbit-compare`, as a user runs it."""

import subprocess

import pytest

from .projects import handing_over, prices


@pytest.fixture
def compare(run, exported):
    def result(old, new, *options, build=prices):
        old, new = exported(build, old), exported(build, new)
        return run(f"--jitterbit-compare={old}", f"--jitterbit-project={new}", *options)

    return result


def test_a_difference_is_one_page_and_fails(compare):
    result = compare("Int(qty) * 2", "Int(qty) * 3")

    assert result.ret == 1
    result.stdout.fnmatch_lines(
        [
            "Differs (1)",
            "  transformation 'Price'",
            "      - mapping total: Int(qty) [*] 2",
            "      + mapping total: Int(qty) [*] 3",
            "    Run 'Send prices' with: typical data (qty = *)",
            "      Send prices, step 2",
            "        files > *out.csv*: * -> *",
            "    Felt by 'Send prices' (scheduled).",
            "",
            "Changes to encrypted values can't be seen*",
        ],
        consecutive=True,
    )


def test_an_operation_that_only_starts_itself_is_the_root_that_feels_an_edit(compare):
    def retrying(shop, text):
        script = f'If($jitterbit.operation.error, RunOperation("<TAG>Operations/Post</TAG>")); "{text}";'
        shop.sending("Post", script, shop.http("Shop", "POST", "orders"))

    compare("a", "b", build=retrying).stdout.fnmatch_lines(["    Felt by 'Post'."])


def test_no_difference_passes_and_is_not_called_a_proof(compare):
    result = compare("qty", "kept = qty; kept")

    assert result.ret == 0
    result.stdout.fnmatch_lines(["    Tried * inputs: typical data; *", "*that is no proof*"])


def test_a_kept_case_passes_on_the_new_export_and_fails_on_the_old(compare, run):
    compare("qty", 'If(sku == "SKU", "header", qty)', "--jitterbit-keep=tests")

    run("tests").assert_outcomes(passed=1)
    run("tests", "--jitterbit-project=v1/Orders.jpk").assert_outcomes(failed=1)


def test_a_finding_is_reported_only_if_it_is_new(compare):
    def build(shop, names):
        for name in ("A", "B"):
            shop.running(name, f'RunScript("<TAG>Scripts/Gone {name}</TAG>")' if name in names else "1")

    result = compare("A", "AB", build=build)

    result.stdout.fnmatch_lines(["Findings that are new (1)", "*script 'B'"], consecutive=True)


def test_users_text_stays_text_in_the_summary(pytester, compare):
    def build(shop, mapping):
        prices(shop, mapping, "<img src=x> [a](b)")

    compare('"```"', '"b"', "--jitterbit-summary=summary.md", build=build)

    summary = (pytester.path / "summary.md").read_text("utf-8")
    assert r"**transformation '\<img src\=x\> \[a\]\(b\)'**" in summary
    assert '````diff\n- mapping total: "```"' in summary


def test_workers_give_the_same_page(run, exported):
    def build(shop, number):
        handing_over(shop, (f"Int(qty) + {number}", "sku"))
        shop.sending("Post", f'"{number}"', shop.http("Shop", "POST", "orders"))

    options = f"--jitterbit-compare={exported(build, 1)}", f"--jitterbit-project={exported(build, 2)}"

    assert run(*options, "-n2").outlines == run(*options).outlines


def test_an_export_may_be_a_git_revisions_file(pytester, run, exported):
    old, new = exported(prices, "1"), exported(prices, "2")
    for command in ("init", "add v1", "-c user.name=n -c user.email=n@example.com commit -m one"):
        subprocess.run(["git", *command.split()], check=True, capture_output=True)
    new.replace(old)

    result = run(f"--jitterbit-compare=HEAD:{old.as_posix()}", f"--jitterbit-project={old}")

    result.stdout.fnmatch_lines(["      - mapping total: 1", "      + mapping total: 2"])


def test_a_given_applies_to_both_exports(pytester, compare):
    def build(shop, host):
        shop.sending("Post", '"order"', shop.http("Shop", "POST", host))

    own = """
        given: {overrides: {Shop: {url: "https://example.com/"}}}
        cases: {it posts: {run: Post, expect: {status: Success}}}
    """
    given = pytester.makefile(".jitterbit.yaml", own=own)

    result = compare("test", "live", f"--jitterbit-given={given}", build=build)

    assert result.ret == 0
    result.stdout.fnmatch_lines(["Set by your given*", "  target 'Shop'"])


@pytest.mark.parametrize(
    ("old", "message"),
    [("none.jpk", "*none.jpk*"), ("HEAD:none.jpk", "*git can't give it*"), ("notes.jpk", "*notes.jpk*")],
)
def test_an_export_that_cannot_be_read_is_named(pytester, run, exported, old, message):
    pytester.makefile(".jpk", notes="Not an export.")

    result = run(f"--jitterbit-compare={old}", f"--jitterbit-project={exported(prices, '1')}")

    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])


def test_unrelated_projects_are_refused(pytestconfig, run, exported):
    other = pytestconfig.rootpath / "examples/exports/Contacts.json"

    result = run(f"--jitterbit-compare={other}", f"--jitterbit-project={exported(prices, '1')}")

    result.stderr.fnmatch_lines(["*seem to be different projects*"])


@pytest.mark.parametrize("option", ["keep=tests", "given=a.yaml", "only=Main", "samples=data"])
def test_an_option_without_its_command_is_refused(run, option):
    run(f"--jitterbit-{option}").stderr.fnmatch_lines(
        [f"*--jitterbit-{option.partition('=')[0]} is for --jitterbit-*"]
    )
