"""A transformation's mapping rules and loops, in the notation that both formats share."""

import re

from ...formats.paths import parse_path, path_name
from ...model.transformation import Delimited, Json, Message, SchemaNode, Structure, Xml
from ...script import usage_of
from ..structures import CONDITION, EMPTY_SCRIPT, segment, with_children
from .stored import Stored, other_keys

_KEYS = {
    *("targetPath", "targetScript", "transformScript", "isPreconditionScript", "srcPaths"),
    # What the editor has worked out from the script, or remembers about it.
    *("transformScriptCleansed", "transformScriptError", "validationErrors", "globalVariables"),
    *("cursor", "oldTargetPath"),
}
_LOOP_KEYS = {"srcLoopPath", "tgtLoopPath", "srcPath", "tgtPath"}
# The copy of a duplicated node, as a `targetPath` and as path notation spell it.
_SHOWN_COPY, _COPY = re.compile(r"#(\d+)(?=/|$)"), re.compile(r"\?(\d+)(?=[$.]|$)")
_OWN_TEXT = re.compile(r"(?<=[$.])[#?]text\$?$")
_SALESFORCE_LOOKUP = re.compile(r"(root\$transaction\.body\$(?:upsert|update|create)\$\w+\.\w+)\.(.*)")


class UnreadableRuleError(Exception):
    """Rules in a form that isn't known. `reason` completes "It can't be run because ..."."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Rules:
    """Checks the stored rules, and keeps those that hold a script."""

    def __init__(self, transformation: Stored) -> None:
        listed = transformation.get("mappingRules")
        self._loops = transformation.get("loopMappingRules") or []
        if not isinstance(listed, list):
            raise UnreadableRuleError("it has no list of mapping rules")
        self._rules = [rule for number, rule in enumerate(listed, 1) if _has_script(rule, number)]
        for number, loop in enumerate(self._loops, 1):
            _check_loop(loop, number)
        self._check_node_changes(transformation)

    def _check_node_changes(self, transformation: Stored) -> None:
        """Studio's own lists of changed nodes are in an unknown form, but the rules show the copies."""
        changes = dict(transformation.get("duplicateNodesInfo") or {})
        if any(_COPY.search(rule["targetScript"]) for rule in self._rules):
            changes.pop("duplicatedNodes", None)
        extended = [transformation.get(f"{side}ExtendedNodesInfo") or {} for side in ("src", "tgt")]
        if any(change for each in (changes, *extended) for change in each.values()):
            raise UnreadableRuleError("its duplicated, extended or removed nodes are in an unknown form")

    @property
    def unknown_settings(self) -> list[str]:
        of_loops = [key for loop in self._loops for key in other_keys(loop, _LOOP_KEYS)]
        return [key for rule in self._rules for key in other_keys(rule, _KEYS)] + of_loops

    @property
    def read_a_source(self) -> bool:
        return bool(self._loops) or any(rule.get("srcPaths") for rule in self._rules)

    def loops(self, source: Structure | None, target: Structure) -> dict[str, str]:
        flat_source, flat_target = _is_flat(source), _is_flat(target)
        loops = {}
        if flat_target:
            loops[""] = (
                segment(source.root) if isinstance(source, Xml | Json | Message) and source.root else ""
            )
        for loop in self._loops:
            loops["" if flat_target else loop["tgtLoopPath"]] = "" if flat_source else loop["srcLoopPath"]
        return loops

    def scripts(self, target: Structure) -> list[tuple[str, str]]:
        """Each script, after its place."""
        scripts: dict[str, str] = {}
        for rule in self._rules:
            place, script = _place(rule, target), rule["transformScript"]
            if scripts.setdefault(place, script) != script:
                raise UnreadableRuleError(f"it has two different rules for {rule['targetScript']}")
        # An inherited schema may be another activity's than the one that the rules were made for.
        root = target.root if isinstance(target, Xml | Message) and not _is_flat(target) else None
        if root and scripts and not any(_node_at(root, place) for place in scripts):
            raise UnreadableRuleError(f"its target's schema has none of its fields, such as {min(scripts)}")
        return list(scripts.items())

    def check_json(self, source: Structure | None, target: Structure) -> None:
        """No real export has shown a JSON tree, so one is believed only where the rules' paths agree."""
        if isinstance(target, Json) and target.root:
            places = [rule["targetScript"].partition("/")[0] for rule in self._rules]
            _check_paths(target.root, "target", [*places, *(loop["tgtLoopPath"] for loop in self._loops)])
        if isinstance(source, Json) and source.root:
            read = [path for rule in self._rules for path in usage_of(rule["transformScript"]).paths]
            _check_paths(source.root, "source", [*read, *(loop["srcLoopPath"] for loop in self._loops)])


