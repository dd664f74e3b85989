"""Any game as a PettingZoo environment. It needs the extra `gamelab[pettingzoo]`."""

import os
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from ._episode import Episode
from ._errors import GamelabError
from ._native import Game, Position

__all__ = ["Environment", "ParallelEnvironment", "env", "parallel_env"]

_Observation: TypeAlias = dict[str, NDArray[Any]]
_AGENTS = ["player_0", "player_1"]
_LARGEST = float(np.finfo(np.float32).max) / 4


class _Common:
    """The agents are the seats. An observation has the board's planes and an action mask."""

    metadata: dict[str, Any] = {"name": "gamelab_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(self, game: Game | str | os.PathLike[str], *, render_mode: str | None = None):
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise GamelabError(f"render_mode must be 'ansi', 'human' or None, not {render_mode!r}")
        self.render_mode, self.possible_agents = render_mode, list(_AGENTS)
        self._episode = Episode(game if isinstance(game, Game) else Game(game), np.random.default_rng())
        if self.position.is_over:
            raise GamelabError("the game is over before its first move")
        #: The name of each action.
        self.actions = self._episode.actions
        #: The name of each plane of an observation.
        self.planes, shape = self._episode.game._planes()
        count = len(self.actions)
        self.action_spaces: dict[str, Any] = {agent: spaces.Discrete(count) for agent in _AGENTS}
        self.observation_spaces: dict[str, Any] = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, shape), action_mask=spaces.Box(0, 1, (count,), np.int8)
            )
            for agent in _AGENTS
        }

    @property
    def position(self) -> Position:
        """A copy of the position."""
        return self._episode.position.copy()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> _Observation:
        return self._episode.observe(_AGENTS.index(agent))

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self._episode.position)
        return str(self._episode.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _restart(self, seed: int | None) -> None:
        self._episode = Episode(self._episode.game, self._episode.rng if seed is None else np.random.default_rng(seed))
        self.agents = list(_AGENTS)

    def _standing(self) -> tuple[dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]]:
        """Rewards, terminations, truncations and infos. The move cap truncates."""
        position = self._episode.position
        is_cut = position.result == "unfinished"
        rewards = dict(zip(_AGENTS, position.returns, strict=True))
        ended = dict.fromkeys(_AGENTS, position.is_over and not is_cut)
        return rewards, ended, dict.fromkeys(_AGENTS, is_cut), {agent: {} for agent in _AGENTS}


class Environment(_Common, AECEnv[str, _Observation, int | None]):
    """Agents act in turn. In a simultaneous game neither sees what the other has announced."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._restart(seed)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        vars(self).pop("_skip_agent_selection", None)
        self._hand_over()

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        if action is None:
            raise GamelabError(f"{agent} must act, since the game goes on")
        self._episode.act({_AGENTS.index(agent): int(action)})
        self._hand_over()
        if self.render_mode == "human":
            self.render()

    def _hand_over(self) -> None:
        self.rewards, self.terminations, self.truncations, self.infos = self._standing()
        self._accumulate_rewards()
        self.agent_selection = _AGENTS[0 if self._episode.is_choosing(0) else 1]


class ParallelEnvironment(_Common, ParallelEnv[str, _Observation, int]):
    """Both agents act at each step. One that has nothing to choose has the action "wait" alone, or may be left out."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, _Observation], dict[str, dict[str, Any]]]:
        self._restart(seed)
        return {agent: self.observe(agent) for agent in _AGENTS}, self._standing()[3]

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, _Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]]:
        if not self.agents:
            raise GamelabError("the game is over; call reset")
        self._episode.act({seat: int(actions.get(agent, self._episode.wait)) for seat, agent in enumerate(_AGENTS)})
        if self._episode.position.is_over:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        return {agent: self.observe(agent) for agent in _AGENTS}, *self._standing()


env = Environment
parallel_env = ParallelEnvironment
