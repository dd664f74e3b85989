"""A game played through numbered actions, which both PettingZoo environments share.

A move is spelled from one fixed set of actions, a pick at a time, so that an action always means the same.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import GamelabError
from ._native import Game

Spelling = tuple[int, ...]


def shorten(spellings: list[list[int]]) -> list[Spelling]:
    """Drops the rule from the end of each spelling whose picks begin no other."""
    starts: dict[Spelling, int] = {}
    for spelling in spellings:
        for length in range(1, len(spelling)):
            start = tuple(spelling[:length])
            starts[start] = starts.get(start, 0) + 1
    return [tuple(it[:-1] if starts.get(tuple(it[:-1])) == 1 else it) for it in spellings]


class Episode:
    def __init__(self, game: Game, rng: np.random.Generator):
        self.game, self.rng, self.position = game, rng, game.start()
        self.actions = [*game._actions(), "wait"]
        self.wait = len(self.actions) - 1
        self._open_turn()

    def _open_turn(self) -> None:
        position = self.position
        while position.node == "chance":
            outcomes = position.chance_outcomes()
            position.play(list(outcomes)[self.rng.choice(len(outcomes), p=list(outcomes.values()))])
        # By seat: the moves that are still open, the actions of the move under way, and the moves announced.
        self.open = [
            dict(zip(shorten(position._spellings(seat)), position.legal_moves(seat), strict=True)) for seat in (0, 1)
        ]
        self.begun: list[Spelling] = [(), ()]
        self.announced: list[dict[Spelling, str]] = [{}, {}]

    def is_choosing(self, seat: int) -> bool:
        return bool(self.open[seat]) and len(self.announced[seat]) < self.game.moves_per_turn

    def legal(self, seat: int) -> set[int]:
        if not self.is_choosing(seat):
            return {self.wait}
        begun = self.begun[seat]
        return {spelling[len(begun)] for spelling in self.open[seat] if spelling[: len(begun)] == begun}

    def act(self, actions: dict[int, int]) -> None:
        """Takes an action for some seats, or none if one is illegal. The turn is played once nobody is choosing."""
        for seat, action in actions.items():
            if action not in self.legal(seat):
                raise GamelabError(f"action {action} is not legal for player_{seat} here; see its action_mask")
        for seat, action in actions.items():
            if action != self.wait:
                self.begun[seat] += (action,)
            if (begun := self.begun[seat]) in self.open[seat]:
                self.announced[seat][begun], self.begun[seat] = self.open[seat].pop(begun), ()
        if not (self.is_choosing(0) or self.is_choosing(1)):
            first, second = (list(moves.values()) for moves in self.announced)
            if self.position.node == "joint":
                self.position.play_joint(first, second)
            else:
                self.position.play((first or second)[0])
            self._open_turn()

    def observe(self, seat: int) -> dict[str, NDArray[Any]]:
        """What a seat sees, which never includes what the other has announced."""
        announced = [action for move in self.announced[seat] for action in move]
        mask = np.zeros(len(self.actions), np.int8)
        mask[list(self.legal(seat))] = 1
        return {"observation": self.position._observe(seat, self.begun[seat], announced), "action_mask": mask}
