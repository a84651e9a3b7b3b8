"""The first page of a run, as data, and as text for a terminal, a pull request or a JUnit file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from .printable import one_line, printable

# GitHub refuses a comment of more than 65,536 characters.
_LONGEST_MARKDOWN = 60_000
_MARKUP = re.compile(r"[\\`*_{}\[\]<>()#+!|~&$=:@-]|(?<=\w)\.(?=[\w ])")


class Code(NamedTuple):
    """Lines that keep their layout. A `language` of "diff" has them start with + and -."""

    text: str
    language: str = ""


@dataclass(frozen=True)
class Entry:
    """One thing to know. Its `case` is a case file, which a terminal prints only if it `shows_case`."""

    title: str
    body: Sequence[str | Code] = ()
    case: str = ""
    shows_case: bool = False
    fails: bool = False


class Section(NamedTuple):
    heading: str
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Digest:
    """`name` is one word, for a page's navigation. The `verdict` is one sentence, and `notes` come last."""

    name: str
    title: str
    verdict: str
    sections: Sequence[Section] = ()
    notes: Sequence[str | Code] = ()
    has_passed: bool = True


def terminal_lines(digest: Digest) -> Iterator[str]:
    yield one_line(digest.title)
    for heading, entries in (each for each in digest.sections if each.entries):
        yield from ("", one_line(heading))
        for number, entry in enumerate(entries):
            yield from [""] * bool(number and (entry.body or entries[number - 1].body))
            yield f"  {one_line(entry.title)}"
            yield from _plain([*entry.body, *([Code(entry.case)] if entry.shows_case else ())], "    ")
    yield ""
    yield from _plain([*digest.notes, digest.verdict], "")


def _plain(body: Iterable[str | Code], indent: str) -> Iterator[str]:
    for each in body:
        if isinstance(each, Code):
            yield from (f"{indent}  {line}".rstrip() for line in printable(each.text).splitlines())
        else:
            yield indent + one_line(each)


def markdown(digests: Iterable[Digest]) -> str:
    """Users' text stays text: it makes no link, mention, picture or markup."""
    blocks, size = [], 0
    for block in (block for digest in digests for block in _blocks(digest)):
        if (size := size + len(block) + 2) > _LONGEST_MARKDOWN:
            blocks.append("The rest is too long for a comment. The terminal and the HTML report have it.")
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def _blocks(digest: Digest) -> Iterator[str]:
    yield f"## {_escaped(digest.title)}\n\n**{_escaped(digest.verdict)}**"
    for heading, entries in (each for each in digest.sections if each.entries):
        yield f"### {_escaped(heading)}"
        if not any(each.body or each.case for each in entries):
            yield "\n".join(f"- {_escaped(each.title)}" for each in entries)
            continue
        for entry in entries:
            folded = (
                f"<details><summary>As a case</summary>\n\n{_fenced(Code(entry.case, 'yaml'))}\n\n</details>"
            )
            yield "\n\n".join(
                [f"**{_escaped(entry.title)}**", *map(_block, entry.body), *[folded] * bool(entry.case)]
            )
    yield from map(_block, digest.notes)


def _block(part: str | Code) -> str:
    return _fenced(part) if isinstance(part, Code) else _escaped(part)


def _escaped(text: str) -> str:
    """A backslash doesn't keep GitHub from a mention or a link to an issue, but a word joiner does."""
    return re.sub("[@#]", "\\g<0>&#8288;", _MARKUP.sub(r"\\\g<0>", one_line(text).strip()))


def _fenced(code: Code) -> str:
    text = printable(code.text).rstrip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{code.language}\n{text}\n{fence}"


def junit(digests: Iterable[Digest]) -> str:
    """Each entry is a test. So is the verdict, so that a run with nothing to say still has one."""
    root = Element("testsuites")
    for digest in digests:
        entries = [(each.heading, entry) for each in digest.sections for entry in each.entries]
        entries = entries or [(digest.name, Entry(digest.verdict, fails=not digest.has_passed))]
        failures = str(sum(entry.fails for _, entry in entries))
        suite = SubElement(
            root, "testsuite", name=one_line(digest.title), tests=str(len(entries)), failures=failures
        )
        for heading, entry in entries:
            case = SubElement(suite, "testcase", classname=one_line(heading), name=one_line(entry.title))
            told = (
                SubElement(case, "failure", message=one_line(entry.title))
                if entry.fails
                else SubElement(case, "system-out")
            )
            told.text = "\n".join(_plain([*entry.body, Code(entry.case)], ""))
    return tostring(root, "unicode", xml_declaration=True)
