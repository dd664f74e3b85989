"""The package beside the command line, two Dask workers beside one, and stepping beside OpenSpiel, one game or many.

Each mode prints a Markdown table, which the function of its name returns. It runs from any folder.
The binary and the package should both be release builds.
"""

import argparse
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import gamelab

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


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of the processor in this process and its finished children."""
    clock, processor = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - clock, sum(os.times()[:4]) - processor


def evaluate(binary: str, games: int) -> str:
    command = [binary, "eval", "synchex_lv2", "--games", str(games), "--metrics", "paper", "--format", "json"]
    ratios = []
    for _ in range(5):
        ours = timed(lambda: gamelab.evaluate("synchex_lv2", games=games, metrics="paper"))
        theirs = timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
        ratios.append([a / b for a, b in zip(ours, theirs, strict=True)])
    clock, processor = map(statistics.median, zip(*ratios, strict=True))
    rows = [["by the clock", f"{clock:.2f}"], ["in processor time", f"{processor:.2f}"]]
    return table([f"`evaluate`, {games:,} games, median of 5", "Python's time over the command line's"], rows)


def workers(games: int) -> str:
    from distributed import Client

    start: Any = partial(Client, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    seconds, rows = [], []
    for count in 1, 2:
        with start(n_workers=count) as client:
            gamelab.evaluate("synchex_lv2", games=50, rollouts=0, executor=client)
            before = sum(client.run(time.process_time).values())
            clock, _ = timed(partial(gamelab.evaluate, "synchex_lv2", games=games, metrics="paper", executor=client))
            processor = sum(client.run(time.process_time).values()) - before
            seconds.append(clock)
            rows.append([str(count), f"{clock:.1f}", f"{processor:.1f}", f"{seconds[0] / clock:.2f}"])
    return table([f"Dask workers, {games:,} games", "Seconds", "Processor seconds", "Speed over one"], rows)


def our_game(game: gamelab.Game, choose: Callable[[list[str]], str]) -> int:
    position = game.start()
    while not position.is_over:
        position.play(choose(position.legal_moves()))
    return position.moves_made


def their_game(game: Any, choose: Callable[[list[int]], int]) -> int:
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(choose(state.legal_actions()))
    return int(state.move_number())


def pace(play: Callable[[], int]) -> float:
    moves, began = 0, time.process_time()
    while (spent := time.process_time() - began) < 0.2:
        moves += sum(play() for _ in range(10))
    return moves / spent


def paces(plays: Sequence[Callable[[], int]]) -> list[float]:
    """Moves a second of each way to play, taken in turn: the median of three rounds."""
    rounds = [[pace(play) for play in plays] for _ in range(3)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def open_spiel(name: str) -> Callable[[], int]:
    import pyspiel

    return partial(their_game, pyspiel.load_game(STEPPED[name]), random.Random(1).choice)


def compared(head: Sequence[str], measured: dict[str, list[float]]) -> str:
    """Each game's paces begin with OpenSpiel's, and the others are also given over it."""
    ratios = {name: [ours / theirs for ours in rest] for name, (theirs, *rest) in measured.items()}
    rows = [
        [name, *(f"{it / 1000:,.0f}" for it in measured[name][:2]), *(f"{it:.2f}" for it in ratios[name])]
        for name in measured
    ]
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios.values(), strict=True)]
    return table(
        ["Thousands of moves a second", "OpenSpiel", "gamelab", *head], [*rows, ["geometric mean", "", "", *means]]
    )


def stepping() -> str:
    """`position.play(choice(position.legal_moves()))` through random games."""
    ours = {name: partial(our_game, gamelab.Game(name), random.Random(1).choice) for name in STEPPED}
    return compared(["Ratio"], {name: paces([open_spiel(name), ours[name]]) for name in STEPPED})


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


def vector(games: int = 1024) -> str:
    """Random games side by side, in whole moves, beside OpenSpiel's single steps, which make no observations."""
    reading = {
        "Ratio": ["terminated"],
        "Ratio with masks": ["terminated", "legal_action_mask"],
        "Ratio with observations too": ["terminated", "legal_action_mask", "observation", "rewards", "current_player"],
    }
    measured = {}
    for name in STEPPED:
        envs, share = gamelab.VectorEnv(name, games, auto_reset=True), moves_per_step(name, games)
        # Games that start together are at first all in their openings.
        for _ in range(1000):
            our_steps(envs, [])
        theirs, *ours = paces([open_spiel(name), *(partial(our_steps, envs, arrays) for arrays in reading.values())])
        measured[name] = [theirs, *(share * steps for steps in ours)]
    return compared(list(reading), measured)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["evaluate", "workers", "stepping", "vector"])
    parser.add_argument("--gamelab", default="gamelab", help="the binary, for evaluate")
    parser.add_argument("--games", type=int, help="2,000 to evaluate, or 1,024 side by side")
    given = parser.parse_args()
    modes: dict[str, Callable[[], str]] = {
        "evaluate": lambda: evaluate(given.gamelab, given.games or 2000),
        "workers": lambda: workers(given.games or 2000),
        "stepping": stepping,
        "vector": lambda: vector(given.games or 1024),
    }
    print(modes[given.benchmark]())
