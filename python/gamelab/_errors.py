"""The exceptions. Tracebacks and pickles name them by their public module."""

from collections.abc import Sequence
from dataclasses import dataclass


class GamelabError(Exception):
    """Bad input: a move, an option, a file."""

    __module__ = "gamelab"


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong in a game file."""

    __module__ = "gamelab"

    message: str
    help: str | None
    warning: bool
    file: str | None = None
    line: int | None = None
    column: int | None = None


class DescriptionError(GamelabError):
    """Something is wrong in a game file. Its text is the whole diagnostic, with the lines at fault."""

    __module__ = "gamelab"

    def __init__(self, text: str, problems: Sequence[tuple[str, str | None, bool, tuple[str, int, int] | None]]):
        super().__init__(text, problems)
        self.problems = [Problem(message, help, warning, *(place or ())) for message, help, warning, place in problems]

    def __str__(self) -> str:
        return str(self.args[0])
