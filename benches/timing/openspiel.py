"""OpenSpiel as the yardstick."""

import random
import time
from collections.abc import Callable
from typing import Any

import pyspiel

from .rounds import Rate


def search(game: Any, rollouts: int, simulations: int) -> float:
    """CPU seconds of one search by the C++ MCTS."""
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2**0.5, simulations, 4000, False, 1, False)
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    began = time.process_time()
    bot.mcts_search(state)
    return time.process_time() - began


def playouts(name: str, seconds: float) -> Rate:
    """Random games in the C++ loop. A search of one simulation only evaluates its root, by playing that many games."""
    game, games = pyspiel.load_game(name), 1
    while (spent := search(game, games, 1)) < seconds / 8:
        games *= 4
    games = max(1, round(games * seconds / spent))
    return lambda: games / search(game, games, 1)


def simulations(name: str, count: int) -> Rate:
    game = pyspiel.load_game(name)
    return lambda: count / search(game, 1, count)


def stepper(name: str) -> Callable[[], int]:
    """Each call steps through a random game from Python, and gives its length."""
    game, choose = pyspiel.load_game(name), random.Random(1).choice

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(state.legal_actions()))
        return int(state.move_number())

    return play


def mean_moves(name: str, games: int) -> float:
    """The C++ loop does not tell the length of its games."""
    play = stepper(name)
    return sum(play() for _ in range(games)) / games
