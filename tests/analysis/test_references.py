from pytest_jitterbit import Invoke, Project
from pytest_jitterbit.analysis.references import reached, references_in
from pytest_jitterbit.analysis.triggers import triggers


def test_references_have_their_place_their_target_and_their_timing():
    project = Project()
    child = project.operation("Child", "1;")
    source = f'// {child.tag}\nRunOperation("{child.tag}", false);\nRunScript("Gone");\nx = "{child.tag}"'
    project.script("Start", source)
    project.script("Broken", "RunScript(")

    references = [
        each for script in project.components.all_scripts() for each in references_in(project, script)
    ]
    found = [(each.literal.line, each.function, each.target, each.synchronous) for each in references]

    assert found == [(2, "runoperation", child, False), (3, "runscript", None, True), (4, "", child, True)]


def test_an_operation_reaches_through_scripts_that_call_each_other():
    project = Project()
    called, invoked, following = (project.operation(name, "1;") for name in ("A", "B", "C"))
    read = project.temporary_storage().read("a")
    inner = project.script("Inner", f'RunScript("Outer"); ReadFile("{read.tag}"); RunOperation("A")')
    outer = project.script("Outer", 'RunScript("Inner")')
    main = project.operation("Main", outer, Invoke("B", asynchronous=True), on_fail="C")

    assert reached(project, main.steps) == [outer, inner, read]
    assert [each[:3] for each in triggers(project, main)] == [
        (called, "RunOperation", True),
        (invoked, "Invoke", False),
        (following, "on fail", True),
    ]
