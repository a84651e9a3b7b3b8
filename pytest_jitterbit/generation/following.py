"""Gives renamed components their new names, in the parts of a case file that were generated."""

import re
from copy import deepcopy
from pathlib import Path

from ..analysis.changes import kind_and_name
from ..cases.authorship import Authorship
from ..cases.manifest import Manifest
from ..cases.renaming import Renames, mentions_in, with_names
from ..grammar.nodes import Node, parse
from ..trials.givens import mock_label
from ..trials.scenario import Door

# Where the name of a case has that of a component.
_NAMED = re.compile(
    r"(?:^|, (?:and )?)(?P<subject>[^,]+?)"
    r"(?= (?:fails|refuses a record|has nothing|runs alone|gives what the))"
    r"|\(from (?P<start>.+)\)"
)


def followed(
    text: str, authorship: Authorship, renames: Renames, manifest: Manifest
) -> tuple[str, Authorship]:
    root, ours = parse(text, Path()), {"", *authorship.cases}
    mentions = (each for each in mentions_in(root) if each.case in ours)
    names = {each.node.start: (each.node, new) for each in mentions if (new := renames.new_name(each))}
    names |= _labels(root, ours, {start: new for start, (_, new) in names.items()})
    plain_names = {_plain(old): _plain(new) for old, new in manifest.renamed.items()}

    def renamed(found: re.Match[str]) -> str:
        old = found["subject"] or found["start"]
        return found[0].replace(old, plain_names.get(old, old))

    cases = root.value["cases"].keys
    titles = {old: new for old in authorship.cases if (new := _NAMED.sub(renamed, old)) not in cases}
    names |= {cases[old].start: (cases[old], new) for old, new in titles.items() if old in cases}
    if not names:
        return text, authorship
    new_text, authorship = with_names(text, names), deepcopy(authorship)
    authorship.carry_over(text, new_text)
    authorship.cases = [titles.get(each, each) for each in authorship.cases]
    return new_text, authorship


def _labels(root: Node, ours: set[str], new: dict[int, str]) -> dict[int, tuple[Node, str]]:
    """Those of the mocks that are labelled after what they stand in for, and where. `new` is by position."""
    labels = {}
    cases = (case for name, case in root.value["cases"].value.items() if name in ours)
    givens = (each.value["given"] for each in (root, *cases) if "given" in each.keys)
    for mocks in (each.value["mocks"] for each in givens if "mocks" in each.keys):
        for label, key in mocks.keys.items():
            if (mock := mocks.value[label]).keys.keys() >= {"name", "operation"}:
                named = mock.value["name"], mock.value["operation"]
                was, now = [each.value for each in named], [new.get(each.start, each.value) for each in named]
                if was != now and label == mock_label(Door("mock", was[0], operation=was[1])):
                    labels[key.start] = key, mock_label(Door("mock", now[0], operation=now[1]))
    return labels


def _plain(address: str) -> str:
    return kind_and_name(address)[1].rpartition("/")[2]
