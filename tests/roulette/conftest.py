import numpy as np
import pytest

from playproof.roulette.layouts import EUROPEAN
from playproof.roulette.logs import read_log
from playproof.roulette.spins import Spins


@pytest.fixture(scope="session")
def spins_of():
    """Spins from numbers, with `|` before a spin that follows a break."""

    def build(text, layout=EUROPEAN):
        words = ("|" + text).split()
        pockets = [layout.pockets[word.lstrip("|")] for word in words]
        return Spins(layout, np.array(pockets), np.array([word[0] == "|" for word in words]))

    return build


@pytest.fixture(scope="session")
def study_spins(shared):
    return read_log(shared / "roulette/spins/dqn-study-100k.txt").spins
