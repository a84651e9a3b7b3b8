"""The comment with which a generated file starts, today and in release 0.2.0."""

import re
from textwrap import fill

_TODAY = (
    "Generated from the export, for {name}. The data is {data}, and the expectations record what the "
    "project does today, which may be wrong. To accept a new export, generate again and then run "
    "`pytest --jitterbit-update`."
)
_RELEASE_0_2_0 = (
    "Generated from the export, for {name}. The data is invented. The expectations record what the project "
    "does today, which may be wrong: read them before you trust them. After a change that you meant to make, "
    "run `pytest --jitterbit-update` and review the difference."
)
_REAL = "real in the files that it names and in what it expects of them"
_GAP = r"[\s#]*"


def _pattern(template: str) -> re.Pattern[str]:
    """However its lines are broken."""
    words = (re.findall(r"[^ -]+|-", each) for each in template.split("{name}"))
    before, after = (_GAP.join(map(re.escape, each)) for each in words)
    after = after.replace(re.escape("{data}"), r"(?P<data>invented|real[^.]+?them)")
    return re.compile(rf"# {before}{_GAP}(?P<name>(?s:.){{1,2000}}?){after}")


HEADING, OLD_HEADING = _pattern(_TODAY), _pattern(_RELEASE_0_2_0)


def heading(name: str, is_real: bool = False) -> str:
    """Without the marks that make it a comment. The `name` is in quotes."""
    return fill(_TODAY.format(name=name, data=_REAL if is_real else "invented"), 100, break_on_hyphens=False)


def with_todays_heading(text: str) -> str:
    return OLD_HEADING.sub(_rewritten, text, count=1)


def with_real_data(text: str) -> str:
    """Its heading says so from then on, since expectations outlast the files that they came from."""
    return HEADING.sub(lambda old: _rewritten(old, True) if old["data"] == "invented" else old[0], text, 1)


def _rewritten(old: re.Match[str], is_real: bool = False) -> str:
    name = re.sub(r"\r?\n# ", " ", old["name"]).removesuffix(" and the operations that it starts")
    newline = "\r\n" if "\r\n" in old[0] else "\n"
    return newline.join(f"# {line}" for line in heading(name, is_real).splitlines())
