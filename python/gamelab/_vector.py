"""Many games at once, as arrays. The names are Pgx's."""

import operator
import os
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import GamelabError
from ._native import Game, Position, Vector

MOST_GAMES = 1 << 20
# By outcome: none, the first seat won, the second won, drawn, cut off.
REWARDS = np.array([[0, 0], [1, -1], [-1, 1], [0, 0], [0, 0]], np.float32)
TERMINATED = np.array([False, True, True, True, False])
TRUNCATED = np.array([False, False, False, False, True])
CACHED = ("observation", "legal_action_mask", "current_player", "rewards", "terminated", "truncated")


def whole(name: str, value: int, least: int, most: int) -> int:
    if not (hasattr(value, "__index__") and least <= operator.index(value) <= most):
        raise GamelabError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return operator.index(value)


class VectorEnv:
    """So many games, each of which takes one action at every step.

    An array is made when it is first read after a step. It is yours to keep: no later step changes it.
    With `auto_reset`, the step that ends a game gives its rewards and flags, and the next game's observation.
    """

    __module__ = "gamelab"
    num_players = 2

    def __init__(self, game: Game | str | os.PathLike[str], num_envs: int, *, seed: int = 0, auto_reset: bool = False):
        self.game = game if isinstance(game, Game) else Game(game)
        self.num_envs = whole("num_envs", num_envs, 1, MOST_GAMES)
        #: The name of each action, and of each plane of an observation.
        self.actions = [*self.game._actions(), "wait"]
        self.planes, self.observation_shape = self.game._planes()
        self.num_actions = len(self.actions)
        self._games = Vector(self.game, self.num_envs, whole("seed", seed, 0, 2**64 - 1), bool(auto_reset))

    def _forget(self) -> None:
        for name in CACHED:
            self.__dict__.pop(name, None)

    def reset(self, seed: int | None = None) -> None:
        """Starts every game again. Without a seed, chance goes on from the last one."""
        self._forget()
        self._games.reset(None if seed is None else whole("seed", seed, 0, 2**64 - 1))

    def step(self, actions: ArrayLike) -> None:
        """Takes an action in each game that is not over. If one is illegal, it raises and takes none."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu" or given.shape != (self.num_envs,):
            raise GamelabError(
                f"actions must be integers of shape ({self.num_envs},), not {given.dtype} of shape {given.shape}"
            )
        self._forget()
        self._games.step(np.require(given, np.int64, ["C", "A"]))

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, such that all legal moves are equally likely. The same until the next step."""
        return self._games.random_actions()

    def observe(self, seat: int | None = None) -> NDArray[np.float32]:
        """What a seat sees in each game; by default its `current_player`."""
        out = np.empty((self.num_envs, *self.observation_shape), np.float32)
        self._games.fill_observation(None if seat is None else whole("seat", seat, 0, 1), out)
        return out

    def position(self, index: int) -> Position:
        """One game's position, without what has been picked or announced there."""
        return self._games.position(whole("index", index, 0, self.num_envs - 1))

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        """Games, rows, columns and planes, as each game's `current_player` sees them."""
        return self.observe()

    @cached_property
    def legal_action_mask(self) -> NDArray[np.bool_]:
        """Games and actions. All are true in a game that is over."""
        out = np.zeros((self.num_envs, self.num_actions), np.bool_)
        self._games.fill_mask(out)
        return out

    @cached_property
    def current_player(self) -> NDArray[np.int32]:
        """The seat that acts in each game."""
        return self._games.current_player()

    @cached_property
    def rewards(self) -> NDArray[np.float32]:
        """Games and seats: 1 for a win and -1 for a loss at the last step, and otherwise 0."""
        return REWARDS.take(self._games.outcomes(True), axis=0)

    @cached_property
    def terminated(self) -> NDArray[np.bool_]:
        """Whether the rules have ended each game."""
        return TERMINATED.take(self._games.outcomes(False))

    @cached_property
    def truncated(self) -> NDArray[np.bool_]:
        """Whether each game has been cut off at `max_moves`."""
        return TRUNCATED.take(self._games.outcomes(False))

    def __repr__(self) -> str:
        return f"<VectorEnv {self.num_envs} x {self.game.name}>"
