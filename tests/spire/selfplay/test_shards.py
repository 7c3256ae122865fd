from dataclasses import replace

import numpy as np
import pytest

from playproof.base.errors import InputError
from playproof.spire.models.run_model import tokens
from playproof.spire.selfplay.shards import NONE, load_shard, save_shard
from playproof.spire.selfplay.window import Window
from tests.spire.run.playing import new_run
from tests.spire.selfplay.made_up import TINY, described, first_floor, rewritten


@pytest.fixture
def saved(tmp_path):
    save_shard(first_floor(new_run(), hp=31), tmp_path / "a.shard")
    return tmp_path / "a.shard"


def weights_in(shard):
    return {tokens.NAMES[token]: weight for token, weight in zip(shard.tokens, shard.weights, strict=True) if weight}


def test_a_shard_is_read_as_it_was_written(saved):
    np.testing.assert_equal(vars(load_shard(saved)), vars(first_floor(new_run(), hp=31)))


def test_tokens_are_read_by_name_and_those_that_are_gone_weigh_nothing(saved, tmp_path):
    def rename(description):
        names = {"card:Strike_G": "card:Dash", "card:Defend_G": "card:Retired"}
        description["tokens"] = [names.get(name, name) for name in description["tokens"]]
        description["encounters"] = ["Retired"] * len(description["encounters"])

    shard = load_shard(rewritten(saved, tmp_path / "b.shard", described(rename)))
    cards = {name: weight for name, weight in weights_in(shard).items() if name.startswith("card:")}
    assert (cards, shard.encounter) == ({"card:Dash": 5, "card:Survivor": 1, "card:Neutralize": 1}, [NONE])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"step.npy": None}, "damaged.*goes on without it"),
        ({"tokens.npy": lambda content: content[:-2]}, "damaged"),
        (described(lambda description: description.update(tokens=[])), "damaged"),
        (described(lambda description: description.update(format_version=99)), "shard format version 99"),
    ],
)
def test_a_damaged_or_newer_shard_is_refused(saved, tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        load_shard(rewritten(saved, tmp_path / "b.shard", changes))


@pytest.fixture
def window(tmp_path):
    """Of 21 shards, each of which has its number for gold. The newest and the ten before it are trained on."""
    window = Window(tmp_path / "a.model", replace(TINY, smallest_window=2, window_share=0.5, replayed_shards=3))
    for number in range(21):
        window.write(number, first_floor(new_run(gold=number)))
    return window


def drawn(window, seed, runs=0):
    return window.sample(20, runs, np.random.default_rng(seed)).vitals[:, 2].tolist()


def test_a_sample_is_the_newest_shard_and_a_few_others_of_the_window(window):
    samples = [drawn(window, seed) for seed in range(20)]
    assert {(sample[0], len(set(sample))) for sample in samples} == {(20, 4)}
    assert set().union(*samples) == set(range(10, 21))


def test_a_model_of_many_runs_replays_fewer_shards(window):
    assert [len(drawn(window, 0, runs)) for runs in (59_999, 60_000)] == [1 + 3, 1 + 2]


def test_shards_that_have_left_the_window_are_deleted_and_missing_ones_are_done_without(window, tmp_path):
    paths = sorted((tmp_path / "a.model.shards").iterdir())
    for number in (5, *range(11, 21)):
        paths[number].unlink()
    window.tidy(20)
    assert (list((tmp_path / "a.model.shards").iterdir()), drawn(window, 0)) == ([paths[10]], [10])
