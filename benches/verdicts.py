#!/usr/bin/env python3
"""What `gamelab eval` says of some games, as a table. Needs `cargo build --release`."""

import argparse
from pathlib import Path
from typing import Any

from expert import run

GAMES = [
    "reversi",
    "breakthrough",
    "hex:swap=true",
    "y:swap=true",
    "hex:size=7:swap=true",
    "hex:size=7",
    "gomoku:size=11",
    "connect4",
    "kalah",
    "go:size=5",
    "domineering:columns=5:rows=5",
    "connect4:columns=5:rows=5",
    "connect4:columns=6:rows=4",
]


def row(rules: str, found: dict[str, Any]) -> str:
    first, interest, proof = found["outcomes"]["first"], found["interest"], found["proof"]
    cells = [
        " ".join([Path(rules.split(":")[0]).stem, *rules.split(":")[1:]]),
        f"{first['mean']:.0%} ({100 * first['low']:.0f} to {100 * first['high']:.0f})",
        f"{interest['mean']:.2f} ({interest['low']:.2f} to {interest['high']:.2f})",
        f"{proof['low']:g}" + (f" to {proof['high']:g}" if proof["low"] < proof["high"] else "") if proof else "",
        ", ".join(f"`{it['kind']}`" for it in found["verdict"] if it["problem"]),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=GAMES, help="games, with settings as in hex:size=7")
    parser.add_argument("--gamelab", default="target/release/gamelab", help="the binary to measure")
    parser.add_argument("--effort", default="1")
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    print("| Game | First seat wins | `interest` | Proved | Problems in the verdict |\n|---|--:|--:|--:|---|")
    for rules in options.rules:
        name, *settings = rules.split(":")
        game = [name, *(word for setting in settings for word in ("--set", setting))]
        found, _ = run([options.gamelab, "eval", *game, "--effort", options.effort, "--seed", options.seed])
        print(row(rules, found), flush=True)


if __name__ == "__main__":
    main()
