import pytest
from msgspec.structs import replace

from playproof.spire.advice.baskets import baskets
from playproof.spire.models.run_model.lookahead import log_odds_of
from playproof.spire.run.deck import LoseCard, RemoveCards
from playproof.spire.run.options import Buy, Choice
from playproof.spire.run.outcomes import LoseGold
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.state import Phase
from tests.spire.models.run_model.made_up import weighing
from tests.spire.run.playing import new_run


def test_any_basket_ends_a_maw_bank_once_and_a_removal_makes_the_next_dearer():
    model = weighing({"counter:MawBank": 0.5, "relic:Anchor": 0.3, "removal price": -0.4})
    start = new_run(acts=1).view()
    view = replace(start, phase=Phase.SHOP, floor=15, relics={"MawBank": 1}, node=start.map.row(14)[0])
    anchor, removal = Buy(GainRelic("Anchor"), 10), Buy(RemoveCards(), 75)
    plans = {anchor: anchor, removal: Choice("", (LoseGold(75), LoseCard(view.deck[0])))}
    found = {one.wares: log_odds_of(one.win_chance) for one in baskets(model, view, plans, dict.fromkeys(plans, 0))}
    gains = {wares: log_odds - found[()] for wares, log_odds in found.items()}
    dearer = -0.4 * 25 / 100
    expected = {(): 0, (anchor,): 0.3 - 0.5, (removal,): dearer - 0.5, (anchor, removal): 0.3 + dearer - 0.5}
    assert gains == pytest.approx(expected, abs=1e-4)
