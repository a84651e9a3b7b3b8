import pytest

from pytest_jitterbit import Harmony, Project, UnknownNameError
from pytest_jitterbit.exports.overrides import override


@pytest.fixture
def project():
    project = Project()
    alert = project.email("Alert", to="ops@corp.test", subject="Failed")
    project.operation("Load", 'RaiseError("no");', on_fail=alert)
    return project


def test_an_override_readdresses_an_email(project):
    override(project.components, {"Alert": {"to": "me@example.com"}})

    with Harmony(project=project) as jitterbit:
        jitterbit.run("Load")
        assert [(each.to, each.subject) for each in jitterbit.outbox] == [("me@example.com", "Failed")]


def test_a_wrong_setting_of_an_email_is_refused(project):
    with pytest.raises(UnknownNameError, match="Did you mean 'subject'"):
        override(project.components, {"Alert": {"subjet": "x"}})
    with pytest.raises(TypeError, match="must be a str, not list"):
        override(project.components, {"Alert": {"to": ["a@example.com"]}})
