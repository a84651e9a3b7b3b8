"""The two ways in which a statement gets no answer."""


class RefusalError(Exception):
    """Every server would refuse the statement, so the operation fails."""


class UndecidedError(Exception):
    """What a real server would do isn't known, so the test stops. The message is one or more sentences."""


def differing(about: str) -> UndecidedError:
    return UndecidedError(f"Servers differ on {about}.")
