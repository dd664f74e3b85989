"""Tables of the Python package, which should be a release build like the binary."""

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gamelab

from . import openspiel
from .lab import Lab, run
from .rounds import Rate, Sample, geometric_mean, in_turn, median, over, ranged, table, times

STEPPED = {
    "tictactoe": "tic_tac_toe",
    "connect4": "connect_four",
    "hex": "hex",
    "gomoku": "gomoku(size=15)",
    "reversi": "othello",
    "breakthrough": "breakthrough",
    "oware": "oware",
    "kalah": "mancala",
    "go": "go(board_size=9)",
    "chess": "chess",
}
SIDE_BY_SIDE = 1024


def pace(lab: Lab, play: Callable[[], int]) -> Rate:
    """Moves for each CPU second, where `play` gives the number that it made."""

    def rate() -> float:
        moves, began = 0, time.process_time()
        while (spent := time.process_time() - began) < lab.seconds / 2:
            moves += sum(play() for _ in range(10))
        return moves / spent

    return rate


def compared(head: Sequence[str], measured: dict[str, list[Sample]]) -> str:
    """Each game's samples begin with OpenSpiel's, and the others are given over it."""
    ratios = {name: [over(ours, theirs) for ours in rest] for name, (theirs, *rest) in measured.items()}
    rows = [[name, median(it[1]), median(it[0]), *map(ranged, ratios[name])] for name, it in measured.items()]
    means = [ranged(geometric_mean(column)) for column in zip(*ratios.values(), strict=True)]
    return table(["Game", "Moves/s", "OpenSpiel's", *head], [*rows, ["geometric mean", "", "", *means]])


def our_game(game: gamelab.Game, choose: Callable[[list[str]], str]) -> int:
    position = game.start()
    while not position.is_over:
        position.play(choose(position.legal_moves()))
    return position.moves_made


def stepping(lab: Lab) -> str:
    measured = {}
    for name, theirs in STEPPED.items():
        ours = partial(our_game, gamelab.Game(name), random.Random(1).choice)
        measured[name] = lab.in_turn(pace(lab, openspiel.stepper(theirs)), pace(lab, ours))
    return compared(["Over OpenSpiel"], measured)


def our_steps(envs: gamelab.VectorEnv, arrays: Sequence[str]) -> int:
    for name in arrays:
        getattr(envs, name)
    envs.step(envs.random_actions())
    return envs.num_envs


def moves_per_step(name: str, games: int) -> float:
    """Below 1 where a move takes several actions."""
    envs, steps = gamelab.VectorEnv(name, games), 0
    while live := int((~(envs.terminated | envs.truncated)).sum()):
        envs.step(envs.random_actions())
        steps += live
    return sum(envs.position(index).moves_made for index in range(envs.num_envs)) / steps


def vector(lab: Lab) -> str:
    """Random games side by side, in whole moves, beside OpenSpiel's single steps, which make no observations."""
    reading = {
        "Over OpenSpiel": ["terminated"],
        "With masks": ["terminated", "legal_action_mask"],
        "With observations too": ["terminated", "legal_action_mask", "observation", "rewards", "current_player"],
    }
    measured = {}
    for name, their_name in STEPPED.items():
        envs, share = gamelab.VectorEnv(name, SIDE_BY_SIDE, auto_reset=True), moves_per_step(name, lab.scaled(256))
        # Games that start together are at first all in their openings.
        for _ in range(lab.scaled(1000)):
            our_steps(envs, [])
        rates = [pace(lab, partial(our_steps, envs, arrays)) for arrays in reading.values()]
        theirs, *ours = lab.in_turn(pace(lab, openspiel.stepper(their_name)), *rates)
        measured[name] = [theirs, *(times(steps, share) for steps in ours)]
    return compared(list(reading), measured)


def evaluate(lab: Lab) -> str:
    games = lab.scaled(500)

    def package() -> float:
        began = time.process_time()
        gamelab.evaluate("synchex_lv2", games=games, metrics="paper", threads=1)
        return time.process_time() - began

    command = [lab.binary, "eval", "synchex_lv2", "--games", str(games), "--metrics", "paper"]
    ours, theirs = lab.in_turn(package, lambda: run(*command)[1])
    row = [f"{games:,}", median(ours), median(theirs), ranged(over(ours, theirs))]
    return table(["Games", "CPU seconds of `evaluate`", "Of `gamelab eval`", "Python's over the command's"], [row])


def workers(lab: Lab) -> str:
    from distributed import Client

    games = lab.scaled(2000)

    def by_the_clock(client: Any) -> float:
        began = time.perf_counter()
        gamelab.evaluate("synchex_lv2", games=games, metrics="paper", executor=client)
        return time.perf_counter() - began

    # Each scheduler serves HTTP even with no dashboard, so each needs a port of its own.
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    start: Any = partial(Client, threads_per_worker=1, set_as_default=False, **local)
    with start(n_workers=1) as small, start(n_workers=2) as large:
        for client in small, large:
            gamelab.evaluate("synchex_lv2", games=50, rollouts=0, executor=client)
        one, two = in_turn([partial(by_the_clock, small), partial(by_the_clock, large)], min(lab.rounds, 3))
    row = [f"{games:,}", median(one), median(two), ranged(over(one, two))]
    return table(["Games", "Seconds on one worker", "On two", "Speed of two over one"], [row])
