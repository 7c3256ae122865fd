"""The run model's network, from the sums of its tokens' rows on. It is trained with JAX and played with NumPy.

A trunk turns the deck and relics into strengths. One head predicts from them how the next fight goes, which a run
teaches some 25 times. The other adds the context, the route and that head's forecasts of the foes ahead, and gives the
odds of passing each stage.
"""

from types import ModuleType

import numpy as np

from playproof.learn.dense import Array, Params
from playproof.spire.models.run_model import foes, routes, tokens
from playproof.spire.models.run_model.position import BOSS_STEPS, KEYED_STAGE, SECOND_BOSS_STEP, STAGE_ENDS

SHARES, TRUNK, OWN = 48, 128, 16
"""Columns of a holding's row: the trunk's, of which the first count by their share of the deck, and a few more that
bypass it, for what a card or relic does outside fights."""
STRENGTHS = 24
VALUE, FIGHT = 96, 64  # the heads' widths, and the columns of a context token's row
HOLDING, CONTEXT = TRUNK + OWN, VALUE + FIGHT
STAGES = len(STAGE_ENDS)
HP, MAX_HP, GOLD, DECK_SIZE = range(4)  # the columns of `vitals`
DEATH, HP_LOST, POTIONS_USED, TURNS, MONSTERS_LEFT = range(5)  # the fight head's outputs
LOSS_OFFSET = 8  # the HP lost is `LOSS_OFFSET * expm1(output)`, so that a fight can end with a gain

PARTS = "trunk", "value", "fight"

_HIDDEN = {"trunk": 160, "value": 96, "fight": 96}
_WIDTHS = {"trunk": TRUNK, "value": VALUE, "fight": FIGHT}
_VITALS, _FIGHT_VITALS = 11, 7
_USUAL_DECK = 22
_HEALTHY = 0.8  # the share of its max HP with which a run is taken to meet the far boss
_OUTLOOK = 6  # numbers for each foe: the fight head's outputs, and one that follows the chance of death
_HALVES = "gates", "values"
_DOORS = np.where(np.isin(STAGE_ENDS, [*BOSS_STEPS, SECOND_BOSS_STEP]), STAGE_ENDS, -1)  # each boss stage's step
_LOCKED_OUT = 12 * np.eye(STAGES, dtype=np.float32)[KEYED_STAGE]  # off the log odds, once a key is out of reach


def init_params(rng: np.random.Generator) -> Params:
    """With no residual block yet. Each token's row is 0, so that a rare one does nothing until it is learnt."""

    def drawn(scale: float, *shape: int) -> Array:
        return rng.normal(0, scale, shape).astype(np.float32)

    return {
        "holdings": drawn(0, tokens.HOLDINGS, HOLDING),
        "context": drawn(0, len(tokens.NAMES) - tokens.HOLDINGS, CONTEXT),
        "encounters": drawn(0.2, len(tokens.ENCOUNTER), FIGHT),
        "routes": drawn(0.04, len(routes.NAMES), VALUE),
        "trunk.size": drawn(0.2, TRUNK),
        "trunk.strengths": drawn(0.08, TRUNK, STRENGTHS),
        "value.strengths": drawn(0.05, STRENGTHS + OWN, VALUE),
        "value.vitals": drawn(0.15, _VITALS, VALUE),
        "value.out": drawn(0.03, VALUE, STAGES),
        "value.bias": np.ones(STAGES, np.float32),
        "fight.strengths": drawn(0.15, STRENGTHS, FIGHT),
        "fight.vitals": drawn(0.15, _FIGHT_VITALS, FIGHT),
        "fight.burning": drawn(0.1, FIGHT),
        "fight.out": drawn(0.03, FIGHT, 5),
        "fight.bias": np.array([-3, 0.7, -1.2, 1.3, -1], np.float32),
    }


def new_block(part: str, number: int, rng: np.random.Generator) -> Params:
    """A residual block for `part`, which changes no output until it is trained."""
    width, hidden = _WIDTHS[part], _HIDDEN[part]
    block = {f"{part}.{number}.out": np.zeros((hidden, width), np.float32)}
    for half in _HALVES:
        block[f"{part}.{number}.{half}"] = rng.normal(0, width**-0.5, (width, hidden)).astype(np.float32)
        block[f"{part}.{number}.{half}_bias"] = rng.normal(0, 0.2, hidden).astype(np.float32)
    return block


def new_outlook() -> Params:
    """The weights by which the value head reads the fight head. They change no output until they are trained."""
    return {
        "value.outlook": np.zeros((_OUTLOOK * foes.COUNT, VALUE), np.float32),
        "value.dangers": np.zeros((VALUE, foes.COUNT * STAGES), np.float32),
    }


def block_count(params: Params, part: str) -> int:
    return sum(name.startswith(f"{part}.") and name.endswith(".gates") for name in params)


def strengths(params: Params, holdings: Array, vitals: Array, xp: ModuleType = np) -> Array:
    """[positions, STRENGTHS]"""
    scale = _USUAL_DECK / xp.maximum(vitals[:, DECK_SIZE, None], 5)
    summed = xp.concatenate([holdings[:, :SHARES] * scale, holdings[:, SHARES:TRUNK]], axis=1)
    return _blocks(params, "trunk", summed - xp.log(scale) * params["trunk.size"], xp) @ params["trunk.strengths"]


