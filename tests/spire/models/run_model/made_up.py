"""Run models that owe nothing to training."""

from functools import cache

import numpy as np

from playproof.spire.content.characters import Character
from playproof.spire.models.run_model import network, tokens
from playproof.spire.models.run_model.engine import RunModel, Training, run_model_of

LEVELS = {"ascension": (0, 20), "acts": (1, 4)}


def model_of(params):
    return RunModel(run_model_of(params, Training(dict.fromkeys(Character, 10**6), 10**7, 10**4), LEVELS))


@cache
def noisy(seed=0):
    """Every weight is random, so two positions that differ in anything are judged differently."""
    rng = np.random.default_rng(seed)
    params = network.init_params(rng)
    for part, number in (("trunk", 0), ("value", 0), ("value", 1), ("fight", 0)):
        params |= network.new_block(part, number, rng)
    params |= network.new_outlook()
    return model_of({name: array + rng.normal(0, 0.04, array.shape).astype("f") for name, array in params.items()})


def weighing(weights=(), hp=0.0, gold=0.0, routes=(), deaths=()):
    """The log odds of passing any stage are a sum: of `weights` by the names of tokens, and of so much for each HP,
    for each gold up to 350, and for each of the `routes` features. A fight costs nothing but for its chance of death.
    """
    params = {name: np.zeros_like(array) for name, array in network.init_params(np.random.default_rng(0)).items()}
    params["value.out"][0] = params["value.strengths"][network.STRENGTHS, 0] = 1
    params["value.vitals"][[0, 8], 0] = 25 * hp, 120 * gold
    params["value.bias"][:] = 50 * hp + 120 * gold
    for name, weight in dict(weights).items():
        token = tokens.NAMES.index(name)
        if token < tokens.HOLDINGS:
            params["holdings"][token, network.TRUNK] = weight
        else:
            params["context"][token - tokens.HOLDINGS, 0] = weight
    for name, weight in dict(routes).items():
        params["routes"][network.routes.NAMES.index(name), 0] = weight
    params["fight.out"][0, network.DEATH], params["encounters"][:, 0] = 1, -20
    for encounter, chance in dict(deaths).items():
        params["encounters"][tokens.ENCOUNTER[encounter], 0] = log_odds(chance)
    return model_of(params)


def log_odds(chance):
    return np.log(chance) - np.log1p(-np.array(chance))
