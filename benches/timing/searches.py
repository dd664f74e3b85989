"""Tables of alpha-beta and MCTS, from each game's start."""

from . import openspiel
from .lab import Lab, Timer
from .rounds import Rate, median, over, ranged, table

NODES = {"connect4": 1_000_000, "kalah": 300_000, "go": 300_000, "draughts": 300_000, "chess": 150_000}
SIMULATED = {"connect4": "connect_four", "hex": "hex(num_rows=11,num_cols=11)"}


def searching(binary: str, game: str, unit: str, budget: int) -> Rate:
    """`nodes` or `iterations` for each CPU second."""
    command = [binary, "search", game, f"--{unit}"]
    timer = Timer(*command, "1")

    def rate() -> float:
        found, seconds = timer(*command, str(budget))
        return float(found[unit] / seconds)

    return rate


def alphabeta(lab: Lab, before: str) -> str:
    rows = []
    for game, nodes in NODES.items():
        now, then = lab.in_turn(*(searching(it, game, "nodes", lab.scaled(nodes)) for it in (lab.binary, before)))
        costs = (median([1e6 / rate for rate in sample]) for sample in (now, then))
        rows.append([game, f"{lab.scaled(nodes):,}", *costs, ranged(over(then, now))])
    return table(["Game", "Nodes", "µs a node", "The other binary's", "Cost over the other's"], rows)


def mcts(lab: Lab) -> str:
    rows, budget = [], lab.scaled(10_000)
    for game, name in SIMULATED.items():
        ours, theirs = lab.in_turn(
            searching(lab.binary, game, "iterations", budget), openspiel.simulations(name, budget)
        )
        rows.append([game, f"{budget:,}", median(ours), median(theirs), ranged(over(ours, theirs))])
    return table(["Game", "Simulations", "Simulations/s", "OpenSpiel's", "Over OpenSpiel"], rows)