def _check_paths(root: SchemaNode, side: str, paths: list[str]) -> None:
    for path in paths:
        node = with_children(root, [root])
        for part in parse_path(_OWN_TEXT.sub("", path)):
            named = node.by_path_name.get(path_name(part.name))
            named = named or (node.by_path_name.get(_COPY.sub("", part.name)) if side == "target" else None)
            if not named or named[0].repeats != part.repeats:
                raise UnreadableRuleError(f"its {side}'s JSON schema and its mappings disagree about {path}")
            node = named[0]


def _is_flat(structure: Structure | None) -> bool:
    return isinstance(structure, Delimited) or (
        isinstance(structure, Message) and (structure.rows or not structure.root)
    )


def _has_script(rule: Stored, number: int) -> bool:
    match rule:
        case {"transformScript": str(script)} if EMPTY_SCRIPT.fullmatch(script):
            return False
        case {"targetScript": str(place), "transformScript": str()} if place:
            _check_copies(rule.get("targetPath"), place)
            return True
        case {"targetScript": str()} if not other_keys(rule, _KEYS - {"transformScript", "srcPaths"}):
            return False
    raise UnreadableRuleError(f"its mapping rule {number} lacks a target path or a script")


def _check_loop(loop: Stored, number: int) -> None:
    match loop:
        case {"srcLoopPath": str(), "tgtLoopPath": str(place)}:
            _check_copies(loop.get("tgtPath"), place)
        case _:
            raise UnreadableRuleError(f"its loop rule {number} lacks a source path or a target path")


def _check_copies(shown: str | None, place: str) -> None:
    # A flat field's own name may end in a number sign and digits.
    copies = [] if not shown or shown.startswith("__flat__") else _SHOWN_COPY.findall(shown)
    if not set(copies) <= set(_COPY.findall(place.partition("/")[0])):
        raise UnreadableRuleError(f"the duplicated node in {shown} is in an unknown form")


def _place(rule: Stored, target: Structure) -> str:
    """A script on a node that holds others is its condition, whether or not the rule says so."""
    place: str = rule["targetScript"]
    is_condition = rule.get("isPreconditionScript")
    if place.endswith("/"):
        return place
    if isinstance(target, Message) and target.rows and target.root:
        return _column(place, target.records)
    if _is_flat(target):
        return CONDITION if is_condition or rule.get("targetPath") == "__flat__" else place
    if isinstance(target, Xml | Json | Message) and target.root:
        node = _node_at(target.root, place)
        is_condition = is_condition or (node and any(not child.attribute for child in node.children))
        place = _with_single_lookups(place, target)
    return place + CONDITION if is_condition else _OWN_TEXT.sub("", place)


def _column(place: str, table: str) -> str:
    """A table's rows are flat, whatever nodes its schema has above the columns."""
    if place == table:
        return CONDITION
    if not place.startswith(table) or len(parts := parse_path(place.removeprefix(table))) > 1:
        raise UnreadableRuleError(f"only the columns of one table are simulated, and {place} isn't one")
    return parts[0].name


def _node_at(root: SchemaNode, place: str) -> SchemaNode | None:
    node, parent = None, with_children(root, [root])
    for step in re.findall(r"[^$.]+", _OWN_TEXT.sub("", place).partition("/")[0]):
        if not (named := parent.by_path_name.get(step) or parent.by_path_name.get(_COPY.sub("", step))):
            return None
        node = parent = named[-1]
    return node


def _with_single_lookups(place: str, target: Xml | Json | Message) -> str:
    """Studio draws a Salesforce record's lookup as a repeating node, but a record has one such parent."""
    lookup = _SALESFORCE_LOOKUP.fullmatch(place) if isinstance(target, Message) else None
    return f"{lookup[1]}${lookup[2]}" if lookup else place
