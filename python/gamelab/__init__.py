"""Describe a board game in a short TOML file, and measure how interesting it is."""

from ._commands import compare, entropy, evaluate, invent, match, solve
from ._errors import DescriptionError, GamelabError, Problem
from ._native import VERSION as _VERSION
from ._native import Game, Position, games
from ._results import Comparison, Entropy, Evaluation, Invention, Match, Solution
from ._vector import VectorEnv

__version__ = _VERSION
__all__ = [
    "Comparison",
    "DescriptionError",
    "Entropy",
    "Evaluation",
    "Game",
    "GamelabError",
    "Invention",
    "Match",
    "Position",
    "Problem",
    "Solution",
    "VectorEnv",
    "compare",
    "entropy",
    "evaluate",
    "games",
    "invent",
    "match",
    "solve",
]
