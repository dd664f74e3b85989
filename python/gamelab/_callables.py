"""Python callables as players and predictors."""

import inspect
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from ._errors import GamelabError
from ._native import Position

Player: TypeAlias = str | Callable[..., str | Sequence[str]]
Players: TypeAlias = Player | Sequence[Player]
Predictor: TypeAlias = str | Callable[..., Iterable[str] | Mapping[str, float]]
# What the native part takes: a name, or a name with its callable.
Entrant: TypeAlias = str | tuple[str, "Function"]


class Function:
    """Calls a function with the position, and with those of the offered keywords that it has parameters for."""

    offered: tuple[str, ...] = ()

    def __init__(self, function: Callable[..., Any]):
        self.function = function
        self.name: str = getattr(function, "__name__", type(function).__name__)
        signature = inspect.signature(function)
        self.wanted = [name for name in self.offered if name in signature.parameters]
        try:
            signature.bind(None, **dict.fromkeys(self.wanted))
        except TypeError as error:
            expected = f"the position, and then any of {', '.join(self.offered)} by name"
            raise TypeError(f"{self.name} must take {expected}: {error}") from None

    def ask(self, position: Position, seed: int, **facts: object) -> Any:
        if "rng" in self.wanted:
            facts["rng"] = random.Random(seed)
        return self.function(position, **{name: facts[name] for name in self.wanted})


class PlayerFunction(Function):
    offered = ("seat", "rng")

    def __call__(self, position: Position, seat: int, seed: int) -> list[str]:
        chosen = self.ask(position, seed, seat=seat)
        if not isinstance(chosen, Iterable):
            raise TypeError(f"{self.name} returned {chosen!r}, which is not a move's name or a list of them")
        return [chosen] if isinstance(chosen, str) else list(chosen)


class PredictorFunction(Function):
    offered = ("candidates", "last", "rng")

    def __call__(
        self, position: Position, candidates: list[str], last: str | None, seed: int
    ) -> list[int] | dict[int, float]:
        index = {name: at for at, name in enumerate(candidates)}
        guesses = self.ask(position, seed, candidates=candidates, last=last)
        if isinstance(guesses, Mapping):
            return {index[name]: float(weight) for name, weight in guesses.items() if name in index}
        names = [guesses] if isinstance(guesses, str) else list(guesses)
        if not all(isinstance(name, str) for name in names):
            raise TypeError(f"{self.name} must return names of moves, best first, or a dict of their weights")
        return [index[name] for name in dict.fromkeys(names) if name in index]


def entrants(given: Any, kind: type[Function]) -> list[Entrant]:
    """One or several names and callables, as the native part takes them."""
    listed = [given] if isinstance(given, str) or callable(given) else given
    wrapped = [one if isinstance(one, str) else kind(one) for one in listed]
    return [one if isinstance(one, str) else (one.name, one) for one in wrapped]


def seats(players: Players | None) -> tuple[str | None, list[Entrant] | None]:
    """A pair as an option's text if names are enough, and otherwise as entrants."""
    if players is None or isinstance(players, str):
        return players, None
    pair = entrants(players, PlayerFunction)
    if len(pair) not in (1, 2):
        raise GamelabError(f"a game has two seats, so give one player or two, not {len(pair)}")
    names = [one for one in pair if isinstance(one, str)]
    return (",".join(names), None) if len(names) == len(pair) else (None, [pair[0], pair[-1]])
