"""What a run is given, and the timing of gamelab's command line."""

import json
import resource
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .rounds import Rate, Sample, in_turn


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: str, threads: int = 1) -> tuple[Any, float]:
    """A command's JSON, and the CPU seconds of its whole process."""
    began = children_seconds()
    done = subprocess.run([*command, "--threads", str(threads), "--format", "json"], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{shlex.join(command)} failed:\n{done.stderr}")
    return json.loads(done.stdout), children_seconds() - began


class Timer:
    """Times commands without what it costs to start the program and read the game, which `idle` does and no more."""

    def __init__(self, *idle: str) -> None:
        self.start_up = min(run(*idle)[1] for _ in range(3))

    def __call__(self, *command: str) -> tuple[Any, float]:
        result, seconds = run(*command)
        if seconds <= self.start_up:
            raise SystemExit(f"{shlex.join(command)} is too short to time: raise --scale")
        return result, seconds - self.start_up


@dataclass(frozen=True)
class Lab:
    binary: str
    scale: float
    rounds: int

    @property
    def seconds(self) -> float:
        """Of one side in one round."""
        return max(0.001, 0.2 * self.scale)

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def in_turn(self, *rates: Rate) -> list[Sample]:
        return in_turn(rates, self.rounds)


class Playouts:
    """Whole games of `gamelab bench`, for each CPU second."""

    def __init__(self, lab: Lab, game: Sequence[str], players: str = "random") -> None:
        self.timer = Timer(lab.binary, "show", *game)
        self.command = [lab.binary, "bench", *game, "--players", players, "--seconds", f"{lab.seconds:.3f}"]
        self.played, self.moved = 0, 0.0

    def play(self) -> tuple[float, float]:
        result, seconds = self.timer(*self.command)
        games, moves = result["playouts"], result["playouts"] * result["mean_moves"]
        self.played += games
        self.moved += moves
        return games / seconds, moves / seconds

    def games(self) -> float:
        return self.play()[0]

    def moves(self) -> float:
        return self.play()[1]

    @property
    def mean_moves(self) -> float:
        return self.moved / self.played
