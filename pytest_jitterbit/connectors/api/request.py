"""A call of an API, and the `$jitterbit.api.request.*` variables that describe it."""

import codecs
import re
from collections.abc import Iterable, Mapping, Sequence
from json import dumps
from urllib.parse import parse_qsl, quote, urlencode

from ...errors import unknown
from ...formats.grouping import by_key
from ...formats.wire import HTTP_METHODS, charset_of
from ...script.values import Value

Fields = Mapping[str, str | int | float | Sequence[str | int | float]]
Pairs = list[tuple[str, str]]

_PREFIX = "jitterbit.api.request."
_FORM = "application/x-www-form-urlencoded"
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Request:
    """What a caller sends. `charset` is the one that its content type names, or that its text was sent in."""

    def __init__(
        self,
        method: str,
        json: object,
        body: str | bytes | None,
        form: Fields | None,
        params: Fields | None,
        headers: Fields | None,
    ) -> None:
        self.method = str(method).upper()
        if self.method not in HTTP_METHODS:
            raise unknown("HTTP method", str(method), HTTP_METHODS)
        self._parameters = _pairs("params", params)
        self._headers = _headers(headers)
        content, content_type = _content(json, body, form)
        if content_type:
            self._headers.setdefault("content_type", content_type)
        named = charset_of(self._headers.get("content_type", ""))
        self.charset = codecs.lookup(named).name if named else "utf-8" if isinstance(content, str) else ""
        self.body = content.encode(self.charset) if isinstance(content, str) else content

    def variables(self, operation: str) -> dict[str, Value]:
        """An element of an `enum` array is the full name of a variable, ready for `Get`."""
        text = self._text()
        is_form = self._headers.get("content_type", "").lower().startswith(_FORM) and isinstance(text, str)
        fields = parse_qsl(str(text), True, encoding=self.charset or "utf-8") if is_form else []
        query = f"?{urlencode(self._parameters, quote_via=quote)}" if self._parameters else ""
        url = f"https://api.example.com/{quote(operation, safe='')}{query}"
        parameters = _grouped(self._parameters)
        families: dict[str, Mapping[str, Value]] = {
            "body": {name: values[0] for name, values in _grouped(fields).items()},
            "headers": self._headers | {"fulluri": url},
            "parameters": {name: values[0] for name, values in parameters.items()},
            "mvparameters": parameters,
        }
        variables: dict[str, Value] = {"method": self.method, "body": text}
        for family, members in families.items():
            variables[f"enum.{family}"] = [f"{_PREFIX}{family}.{name}" for name in members]
            variables |= {f"{family}.{name}": value for name, value in members.items()}
        # Scripts also ask for a header by its name on the wire, through `Get`.
        variables |= {f"headers.{name.replace('_', '-')}": value for name, value in self._headers.items()}
        return {_PREFIX + name.lower(): value for name, value in variables.items()}

    def _text(self) -> str | bytes:
        try:
            return self.body.decode(self.charset or "utf-8")
        except UnicodeDecodeError:
            return self.body


def header_key(name: str) -> str:
    """A header's name as a variable spells it."""
    return name.lower().replace("-", "_")


def _content(json: object, body: str | bytes | None, form: Fields | None) -> tuple[str | bytes, str]:
    if sum(each is not None for each in (json, body, form)) > 1:
        raise TypeError("A call has one body. Give only one of json=, body= and form=.")
    if json is not None:
        return dumps(json, ensure_ascii=False, allow_nan=False), "application/json"
    if form is not None:
        return urlencode(_pairs("form", form)), _FORM
    if not isinstance(body, str | bytes | None):
        raise TypeError(f"body is text or bytes, not a {type(body).__name__}. Use json= or form= for data.")
    return body or "", ""


def _headers(given: Fields | None) -> dict[str, str]:
    pairs = _pairs("headers", given)
    for name, value in pairs:
        if not _HEADER_NAME.fullmatch(name) or re.search(r"[\r\n\0]", value):
            raise ValueError(f"The header {name!r} can't be sent: HTTP doesn't allow a character in it.")
    grouped = _grouped((header_key(name), value) for name, value in pairs)
    return {name: ", ".join(values) for name, values in grouped.items()}


def _pairs(argument: str, given: Fields | None) -> Pairs:
    """A list of values repeats the name."""
    if not isinstance(given, Mapping | None):
        raise TypeError(f"{argument} is a dict, not a {type(given).__name__}.")
    pairs = []
    for name, values in (given or {}).items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if (
                not isinstance(name, str)
                or isinstance(value, bool)
                or not isinstance(value, str | int | float)
            ):
                raise TypeError(
                    f"{argument} holds text by name, and {name!r} is a {type(value).__name__}. "
                    "Write it in quotes, as the caller would send it."
                )
            pairs.append((name, str(value)))
    return pairs


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Names that differ only in letter case are one variable, under the first spelling."""
    spellings: dict[str, str] = {}
    return by_key((spellings.setdefault(name.lower(), name), value) for name, value in pairs)
