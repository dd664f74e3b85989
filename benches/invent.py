"""`gamelab invent` beside random search that gets the same processor time.

Usage: python invent.py FAMILY.toml [--gamelab BINARY] [--screen N] [--seeds N] [--iterations N] [--longest N]

Random search evaluates random variants until the time is used, and picks the highest interest. It is run at two sizes
of evaluation. Each method's pick is then judged by one larger evaluation, on a seed that none has used.
With --longest, a variant whose games last longer on average is worth 0; the judge gives it the benefit of the interval.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

CAP = 400
COMMON = ["--metrics", "interest,length", f"--max-moves={CAP}"]
SEARCHED = ["--rollouts", "16", "--effort", "0.05"]
# The sizes of invent's own heat and semifinal.
SIZES = {f"random, {games} games": [*SEARCHED, "--games", str(games)] for games in (54, 144)}
JUDGE = [*SEARCHED, "--games", "600", "--seed", "1000000"]


def spent() -> float:
    return sum(os.times()[2:4])


def run(*command: str) -> Any:
    return json.loads(subprocess.run([*command, *COMMON, "--format", "json"], check=True, capture_output=True).stdout)


def values(parameter: dict[str, Any]) -> list[Any]:
    if "range" in parameter:
        return list(range(parameter["range"][0], parameter["range"][1] + 1, parameter.get("step", 1)))
    return list(parameter.get("choices", [False, True]))


def interest(binary: str, family: str, params: dict[str, Any], options: list[str], longest: int) -> float:
    settings = [f"--set={name}={value}" for name, value in params.items()]
    found = run(binary, "eval", family, *settings, *options)
    moves = found["length"]["moves"]["low" if options is JUDGE else "mean"]
    return float(found["interest"]["mean"]) if found["interest"] and moves <= longest else 0.0


def random_search(
    binary: str, family: str, options: list[str], seconds: float, seed: int, longest: int
) -> dict[str, Any]:
    axes = {name: values(parameter) for name, parameter in tomllib.loads(Path(family).read_text())["params"].items()}
    rng, end = random.Random(seed), spent() + seconds
    tried: list[tuple[float, dict[str, Any]]] = []
    while spent() < end:
        params = {name: rng.choice(axis) for name, axis in axes.items()}
        tried.append((interest(binary, family, params, [*options, "--seed", str(seed)], longest), params))
    return max(tried, key=lambda pair: pair[0])[1]


def summary(row: list[float]) -> str:
    error = f", standard error {statistics.stdev(row) / len(row) ** 0.5:.3f}" if len(row) > 1 else ""
    return f"mean {statistics.mean(row):.3f}{error}"


def main(binary: str, family: str, screen: int, seeds: int, longest: int) -> None:
    scores: dict[str, list[float]] = {method: [] for method in ["invent", *SIZES]}
    for seed in range(1, seeds + 1):
        with tempfile.TemporaryDirectory() as folder:
            began = spent()
            required = [f"--require=moves<={longest}"] if longest < CAP else []
            found = run(binary, "invent", family, f"--screen={screen}", f"--seed={seed}", *required, "--output", folder)
            seconds = spent() - began
        picks = [
            found["variants"][0]["params"],
            *(random_search(binary, family, it, seconds, seed, longest) for it in SIZES.values()),
        ]
        for method, pick in zip(scores, picks, strict=True):
            scores[method].append(interest(binary, family, pick, JUDGE, longest))
        judged = ", ".join(f"{method} {row[-1]:.3f}" for method, row in scores.items())
        print(f"seed {seed}, {seconds:.0f} s of processor each: {judged}", flush=True)
    for method, row in scores.items():
        print(f"{method}: {summary(row)}")
    for method in SIZES:
        leads = [ours - theirs for ours, theirs in zip(scores["invent"], scores[method], strict=True)]
        print(f"invent over {method}: {summary(leads)}, ahead on {sum(lead > 0 for lead in leads)} of {seeds} seeds")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", help="a file whose parameters are switches, choices and ranges of whole numbers")
    parser.add_argument("--gamelab", default="gamelab")
    parser.add_argument("--screen", type=int, default=250)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--iterations", type=int, default=256, help="of the players in every method, and in the judge")
    parser.add_argument("--longest", type=int, default=CAP, help="the most moves that a game may last on average")
    given = parser.parse_args()
    COMMON.append(f"--iterations={given.iterations}")
    main(given.gamelab, given.family, given.screen, given.seeds, given.longest)
