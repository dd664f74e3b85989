#!/usr/bin/env python3
"""Fits the weights of `appeal` to ratings of line games, and tests the fit on families of rules that it has not seen.

The ratings are a CSV file with the columns rows, cols, k1, k2, dirs1, dirs2, misere, open1, open2, kind and fun.
Needs NumPy and `cargo build --release`.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
TOWARD = {"all": "", "orthogonal": ", toward: orthogonal", "diagonal": ", toward: diagonal"}


def rules(row: dict[str, str]) -> str:
    """A row's game, as a game file."""
    lines = [f"line(mine, {row[f'k{seat}']}{TOWARD[row[f'dirs{seat}']]})" for seat in "12"]
    first, second = int(row["open1"]), int(row["open2"])
    inside_a_turn = [*range(1, first), *range(first + 1, first + second)]
    again = "".join(f"; if count(occupied) == {marks} {{ again }}" for marks in inside_a_turn)
    verdict = "lose" if row["misere"] == "1" else "win"
    return (
        f'board = "square({row["cols"]}, {row["rows"]})"\n'
        f'define.in_line = {{ black = "{lines[0]}", white = "{lines[1]}" }}\n'
        f'moves.mark = "pick cell in empty; place cell{again}"\n'
        f'outcome.end = "{verdict} if in_line; draw if full"\n'
    )


def measure(gamelab: str, row: dict[str, str], seed: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lines.toml"
        path.write_text(rules(row), encoding="utf-8")
        command = [gamelab, "eval", str(path), "--metrics", "appeal", "--seed", seed, "--format", "json"]
        result: dict[str, Any] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result


def predict(weights: Numbers, figures: Numbers) -> Numbers:
    """The formula of src/lab/metrics/appeal.rs."""
    (most, fading, drawn, uneven), (moves, undecided, advantage) = weights, figures.T
    length = 1 - np.exp(-np.maximum(moves - 2, 0.01) / fading)
    return np.asarray(most * length * (1 - drawn * undecided**1.5) * (1 - uneven * np.abs(advantage)))


def fit(figures: Numbers, ratings: Numbers) -> Numbers:
    """Least squares, by damped steps of Gauss and Newton's method."""
    weights = np.array([50.0, 5.0, 0.5, 0.5])
    for _ in range(200):
        predicted = predict(weights, figures)
        slopes = np.array([predict(weights + step, figures) - predicted for step in 1e-6 * np.eye(4)]).T / 1e-6
        weights += np.linalg.lstsq(slopes, ratings - predicted)[0] / 4
    return weights


def r_squared(predicted: Numbers, ratings: Numbers) -> str:
    """With a 95% interval, from games drawn again with replacement."""

    def of(games: NDArray[np.int64]) -> float:
        return float(1 - np.mean((predicted - ratings)[games] ** 2) / np.var(ratings[games]))

    count = len(ratings)
    low, high = np.quantile(
        [of(it) for it in np.random.default_rng(1).integers(count, size=(4000, count))], [0.025, 0.975]
    )
    return f"{of(np.arange(count)):.3f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, help="the CSV file")
    parser.add_argument("--gamelab", default="target/release/gamelab", help="the binary to measure")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    with options.ratings.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    results = [measure(options.gamelab, row, options.seed) for row in rows]
    figures = np.array([[it["novices"][key]["mean"] for key in ("moves", "undecided", "advantage")] for it in results])
    ratings, kinds = np.array([float(row["fun"]) for row in rows]), np.array([row["kind"] for row in rows])
    held_out = np.empty(len(rows))
    for kind in set(kinds):
        unseen = kinds == kind
        held_out[unseen] = predict(fit(figures[~unseen], ratings[~unseen]), figures[unseen])
    print("weights fitted to all games:", ", ".join(f"{weight:.3g}" for weight in fit(figures, ratings)))
    print(f"R² with each of {len(set(kinds))} families held out:", r_squared(held_out, ratings))
    print("R² of this binary's `appeal`:", r_squared(np.array([it["appeal"]["mean"] for it in results]), ratings))


if __name__ == "__main__":
    main()
