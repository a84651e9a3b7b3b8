"""What ECMAScript 5.1 has. The parser and the engine know more, and the platform doesn't."""

import re
from functools import cache

from ..syntax.parser import check_source_length
from ..syntax.source import Source
from .engine import first_mistake, new_context
from .syntax import FUNCTION_KINDS, Syntax, directives, parse

_KINDS_IN_WORDS = """
    program statement_block expression_statement empty_statement debugger_statement variable_declaration
    variable_declarator if_statement else_clause switch_statement switch_body switch_case switch_default
    for_statement for_in_statement while_statement do_statement with_statement labeled_statement
    break_statement continue_statement return_statement throw_statement try_statement catch_clause
    finally_clause function_declaration function_expression formal_parameters method_definition arguments
    call_expression new_expression member_expression subscript_expression parenthesized_expression
    assignment_expression augmented_assignment_expression unary_expression update_expression binary_expression
    ternary_expression sequence_expression array object pair identifier property_identifier
    statement_identifier this true false null undefined number string string_fragment escape_sequence regex
    regex_pattern regex_flags"""
_KINDS = frozenset(_KINDS_IN_WORDS.split())
_NEWER_TOKENS = {
    "let",
    "const",
    "of",
    "async",
    "await",
    "static",
    "using",
    "**",
    "**=",
    "??",
    "??=",
    "&&=",
    "||=",
}
_NAMES = {
    "arrow_function": "An arrow function",
    "generator_function": "A generator",
    "generator_function_declaration": "A generator",
    "meta_property": "'new.target'",
    "template_string": "A template string",
    "assignment_pattern": "A default value",
    "object_pattern": "Destructuring",
    "array_pattern": "Destructuring",
    "shorthand_property_identifier": "A property without a value",
    "computed_property_name": "A computed property name",
}
_NEWER_NUMBER = re.compile(r"0[bo]|.*[_n]", re.IGNORECASE)
_NEWER_GROUP = re.compile(r"(?:\\.|\[(?:\\.|[^\]\\])*+\]|(?!\(\?[^:=!]).)*+\(", re.DOTALL)

# With those of the standard's Annex B, such as `substr` and `escape`. Dates have gained nothing since.
_FUNCTION = "length name prototype"
_BUILT_INS = {
    "this": """Object Function Array String Boolean Number Math Date RegExp JSON Error EvalError RangeError
        ReferenceError SyntaxError TypeError URIError NaN Infinity undefined eval parseInt parseFloat isNaN
        isFinite decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape""",
    "Object": f"""{_FUNCTION} create defineProperty defineProperties freeze getOwnPropertyDescriptor
        getOwnPropertyNames getPrototypeOf isExtensible isFrozen isSealed keys preventExtensions seal""",
    "Object.prototype": """constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString
        toString valueOf""",
    "Array": f"{_FUNCTION} isArray",
    "Array.prototype": """constructor length concat every filter forEach indexOf join lastIndexOf map pop push
        reduce reduceRight reverse shift slice some sort splice toLocaleString toString unshift""",
    "String": f"{_FUNCTION} fromCharCode",
    "String.prototype": """constructor length charAt charCodeAt concat indexOf lastIndexOf localeCompare match
        replace search slice split substr substring toLocaleLowerCase toLocaleUpperCase toLowerCase toString
        toUpperCase trim valueOf""",
    "Number": f"{_FUNCTION} MAX_VALUE MIN_VALUE NaN NEGATIVE_INFINITY POSITIVE_INFINITY",
    "Math": """E LN10 LN2 LOG10E LOG2E PI SQRT1_2 SQRT2 abs acos asin atan atan2 ceil cos exp floor log max
        min pow random round sin sqrt tan""",
    "RegExp": _FUNCTION,
    "Error": _FUNCTION,
    "JSON": "parse stringify",
}


def read(code: str, source: Source) -> Syntax:
    """The tree, or a located `ScriptError` unless this is a script in ECMAScript 5.1."""
    check_source_length(source)
    tree = parse(code)
    for node in tree.walk(skipping=("ERROR",)):
        if node.kind != "ERROR" and (construct := _newer(node)):
            raise source.error(refusal(construct), node.line, node.column)
    # The engine knows the rules that a grammar can't hold, and words its complaints better.
    is_strict = any(each.parts[0].text[1:-1] == "use strict" for each in directives(tree))
    if mistake := first_mistake(tree.code, is_strict, source):
        # It gives no place for a bad pattern.
        for node in (each for each in tree.walk() if each.kind == "regex"):
            if (own := first_mistake(node.text, False, source)) and own.message == mistake.message:
                raise source.error(own.message, node.line, node.column)
        raise mistake
    for node in tree.walk():
        if node.kind == "ERROR" or node.is_missing:
            raise source.error("This can't be read as JavaScript.", node.line, node.column)
    return tree


def refusal(construct: str) -> str:
    return f"{construct} isn't in ECMAScript 5.1, which is the platform's JavaScript."


def _newer(node: Syntax) -> str:
    """How to name this construct, if it is a newer one."""
    if node.is_token:
        is_generator = node.kind == "*" and node.is_under(*FUNCTION_KINDS)
        return repr(node.kind) if node.kind in _NEWER_TOKENS or is_generator else ""
    match node.kind:
        case "arguments" | "formal_parameters" if node.children[-2].kind == ",":
            return "A comma before the closing bracket"
        case "method_definition" if node.children[0].kind not in ("get", "set"):
            return "A method without the word function"
        case "catch_clause" if not node.get("parameter"):
            return "A catch without a variable"
        case "number" if _NEWER_NUMBER.match(node.text):
            return f"The number {node.text}"
        case "escape_sequence" if node.text.startswith("\\u{"):
            return f"The escape {node.text}"
        case "regex":
            pattern, _, flags = node.text[1:].rpartition("/")
            return newer_in_pattern(pattern, flags)
        case kind if kind not in _KINDS:
            first = next((each for each in node.children if each.is_token), node)
            return _NAMES.get(kind) or repr(first.text[:20])
    return ""


def newer_in_pattern(pattern: str, flags: str) -> str:
    if newer := flags.strip("gim"):
        return f"The flag {newer[0]} of a regular expression"
    return "A lookbehind, or a group with a name or flags," if _NEWER_GROUP.match(pattern) else ""


@cache
def removal() -> str:
    """Code that deletes the engine's newer built-ins."""
    context = new_context()
    newer = {
        owner: set(context.eval(f"Object.getOwnPropertyNames({owner}).join(' ')").split()) - set(kept.split())
        for owner, kept in _BUILT_INS.items()
    }
    # A string is much quicker to parse than a statement for each name.
    calls = "".join(f"remove({owner}, '{' '.join(sorted(names))}');" for owner, names in newer.items())
    return (
        f"{{ const remove = (owner, names) => names.split(' ').map((name) => delete owner[name]); {calls} }}"
    )
