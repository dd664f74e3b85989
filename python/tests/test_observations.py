import numpy as np
import pytest

from gamelab import Game, VectorEnv
from gamelab.pettingzoo import env


def planes_after(game, actions, seat):
    """Each plane by its name. Both kinds of environment must agree."""
    table, many = env(game), VectorEnv(game, 1)
    table.reset(seed=1)
    for name in actions.split():
        table.step(table.actions.index(name))
        many.step([many.actions.index(name)])
    seen = table.observe(f"player_{seat}")["observation"]
    assert seen.dtype == np.float32 and np.array_equal(seen, many.observe(seat)[0]) and table.planes == many.planes
    return dict(zip(table.planes, np.moveaxis(seen, -1, 0), strict=True))


def marked(game, plane):
    assert np.count_nonzero(plane) == sum(plane[place] != 0 for place in game.cells.values())
    return {name: plane[place] for name, place in game.cells.items() if plane[place]}


def test_a_set_of_pits_marks_its_cells():
    game = Game.from_text("""board = 'pits(6)'
setup = 'stock(my_side, 4)'
variables.last = 'none'
moves.sowing = 'pick pit in my_side & stocked; last = pit; let end = sow(pit, along: ring - pit)'
outcome.end = 'draw if stuck'""")
    planes = planes_after(game, "3", 1)
    assert list(planes) == ["seeds", "cells", "own colour", "picks", "announced", "last"]
    assert marked(game, planes["last"]) == {"3": 1}
    assert planes["seeds"].tolist() == [[0, 4, 4, 4, 4, 4, 5, 0], [0, 4, 4, 0, 5, 5, 5, 0]]


@pytest.mark.parametrize("point", ["inf", "nan", "none", "p1"])
def test_every_kind_of_variable_on_a_drawn_board(point):
    game = Game.from_text(f"""players = ['white', 'black']
board = {{ lines = ['p q {point}'], points = {{ p = [0, 0], q = [1, 0], {point} = [2, 1] }} }}
variables = {{ visited = {{ each = 'p - p' }}, share = 0.5, seen = false, hand = {{ white = 2, black = -7 }} }}
counters.age = 0
moves.put = 'pick it in empty; place it; visited = visited | it; share = share / 4; seen = true; age = age + 3'
outcome.end = 'draw if full'""")
    assert not planes_after(game, "", 0)["seen"].any()
    for seat in 0, 1:
        planes = planes_after(game, point, seat)
        assert list(planes)[6:] == list(game.start().variables)
        assert marked(game, planes["white.visited"]) == {point: 1} and not planes["black.visited"].any()
        assert marked(game, planes["opposing pieces" if seat else "own pieces"]) == {point: 1}
        constants = {"share": 0.125, "seen": 1, "white.hand": 2, "black.hand": -7, "age": 3, "own colour": seat}
        assert all((planes[name] == value).all() for name, value in constants.items())


def test_a_number_that_is_picked_marks_no_pit_of_that_name():
    game = Game.from_text("""board = 'pits(3)'
moves.give = 'pick number in 1..2; pick pit in ring; pick more in ring; require number > 0'
outcome.end = 'draw if moves_made > 3'""")
    table = env(game)
    table.reset()
    table.step(table.actions.index("2", len(game.cells)))
    table.step(table.actions.index("5"))
    assert marked(game, table.observe("player_0")["observation"][..., table.planes.index("picks")]) == {"5": 2}


def test_each_seat_sees_only_its_own_picks_and_announcements():
    game = Game("synchex_lv2")
    first, second = (planes_after(game, "a1 b2 c3", seat) for seat in (0, 1))
    assert marked(game, first["announced"]) == {"a1": 1, "b2": 2} and marked(game, second["announced"]) == {"c3": 1}
    chess = Game("chess")
    white, black = (planes_after(chess, "e2", seat) for seat in (0, 1))
    assert marked(chess, white["picks"]) == {"e2": 1} and not black["picks"].any()
