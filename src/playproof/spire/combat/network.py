"""The network that judges a fight: its weights, in NumPy or JAX and as the kernel's record."""

import functools
from typing import Any

import numpy as np

from playproof.spire.combat.kernel.evaluation import HIDDEN, WIDTH, Feature, Network
from playproof.spire.combat.rulebook import POTION_IDS, Records
from playproof.spire.content.cards.card import COMMON, RARE, UNCOMMON
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.vocabulary import Power

Params = dict[str, Any]

_POTION_WORTH = {COMMON: 8.0, UNCOMMON: 10.0, RARE: 13.0}  # in HP


def first_guess() -> Params:
    """Weights that know only that monsters should die: a place for learning to start."""
    embedding = np.zeros((Feature.COUNT, WIDTH), np.float32)
    embedding[Feature.MONSTER + 1, 0] = embedding[Feature.MONSTER + 3, 0] = 0.5
    embedding[Feature.KIND : Feature.MOVE, 0] = 0.1
    for power in (Power.WEAK, Power.VULNERABLE):
        embedding[Feature.MONSTER_POWER + power, 0] = -0.05
    embedding[Feature.PLAYER, 1] = 2.0
    embedding[Feature.PLAYER_POWER + Power.ARTIFACT : Feature.PLAYER_POWER + Power.ANGRY, 1] = -0.02
    embedding[Feature.PLAYER + 8 : Feature.PLAYER + 10, 1] = -0.2
    hidden = np.zeros((WIDTH, HIDDEN), np.float32)
    hidden[0, 0], hidden[1, 0] = 1.0, 0.1
    heads = np.zeros((HIDDEN, 2), np.float32)
    heads[0] = -0.3, -0.8
    return {
        "embedding": embedding,
        "hidden": hidden,
        "hidden_bias": np.zeros(HIDDEN, np.float32),
        "heads": heads,
        "heads_bias": np.array([5.0, 2.2], np.float32),
    }


def as_record(params: Params) -> Records:
    record = np.zeros(1, Network.dtype())
    network = record[0]
    network["embedding"]["units"], network["hidden"]["units"] = params["embedding"], params["hidden"]
    network["hidden_bias"]["units"] = params["hidden_bias"]
    network["survival"]["units"], network["keeping"]["units"] = params["heads"].T
    network["survival_bias"], network["keeping_bias"] = params["heads_bias"]
    network["every_unit"] = np.arange(WIDTH)
    worths = [20.0 if POTIONS[potion].revives_to[0] else _POTION_WORTH[POTIONS[potion].rarity] for potion in POTION_IDS]
    network["potion_worth"][: len(worths)] = worths
    return record


@functools.cache
def built_in() -> Records:
    return as_record(first_guess())
