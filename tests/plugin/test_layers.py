"""Imports point down the list in docs/architecture.md, and only the plugin imports pytest."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest_jitterbit

PACKAGE = Path(pytest_jitterbit.__file__).parent
LAYERS = [
    "plugin",
    "exploration reports",
    "harmony",
    "engine",
    "exports",
    "analysis",
    "services",
    "settings",
    "model script",
    "formats",
    "guards",
    "errors masking watching",
]
RANKS = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}


def imports():
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                yield from ((parts[1], f"{module}.{name.name}".split(".")) for name in node.names)
            elif isinstance(node, ast.Import):
                yield from ((parts[1], name.name.split(".")) for name in node.names)


def test_imports_point_down():
    edges = {(layer, target[1]) for layer, target in imports() if target[0] == "pytest_jitterbit"}
    assert ("plugin", "harmony") in edges
    assert {
        (source, target) for source, target in edges if source != target and RANKS[target] <= RANKS[source]
    } == set()


def test_only_the_plugin_imports_pytest():
    assert {layer for layer, target in imports() if target[0] in ("pytest", "_pytest")} == {"plugin"}
