"""Errors that point into a query.

Neither is an `OperationError`. Salesforce would refuse a malformed query, but it may be our parser that is
wrong, and `Eval` or On Fail must not hide that.
"""

from ....errors import Location, ScriptError, UnsupportedError


def malformed(problem: str, soql: str, position: int) -> ScriptError:
    return ScriptError(
        f"This SOQL isn't valid: {problem}.\n{_place(soql, position)}\n"
        "If Salesforce accepts it, or to test what follows a refusal, mock the activity or function."
    )


def refused(problem: str, soql: str, word: str) -> ScriptError:
    """As `malformed`, pointing at the last use of a word."""
    return malformed(problem, soql, max(soql.lower().rfind(word.lower()), 0))


def unsupported(what: str, soql: str, position: int) -> UnsupportedError:
    return UnsupportedError(
        f"The simulated Salesforce org doesn't support {what}.\n{_place(soql, position)}\n"
        "Mock the activity or function that sends this query."
    )


def _place(soql: str, position: int) -> str:
    # It goes into the message, since an error's own location is that of the script which sent the query.
    start = soql.rfind("\n", 0, position) + 1
    line = soql[start:].partition("\n")[0].rstrip("\r")
    location = Location("the query", soql.count("\n", 0, start) + 1, position - start + 1, line)
    return f"  in {location}\n{location.excerpt()}"
