"""The plugin among other plugins, and under a pytest that has renamed its private parts."""


def test_a_renamed_private_method_breaks_no_suite(run_tests, pytester):
    pytester.makeconftest(
        """
        import pytest
        original = pytest.Config._get_unknown_ini_keys

        @pytest.hookimpl(tryfirst=True)
        def pytest_configure():
            del pytest.Config._get_unknown_ini_keys

        def pytest_sessionstart():
            pytest.Config._get_unknown_ini_keys = original
        """
    )
    run_tests("def test_it(jitterbit): pass", subprocess=True).assert_outcomes(passed=1)


def test_another_plugin_can_override_the_project(run_tests, pytester):
    pytester.makepyfile(
        shared="""
        import pytest
        from pytest_jitterbit import Project

        @pytest.fixture
        def jitterbit_project():
            return Project("Shared")
        """
    )
    pytester.makeconftest('pytest_plugins = ["shared"]')
    pytester.syspathinsert()
    run_tests("def test_it(jitterbit): assert jitterbit.project.name == 'Shared'").assert_outcomes(passed=1)


def test_an_inner_run_leaves_the_outer_fixtures_alone(run_tests, request):
    run_tests("@pytest.mark.jitterbit(agents=5)\ndef test_it(jitterbit): pass").assert_outcomes(passed=1)
    assert len(request.getfixturevalue("jitterbit").agents) == 2
