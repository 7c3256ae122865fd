"""The champion and the experts together, with experts whose liking the test gives."""

import pytest

from playproof.spire.advice import habits
from playproof.spire.advice.answer import shares
from playproof.spire.advice.blend import Blend, as_rivals
from playproof.spire.advice.question import card_of
from playproof.spire.content.deck import DeckCard
from playproof.spire.picks import load_engine
from playproof.spire.run.options import Choice, PickCard, Purpose, Select
from tests.spire.advice.asking import advised, by_id, view

DASH, SLICE, BLUR, SKIP = *(PickCard(DeckCard(card)) for card in ("Dash", "Slice", "Blur")), PickCard(None)


@pytest.fixture
def experts(monkeypatch):
    """Make the experts like each card, or Rest, by so much in log odds, and all else by 0."""

    def liking(**log_odds):
        def own_shares(_, __, options):
            names = [card.id if (card := card_of(one)) else getattr(one, "name", "") for one in options]
            known = {one: log_odds.get(name, 0) for one, name in zip(options, names, strict=True) if name != "Blur"}
            return dict(zip(known, shares(list(known.values())), strict=True))

        expert = load_engine("expert")
        monkeypatch.setattr(type(expert), "shares", own_shares)
        monkeypatch.setattr(habits, "option_shares", lambda question, *_: own_shares(0, 0, question.options))
        return expert

    return liking


def test_a_gain_is_the_weighted_mean_of_the_models_and_the_experts(experts):
    blend = Blend(load_engine("champion"), experts(Dash=2, Slice=-1))
    found = blend.log_odds(view(offer="Dash"), {DASH: -2.9, SLICE: -2.8, SKIP: -3})
    gains = 0.2 * 0.1 + 0.8 * 0.05 * 2, 0.2 * 0.2 - 0.8 * 0.05, 0
    assert [found[one] + 3 for one in (DASH, SLICE, SKIP)] == pytest.approx(gains)


def test_an_option_that_the_experts_do_not_know_keeps_its_place_beside_their_choice(experts):
    blend = Blend(load_engine("champion"), experts(Dash=30))
    found = blend.log_odds(view(offer="Dash"), {DASH: -2.9, BLUR: -2.7, SKIP: -3})
    assert found[BLUR] - found[DASH] == pytest.approx(0.2)


def test_the_likeliest_upgrade_stands_against_rest_with_all_of_smiths_share():
    first, second = (Select(Purpose.UPGRADE, DeckCard(card), 0) for card in ("Dash", "Slice"))
    rivals = as_rivals(view(rest=True), {Choice("Rest"): 0.4, first: 0.36, second: 0.24})
    assert list(rivals.values()) == pytest.approx([0.4, 0.6, 0.4])


def test_experts_can_outvote_the_champion_whose_figures_stay_its_own(experts):
    experts(Regret=25)
    given = {"offer": "Footwork, Regret", "ascension": 20, "deck": "starter, Dash"}
    together, alone = advised(None, **given), advised("champion", **given)
    assert (together.verdict, together.expert_pick) == ("Take Regret: about 99% of strong players would.", "Regret")
    assert together.warnings[0].startswith("The champion disagrees: it gives Footwork about")
    assert (alone.pick, alone.warnings) == ("Footwork", ("Strong players disagree: about 99% would take Regret.",))
    assert {one.id: one.win_chance for one in together.options} == {one.id: one.win_chance for one in alone.options}
    assert [one.score for one in together.options] == sorted((one.score for one in together.options), reverse=True)


def test_a_goal_short_of_the_experts_is_left_to_the_champion(experts):
    experts(Regret=25)
    assert advised(None, offer="Footwork, Regret", acts=1) == advised("champion", offer="Footwork, Regret", acts=1)


def test_a_shop_follows_the_experts_on_its_cards_and_on_what_to_remove(experts):
    experts(Regret=25, Footwork=-25, Neutralize=25)
    advice = advised(None, shop="Footwork 50, Regret 50, removal 75", gold=60, ascension=20)
    assert (advice.basket, by_id(advice)["Removal"].name) == (("Regret",), "Remove Neutralize")


def test_experts_who_would_smith_are_counted_together(experts):
    experts()
    advice = advised("champion", rest=True, hp="2/70", floor=14, deck="Dash, Slice, Strike")
    assert (advice.pick, advice.warnings) == ("Rest", ("Strong players disagree: about 75% would smith.",))


def test_no_share_of_the_experts_makes_death_a_close_call(experts):
    experts(**{"Gather Gold": 25})
    advice = advised(None, event="World of Goop", hp="9/70", ascension=20)
    assert (advice.pick, advice.too_close, by_id(advice)["Gather Gold"].why) == ("Leave It", False, ("it kills you",))


@pytest.mark.parametrize(
    ("given", "left"), [({"rest": True, "floor": 15, "hp": "4/66"}, 4), ({"event": "Shining Light", "hp": "24/70"}, 3)]
)
def test_a_pick_that_leaves_little_hp_states_its_risk(experts, given, left):
    experts(Neutralize=25, Enter=25, Rest=-25, Leave=-25)
    advice = advised(None, **given, ascension=20, boss="Hexaghost")
    assert advice.warnings[0].startswith(f"Risky: it leaves {left} HP, and ")


@pytest.mark.parametrize(
    ("given", "blunder"),
    [
        ({"deck": "starter, Backflip", "offer": "Catalyst, Dagger Spray, Slice", "floor": 4}, "Catalyst"),
        ({"deck": "starter, Carnage", "remove": True}, "Bash"),
        ({"deck": "starter, 3x Blade Dance, Accuracy", "offer": "Velvet Choker, Astrolabe, Sozu"}, "Velvet Choker"),
    ],
)
def test_the_headline_makes_no_plain_blunder(given, blunder):
    assert advised(None, ascension=20, **given).pick not in (blunder, None)


def test_a_watcher_at_3_hp_rests_before_the_boss():
    assert advised(None, deck="starter, Tantrum, Wallop", rest=True, hp="3/68", floor=15, ascension=20).pick == "Rest"