def before_route(
    params: Params, strength: Array, holdings: Array, context: Array, vitals: Array, xp: ModuleType = np
) -> Array:
    """[positions, VALUE]: the part of the value head's input that all the exits of a room share."""
    held = xp.concatenate([strength, holdings[:, TRUNK:]], axis=1)
    return held @ params["value.strengths"] + context[:, :VALUE] + _scaled(vitals, xp) @ params["value.vitals"]


def outlook(params: Params, strength: Array, context: Array, vitals: Array, ahead: Array, xp: ModuleType = np) -> Array:
    """[positions, 5 * foes.COUNT]: the fight head's outputs for each foe `ahead`, less its bias, with deaths first.

    A network that has not yet grown the weights to read it gets no columns.
    """
    if "value.outlook" not in params:
        return strength[:, :0]
    healthy = xp.concatenate([_HEALTHY * vitals[:, MAX_HP, None], vitals[:, MAX_HP:]], axis=1)
    now, later = (_scaled(one, xp)[:, :_FIGHT_VITALS] @ params["fight.vitals"] for one in (vitals, healthy))
    inputs = (strength @ params["fight.strengths"] + context[:, VALUE:])[:, None] + xp.stack([now, now, later], axis=1)
    inputs += (foes.MIXTURES @ params["encounters"])[ahead]
    outputs = _blocks(params, "fight", inputs.reshape(-1, FIGHT), xp) @ params["fight.out"]
    return outputs.reshape(len(strength), foes.COUNT, -1).swapaxes(1, 2).reshape(len(strength), -1)


def stage_logits(
    params: Params, inputs: Array, outlook: Array, step: Array, locked_out: Array, xp: ModuleType = np
) -> Array:
    """[positions, STAGES]: the log odds of passing each stage, for a run that gets there.

    The last layer also says how much the danger of each foe counts for each stage. At a boss's door the stage is that
    one fight, which the fight head forecasts better than the value head can learn to.
    """
    if not outlook.shape[1]:
        logits = _blocks(params, "value", inputs, xp) @ params["value.out"] + params["value.bias"]
    else:
        squashed = 4 * xp.tanh(outlook / 8)
        dangers = squashed[:, : foes.COUNT]
        inputs = inputs + xp.concatenate([squashed, 1 + xp.tanh(dangers - 1)], axis=1) @ params["value.outlook"]
        hidden = _blocks(params, "value", inputs, xp)
        shares = (hidden @ params["value.dangers"]).reshape(-1, foes.COUNT, STAGES)
        logits = hidden @ params["value.out"] + (shares * dangers[:, :, None]).sum(axis=1) + params["value.bias"]
        logits = xp.where(step[:, None] == _DOORS, -outlook[:, foes.BOSS, None] - params["fight.bias"][DEATH], logits)
    return logits - locked_out[:, None] * _LOCKED_OUT


def fight_outputs(
    params: Params,
    strength: Array,
    context: Array,
    vitals: Array,
    foe: Array,
    burning: Array,
    xp: ModuleType = np,
) -> Array:
    """[positions, 5]: log odds for `DEATH` and for the share of `MONSTERS_LEFT` after one, and logarithms otherwise."""
    inputs = strength @ params["fight.strengths"] + context[:, VALUE:]
    inputs += (foes.MIXTURES @ params["encounters"])[foe]
    inputs += _scaled(vitals, xp)[:, :_FIGHT_VITALS] @ params["fight.vitals"]
    inputs += burning[:, None] * params["fight.burning"]
    return _blocks(params, "fight", inputs, xp) @ params["fight.out"] + params["fight.bias"]


def _blocks(params: Params, part: str, x: Array, xp: ModuleType) -> Array:
    """Each hidden unit is a product of two sums, as the worth of two cards that go together is."""
    number = 0
    while (name := f"{part}.{number}.") + "out" in params:
        gates, values = (x @ params[name + half] + params[f"{name}{half}_bias"] for half in _HALVES)
        x = x + (xp.maximum(gates, 0) * xp.tanh(values)) @ params[name + "out"]
        number += 1
    return x


def _scaled(vitals: Array, xp: ModuleType) -> Array:
    hp, max_hp = xp.clip(vitals[:, HP], 1, 200), xp.clip(vitals[:, MAX_HP], 1, 200)
    gold = xp.clip(vitals[:, GOLD], 0, 1500)
    health = [hp / 25 - 2, xp.log((hp + 4) / 50) * 1.5, xp.exp(-hp / 15) * 3, 3 * hp / max_hp - 2, max_hp / 20 - 3.5]
    health += [(max_hp - hp) / 25 - 1, xp.exp((hp - max_hp) / 12)]
    wealth = [xp.sqrt(gold + 30) / 5 - 2.5, xp.minimum(gold, 350) / 120 - 1, xp.tanh((gold - 90) / 50)]
    return xp.stack([*health, *wealth, 2 * xp.log(xp.maximum(vitals[:, DECK_SIZE], 5) / _USUAL_DECK)], axis=1)
