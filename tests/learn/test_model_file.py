from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from playproof.base.errors import InputError
from playproof.learn import model_file
from playproof.learn.model_file import Model, load_model, save_model

WEIGHTS = np.arange(6, dtype=np.float32).reshape(2, 3).T
MODEL = Model(
    game="nim", kind="dense", params={"w": WEIGHTS}, vocabulary={"moves": ["一", "two"]}, data={"rows": np.int64(3)}
)


@pytest.fixture
def path(tmp_path):
    save_model(MODEL, tmp_path / "模型 1.model")
    return tmp_path / "模型 1.model"


def test_a_saved_model_and_one_of_version_1_load_unchanged(path):
    for model in (load_model(path, "nim"), load_model(Path(__file__).with_name("version-1.model"), "nim")):
        assert model.params["w"].tolist() == [[0, 3], [1, 4], [2, 5]]
        assert replace(model, params={}) == replace(MODEL, params={})


def test_another_game_and_newer_versions_are_refused(path, monkeypatch):
    with pytest.raises(InputError, match="for nim, not roulette"):
        load_model(path, "roulette")
    with pytest.raises(InputError, match="rules version 1"):
        load_model(path, "nim", rules_version=0)
    monkeypatch.setattr(model_file, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="model format version 1"):
        load_model(path, "nim")


def test_a_file_cut_anywhere_is_refused(path):
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="cut short"):
            load_model(path, "nim")


def test_nan_weights_are_refused(path):
    path.write_bytes(path.read_bytes()[:-4] + np.float32("nan").tobytes())
    with pytest.raises(InputError, match="NaN"):
        load_model(path, "nim")


@pytest.mark.parametrize("text", [None, "[]", '{"format_version": 1}', "[" * 100_000], ids=range(4))
def test_foreign_safetensors_are_refused(path, text):
    save_file({"w": np.zeros(1)}, path, text and {"playproof": text})
    with pytest.raises(InputError, match="not a playproof model"):
        load_model(path, "nim")
