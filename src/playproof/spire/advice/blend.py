"""The run model's judgement, averaged with what strong players choose.

The model knows the odds of this very position, but only as far as its own play has taught it. Strong players know
what a card is for, but their choices see no map, no potions and no prices. A weighted mean of the two ranks the same
as tilting the experts' policy by the model's values, as piKL does (Jacob et al., 2022).
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from playproof.spire.models.engine import Engine
from playproof.spire.models.run_model.engine import RunModel
from playproof.spire.models.run_model.lookahead import LOST, log_odds_of
from playproof.spire.run.decisions import is_pass
from playproof.spire.run.options import Leave, PickCard, Purpose, Select, Take
from playproof.spire.run.outcomes import GainCard
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Option, Phase
from playproof.spire.run.view import View

EXCHANGE_RATE = 0.05
"""Log odds of a win for each of the experts' log odds of a choice. On real card offers the two then spread alike."""
EXPERTS_WEIGHT = 0.8
"""Chosen on 74 model-labelled situations apart from the benchmark's. From 0.75 to 0.9 does about as well."""
FINER = 0.5
"""A mean of two errs less than the model, so its margin is this share of the model's. It is a guess."""
_RAREST = 1e-12


class Gain(NamedTuple):
    """In log odds of a win."""

    own: float  # the model's
    blended: float


class Blend(NamedTuple):
    model: RunModel
    expert: Engine | None = None  # without one, the model judges alone

    def log_odds(self, view: View, own: Mapping[Option, float]) -> dict[Option, float]:
        """From the model's `own` log odds after each option. Passing keeps its figure, and so does a sure loss."""
        open_ = [one for one, log_odds in own.items() if not is_lost(log_odds)]
        shares = self.expert.shares(view, open_) if self.expert else {}
        if len(shares) < 2:
            return dict(own)
        liking = {one: math.log(max(share, _RAREST)) for one, share in as_rivals(view, shares).items()}
        gaps = {one: EXCHANGE_RATE * liking[one] - own[one] for one in shares}
        passing = next(filter(is_pass, shares), None)
        usual = sum(share * gaps[one] for one, share in shares.items())
        zero = gaps[passing] if passing else usual
        return {**own, **{one: own[one] + EXPERTS_WEIGHT * (gaps.get(one, usual) - zero) for one in open_}}

    def gains(self, gifts: Sequence[tuple[View, GainCard | GainRelic]]) -> list[Gain]:
        """Of each card or relic, if it were offered for nothing."""
        offers = [_offering(view, item) for view, item in gifts]
        found = []
        for offer, chances in zip(
            offers, self.model.chances_after([(one, one.options) for one in offers]), strict=True
        ):
            own = dict(zip(offer.options, map(log_odds_of, chances), strict=False))
            taking, passing = offer.options
            found.append(Gain(own[taking] - own[passing], self.log_odds(offer, own)[taking] - own[passing]))
        return found

    def best_first(self, view: View, selects: Sequence[Select]) -> list[Select]:
        (chances,) = self.model.chances_after([(view, selects)])
        own: dict[Option, float] = dict(zip(selects, map(log_odds_of, chances), strict=False))
        return sorted(selects, key=self.log_odds(replace(view, phase=Phase.DECK), own).__getitem__, reverse=True)


def is_lost(log_odds: float) -> bool:
    return log_odds < LOST + 1  # with room for rounding


def as_rivals(view: View, shares: Mapping[Option, float]) -> dict[Option, float]:
    """At a rest site the upgrades split Smith's share, and the likeliest stands against Rest with all of it."""
    upgrades = {
        one: share for one, share in shares.items() if isinstance(one, Select) and one.purpose is Purpose.UPGRADE
    }
    if view.phase is not Phase.REST or not any(upgrades.values()):
        return dict(shares)
    scale = sum(upgrades.values()) / max(upgrades.values())
    return {**shares, **{one: scale * share for one, share in upgrades.items()}}


def _offering(view: View, item: GainCard | GainRelic) -> View:
    if isinstance(item, GainCard):
        return replace(view, phase=Phase.CARDS, options=(PickCard(item.card), PickCard(None)), situation=None)
    return replace(view, phase=Phase.BOSS_RELICS, options=(Take(item), Leave()), situation=None)
