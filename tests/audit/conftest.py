import pytest

from pytest_jitterbit.plugin.commands import auditing

from .shop import Shop


@pytest.fixture
def run(pytester):
    return lambda *options: pytester.runpytest_inprocess("-p", "no:cacheprovider", *options)


@pytest.fixture
def shop(pytester):
    return Shop(pytester.path)


@pytest.fixture
def audit(pytester, run, monkeypatch):
    """Builds a project and audits it. Each case that it is given must fail, and by its expectation alone."""

    results, digest_of = [], auditing.digest_of
    monkeypatch.setattr(auditing, "digest_of", lambda *given: results.append(given[1]) or digest_of(*given))

    def found(build, *arguments, **settings):
        shop = Shop(pytester.path)
        build(shop, *arguments)
        options = (f"-ojitterbit_{name}={value}" for name, value in settings.items())
        status = run(f"--jitterbit-audit={shop.pack().name}", *options).ret
        result = results.pop()
        assert status == bool(result.flaws)
        assert result.gaps == {}
        cases = [
            each.case.replace("\n    run:", "\n    xfail: a bug\n    run:")
            for each in result.flaws
            if each.case
        ]
        for number, case in enumerate(cases):
            pytester.makefile(".jitterbit.yaml", **{f"test_bug_{number}": case})
        if cases:
            files = (f"test_bug_{number}.jitterbit.yaml" for number in range(len(cases)))
            run(*files).assert_outcomes(xfailed=len(cases))
        return result.flaws

    return found


@pytest.fixture
def finds(pytester, audit, run):
    """The project's one flaw. Its repair has none, and passes its case unless it `changes_steps`."""

    def flaw_of(build, rule, changes_steps=False, only=True):
        [flaw] = [each for each in audit(build, False) if only or each.rule == rule]
        assert (flaw.rule, bool(flaw.case)) == (rule, True)
        assert [each for each in audit(build, True) if only or each.rule == rule] == []
        if not changes_steps:
            run(pytester.makefile(".jitterbit.yaml", test_mended=flaw.case)).assert_outcomes(passed=1)
        return flaw

    return flaw_of
