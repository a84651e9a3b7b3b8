"""The edits of a JavaScript script."""

from collections.abc import Iterator

from ..script import usage_of
from ..script.javascript import parse_script
from ..script.javascript.syntax import Syntax, is_global
from ..script.registry import Trait, has_trait
from ..script.syntax.source import Source
from ..script.syntax.spans import Span
from .splices import Splice, changed_constant, changed_text, operator_splices

_ACTING = (
    "assignment_expression",
    "augmented_assignment_expression",
    "update_expression",
    "call_expression",
    "new_expression",
    "delete",
)
_WITHOUT_PROBE = ("statement_block", "function_declaration")
_TIDYING = ("trim", "toUpperCase", "toLowerCase", "replace", "substring", "substr", "slice", "toFixed")
_WITH_OPERATOR = ("binary_expression", "augmented_assignment_expression", "update_expression")


def splices_of(source: Source) -> Iterator[Splice]:
    tree = parse_script(source)
    references = {(each.literal.line, each.literal.column) for each in usage_of(source.text).mentions}
    pending = [(tree, 0, False)]
    while pending:
        node, line, is_wording = pending.pop()
        if node.is_under("program", "statement_block") and node.kind not in _WITHOUT_PROBE:
            line = node.line
        if node.kind == "string" and (
            node.is_under("expression_statement") or (node.line, node.column) in references
        ):
            continue  # It is "use strict", or the name of a component.
        is_wording = is_wording or _only_logs(node) or node.is_under("throw_statement")
        for splice in _edits(node):
            yield splice._replace(statement=(line, 0), is_wording=is_wording)
        pending += [(child, line, is_wording) for child in reversed(node.parts)]


def _span(node: Syntax) -> Span:
    return Span(node.start, node.end)


def _acts(node: Syntax) -> bool:
    return any(each.kind in _ACTING for each in node.walk())


def _only_logs(node: Syntax) -> bool:
    match node.kind:
        case "expression_statement" | "statement_block" | "else_clause":
            return bool(node.parts) and all(map(_only_logs, node.parts))
        case "if_statement":
            return not _acts(node["condition"]) and all(map(_only_logs, node.parts[1:]))
        case "call_expression":
            return has_trait(node["function"].text.removeprefix("Jitterbit."), Trait.ONLY_LOGS)
    return False


def _is_droppable(node: Syntax) -> bool:
    if node.kind == "variable_declaration" and node.role != "initializer":
        return all(is_global(each["name"].text) and each.get("value") for each in node.parts)
    is_jump = node.kind in ("throw_statement", "break_statement", "continue_statement")
    return is_jump or (node.kind == "expression_statement" and _acts(node))


def _edits(node: Syntax) -> Iterator[Splice]:
    if _is_droppable(node):
        yield Splice(
            "dropped throw" if node.kind == "throw_statement" else "dropped statement", _span(node), ";"
        )
    if node.role == "condition" and node.kind != "empty_statement":
        condition = node.parts[0] if node.kind == "parenthesized_expression" else node
        if condition.kind not in ("true", "false") and not _is_flipped_anyway(condition):
            yield Splice("negated condition", _span(condition), f"!({condition.text})")
    match node.kind:
        case "string" if node.role != "key":
            yield changed_text(_span(node))
        case "true" | "false":
            yield changed_constant(_span(node), node.kind == "true")
        case "number" if node.role != "key" and node.text.replace(".", "", 1).isdecimal():
            yield changed_constant(_span(node), float(node.text) if "." in node.text else int(node.text))
        case "call_expression" if (method := node["function"].get("property")) and method.text in _TIDYING:
            yield Splice(f"dropped {method.text}", _span(node), node["function"]["object"].text)
        case "unary_expression" if node["operator"].kind in ("!", "-"):
            yield Splice("changed operator", _span(node["operator"]), " ")
        case kind if kind in _WITH_OPERATOR and not _joins_text(node):
            yield from operator_splices(node.code, _span(node["operator"]))


def _is_flipped_anyway(condition: Syntax) -> bool:
    """Changing its operator is the same edit."""
    operator = condition.get("operator")
    return operator is not None and operator.kind in ("!", "==", "!=", "===", "!==")


def _joins_text(node: Syntax) -> bool:
    """Nobody subtracts text."""
    return node["operator"].kind in ("+", "+=") and any(
        each.kind == "string" for each in node.walk(skipping=("arguments", "subscript_expression"))
    )
