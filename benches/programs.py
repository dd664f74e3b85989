#!/usr/bin/env python3
"""The expert against programs that were written for one game, with about a second a move.

Needs `cargo build --release`, and Debian's gnugo, grhino and fairy-stockfish.
"""

import argparse
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from expert import run, score

GNU_GO = "gnugo --mode gtp --level 10 --chinese-rules --capture-all-dead --never-resign"
# Both games of a pair start with the same so many random moves, as the programs have no randomness of their own.
OPENING = 2

Ask = Callable[[str, str], str]
Rival = Callable[[list[str]], str]


@contextmanager
def program(*command: str) -> Iterator[Ask]:
    """Sends lines to a program, and gives the first line back that begins in a given way."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(lines: str, begins: str) -> str:
            assert process.stdin and process.stdout
            print(lines, file=process.stdin, flush=True)
            for line in process.stdout:
                if line.startswith("?"):
                    raise SystemExit(f"{command[0]} refused `{lines}`: {line}")
                if line.startswith(begins):
                    return line.removeprefix(begins).strip()
            raise SystemExit(f"{command[0]} has stopped")

        yield ask


@contextmanager
def grhino() -> Iterator[Rival]:
    """At its default level, which is 3 of 5."""
    with program("gtp-rhino") as ask:

        def choose(moves: list[str]) -> str:
            ask("clear_board", "=")
            colours = ["black", "white"]
            for number, move in enumerate(moves):
                if move != "pass":
                    ask(f"play {colours[number % 2]} {move}", "=")
            return ask(f"genmove {colours[len(moves) % 2]}", "=").lower()

        yield choose


@contextmanager
def fairy_stockfish() -> Iterator[Rival]:
    """With a second a move."""
    with program("fairy-stockfish") as ask:
        ask("uci", "uciok")
        ask("setoption name UCI_Variant value breakthrough\nisready", "readyok")

        def choose(moves: list[str]) -> str:
            best = ask(f"position startpos moves {' '.join(moves).replace('-', '')}\ngo movetime 1000", "bestmove")
            return f"{best[:2]}-{best[2:4]}"

        yield choose


class Referee:
    """gamelab keeps the rules, and makes the expert's moves."""

    def __init__(self, gamelab: str, game: str, expert: str) -> None:
        self.gamelab, self.game, self.expert = gamelab, game, expert
        self.seconds: list[float] = []

    def choose(self, moves: list[str]) -> str:
        found, seconds = run([self.gamelab, "search", self.game, "--moves", " ".join(moves), "--player", self.expert])
        self.seconds.append(seconds)
        return str(found["best"][0])

    def winner(self, seats: list[Rival], opening: random.Random) -> str:
        """The status of the finished game."""
        moves: list[str] = []
        while True:
            shown, _ = run([self.gamelab, "show", self.game, "--moves", " ".join(moves)])
            legal = shown["moves"]["first"] + shown["moves"]["second"]
            if not legal:
                return str(shown["status"])
            is_free = len(moves) >= OPENING and len(legal) > 1
            moves.append(seats[len(moves) % 2](moves) if is_free else opening.choice(legal))

    def match(self, rival: Rival, colours: list[str], games: int) -> list[int]:
        """The expert's wins and losses."""
        results = [0, 0]
        for number in range(games):
            seat = number % 2
            status = self.winner([rival, self.choose] if seat else [self.choose, rival], random.Random(number // 2))
            for winner, colour in enumerate(colours):
                results[winner != seat] += status.startswith(f"{colour} wins")
        return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["go", "reversi", "breakthrough"])
    parser.add_argument("model", type=Path, help="from `gamelab train expert`")
    parser.add_argument("--gamelab", default="target/release/gamelab", help="the binary to measure")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--thought", default="25", help="choose it so that a move takes about a second")
    options = parser.parse_args()
    os.environ["PATH"] += os.pathsep + "/usr/games"
    referee = Referee(options.gamelab, options.game, f"expert:model=({options.model}):thought={options.thought}")
    began = time.monotonic()
    if options.game == "go":
        players = ["--players", f"{referee.expert},gtp", "--engine", GNU_GO, "--games", str(options.games)]
        wins, losses = run([options.gamelab, "match", "go", *players, "--threads", "1"])[0]["wins"]
        referee.choose([])
    else:
        is_reversi = options.game == "reversi"
        with grhino() if is_reversi else fairy_stockfish() as rival:
            wins, losses = referee.match(rival, ["black", "white"] if is_reversi else ["white", "black"], options.games)
    move = sum(referee.seconds) / len(referee.seconds)
    print(f"{wins} wins, {losses} losses: {score(wins, losses, options.games)}")
    print(f"{move:.2f} CPU-seconds a move, with opening the model; {time.monotonic() - began:.0f} s in all")


if __name__ == "__main__":
    main()
