"""Inline code for operators on numbers. It takes longer to compile than a call, so only loops get it."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from ..running.operators import EXACT_LIMIT, NUMBERS
from .emitter import NUMERIC, Code, Emitter, Kind

_ARITHMETIC = {"+": ast.Add(), "-": ast.Sub(), "*": ast.Mult()}
_COMPARISONS = {
    "==": ast.Eq(),
    "!=": ast.NotEq(),
    "<": ast.Lt(),
    ">": ast.Gt(),
    "<=": ast.LtE(),
    ">=": ast.GtE(),
}


def with_shortcut(
    emit: Emitter, sign: str, left: Code, right: Code, general: Callable[..., Any], kind: Kind
) -> Code:
    """`general(left, right)`, which is skipped when Python's own operator gives the same."""
    if (sign not in _ARITHMETIC and sign not in _COMPARISONS) or not (_suits(left) and _suits(right)):
        return emit.call(general, left, right, kind=kind)
    if not right.is_read:
        left, right = emit.hold(left), emit.hold(right)
    elif not left.is_read:
        left = emit.hold(left)
    checked = left
    # Reading a global is slow. Beside an integer it is hardly a growing string, so it is safe to hold.
    if isinstance(left.expr, ast.Subscript) and right.kind is Kind.INT and left.kind is not Kind.INT:
        checked, left = _keep(emit, left.expr)
    conditions = [
        emit.compare(emit.call(type, operand), ast.In(), emit.reference(NUMBERS))
        for operand in (checked, right)
        if operand.kind not in NUMERIC
    ]
    if sign in _COMPARISONS:
        direct = emit.compare(left, _COMPARISONS[sign], right)
    else:
        kept, direct = _keep(emit, ast.BinOp(left.expr, _ARITHMETIC[sign], right.expr, **emit.at))
        low, high = emit.constant(-EXACT_LIMIT).expr, emit.constant(EXACT_LIMIT).expr
        conditions.append(Code(ast.Compare(low, [ast.Lt(), ast.Lt()], [kept.expr, high], **emit.at)))
    if not conditions:
        return direct
    test = reduce(partial(emit.both, ast.And()), conditions)
    return replace(emit.choose(test, direct, emit.call(general, left, right)), kind=kind)


def _keep(emit: Emitter, expr: ast.expr) -> tuple[Code, Code]:
    """Code that evaluates an expression and keeps the result, and code that reads that back."""
    name = emit.temporary()
    return Code(ast.NamedExpr(ast.Name(name, ast.Store(), **emit.at), expr, **emit.at)), emit.name(name)


def _suits(code: Code) -> bool:
    # Holding on to an element would stop a string in it from being extended in place.
    return code.kind in (*NUMERIC, Kind.SHARED) or (code.kind is Kind.ANY and code.is_read)
