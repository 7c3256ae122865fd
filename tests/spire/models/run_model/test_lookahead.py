import random
from collections import Counter

import pytest
from msgspec.structs import replace

from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.potions import POTIONS
from playproof.spire.content.relics import RELICS
from playproof.spire.models.run_model.position import healed, next_step
from playproof.spire.run import campfire, deck, outcomes, relics
from playproof.spire.run.chests import BossChest
from playproof.spire.run.decisions import distinct, outcomes_of
from playproof.spire.run.events import EVENTS, shrines
from playproof.spire.run.map import Room
from playproof.spire.run.options import Buy, Choice, Discard, Drink, Flip, Purpose, Select, Take, Travel
from playproof.spire.run.rewards import CardOffer, Rewards
from playproof.spire.run.run import Run
from playproof.spire.run.state import Key, Phase
from tests.spire.models.run_model.made_up import log_odds, noisy, weighing
from tests.spire.run.playing import cards, choose, enter, finish, give, meet, new_run, random_steps

CERTAIN = (
    *(outcomes.Heal, outcomes.HealFully, outcomes.LoseHp, outcomes.GainMaxHp, outcomes.LoseMaxHp, outcomes.LoseGold),
    *(outcomes.GainCard, outcomes.GainPotion, outcomes.LosePotion, outcomes.GainPotionSlots, outcomes.GainKey),
    *(deck.LoseCard, deck.RemoveAll, deck.UpgradeAll, relics.LoseRelic, campfire.Lift, shrines.SkipToBoss),
)
REACTING = [
    (),
    ("CeramicFish", "Bloody Idol", "Darkstone Periapt", "Toxic Egg 2", "Molten Egg 2", "TungstenRod", "MawBank"),
    ("Omamori", "Ectoplasm", "Sozu", "Mark of the Bloom", "Golden Idol", "Blood Vial", "The Courier"),
]


def is_certain(outcome):
    if isinstance(outcome, relics.GainRelic):
        return all(map(is_certain, relics.ON_PICKUP.get(outcome.relic, ())))
    return isinstance(outcome, CERTAIN) or (isinstance(outcome, outcomes.GainGold) and not outcome.up_to)


def leads_to_one_position(run, option):
    if isinstance(option, Select):
        return option.purpose is not Purpose.TRANSFORM and run.screen.task.count == 1
    if isinstance(option, Drink):
        return option.potion != "EntropicBrew" and None in run.potions
    return not isinstance(option, Travel | Flip | Discard) and all(map(is_certain, outcomes_of(option)))


def stepped(run, option):
    """A copy that stays in the room, so that it can be judged before the next one has had any effect."""
    twin = run.copy()
    twin.agenda.insert(len(twin.agenda) - 1, outcomes.Choose(()))
    twin.step(option)
    return twin


def checked(run):
    """The options whose prospect has been compared with what the model makes of the position that they do reach."""
    options = [option for option in distinct(run.options()) if leads_to_one_position(run, option)]
    reached = {option: twin.view() for option in options if (twin := stepped(run, option)).hp}
    ((*foreseen, _),) = noisy().chances_after([(run.view(), list(reached))])
    found = noisy().win_chances(list(reached.values()))
    assert dict(zip(reached, log_odds(foreseen), strict=True)) == pytest.approx(
        dict(zip(reached, log_odds(found), strict=True)), abs=2e-4
    )
    return list(reached)


@pytest.mark.parametrize("character", Character)
def test_in_whole_runs_each_certain_option_is_judged_as_the_position_that_it_reaches(character):
    phases = Counter()
    for ascension in (0, 20):
        run = Run(character, ascension, ascension=ascension, acts=4)
        for _ in random_steps(run, random.Random(ascension)):
            phases[run.phase] += len(checked(run))
    assert all(phases[phase] for phase in (Phase.REWARDS, Phase.CARDS, Phase.REST, Phase.SHOP, Phase.BOSS_RELICS))


@pytest.mark.parametrize("event", EVENTS)
def test_every_page_of_every_event_is_judged_whatever_the_relics(event):
    for number, held in enumerate(REACTING):
        run = new_run(*held, "Anchor", "Girya", ascension=number * 10, act=2, potions=["BloodPotion"], seed=number)
        run.deck += cards("Parasite", "Footwork+", "Footwork", "Adrenaline")
        meet(enter(run, Room.REST), event)
        dice, depth = random.Random(number), len(run.agenda)
        while len(run.agenda) >= depth and run.phase not in (Phase.FIGHT, Phase.OVER):
            options = [option for option in run.options() if not isinstance(option, Flip)]
            assert all(0 < chance < 1 for chance in noisy().chances_after([(run.view(), options)])[0])
            checked(run)
            run.step(dice.choice(run.options()))


