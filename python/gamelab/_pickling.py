"""The stored form of games, positions and results.

Every pickle calls `restore` with a version, a kind and plain data. That name and those kinds must stay.
"""

from collections.abc import Callable
from typing import Any

from ._errors import GamelabError
from ._native import Game, Position

VERSION = 1


def reduce(kind: str, *data: object) -> tuple[Callable[..., Any], tuple[object, ...]]:
    """What `__reduce__` returns."""
    return restore, (VERSION, kind, *data)


def position(game: Game, origin: str | None, steps: str) -> Position:
    return (game.start() if origin is None else game.position(origin)).after(steps)


def restore(version: int, kind: str, *data: Any) -> Any:
    from . import _results  # It imports this module.

    makers: dict[str, Callable[..., Any]] = {"Game": Game._restore, "Position": position}
    makers |= {result.__name__: result for result in _results.KINDS}
    if version > VERSION:
        raise GamelabError(f"this pickle has version {version}, and this gamelab reads up to {VERSION}; upgrade it")
    if kind not in makers:
        raise GamelabError(f"this pickle holds a {kind}, which this gamelab does not have; upgrade it")
    return makers[kind](*data)
