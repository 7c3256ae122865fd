"""The run-value network: how well a run will end, judged from what it holds as it leaves a floor.

A trunk sums up the deck and relics in a few strengths. It learns them by predicting what each fight costs,
which a run tells it some 25 times. The value, which a run tells it once, has then only to weigh those strengths.
"""

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import NamedTuple

import numpy as np

from playproof.learn import dense
from playproof.learn.dense import Array, Params
from playproof.spire.content.deck import DeckCard
from playproof.spire.picks.vocabulary import Vocabulary
from playproof.spire.situation import Situation

KIND = "run-value"
CARD_TRAITS, RELIC_TRAITS = "fixed.card_traits", "fixed.relic_traits"
ACT_FLOORS = 17
_WIDTH, _STRENGTHS, _VALUE_WIDTH = 64, 12, 32
_KNOTS = np.array([0, 8, 15, 17, 25, 32, 34, 42, 49, 51, 55], np.float32)
_BY_FLOOR = np.stack([np.interp(np.arange(_KNOTS[-1] + 1), _KNOTS, knot) for knot in np.eye(len(_KNOTS))], 1, dtype="f")
_VITALS = 6


class Position(NamedTuple):
    """A run as it leaves a floor. It holds nothing that a `Situation` does not."""

    deck: tuple[DeckCard, ...]
    relics: tuple[str, ...]
    floor: int
    hp: int
    max_hp: int
    gold: int
    boss: str | None
    ascension: int

    def settled(self) -> "Position":
        """After an act's boss, the run is as good as healed and at the foot of an act whose boss it does not know."""
        if self.floor not in (16, 17, 33, 34):
            return self
        hp = self.max_hp - (self.max_hp - self.hp) // 4 * (self.ascension >= 5)
        return self._replace(floor=ACT_FLOORS * round(self.floor / ACT_FLOORS), hp=hp, boss=None)


def positions_after(situation: Situation) -> list[Position]:
    """One for each of the options."""
    one, bowl = situation, 2 * situation.bowl
    now = Position(one.deck, one.relics, one.floor, one.hp, one.max_hp, one.gold, one.boss, one.ascension)
    skipped = now._replace(hp=now.hp + bowl, max_hp=now.max_hp + bowl)
    return [*(now._replace(deck=(*now.deck, card)) for card in one.cards), skipped]


def encode(positions: Sequence[Position], vocabulary: Vocabulary) -> dict[str, Array]:
    """Compact arrays with a row for each position. `cards` counts each column's plain and upgraded copies."""
    positions = [position.settled() for position in positions]
    cards = [card for position in positions for card in position.deck]
    owners = np.repeat(np.arange(len(positions)), [len(position.deck) for position in positions])
    upgraded = np.array([card.upgrades > 0 for card in cards], bool)
    cells = (owners * vocabulary.width + vocabulary.columns(cards)) * 2 + upgraded
    counts = np.bincount(cells, minlength=len(positions) * vocabulary.width * 2)
    return {
        "cards": np.minimum(counts, 255).astype(np.uint8).reshape(len(positions), -1),
        "relics": vocabulary.relic_flags([position.relics for position in positions]),
        "boss": np.array([[position.boss == boss for boss in vocabulary.bosses] for position in positions]),
        "floor": np.array([position.floor for position in positions], np.int32),
        "vitals": np.array([(position.hp, position.max_hp, position.gold) for position in positions], np.float32),
    }


