"""A script's text, and the places in it."""

from ...errors import Location, ScriptError


class Source:
    """The text, without the differences that editors make: a byte-order mark and the kind of line end."""

    __slots__ = ("lines", "name", "text")

    def __init__(self, text: str, name: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.name = name
        self.lines = tuple(self.text.split("\n"))

    def location(self, line: int, column: int) -> Location:
        return Location(self.name, line, column, self.lines[line - 1])

    def error(self, message: str, line: int, column: int) -> ScriptError:
        return ScriptError(message, self.location(line, column))
