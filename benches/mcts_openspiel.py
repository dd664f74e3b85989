#!/usr/bin/env python3
"""gamelab's MCTS against OpenSpiel's C++ MCTS: simulations per CPU-second, and strength at equal budgets.

Needs `pip install open-spiel==2.0.2` and `cargo build --release`. Exits with 1 if a target is missed.
"""

import argparse
import json
import math
import resource
import statistics
import subprocess
import sys
import time
from typing import Any

import pyspiel

GAMES = {"connect4": "connect_four", "hex": "hex(num_rows=11,num_cols=11,swap=False)"}
SPEED_TARGET = 5.0
SCORE_TARGET = 0.45


def gamelab(binary: str, *arguments: str) -> tuple[dict[str, Any], float]:
    """A command's JSON, and the CPU seconds of its whole process."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    command = [binary, *arguments, "--threads", "1", "--format", "json"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(output), used() - before


def openspiel_bot(game: Any, simulations: int, seed: int, solve: bool) -> Any:
    """UCT with one random rollout a simulation."""
    return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2**0.5, simulations, 4000, solve, seed, False)


def speed(binary: str, rounds: int) -> bool:
    """Searches from the start, turn about. gamelab's time is that of its process, less that of a 1-iteration run."""
    met = True
    print("| Game | Budget | gamelab | OpenSpiel | Ratio |\n|---|---|---|---|---|")
    for name, theirs in GAMES.items():
        game = pyspiel.load_game(theirs)
        start_up = min(gamelab(binary, "search", name, "--iterations", "1")[1] for _ in range(5))
        for budget in (10_000, 100_000):
            our_rates, their_rates = [], []
            for seed in range(rounds):
                found, seconds = gamelab(binary, "search", name, "--iterations", str(budget), "--seed", str(seed))
                our_rates.append(found["iterations"] / (seconds - start_up))
                bot, began = openspiel_bot(game, budget, seed, solve=False), time.process_time()
                root = bot.mcts_search(game.new_initial_state())
                their_rates.append(root.explore_count / (time.process_time() - began))
            ours, yardstick = statistics.median(our_rates), statistics.median(their_rates)
            print(f"| {name} | {budget:,} | {ours:,.0f} | {yardstick:,.0f} | {ours / yardstick:.1f} |", flush=True)
            met &= ours >= SPEED_TARGET * yardstick
    return met


def strength(binary: str, games: int, simulations: int) -> bool:
    """Connect Four, with seats alternating. Both sides prove wins and losses, and neither keeps its tree."""
    game = pyspiel.load_game(GAMES["connect4"])
    points = []
    for number in range(games):
        bot, state, seat = openspiel_bot(game, simulations, number, solve=True), game.new_initial_state(), number % 2
        while not state.is_terminal():
            if state.current_player() == seat:
                moves = " ".join(str(column + 1) for column in state.history())
                seed = str(number * 100 + state.move_number())
                search = ["search", "connect4", "--moves", moves, "--iterations", str(simulations), "--seed", seed]
                state.apply_action(int(gamelab(binary, *search)[0]["best"][0]) - 1)
            else:
                state.apply_action(bot.step(state))
        points.append((state.returns()[seat] + 1) / 2)
    score, margin = statistics.mean(points), 1.96 * statistics.stdev(points) / math.sqrt(games)
    print(f"gamelab won {points.count(1)}, lost {points.count(0)} and drew {points.count(0.5)}: ", end="")
    print(f"a score of {score:.1%} ({score - margin:.1%} to {score + margin:.1%})")
    return bool(score >= SCORE_TARGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["speed", "strength"])
    parser.add_argument("--gamelab", default="target/release/gamelab", help="the binary to measure")
    parser.add_argument("--rounds", type=int, default=5, help="searches for each median of speed")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--simulations", type=int, default=1000, help="for each move of the games")
    options = parser.parse_args()
    if options.benchmark == "speed":
        return 0 if speed(options.gamelab, options.rounds) else 1
    return 0 if strength(options.gamelab, options.games, options.simulations) else 1


if __name__ == "__main__":
    sys.exit(main())