def test_every_relic_is_judged_as_gained_and_as_lost():
    compared = 0
    for relic in RELICS:
        run = enter(new_run(*filter(None, [relics.REPLACES.get(relic)])), Room.REST)
        take = give(run, Rewards.of(relics.GainRelic(relic))).options()[0]
        assert 0 < noisy().chances_after([(run.view(), [take])])[0][0] < 1
        compared += take in checked(run)
        run.step(take)
        while run.phase is not Phase.REST:
            run.step(run.options()[0])
        assert checked(give(run, outcomes.Choose((Choice("Lose", (relics.LoseRelic(relic),)),))))
    assert compared >= len(RELICS) - len(relics.ON_PICKUP)


@pytest.mark.parametrize("held", [(), ("SacredBark", "Toy Ornithopter")])
def test_every_potion_is_judged_as_taken_and_as_drunk(held):
    run = give(new_run(*held, potions=["BloodPotion", "Fruit Juice"]), Rewards.of(*map(outcomes.GainPotion, POTIONS)))
    assert Counter(map(type, checked(run))).items() >= {Take: len(POTIONS), Drink: 2}.items()


@pytest.mark.parametrize("held", [*REACTING, ("Membership Card",), ("Smiling Mask",)])
def test_a_purchase_pays_for_all_that_it_changes(held):
    run = enter(new_run(*held, gold=999), Room.SHOP)
    run.removals_bought = 1
    assert len(checked(run)) > 7
    removal = next(one for one in run.options() if isinstance(one, Buy) and one.item == deck.RemoveCards())
    paid = stepped(run, removal)
    ((bought, *removed, passing),) = log_odds(noisy().chances_after([(run.view(), [removal, *paid.options()])]))
    assert bought == pytest.approx(log_odds(noisy().win_chances([paid.view()])[0]) + max(removed) - passing, abs=2e-4)


def test_omamoris_last_charge_stops_one_curse_of_two():
    run = new_run("Omamori", "Darkstone Periapt")
    run.relics["Omamori"] = 1
    assert checked(give(run, outcomes.Choose((Choice("Rich", (outcomes.GainCard(DeckCard("Normality"), 2),)),))))


def test_a_gamble_is_worth_the_mean_of_its_chances():
    run = meet(new_run(act=2), "The Joust")
    ((on_murderer, on_owner, _),) = noisy().chances_after([(run.view(), run.options())])
    lost, small, large = noisy().win_chances([replace(run.view(), gold=gold) for gold in (150, 250, 400)])
    assert (on_murderer, on_owner) == pytest.approx((0.3 * lost + 0.7 * small, 0.7 * lost + 0.3 * large), rel=1e-4)


def test_an_events_fight_is_worth_its_prizes_to_those_who_live():
    model = weighing({"relic:Red Mask": 1}, hp=0.02, deaths={"Masked Bandits": 0.25})
    run = meet(new_run(act=2), "Masked Bandits")
    ((_, fighting, _),) = model.chances_after([(run.view(), run.options())])
    after = replace(run.view(), relics={"Red Mask": 0})
    assert fighting == pytest.approx(0.75 * model.win_chances([after])[0], rel=1e-4)


def test_an_option_that_kills_has_no_chance():
    run = meet(new_run(hp=11), "World of Goop")
    ((gathering, leaving, _),) = noisy().chances_after([(run.view(), run.options())])
    assert gathering < 1e-12 < leaving


def test_a_card_offer_is_worth_its_best_card_or_nothing():
    run = give(new_run(), Rewards.of(CardOffer(cards("Dash", "Slice")), CardOffer(cards("Slice", "Blur"))))
    model = weighing({"card:Dash": 1, "card:Slice": -1, "card:Blur": -2})
    ((good, bad, _, passing),) = model.chances_after([(run.view(), run.options())])
    with_dash = replace(run.view(), deck=run.deck + cards("Dash"))
    assert (good, bad) == pytest.approx((model.win_chances([with_dash])[0], passing))


@pytest.mark.parametrize("ascension", [0, 5])
def test_the_heal_between_acts_is_the_games(ascension):
    for hp in range(30, 35):
        run = finish(enter(new_run(ascension=ascension, hp=hp), Room.BOSS))
        while not isinstance(run.screen, BossChest):
            run.step(run.options()[-1])
        expected = healed(run.hp, run.max_hp, run.view())
        run.step(run.options()[-1])
        assert (run.act, run.hp) == (2, expected)


@pytest.mark.parametrize(("ascension", "after_the_boss"), [(0, 53), (20, 51)])
def test_the_secret_portal_leads_to_the_bosss_step_whatever_the_floor(ascension, after_the_boss):
    run = choose(meet(new_run(act=3, ascension=ascension, keys=frozenset(Key)), "SecretPortal"), "Enter the Portal")
    assert next_step(run.view()) == 50
    run.step(run.options()[0])
    assert (run.floor, next_step(run.view())) == (35, after_the_boss)
