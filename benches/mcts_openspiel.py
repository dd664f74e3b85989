#!/usr/bin/env python3
"""The strength of gamelab's MCTS against OpenSpiel's C++ MCTS, at equal budgets.

Needs `pip install open-spiel==2.0.2` and `cargo build --release`. Exits with 1 if the target is missed.
"""

import argparse
import math
import statistics
import sys

import pyspiel
from timing.lab import run

SCORE_TARGET = 0.45


def strength(binary: str, games: int, simulations: int) -> bool:
    """Connect Four, with seats alternating. Both sides prove wins and losses, and neither keeps its tree."""
    game = pyspiel.load_game("connect_four")
    points = []
    for number in range(games):
        # UCT with one random rollout a simulation.
        rollouts = pyspiel.RandomRolloutEvaluator(1, number)
        bot = pyspiel.MCTSBot(game, rollouts, 2**0.5, simulations, 4000, True, number, False)
        state, seat = game.new_initial_state(), number % 2
        while not state.is_terminal():
            if state.current_player() == seat:
                moves = " ".join(str(column + 1) for column in state.history())
                seed = str(number * 100 + state.move_number())
                search = ["search", "connect4", "--moves", moves, "--iterations", str(simulations), "--seed", seed]
                state.apply_action(int(run(binary, *search)[0]["best"][0]) - 1)
            else:
                state.apply_action(bot.step(state))
        points.append((state.returns()[seat] + 1) / 2)
    score, margin = statistics.mean(points), 1.96 * statistics.stdev(points) / math.sqrt(games)
    print(f"gamelab won {points.count(1)}, lost {points.count(0)} and drew {points.count(0.5)}: ", end="")
    print(f"a score of {score:.1%} ({score - margin:.1%} to {score + margin:.1%})")
    return bool(score >= SCORE_TARGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gamelab", default="target/release/gamelab", help="the binary to measure")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--simulations", type=int, default=1000, help="for each move of the games")
    options = parser.parse_args()
    return 0 if strength(options.gamelab, options.games, options.simulations) else 1


if __name__ == "__main__":
    sys.exit(main())