def initial(card_traits: Array, relic_traits: Array, bosses: int, encounters: int, rng: np.random.Generator) -> Params:
    """Weights that belong to one card or relic start at zero, so that a rare one is judged by its traits."""

    def drawn(scale: float, *shape: int) -> Array:
        return rng.normal(0, scale, shape).astype(np.float32)

    cards, relics = len(card_traits), len(relic_traits)
    params = {
        CARD_TRAITS: card_traits,
        RELIC_TRAITS: relic_traits,
        "share.traits": drawn(0.05, card_traits.shape[1], _WIDTH),
        "share.own": drawn(0, cards // 2, _WIDTH),
        "held.traits": drawn(0.02, card_traits.shape[1], _WIDTH),
        "held.own": drawn(0, cards // 2, _WIDTH),
        "relic.traits": drawn(0.05, relic_traits.shape[1], _WIDTH),
        "relic.own": drawn(0, relics, _WIDTH),
        "trunk.size": drawn(0.1, _WIDTH),
        "trunk.bias": drawn(0.1, _WIDTH),
        "trunk.strengths": drawn(0.1, _WIDTH, _STRENGTHS),
        "cost.common": drawn(0.2, _STRENGTHS),
        "cost.weights": drawn(0.05, encounters, _STRENGTHS),
        "cost.bias": drawn(0, encounters),
        "direct.floors": drawn(0, len(_KNOTS), _STRENGTHS),
        "direct.cards": drawn(0, cards // 2),
        "direct.relics": drawn(0, relics),
        **dense.initial([_STRENGTHS + len(_KNOTS) + _VITALS + bosses, _VALUE_WIDTH, 1], rng, "value."),
    }
    params["value.weight0"][:_STRENGTHS] *= 0.1
    params["value.weight1"] *= 0.3
    return params


def strengths(params: Params, rows: Mapping[str, Array], xp: ModuleType) -> Array:
    counts = rows["cards"].astype("f")
    size = xp.maximum(counts.sum(axis=1, keepdims=True), 5)

    def table(name: str) -> Array:
        return params[CARD_TRAITS] @ params[f"{name}.traits"] + xp.repeat(params[f"{name}.own"], 2, axis=0)

    # A second copy of a card doubles its share of the draws, but is seldom a second reason to hold it.
    pairs = counts.reshape(len(counts), -1, 2)
    held = (pairs / xp.maximum(pairs.sum(axis=2, keepdims=True), 1)).reshape(counts.shape)
    relics = params[RELIC_TRAITS] @ params["relic.traits"] + params["relic.own"]
    total = (
        (8 * counts / size) @ table("share")
        + (0.2 * held) @ table("held")
        + (0.4 * rows["relics"].astype("f")) @ relics
        + xp.log(size / 20) * params["trunk.size"]
        + params["trunk.bias"]
    )
    return _bend(total, xp) @ params["trunk.strengths"]


def log_cost(params: Params, strength: Array, encounter: Array) -> Array:
    weights = params["cost.common"] + params["cost.weights"][encounter]
    return (strength * weights).sum(axis=1) + 4 * params["cost.bias"][encounter]


def value_logit(params: Params, strength: Array, rows: Mapping[str, Array], xp: ModuleType) -> Array:
    when = xp.asarray(_BY_FLOOR)[xp.clip(rows["floor"], 0, len(_BY_FLOOR) - 1)]
    hp, max_hp, gold = xp.clip(rows["vitals"], 1, 1000).T
    copies = rows["cards"].astype("f").reshape(len(when), -1, 2).sum(axis=2)
    vitals = [hp / 40 - 1.5, xp.log(hp / 50), 2 * hp / max_hp - 1.5, max_hp / 20 - 3.5, xp.sqrt(gold) / 8 - 1.5]
    vitals.append(copies.sum(axis=1) / 10 - 2)
    inputs = xp.concatenate([strength, 2 * when, xp.stack(vitals, axis=1), rows["boss"].astype("f")], axis=1)
    direct = (
        (strength * (when @ params["direct.floors"])).sum(axis=1)
        + copies @ params["direct.cards"]
        + rows["relics"].astype("f") @ params["direct.relics"]
    )
    return direct + dense.forward(params, inputs, xp, "value.")[:, 0]


def values(params: Params, rows: Mapping[str, Array], xp: ModuleType = np) -> Array:
    """The expected run score, from 0 to 1."""
    return 0.5 + 0.5 * xp.tanh(value_logit(params, strengths(params, rows, xp), rows, xp) / 2)


def _bend(x: Array, xp: ModuleType) -> Array:
    """A smooth rectifier: one card is a small step, and its worth should not jump at a kink."""
    return (x + xp.sqrt(x * x + 1)) / 2 - 0.5
