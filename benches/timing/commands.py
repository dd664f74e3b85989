"""Tables of whole commands, and the line on the machine."""

import os
import platform
import re
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path

from .lab import Lab, run
from .rounds import figure, median, over, ranged, table

# A child's own `ru_maxrss` starts at this process's size, so a small program must come between.
GNU_TIME = Path("/usr/bin/time")


def machine(lab: Lab) -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text(encoding="utf-8") if info.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    vectors = "AVX-512" if "avx512f" in text else "AVX2" if "avx2" in text else platform.machine()
    return (
        f"Measured on {model[1] if model else platform.processor()} ({vectors}, {os.cpu_count()} cores), with "
        f"OpenSpiel {version('open-spiel')} and Python {platform.python_version()}, in {lab.rounds} rounds."
    )


def first_playout(lab: Lab) -> str:
    def milliseconds(game: str) -> float:
        return 1000 * run(lab.binary, "bench", game, "--seconds", "0.001")[1]

    games = ["tictactoe", "hex", "reversi", "amazons", "go", "chess"]
    samples = lab.in_turn(*(partial(milliseconds, game) for game in games))
    return table(["Game", "CPU milliseconds"], zip(games, map(ranged, samples), strict=True))


def costs(lab: Lab, commands: list[str], threads: int = 1) -> str:
    rows = []
    with tempfile.NamedTemporaryFile("r") as report:
        for command in commands:
            timed = [str(GNU_TIME), "--format=%e %M", f"--output={report.name}", lab.binary, *command.split()]
            _, cpu = run(*timed, threads=threads)
            seconds, kibibytes = map(float, Path(report.name).read_text(encoding="utf-8").split())
            rows.append([f"`gamelab {command}`", figure(seconds), figure(cpu), figure(kibibytes / 1024)])
    return table(["Command", "Seconds", "CPU seconds", "Peak MiB"], rows)


def evaluations(lab: Lab) -> str:
    games = ["synchex_lv2", "hex", "reversi", "oware", "go", "chess", "amazons"]
    effort = f" --effort {lab.scale:g}" if lab.scale < 1 else ""
    return costs(lab, [*(f"eval {it}{effort}" for it in games), "eval hex --effort 0.1"], threads=2)


def memory(lab: Lab) -> str:
    games = lab.scaled(2000)
    return costs(lab, [f"eval synchex_lv2 --metrics paper --rollouts 64 --games {it}" for it in (games, 10 * games)])


def threads(lab: Lab) -> str:
    def by_the_clock(count: int) -> float:
        result, _ = run(lab.binary, "bench", "connect4", "--seconds", f"{lab.seconds:.3f}", threads=count)
        return float(result["moves_per_second"])

    one, two = lab.in_turn(partial(by_the_clock, 1), partial(by_the_clock, 2))
    row = ["connect4", median(one), median(two), ranged(over(two, one))]
    return table(["Game", "Moves/s on one thread", "On two", "Two over one"], [row])
