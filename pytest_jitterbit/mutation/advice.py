"""What test would catch an edit that was missed."""

from .bearings import Stake
from .edits import Edit

# By the start of an edit's kind.
_TESTS = {
    ("moved boundary",): "Add a test with a value exactly on the boundary",
    ("negated condition",): "Add a test for each side of the condition",
    ("dropped condition",): "Add a test with a record that the condition keeps out",
    ("dropped mapping",): "Add a test in which this field has a value",
    ("swapped with",): "Add a test in which the two fields have different values",
    ("changed cache expiry",): "Add a test that runs again shortly before the entry expires",
    ("changed cache scope",): "Add a test in which another project uses the same key",
    ("changed chunk size",): "Add a test with more records than fit in a chunk",
    ("changed upsert key", "dropped key"): "Add a test in which the record is there already",
    ("dropped query filter",): "Add a test with a record that the filter keeps out, and no mock",
    ("made to",): "Add a test in which the target holds data before the run",
    ("dropped statement", "changed constant", "changed operator"): "Add a test in which this line matters",
}
# These say themselves what to check.
_CHECKS = {
    ("dropped RaiseError", "dropped throw"): "Add a test that gets here, and check the status and the error.",
    ("dropped action",): "Add a test that ends this way, and check that the action is taken.",
    ("made synchronous", "made asynchronous"): "Check the order of the runs, or a global that the call sets.",
    ("changed Invoke option",): "Add a test in which the invoked operation fails, and check what runs next.",
    ("dropped query field",): "Check the query that is sent, or a value that comes from this field.",
    ("deleted after", "kept after"): "Check which files are left after the run.",
}
_WHAT_TO_CHECK = {
    Stake.LEAVES: "what is sent",
    Stake.STEERS: "what runs and how it ends",
    Stake.INSIDE: "the variables or files that result",
}


def advice_for(edit: Edit, stake: Stake) -> str:
    if check := next((text for kinds, text in _CHECKS.items() if edit.kind.startswith(kinds)), ""):
        return check
    test = next((text for kinds, text in _TESTS.items() if edit.kind.startswith(kinds)), "")
    if not test and edit.kind.startswith("dropped") and edit.source:
        test = f"Add a test with a value that {edit.kind.removeprefix('dropped ')} changes"
    return f"{test or 'Add a test in which this setting matters'}, and check {_WHAT_TO_CHECK[stake]}."
