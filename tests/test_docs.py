"""The manual can't drift: it lists every recipe, its code runs and its links lead somewhere."""

import re
import shutil

import pytest

from pytest_jitterbit.plugin.hooks import import_everything
from tests.support.manual import FENCED, ROOT, read

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLES = sorted(ROOT.glob("examples/**/test_*.py"))


def python_blocks():
    """Those taken from an example run with it."""
    examples = "".join(map(read, EXAMPLES))
    for page in PAGES:
        text = read(page)
        for block in FENCED.finditer(text):
            if block[1] == "python" and block[2] not in examples:
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(block[2], id=f"{page.name}:{line}")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


def test_the_recipes_page_lists_every_recipe():
    recipes = [*ROOT.glob("examples/*.py"), *ROOT.glob("examples/ci/*.*"), *ROOT.glob("examples/*/*.yaml")]

    listed = re.findall(r"\]\(\.\./\.\./(examples/[^)]+\.\w+)\)", read("docs/guide/recipes.md"))

    assert set(listed) == {path.relative_to(ROOT).as_posix() for path in recipes}


@pytest.mark.parametrize("block", list(python_blocks()))
def test_a_python_block_runs(block, pytester):
    import_everything()  # An inner run unloads the modules that it imports.
    module = pytester.makepyfile(test_block=block)

    result = pytester.runpytest_inprocess(module, "--strict-markers", "--jitterbit-strict")

    holds_tests = re.search(r"^\s*def test_", block, re.MULTILINE)
    assert result.ret == (pytest.ExitCode.OK if holds_tests else pytest.ExitCode.NO_TESTS_COLLECTED)


def test_the_examples_leave_no_hazard_unexpected(pytester):
    shutil.copytree(
        ROOT / "examples", pytester.path / "examples", ignore=shutil.ignore_patterns("__pycache__")
    )

    result = pytester.runpytest_subprocess("examples", "--strict-markers", "--jitterbit-strict")

    assert result.ret == pytest.ExitCode.OK


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", read(page)))

    links = re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", prose)

    assert [link for link in links if not leads_somewhere(page, link)] == []
