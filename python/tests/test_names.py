"""Every move that is listed reads back as that move, whatever has been listed before."""

import gc
import random

import pytest

from gamelab import DescriptionError, Game

# Each board with a few of its cells whose names are awkward.
BOARDS = [
    ("'pits(6)'", "ring & first(all) | shift(first(all), around) | shift(first(all), clockwise, times: 2)"),
    ("'square(25, 12)'", "a1 | a11 | a12 | x1 | x2"),
    ("'square(12, 1)'", "column([1, 2, 11, 12])"),
    (
        "{ lines = ['q x xx', 'swap Go'], points = { q = [0,0], x = [1,0], xx = [2,0], swap = [1,1], Go = [2,1] } }",
        "all",
    ),
]
RULES = ["go", "Go", "a1", "q", "Swap", "x"]
PICKS = [
    "pick it in few",
    "pick it in few",
    "pick it in [1, 2, 11, 12]",
    "pick it in [-1, 1, -12]",
    "pick it in [queen, bishop]",
    "if turns % 2 == 0 { pick it in few } else { pick it in 1..2 }",
    "pick it in 1..2; if it == 1 { pick more in [2, 12] }",
]


def description(rng):
    """A game in which the rules that are open, and what they pick from, change from move to move."""
    board, few = rng.choice(BOARDS)
    lines = [f"board = {board}", f"define.few = '{few}'", "pieces = { queen = 'Q', bishop = 'B' }"]
    lines += ["variables.turns = 0", "outcome.end = 'draw if moves_made > 8 or stuck'"]
    for number, name in enumerate(rng.sample(RULES, rng.randint(1, 3))):
        guard = rng.choice(["", f"require turns % 3 != {number}; "])
        picks = "".join(f"{rng.choice(PICKS)}; " for _ in range(rng.randrange(3)))
        lines.append(f"moves.{name} = '{guard}{picks}turns = (2 * turns + {number} + 1) % 7'")
        join, cells = rng.choice(["-", "x", "", ""]), rng.choice(["name", "name", "column"])
        lines.append(f"notation.{name} = {{ join = '{join}', cells = '{cells}' }}")
    return "\n".join([*lines, rng.choice(["", "turn.swap = true", "turn.order = 'simultaneous'"])])


def test_listed_moves_read_back_in_random_games_with_awkward_names():
    rng, checked, in_full = random.Random(14), 0, 0
    for _ in range(60):
        text = description(rng)
        position, unlisted = Game.from_text(text).start(), Game.from_text(text)
        while position.moves_made < 5 and not position.is_over:
            if position.node == "chance":
                position.play(rng.choice(list(position.chance_outcomes())))
                continue
            lists = [position.legal_moves(seat) for seat in (0, 1)]
            assert all(len(set(names)) == len(names) for names in lists), text
            pairs = zip(*(rng.sample(names, len(names)) for names in lists), strict=False)
            steps = ["/".join(pair) for pair in pairs] if position.node == "joint" else lists[position.to_move]
            for step in rng.sample(steps, min(len(steps), 8)):
                # Straight from its listing, by a name that is known, and by parsing. `history` names the move anew.
                listed, known, parsed = position.copy(), position.copy(), unlisted.position(position.text)
                listed.legal_moves(position.to_move or 0)
                for one in listed, known, parsed:
                    one.play(step)
                    assert (one.history[-1], one.text) == (step, listed.text), text
                checked, in_full = checked + 1, in_full + (":" in step)
            position.play(rng.choice(steps))
    assert checked > 500 and in_full > 100


@pytest.mark.parametrize(
    "rules",
    [
        "moves.mark = 'pick cell in empty; place cell; n = n * n'",
        "turn.after = 'n = n * n'",
        "turn.start = 'if moves_made > 0 { n = n * n }'",
        "outcome.end = 'win if moves_made > 1 and n * n * n * n > 5; draw if full'",
    ],
)
@pytest.mark.parametrize("way", ["listed", "known", "parsed"])
def test_a_fault_is_raised_by_the_step_that_causes_it_and_changes_nothing(rules, way):
    position = Game.from_text(f"extends = 'tictactoe'\nvariables.n = 99999\n{rules}").start()
    if way == "known":
        position.legal_moves()
    position.play("a1")
    before = position.copy()
    for _ in range(2):
        if way == "listed":
            assert "b2" in position.legal_moves()
        with pytest.raises(DescriptionError, match="past the limit of 64 bits"):
            position.play("b2")
        assert position == before and position.history == ["a1"]


def test_moves_can_be_listed_by_code_that_the_collector_runs():
    position, found, thresholds = Game("tictactoe").start(), [], gc.get_threshold()
    gc.callbacks.append(lambda *_: found.append(position.legal_moves()))
    gc.set_threshold(1)
    try:
        kept = [position.legal_moves() for _ in range(200)]
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.pop()
    assert found and all(names == position.legal_moves() for names in found + kept)
