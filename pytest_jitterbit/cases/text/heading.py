"""The comment with which a generated file starts, today and in release 0.2.0."""

import re
from textwrap import fill

_TODAY = (
    "Generated from the export, for {name}. The data is invented, and the expectations record what the "
    "project does today, which may be wrong. To accept a new export, generate again and then run "
    "`pytest --jitterbit-update`."
)
_RELEASE_0_2_0 = (
    "Generated from the export, for {name}. The data is invented. The expectations record what the project "
    "does today, which may be wrong: read them before you trust them. After a change that you meant to make, "
    "run `pytest --jitterbit-update` and review the difference."
)
_GAP = r"[\s#]*"


def _pattern(template: str) -> re.Pattern[str]:
    """However its lines are broken."""
    words = (re.findall(r"[^ -]+|-", each) for each in template.split("{name}"))
    before, after = (_GAP.join(map(re.escape, each)) for each in words)
    return re.compile(rf"# {before}{_GAP}(?P<name>(?s:.){{1,2000}}?){after}")


HEADING, OLD_HEADING = _pattern(_TODAY), _pattern(_RELEASE_0_2_0)


def heading(name: str) -> str:
    """Without the marks that make it a comment. The `name` is in quotes."""
    return fill(_TODAY.format(name=name), 100, break_on_hyphens=False)


def with_todays_heading(text: str) -> str:
    def todays(old: re.Match[str]) -> str:
        name = re.sub(r"\r?\n# ", " ", old["name"]).removesuffix(" and the operations that it starts")
        newline = "\r\n" if "\r\n" in old[0] else "\n"
        return newline.join(f"# {line}" for line in heading(name).splitlines())

    return OLD_HEADING.sub(todays, text, count=1)
