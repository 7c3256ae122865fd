import json
import shutil
from pathlib import Path

import pytest

from playproof.base.errors import InputError
from playproof.judge import play_seeds

PLAYERS = {"halves": "v1", "thirds": "v1"}


class Game:
    def __init__(self, interrupted_at=None):
        self.played, self.interrupted_at = [], interrupted_at

    def __call__(self, name, block):
        if block.start == self.interrupted_at:
            raise KeyboardInterrupt
        self.played.append((name, block.start))
        return {"won": [seed % (2 if name == "halves" else 3) == 0 for seed in block]}


def play(game, save=None, players=PLAYERS, acts=1, **options):
    return play_seeds(game, players, range(7), block_size=3, jobs=1, save=save, settings={"acts": acts}, **options)


def test_the_file_lists_the_seeds_on_which_players_differed(tmp_path):
    play(Game(), tmp_path / "results.json")
    assert json.loads((tmp_path / "results.json").read_text())["differed"] == {"won": [2, 3, 4]}


def test_an_interrupted_run_resumes_to_the_same_result(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        play(Game(interrupted_at=6), tmp_path / "results.json")
    resumed = play(game := Game(), tmp_path / "results.json")
    assert game.played == [("halves", 6), ("thirds", 6)]
    assert (resumed.players, resumed.reused) == (play(Game()).players, 12)


def test_version_1_is_reused_except_for_a_player_that_changed(tmp_path):
    saved = Path(shutil.copy(Path(__file__).with_name("results-v1.json"), tmp_path))
    play(game := Game(), saved, PLAYERS | {"thirds": "v2"})
    assert {name for name, _ in game.played} == {"thirds"}


def test_play_stops_at_the_first_block_that_decides():
    assert play(Game(), until=lambda results: len(results.seeds) > 3).seeds == range(6)


def test_results_of_other_settings_are_refused(tmp_path):
    play(Game(), tmp_path / "results.json")
    with pytest.raises(InputError, match="played with acts 1, not 3"):
        play(Game(), tmp_path / "results.json", acts=3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": "playproof-results", "version": 2}', "format 2 is newer"), ("notes", "not a results")],
)
def test_another_file_is_refused_and_left_alone(tmp_path, text, cause):
    (path := tmp_path / "results.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        play(Game(), path)
    assert path.read_text() == text
