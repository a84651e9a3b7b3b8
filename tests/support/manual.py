"""Reads the pages of the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def table(page, heading):
    """The rows, as lists of cells, of every table whose first column has that heading."""
    bodies = re.findall(rf"^\| {re.escape(heading)} \|.*\n.*\n((?:\|.*\n)+)", read(page), re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in "".join(bodies).splitlines()]


def missing_lines(quoted, real):
    """A page may leave lines out, and cut them short, but must keep their order."""
    lines = iter(real.splitlines())
    return [part for part in quoted.splitlines() if part and not any(part in line for line in lines)]


def path_of(page):
    """A page by its name, in whichever folder it is."""
    [path] = ROOT.glob(f"docs/**/{page}.md")
    return path
