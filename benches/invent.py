#!/usr/bin/env python3
"""`gamelab invent` beside random search with the same screen and processor time. Needs `cargo build --release`.

Random search draws variants, drops those that fail `invent`'s screen of random games, gives each of the others the
evaluation of `invent`'s heat, and picks the highest interest. It gets all the time that `invent` took, that of the
confirmations included. Each pick is then judged by `eval` on a seed that neither has used. No pick counts as 0.
"""

import argparse
import random
import statistics
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from expert import run

COMMON = ["--max-moves", "400"]
SCREEN = ["--players", "random", "--games", "64", "--rollouts", "0", "--metrics", "outcomes,length,branching"]
HEAT = 0.1
FRESH_SEED = "1000000"


def values(parameter: dict[str, Any]) -> list[Any]:
    if "range" in parameter:
        return list(range(parameter["range"][0], parameter["range"][1] + 1, parameter.get("step", 1)))
    return list(parameter.get("choices", [False, True]))


def evaluate(binary: str, family: str, params: dict[str, Any], options: list[str]) -> tuple[dict[str, Any], float]:
    return run(
        [binary, "eval", family, *(f"--set={name}={value}" for name, value in params.items()), *options, *COMMON]
    )


def interest(found: dict[str, Any]) -> float:
    return float(found["interest"]["mean"]) if found["interest"] else 0.0


def is_sound(found: dict[str, Any]) -> bool:
    limits = {"unfinished": 0.1, "draw": 0.9, "first": 0.7, "second": 0.7}
    return bool(
        all(found["outcomes"][name]["low"] <= limit for name, limit in limits.items())
        and found["length"]["moves"]["high"] >= 6
        and found["branching"]["real_choice"]["high"] >= 0.4
    )


def random_search(binary: str, family: str, effort: float, seconds: float, seed: int) -> dict[str, Any] | None:
    axes = {name: values(parameter) for name, parameter in tomllib.loads(Path(family).read_text())["params"].items()}
    rng, options = random.Random(seed), ["--metrics", "interest", f"--effort={HEAT * effort}", f"--seed={seed}"]
    tried: list[tuple[float, dict[str, Any]]] = []
    while seconds > 0:
        params = {name: rng.choice(axis) for name, axis in axes.items()}
        found, spent = evaluate(binary, family, params, SCREEN)
        seconds -= spent
        if is_sound(found):
            found, spent = evaluate(binary, family, params, options)
            seconds -= spent
            tried.append((interest(found), params))
    return max(tried, key=lambda pair: pair[0])[1] if tried else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", help="a file whose parameters are switches, choices and ranges of whole numbers")
    parser.add_argument("--gamelab", default="target/release/gamelab", help="the binary to measure")
    parser.add_argument("--effort", type=float, default=1.0, help="of both searches and of the judge")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    given = parser.parse_args()
    judge, leads = ["--metrics", "interest", f"--effort={given.effort}", "--seed", FRESH_SEED], []
    for seed in given.seeds:
        with tempfile.TemporaryDirectory() as folder:
            search = [f"--effort={given.effort}", f"--seed={seed}", "--keep", "1", "--output", folder]
            found, seconds = run([given.gamelab, "invent", given.family, *search], check=False)
        picks = {
            "invent": found["variants"][0]["params"] if found["variants"] else None,
            "random": random_search(given.gamelab, given.family, given.effort, seconds, seed),
        }
        scores = [interest(evaluate(given.gamelab, given.family, it, judge)[0]) if it else 0.0 for it in picks.values()]
        leads.append(scores[0] - scores[1])
        print(f"seed {seed}, {seconds:.0f} CPU-seconds each, {len(found['unconfirmed'])} finalists not confirmed")
        for (method, pick), score in zip(picks.items(), scores, strict=True):
            print(f"  {method}: {score:.3f} {pick}", flush=True)
    error = f", standard error {statistics.stdev(leads) / len(leads) ** 0.5:.3f}" if len(leads) > 1 else ""
    print(f"invent leads by {statistics.mean(leads):.3f}{error}, and on {sum(it > 0 for it in leads)} of {len(leads)}")


if __name__ == "__main__":
    main()
