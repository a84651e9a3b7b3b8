"""Imports point down the table on the architecture page. Those for types and inside functions count too."""

import ast
import re
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest_jitterbit

PACKAGE = Path(pytest_jitterbit.__file__).parent
LAYERS = [
    "plugin",
    "mutation",
    "compare",
    "generation audit",
    "trials",
    "cases",
    "check exploration reports",
    "harmony",
    "project effects",
    "connectors",
    "transform",
    "grammar",
    "engine",
    "exports secrets.gathering",
    "trace analysis scheduling",
    "services",
    "settings",
    "secrets.stored secrets.known secrets.showing",
    "model script",
    "secrets",
    "formats",
    "safeguards",
    "errors",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
# The files that import one another.
CYCLES = [
    ["engine.api", "engine.mocks"],
    ["engine.chain", "engine.dispatcher", "engine.host", "engine.steps"],
]

FILES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


@cache
def imported_by(module):
    """Our own modules without the package's name, and any other as it is."""
    package = ".".join(FILES[module].parent.relative_to(PACKAGE.parent).parts)
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found.update(name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for name in node.names:
                submodule = f"{source}.{name.name}".removeprefix("pytest_jitterbit.")
                found.add(submodule if submodule in FILES else source.removeprefix("pytest_jitterbit."))
    return found


@cache
def reachable_from(module):
    found = [module]
    for each in found:
        found += sorted(imported_by(each).intersection(FILES).difference(found))
    return set(found)


def layer(module):
    return module if module in RANKS else module.partition(".")[0]


def upward():
    edges = {
        (layer(each), layer(target)) for each in FILES for target in imported_by(each) if target in FILES
    }
    return {
        (source, target) for source, target in edges if source != target and RANKS[target] <= RANKS[source]
    }


def cycles():
    groups = {
        frozenset(other for other in reachable_from(each) if each in reachable_from(other)) for each in FILES
    }
    return sorted(sorted(group) for group in groups if len(group) > 1)


def test_imports_point_down():
    assert "harmony" in imported_by("plugin.fixtures")
    assert upward() == set()


def test_the_only_cycles_are_those_listed():
    assert cycles() == CYCLES
    assert max(map(len, CYCLES)) <= 5


def test_only_the_plugin_imports_pytest():
    users = {layer(each) for each in FILES if {"pytest", "_pytest"} & set(map(layer, imported_by(each)))}
    assert users == {"plugin"}


def test_modules_that_are_named_in_strings_exist():
    sources = "".join(path.read_text(encoding="utf-8") for path in FILES.values())
    named = set(re.findall(r'"pytest_jitterbit\.([\w.]+)"', sources))

    assert len(named) > 5
    assert named - FILES.keys() == set()


def test_every_public_name_can_be_imported():
    assert [
        name for name in pytest_jitterbit.__all__ if getattr(pytest_jitterbit, name).__name__ != name
    ] == []


def test_the_tools_name_no_connector():
    tools = {"check", "cases", "trials", "generation", "compare", "audit", "mutation", "reports"}
    imports = ((each, target) for each in FILES if layer(each) in tools for target in imported_by(each))

    assert {each for each, target in imports if target.startswith("connectors.")} == set()


def test_only_case_files_need_the_grammar():
    assert [each for each in reachable_from("harmony") if layer(each) == "grammar"] == []
    assert "grammar.keys" in reachable_from("connectors.files.cases")
