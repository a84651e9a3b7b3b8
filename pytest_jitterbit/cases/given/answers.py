"""What a case's mock answers."""

from collections import Counter

from ...engine.mocks import Canned
from ...errors import CaseError, OperationError, ReplyError, SoapFault, UnsupportedError
from ...formats.sql import tokenize
from ...grammar.offers import Reach
from ...grammar.parts import Fields, plain


class Answers(Canned):
    """The first `when` that an argument contains picks the answers, and else those that have none.

    They are given in order, and the last repeats.
    """

    def __init__(self, name: str, answers: list[Fields]) -> None:
        self._name = name
        self._by_when: dict[str | None, list[object]] = {}
        for each in answers:
            self._by_when.setdefault(each.get("when"), []).append(answer_of(each))
        self.turns = Counter[str | None]()

    def __call__(self, *arguments: object) -> object:
        texts = list(map(str, arguments))
        fitting = (when for when in self._by_when if when is not None and _holds(texts, when))
        when = next(fitting, None)
        if when not in self._by_when:
            raise UnsupportedError(
                f"No `when` of the mock of {self._name!r} fits {', '.join(texts)[:300]!r}. Add one, or an "
                "answer with no `when`."
            )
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


def _holds(texts: list[str], when: str) -> bool:
    """In a query, spacing doesn't count."""
    if any(when in text for text in texts):
        return True
    return when[:6].lower() == "select" and any(_unspaced(when) in _unspaced(text) for text in texts)


def _unspaced(sql: str) -> str:
    return " ".join(token.text for token in tokenize(sql))
