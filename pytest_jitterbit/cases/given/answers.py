"""What a case's mock answers."""

import re
from collections import Counter

from ...engine.mocks import Canned
from ...errors import CaseError, OperationError, ReplyError, SoapFault, UnsupportedError
from ...formats.grouping import by_key
from ...formats.sql import tokenize
from ...grammar.keys import unreached_problem
from ...grammar.offers import Reach
from ...grammar.parts import Fields, plain
from ...safeguards.slips import near_miss

_VERBS = ("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "WITH", "EXEC", "EXECUTE", "CALL")
_OPENING = 500


class Answers(Canned):
    """The first `when` that an argument contains picks the answers, and else those that have none.

    They are given in order, and the last repeats.
    """

    def __init__(self, name: str, answers: list[Fields]) -> None:
        self._name = name
        self._by_when = by_key((each.get("when"), answer_of(each)) for each in answers)
        self.turns = Counter[str | None]()
        self._unfitted: set[str] = set()

    def __call__(self, *arguments: object) -> object:
        texts = list(map(str, arguments))
        fitting = (when for when in self._by_when if when is not None and _holds(texts, when))
        when = next(fitting, None)
        if when not in self._by_when:
            raise UnsupportedError(
                f"No `when` of the mock of {self._name!r} fits {', '.join(texts)[:300]!r}. Add one, or an "
                "answer with no `when`."
            )
        if when is None and len(self._by_when) > 1:
            self._unfitted.update(filter(_is_query, texts))
        answers = self._by_when[when]
        answer = answers[min(self.turns[when], len(answers) - 1)]
        self.turns[when] += 1
        if isinstance(answer, OperationError):
            raise answer
        return plain(answer)

    def problem(self, when: str, reach: Reach) -> str | None:
        if self.turns and not self.turns[when]:
            return f"The mock was called, but never with {when!r} unless an earlier `when` fitted too."
        return None

    def unreached(self, when: str | None, turn: int, reach: Reach) -> str | None:
        return unreached_problem(self.turns[when], turn, "calls", reach)

    def slip(self, when: str, reach: Reach) -> str | None:
        """Another case may use a `when` that its file shares, but not if the project has no such word."""
        asked = {each.text for query in self._unfitted for each in tokenize(query) if each.kind == "word"}
        for word in () if self.turns[when] else (each.text for each in tokenize(when) if each.kind == "word"):
            other_case = next((each for each in sorted(asked) if each.lower() == word.lower()), "")
            meant = word not in asked and (other_case or near_miss(word, asked))
            texts = (*reach.texts, repr(reach.cases)) if meant else ()
            if meant and not any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) for text in texts):
                return f"{reach.nothing} has {word!r}, so this `when` can't fit. Did you mean {meant!r}?"
        return None


def answer_of(answer: Fields) -> object:
    """What to return, or the error to raise."""
    if fault := answer.get("soap_fault"):
        if not fault["code"]:
            raise CaseError("A SOAP fault has a code, such as INVALID_SESSION_ID.", fault.line)
        return SoapFault(fault["code"], fault.get("reason", ""))
    failure = answer.get("fails")
    if failure is None:
        return plain(answer.get("returns"))
    if isinstance(failure, str):
        return OperationError(failure)
    if not 400 <= failure["status"] < 600:
        raise CaseError("The status of a failure is from 400 to 599.", failure.lines["status"])
    body = failure.get("body", "")
    return ReplyError(failure["status"], body.decode("utf-8-sig") if isinstance(body, bytes) else body)


def refuse_bare_answers(mock: Fields) -> None:
    records = mock.get("returns")
    first = records[0] if isinstance(records, list) and records else None
    if isinstance(first, dict) and first.keys() - {"when"} in ({"returns"}, {"fails"}, {"soap_fault"}):
        raise CaseError("These would be returned as records. Put them under `answers`.", mock.line)


def _holds(texts: list[str], when: str) -> bool:
    """In a query, spacing doesn't count."""
    if any(when in text for text in texts):
        return True
    wanted = _unspaced(when)
    return bool(wanted) and any(wanted in _unspaced(text) for text in filter(_is_query, texts))


def _is_query(text: str) -> bool:
    return any(token.key in _VERBS for token in tokenize(text[:_OPENING])[:1])


def _unspaced(sql: str) -> str:
    return " ".join(token.text for token in tokenize(sql))
