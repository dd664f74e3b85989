"""What later releases must keep: public names, and the pickles of version 1, which must never be made again."""

import pickle
from pathlib import Path

import pytest

import gamelab
from gamelab import Game, GamelabError, _pickling


@pytest.fixture(scope="module")
def stored():
    return pickle.loads((Path(__file__).parent / "version-1.pickle").read_bytes())


def test_only_the_listed_names_are_public():
    assert {name for name in dir(gamelab) if not name.startswith("_")} - {"pettingzoo"} == set(gamelab.__all__)


def test_games_and_positions_of_version_1_open(stored):
    assert (stored["game"].params, stored["game"].max_moves) == ({"size": 3, "swap": True}, 50)
    assert stored["ko"].history == ["a1"] and "b1" not in stored["ko"].legal_moves()
    assert stored["conflict"].chance_outcomes() == {"?both": 0.5, "?black": 0.25, "?white": 0.25}
    assert (stored["error"].problems[0].file, stored["error"].problems[0].line) == ("mine.toml", 2)


def test_results_of_version_1_open_and_draw(stored, tmp_path):
    assert stored["evaluation"]["method"]["games"] == 6 and "U(%)" in repr(stored["evaluation"])
    assert stored["comparison"].to_frame()["variant"].tolist() == ["hex size=2", "hex size=3"]
    for kind in ("evaluation", "comparison", "invention"):
        assert "Measured by gamelab 0.1.0." in stored[kind].to_html()
    best = stored["invention"]["labels"][0]
    assert tmp_path / f"{best}.toml" in stored["invention"].save(tmp_path)
    assert Game(tmp_path / f"{best}.toml").params["size"] == 3
    assert sum(stored["match"]["wins"]) == 10 and len(stored["match"].to_frame()) == 2
    assert (stored["solution"]["value"], stored["solution"]["best"]) == (1, ["b1", "a2"])
    assert (stored["entropy"]["games"], stored["entropy"]["moves"]) == (1, 2)


def test_a_later_pickle_is_refused(stored, monkeypatch):
    monkeypatch.setattr(_pickling, "VERSION", 2)
    later = [pickle.dumps(value) for kind, value in stored.items() if kind != "error"]
    monkeypatch.undo()
    for one in later:
        with pytest.raises(GamelabError, match="has version 2, and this gamelab reads up to 1"):
            pickle.loads(one)
