#!/usr/bin/env python3
"""How often players keep a narrow, distant win in Connect Four. Needs `pip install bitbully`, which gives the truth."""

import argparse
import json
import random
import subprocess
from collections.abc import Iterator
from itertools import islice

from bitbully import BitBully, Board
from expert import score

# A position has so many stones, and its quickest win takes at least so many moves by both players.
STONES = range(6, 25)
DISTANCE = 11


def positions(seed: int) -> Iterator[tuple[list[int], list[int]]]:
    """Random games' moves that lead to a won position with at most two winning columns, and those columns."""
    rng, solver = random.Random(seed), BitBully()
    while True:
        board, stones = Board(), rng.choice(STONES)
        moves: list[int] = []
        while len(moves) < stones and not board.is_game_over():
            moves.append(rng.choice(board.legal_moves()))
            board.play(moves[-1])
        if board.is_game_over() or board.can_win_next():
            continue
        values = solver.score_all_moves(board)
        winning = [column for column, value in values.items() if value > 0]
        if 1 <= len(winning) <= 2 < len(values) and solver.score_to_moves_left(max(values.values()), board) >= DISTANCE:
            yield moves, winning


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+", help="such as expert:model=connect4.json or mcts:iterations=1024")
    parser.add_argument("--gamelab", default="target/release/gamelab", help="the binary to measure")
    parser.add_argument("--positions", type=int, default=200)
    options = parser.parse_args()
    tasks = list(islice(positions(1), options.positions))
    for player in options.players:
        kept = 0
        for moves, winning in tasks:
            command = [options.gamelab, "search", "connect4", "--player", player, "--format", "json"]
            command += ["--moves", " ".join(str(column + 1) for column in moves)]
            best = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["best"][0]
            kept += int(best) - 1 in winning
        print(f"| `{player}` | {score(kept, len(tasks) - kept, len(tasks))} |", flush=True)


if __name__ == "__main__":
    main()
