import math
import random
from collections import Counter

import pytest

from playproof.spire.agent.contestant import Contestant
from playproof.spire.agent.driver import Agent
from playproof.spire.agent.model_policy import ModelPolicy
from playproof.spire.agent.pricing import _POTION_PRICES, _STAKE
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.game import BatchedGame, Game
from playproof.spire.rng import Stream
from playproof.spire.run.chests import BossChest
from playproof.spire.run.climb import Crossroads
from playproof.spire.run.events import EVENTS
from playproof.spire.run.map import Room
from playproof.spire.run.options import Buy, Travel
from playproof.spire.run.outcomes import GainCard, GainPotion
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import Rewards
from playproof.spire.run.run import Run
from playproof.spire.run.shop import Shop
from playproof.spire.run.state import Key, Phase
from tests.spire.models.run_model.made_up import noisy, weighing
from tests.spire.run.playing import enter, finish, give, meet, new_run

MOST_CHOICES = 1000  # in a run; more is a loop


def answer(model, run):
    return ModelPolicy(model.tables).answer([run.view()])[0]


def answers(model, run, until=()):
    """Play with made-up fights, yielding each choice, or each fight's prices, before it is taken."""
    dice = random.Random(run.hidden.seed)
    for _ in range(MOST_CHOICES):
        if run.over or run.phase in until:
            return
        yield (given := answer(model, run))
        if run.phase is Phase.FIGHT:
            finish(run, hp=max(run.hp - dice.randint(0, 12), run.max_hp // 2))
        else:
            run.step(given)
    pytest.fail("the run never ends")


def played(model, run, until=(Phase.MAP,)):
    list(answers(model, run, until))
    return run


def test_scrambling_all_that_is_hidden_changes_no_choice_and_no_price():
    phases = Counter()
    for seed, character in enumerate(Character):
        run = Run(character, seed, ascension=20 - 6 * seed, acts=4)
        for given in answers(noisy(), run):
            assert answer(noisy(), run.redrawn(Stream(phases.total()))) == given
            phases[run.phase] += 1
    assert set(phases) == set(Phase) - {Phase.OVER}


@pytest.mark.parametrize("event", EVENTS)
def test_every_event_is_played_out_with_no_secret_seen_and_none_is_fatal(event):
    run = meet(new_run("Golden Idol", "Blood Vial", hp=13, ascension=20, act=2), event)
    for given in answers(noisy(), run, until=(Phase.MAP,)):
        assert answer(noisy(), run.redrawn(Stream(7))) == given
    assert run.hp > 0


def test_decisions_of_all_kinds_are_answered_together_as_they_are_alone():
    run = Run(Character.DEFECT, 5, ascension=20, acts=4)
    alone, views = zip(*((given, run.view()) for given in answers(noisy(), run)), strict=True)
    for view, one, other in zip(views, alone, ModelPolicy(noisy().tables).answer(views), strict=True):
        if view.phase is Phase.FIGHT:
            assert (other.life, other.hp) == pytest.approx((one.life, one.hp), rel=0.01, abs=0.05)
        else:
            assert str(other) == str(one)


@pytest.mark.parametrize("seed", range(6))
def test_even_a_model_that_shuns_the_keys_never_gives_one_up(seed):
    shunning = weighing({f"missing key:{key}": 0.1 for key in Key}, routes={"is !": -0.1, "most !": -0.3})
    run = new_run(*["WingedGreaves", "Cursed Key"][: seed % 3], seed=seed, act=3, ascension=20)
    assert played(shunning, run, until=()).won


def test_the_secret_portal_is_entered_only_if_the_bosss_door_is_the_better_place():
    def enters(worth, keys):
        run = meet(new_run(act=3, keys=frozenset(keys)), "SecretPortal")
        return answer(weighing({"step:50": worth}), run).name == "Enter the Portal"

    assert [enters(0.5, Key), enters(-0.5, Key), enters(0.5, [Key.RUBY, Key.EMERALD])] == [True, False, False]


def test_the_boss_relic_is_the_one_that_the_model_values():
    run = new_run()
    for take in give(run, BossChest.roll(run)).options()[:3]:
        assert answer(weighing({f"relic:{take.reward.relic}": 1}), run) == take


@pytest.mark.parametrize(("upgrade", "chosen"), [(0.20, "Rest"), (0.22, "Smith")])
def test_a_rest_of_21_hp_is_weighed_against_the_best_upgrade(upgrade, chosen):
    assert answer(weighing({"upgrade:Neutralize": upgrade}, hp=0.01), enter(new_run(), Room.REST)).name == chosen


def test_two_wares_are_bought_where_together_they_beat_the_best_one():
    prices = {"Adrenaline": 150, "Dash": 100, "Blur": 100, "Slice": 10}
    run = give(new_run(), Shop(tuple(Buy(GainCard(DeckCard(card)), price) for card, price in prices.items())))
    model = weighing({"card:Adrenaline": 0.3, "card:Dash": 0.2, "card:Blur": 0.2, "card:Slice": -0.1})
    assert {card.id for card in played(model, run).deck} & set(prices) == {"Dash", "Blur"}


@pytest.mark.parametrize(("relic", "taken"), [("Meat on the Bone", True), ("Dead Branch", False)])
def test_a_free_relic_is_left_only_if_it_can_do_harm(relic, taken):
    run = played(weighing({f"relic:{relic}": -0.1}), give(new_run(), Rewards.of(GainRelic(relic))))
    assert (relic in run.relics) == taken


def test_a_membership_card_is_bought_first():
    stock = Buy(GainCard(DeckCard("Dash")), 40), Buy(GainRelic("Membership Card"), 150)
    assert answer(weighing({"card:Dash": 1, "relic:Membership Card": 0.1}), give(new_run(), Shop(stock))) == stock[1]


@pytest.mark.parametrize("screen", [Rewards.of(GainPotion("FairyPotion")), Shop((Buy(GainPotion("FairyPotion"), 99),))])
@pytest.mark.parametrize(("worth", "kept"), [(0.3, "FairyPotion"), (0.05, "Weak Potion")])
def test_a_full_belt_gives_up_its_worst_potion_only_for_a_better_one(screen, worth, kept):
    model = weighing({"potion:Fire Potion": 0.2, "potion:Weak Potion": 0.1, "potion:FairyPotion": worth})
    run = give(new_run(ascension=20, potions=["Fire Potion", "Weak Potion"]), screen)
    assert played(model, run).potions == ("Fire Potion", kept)


@pytest.mark.parametrize("price", [99, 999])
def test_a_potion_that_is_thought_worthless_is_not_thrown_away_in_a_shop_for_nothing(price):
    model = weighing({"potion:Weak Potion": -0.3, "potion:FairyPotion": 0.1}, gold=0.002)
    run = new_run(ascension=20, potions=["Fire Potion", "Weak Potion"])
    give(run, Shop((Buy(GainPotion("FairyPotion"), price),)))
    assert played(model, run).potions == ("Fire Potion", "Weak Potion")


@pytest.mark.parametrize(("charge", "flies"), [(0.1, True), (9, False)])
def test_wing_boots_fly_only_to_a_room_that_is_worth_a_charge(charge, flies):
    run = new_run("WingedGreaves")
    for node in run.map.nodes():
        run.node = node
        shops = [one for one in Crossroads().options(run) if one.node.room is Room.SHOP]
        if shops and all(one.flying for one in shops):
            break
    travel = answer(weighing({"counter:WingedGreaves": charge}, routes={"is $": 1}), run)
    assert isinstance(travel, Travel)
    assert travel.flying == flies


def before_the_last_boss(room=Room.MONSTER, **start):
    """Two stages lie ahead."""
    return enter(new_run(act=3, acts=3, **start), room)


def test_a_price_is_the_share_of_the_win_chance_that_would_be_lost():
    def chance(log_odds):
        return (1 + math.exp(-log_odds)) ** -2

    model = weighing({"potion:Fire Potion": 0.2}, hp=0.02)
    prices = answer(model, before_the_last_boss(potions=["Fire Potion"]))
    assert prices.potions["Fire Potion"] == pytest.approx(_STAKE * (1 - chance(0.8) / chance(1.0)), rel=1e-3)
    assert prices.hp == pytest.approx(_STAKE * (1 - chance(0.68) / chance(1.0)) / 16, rel=1e-3)  # from 40 HP to 24
    assert prices.life + 40 * prices.hp + prices.potions["Fire Potion"] == pytest.approx(_STAKE, abs=0.1)


def test_hp_is_cheaper_before_the_heal_between_acts():
    def price(*relics):
        run = new_run(*relics, ascension=20, act=2, acts=3)
        run.floor = 32
        return answer(weighing(hp=0.003), enter(run, Room.BOSS)).hp

    assert price() == pytest.approx(price("Mark of the Bloom") / 4, rel=0.15)


def test_the_last_burning_elite_is_priced_as_won_and_is_not_fled():
    def prices(*keys):
        run = new_run(act=3, potions=["SmokeBomb"], keys=frozenset({Key.RUBY, Key.SAPPHIRE, *keys}))
        return answer(weighing(hp=0.04), enter(run, Room.ELITE, burning=True))

    assert prices().hp == pytest.approx(prices(Key.EMERALD).hp)
    assert (prices().potions["SmokeBomb"], prices(Key.EMERALD).potions["SmokeBomb"]) == (_STAKE, _POTION_PRICES[0])


def agent_of(model):
    return Agent(Contestant("model", model), "fast", ModelPolicy(model.tables, "fast"))


@pytest.mark.parametrize(("worth", "kept"), [(2, True), (0, False)])
def test_the_search_spends_a_potion_by_the_models_price(worth, kept):
    run = enter(new_run(acts=1, hp=70, potions=["Fire Potion"]), Room.ELITE)
    (result,) = agent_of(weighing({"potion:Fire Potion": worth}, hp=0.01)).answers([BatchedGame(run)])
    assert ("Fire Potion" in result.potions) == kept


def test_a_run_played_move_by_move_is_the_one_played_in_compiled_fights():
    whole, game = Run(Character.IRONCLAD, 2, acts=1), Game(Run(Character.IRONCLAD, 2, acts=1))
    agent = agent_of(noisy())
    agent.play([whole])
    while not game.run.over:
        for move in agent.moves(game):
            game.apply(move)
        game.advance()
    assert game.run.record() == whole.record()
