"""Every event. Runs begin with 40 of 70 HP, 200 gold and the Silent's starter deck."""

from collections import Counter

import pytest

from playproof.spire.combat.setup import Stakes
from playproof.spire.content.cards import CARDS, COLORLESS
from playproof.spire.content.cards.card import Rarity
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.relics import RELICS, Tier
from playproof.spire.run.events import EVENTS
from playproof.spire.run.map import Room
from playproof.spire.run.options import PickCard
from playproof.spire.run.outcomes import GainGold, GainPotion
from playproof.spire.run.profile import Profile
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import CardOffer
from playproof.spire.run.state import Phase
from tests.spire.run.playing import cards, choose, enter, finish, meet, names, new_run, rewards

STRIKE, STRIKES, DEFENDS = ["Strike_G"], 5 * ["Strike_G"], 5 * ["Defend_G"]
UPGRADED_STRIKE = {"lost": STRIKE, "gained": ["Strike_G+1"]}

# The event, what is pressed, what changes, and what is different from Ascension 15 on.
CHANGES = [
    ("Big Fish", ["Banana"], {"hp": 63}, {}),
    ("Big Fish", ["Donut"], {"hp": 45, "max_hp": 75}, {}),
    ("The Cleric", ["Heal"], {"hp": 57, "gold": 165}, {}),
    ("The Cleric", ["Purify", "Strike_G"], {"gold": 150, "lost": STRIKE}, {"gold": 125}),
    ("Golden Idol", ["Take", "Outrun"], {"relics": ["Golden Idol"], "gained": ["Injury"]}, {}),
    ("Golden Idol", ["Take", "Smash"], {"relics": ["Golden Idol"], "hp": 23}, {"hp": 16}),
    ("Golden Idol", ["Take", "Hide"], {"relics": ["Golden Idol"], "max_hp": 65}, {"max_hp": 63}),
    ("Golden Wing", ["Pray", "Strike_G"], {"hp": 33, "lost": STRIKE}, {}),
    ("World of Goop", ["Gather Gold"], {"hp": 29, "gold": 275}, {}),
    ("Liars Game", ["Agree"], {"gold": 375, "gained": ["Doubt"]}, {"gold": 350}),
    ("Living Wall", ["Forget", "Strike_G"], {"lost": STRIKE}, {}),
    ("Living Wall", ["Grow", "Strike_G"], UPGRADED_STRIKE, {}),
    ("Mushrooms", ["Eat"], {"hp": 57, "gained": ["Parasite"]}, {}),
    ("Back to Basics", ["Elegance", "Strike_G"], {"lost": STRIKE}, {}),
    (
        "Back to Basics",
        ["Simplicity"],
        {"lost": DEFENDS + STRIKES, "gained": 5 * ["Defend_G+1"] + 5 * ["Strike_G+1"]},
        {},
    ),
    ("Beggar", ["Offer Gold", "Strike_G"], {"gold": 125, "lost": STRIKE}, {}),
    ("Cursed Tome", ["Read", "Stop"], {"hp": 31}, {}),
    ("Drug Dealer", ["Test J.A.X."], {"gained": ["J.A.X."]}, {}),
    ("Drug Dealer", ["Ingest Mutagens"], {"relics": ["MutagenicStrength"]}, {}),
    ("Forgotten Altar", ["Sacrifice"], {"hp": 27, "max_hp": 75}, {"hp": 20}),
    ("Forgotten Altar", ["Desecrate"], {"gained": ["Decay"]}, {}),
    ("Ghosts", ["Accept"], {"hp": 35, "max_hp": 35, "gained": 5 * ["Ghostly"]}, {"gained": 3 * ["Ghostly"]}),
    ("Masked Bandits", ["Pay"], {"gold": 0}, {}),
    ("Nest", ["Smash and Grab"], {"gold": 299}, {"gold": 250}),
    ("Nest", ["Stay in Line"], {"hp": 34, "gained": ["RitualDagger"]}, {}),
    ("The Library", ["Sleep"], {"hp": 63}, {"hp": 54}),
    ("Vampires", ["Accept"], {"max_hp": 49, "lost": STRIKES, "gained": 5 * ["Bite"]}, {}),
    ("MindBloom", ["I am Rich"], {"gold": 1199, "gained": 2 * ["Normality"]}, {}),
    ("The Moai Head", ["Jump Inside"], {"hp": 61, "max_hp": 61}, {"hp": 57, "max_hp": 57}),
    ("Tomb of Lord Red Mask", ["Offer Gold"], {"gold": 0, "relics": ["Red Mask"]}, {}),
    ("Winding Halls", ["Embrace Madness"], {"hp": 31, "gained": 2 * ["Madness"]}, {"hp": 27}),
    ("Winding Halls", ["Press On"], {"hp": 58, "gained": ["Writhe"]}, {"hp": 54}),
    ("Winding Halls", ["Retrace Your Steps"], {"max_hp": 66}, {}),
    ("Golden Shrine", ["Pray"], {"gold": 300}, {"gold": 250}),
    ("Golden Shrine", ["Desecrate"], {"gold": 475, "gained": ["Regret"]}, {}),
    ("Purifier", ["Pray", "Strike_G"], {"lost": STRIKE}, {}),
    ("Upgrade Shrine", ["Pray", "Strike_G"], UPGRADED_STRIKE, {}),
    ("Accursed Blacksmith", ["Forge", "Strike_G"], UPGRADED_STRIKE, {}),
    ("Accursed Blacksmith", ["Rummage"], {"gained": ["Pain"], "relics": ["WarpedTongs"]}, {}),
    ("Designer", ["Punch"], {"hp": 37}, {"hp": 35}),
    ("Duplicator", ["Pray", "Survivor"], {"gained": ["Survivor"]}, {}),
    ("FaceTrader", ["Touch"], {"hp": 33, "gold": 275}, {"gold": 250}),
    ("Knowing Skull", ["Gold", "Gold", "Leave"], {"hp": 21, "gold": 380}, {}),
    ("NoteForYourself", ["Take and Give", "Strike_G"], {"gained": ["Iron Wave"], "lost": STRIKE}, {}),
    ("The Woman in Blue", ["Leave"], {}, {"hp": 36}),
]


def changes(run):
    start, now = Counter(map(str, run.character.starting_deck(run.ascension))), Counter(map(str, run.deck))
    found = {"hp": run.hp, "max_hp": run.max_hp, "gold": run.gold, "relics": list(run.relics)}
    found |= {"gained": sorted((now - start).elements()), "lost": sorted((start - now).elements())}
    unchanged = {"hp": 40, "max_hp": 70, "gold": 200}
    return {key: value for key, value in found.items() if value != unchanged.get(key, [])}


def visit(event, *presses, relics=(), **start):
    return choose(meet(new_run(*relics, **start), event), *presses)


def visits(event, *presses, count=300, **start):
    return [visit(event, *presses, seed=seed, **start) for seed in range(count)]


def share(flags):
    flags = list(flags)
    return sum(flags) / len(flags)


@pytest.mark.parametrize(("event", "presses", "usual", "unfavorable"), CHANGES)
def test_what_a_choice_changes(event, presses, usual, unfavorable):
    for ascension, expected in ((14, usual), (15, usual | unfavorable)):
        run = visit(event, *presses, ascension=ascension)
        assert (changes(run), run.phase) == (expected, Phase.MAP)


def test_the_game_has_51_events():
    assert len(EVENTS) == 11 + 13 + 7 + 6 + 14


@pytest.mark.parametrize(
    ("event", "press", "cost"),
    [
        ("Big Fish", "Box", {"gained": ["Regret"]}),
        ("Addict", "Offer Gold", {"gold": 115}),
        ("Addict", "Rob", {"gained": ["Shame"]}),
        ("The Mausoleum", "Open Coffin", {"gained": ["Writhe"]}),
    ],
)
def test_a_relic_for_a_price(event, press, cost):
    run = new_run(ascension=15)
    run.hidden.relic_pools = dict.fromkeys(Tier, ("Bottled Tornado", "Whetstone", "Anchor"))
    assert changes(choose(meet(run, event), press)) == cost | {"relics": ["Anchor"]}


@pytest.mark.parametrize(("found", "max_hp"), [("Omamori", 70), ("Darkstone Periapt", 76)])
def test_a_curse_lands_after_its_relic(found, max_hp):
    run = new_run(deck=())
    run.hidden.relic_pools = dict.fromkeys(Tier, (found,))
    choose(meet(run, "Big Fish"), "Box")
    assert (run.deck, run.max_hp) == (cards("Regret"), max_hp)
    assert visit("Big Fish", "Box", relics=["Omamori"], deck=()).deck == ()


def test_the_mausoleum_curses_half_of_the_time():
    assert share(DeckCard("Writhe") in run.deck for run in visits("The Mausoleum", "Open Coffin")) == pytest.approx(
        0.5, abs=0.08
    )


@pytest.mark.parametrize(
    ("event", "presses"),
    [
        ("Living Wall", ["Change", "Strike_G"]),
        ("Transmorgrifier", ["Pray", "Strike_G"]),
        ("Drug Dealer", ["Become Test Subject", "Strike_G", "Strike_G"]),
    ],
)
def test_transforming(event, presses):
    changed = changes(run := visit(event, *presses))
    assert changed["lost"] == presses[1:]
    assert len(changed["gained"]) == len(presses[1:])
    assert set(changed["gained"]) <= set(run.pools.any_card)


@pytest.mark.parametrize(("card", "pool"), [("Regret", Rarity.CURSE), ("Bite", None)])
def test_curses_and_colorless_cards_transform_into_their_own_kind(card, pool):
    for run in visits("Transmorgrifier", "Pray", card, count=30, deck=cards(card)):
        (result,) = run.deck
        assert result.id != card
        assert CARDS[result.id].rarity is pool if pool else result.id in COLORLESS


def test_choices_that_cannot_be_paid_for_are_withheld():
    assert names(visit("The Cleric", gold=49)) == ["Heal", "Leave"]
    assert names(visit("Living Wall", deck=cards("Regret"))) == ["Forget", "Change"]
    assert names(visit("Living Wall", deck=cards("AscendersBane"))) == ["Leave"]


@pytest.mark.parametrize(
    ("event", "relic", "press", "expected"),
    [
        ("Forgotten Altar", "Golden Idol", "Offer Golden Idol", {"relics": ["Bloody Idol"]}),
        ("The Moai Head", "Golden Idol", "Offer Golden Idol", {"gold": 533}),
        ("Vampires", "Blood Vial", "Offer Blood Vial", {"lost": STRIKES, "gained": 5 * ["Bite"]}),
        ("Tomb of Lord Red Mask", "Red Mask", "Don the Red Mask", {"gold": 422, "relics": ["Red Mask"]}),
    ],
)
def test_choices_that_need_a_relic(event, relic, press, expected):
    assert press not in names(visit(event))
    assert changes(visit(event, press, relics=[relic])) == expected


@pytest.mark.parametrize(("card", "can"), [("Strike_G+", False), ("Dash", True), ("Slice+", False), ("Bane+", True)])
def test_the_wing_statue_breaks_to_a_hit_of_ten(card, can):
    assert ("Destroy" in names(visit("Golden Wing", deck=cards(card)))) == can


def test_rolled_amounts_of_gold():
    assert {run.gold - 200 for run in visits("Golden Wing", "Destroy", deck=cards("Dash"))} == set(range(50, 81))
    assert {200 - run.gold for run in visits("World of Goop", "Leave It")} == set(range(20, 51))
    assert visit("World of Goop", "Leave It", gold=12).gold == 0


def test_shining_light():
    run = visit("Shining Light", "Enter")
    assert (run.hp, sum(card.upgrades for card in run.deck)) == (26, 2)
    assert visit("Shining Light", "Enter", ascension=15).hp == 19


def test_scrap_ooze_costs_more_and_pays_sooner_with_each_try():
    runs = visits("Scrap Ooze", "Reach Inside")
    assert share(bool(run.relics) for run in runs) == pytest.approx(0.26, abs=0.07)
    again = [choose(run, "Reach Inside") for run in runs if not run.relics]
    assert share(bool(run.relics) for run in again) == pytest.approx(0.36, abs=0.08)
    assert min(run.hp for run in again) == 40 - 3 - 4


def test_the_dead_adventurer_yields_everything_one_way_or_the_other():
    ambushes = 0
    for run in visits("Dead Adventurer", count=60):
        while run.phase is Phase.EVENT:
            choose(run, "Search")
        if run.phase is Phase.FIGHT:
            ambushes += 1
            assert run.fight().stakes is Stakes.ELITE
            finish(run)
            assert len(run.relics) + len(rewards(run, GainRelic)) == 1
            assert "Old Coin" in run.relics or 255 <= run.gold + rewards(run, GainGold)[0].amount <= 265
        else:
            assert run.gold in (230, 530)
            assert len(run.relics) == 1
    assert 45 < ambushes < 60  # all but 0.75 * 0.5 * 0.25 of them


@pytest.mark.parametrize(
    ("event", "press", "encounters", "gold", "relic"),
    [
        ("Mushrooms", "Stomp", {"The Mushroom Lair"}, range(20, 31), "Odd Mushroom"),
        ("Masked Bandits", "Fight", {"Masked Bandits"}, range(25, 36), "Red Mask"),
        ("Mysterious Sphere", "Open Sphere", {"2 Orb Walkers"}, range(45, 56), Tier.RARE),
        ("MindBloom", "I am War", {"The Guardian", "Hexaghost", "Slime Boss"}, [50], Tier.RARE),
    ],
)
def test_event_fights(event, press, encounters, gold, relic):
    runs = visits(event, press, count=20)
    assert {run.fight().encounter for run in runs} == encounters
    for run in map(finish, runs):
        (prize,) = rewards(run, GainRelic)
        assert relic in (prize.relic, RELICS[prize.relic].tier)
        assert rewards(run, GainGold)[0].amount in gold
        assert len(rewards(run, CardOffer)) == 1


def test_the_colosseum_pays_only_for_the_second_fight():
    run = finish(visit("Colosseum", "Fight"))
    assert names(run) == ["Cowardice", "Victory"]
    finish(choose(run, "Victory"))
    assert [RELICS[prize.relic].tier for prize in rewards(run, GainRelic)] == [Tier.RARE, Tier.UNCOMMON]
    assert rewards(run, GainGold) == [GainGold(100)]
    assert [entry.player_choice for entry in run.record().event_choices] == ["Fight", "Fought Nobs"]


def test_the_cursed_tome_gives_a_book_not_yet_held():
    runs = visits("Cursed Tome", "Read", "Take", count=20, relics=["Enchiridion"])
    assert {run.hp for run in runs} == {24}
    assert {rewards(run, GainRelic)[0].relic for run in runs} == {"Necronomicon", "Nilry's Codex"}


def test_the_library_cannot_be_skipped():
    run = visit("The Library", "Read", relics=["Singing Bowl"])
    assert len(set(run.options())) == 20
    assert PickCard(None) not in run.options()
    assert not run.situation().can_skip


def test_falling_spares_bottled_cards():
    deck = (DeckCard("Footwork", bottled=True), *cards("Dash", "Blur"))
    assert names(visit("Falling", deck=deck)) == ["Land", "Strike"]
    assert visit("Falling", "Strike", deck=deck).deck == (deck[0], deck[2])


def test_mind_bloom_awakens_or_heals():
    run = visit("MindBloom", "I am Awake", deck=cards("Dash", "Regret", "Blur+"))
    assert (run.deck, list(run.relics)) == (cards("Dash+", "Regret", "Blur+"), ["Mark of the Bloom"])
    run = new_run()
    run.floor = 41
    assert changes(choose(meet(run, "MindBloom"), "I am Healthy")) == {"hp": 70, "gained": ["Doubt"]}


def test_the_sensory_stone():
    run = visit("SensoryStone", "Recall 3")
    assert run.hp == 30
    assert [len(offer.cards) for offer in rewards(run, CardOffer)] == [3, 3, 3]
    assert all(card.id in COLORLESS for offer in rewards(run, CardOffer) for card in offer.cards)


@pytest.mark.parametrize(("ascension", "curses"), [(0, 1), (15, 2)])
def test_match_and_keep(ascension, curses):
    run = visit("Match and Keep!", ascension=ascension, deck=())
    board = run.screen
    assert sum(CARDS[card].rarity is Rarity.CURSE for card in board.cards) == curses
    assert not any(flip.card for flip in run.options())
    for place in sorted(range(12), key=board.pairs.__getitem__)[:10]:
        run.step(next(flip for flip in run.options() if flip.place == place))
    assert (run.deck, run.phase) == (cards(*board.cards[:5]), Phase.MAP)


def test_a_miss_in_match_and_keep_leaves_both_cards_known():
    run = visit("Match and Keep!", deck=())
    places = [run.screen.pairs.index(pair) for pair in (0, 5)]
    for place in places:
        run.step(next(flip for flip in run.options() if flip.place == place))
    assert ({flip.place for flip in run.options() if flip.card}, run.deck) == (set(places), ())


def test_the_wheel_has_six_prizes():
    spins = {
        run.record().event_choices[0].player_choice: run for run in visits("Wheel of Change", "Spin", count=40, act=2)
    }
    assert len(rewards(spins.pop("Relic"), GainRelic)) == 1
    assert spins.pop("Card Removal").phase is Phase.DECK
    assert {name: changes(run) for name, run in spins.items()} == {
        "Gold": {"gold": 400},
        "Full Heal": {"hp": 70},
        "Cursed": {"gained": ["Decay"]},
        "Damaged": {"hp": 33},
    }


@pytest.mark.parametrize(
    ("card", "hp", "relics"),
    [
        ("Strike_G", 40, []),
        ("Bane", 45, []),
        ("Bite", 45, []),
        ("Dash", 70, []),
        ("Burst", 80, []),
        ("Pain", 40, ["Spirit Poop"]),
    ],
)
def test_the_bonfire_pays_by_rarity(card, hp, relics):
    run = visit("Bonfire Elementals", "Offer", card, deck=cards(card))
    assert (run.deck, run.hp, list(run.relics)) == ((), hp, relics)


def test_the_designer():
    offered = {option.logged for run in visits("Designer", count=20) for option in run.options()}
    assert offered == {"Upgrade", "Upgraded Two", "Single Remove", "Transformed Cards", "Upgrade and Remove", "Punched"}
    run = visit("Designer", "Full Service", "Strike_G", deck=cards("Strike_G", "Dash"))
    assert (run.deck, run.gold) == (cards("Dash+"), 110)


def test_the_face_trader_has_five_faces():
    faces = {relic for run in visits("FaceTrader", "Trade", count=40) for relic in run.relics}
    assert faces == {"CultistMask", "FaceOfCleric", "GremlinMask", "NlothsMask", "SsserpentHead"}


def test_the_fountain_washes_away_removable_curses():
    run = visit("Fountain of Cleansing", "Drink", deck=cards("Pain", "AscendersBane", "Parasite", "Dash"))
    assert (run.deck, run.max_hp) == (cards("AscendersBane", "Dash"), 67)


def test_each_of_the_skulls_wishes_has_its_own_price():
    run = visit("Knowing Skull", "Card", "Potion", "Card", deck=())
    assert (run.hp, run.potions.count(None)) == (40 - 6 - 6 - 7, 2)
    assert [card.id in COLORLESS for card in run.deck] == [True, True]


@pytest.mark.parametrize(
    ("event", "press", "ascension", "potions", "gold"),
    [("Lab", "Search", 0, 3, 200), ("Lab", "Search", 15, 2, 200), ("The Woman in Blue", "Buy 2 Potions", 0, 2, 170)],
)
def test_potions_on_offer(event, press, ascension, potions, gold):
    run = visit(event, press, ascension=ascension)
    assert (len(rewards(run, GainPotion)), run.gold) == (potions, gold)


def test_nloth_takes_what_came_with_a_relic():
    for run in visits(
        "N'loth",
        "Offer",
        count=6,
        relics=["Necronomicon", "Bottled Flame"],
        deck=[DeckCard("Dash", bottled=True), DeckCard("Necronomicurse")],
    ):
        assert (list(run.relics), run.deck) in (
            (["Bottled Flame", "Nloth's Gift"], (DeckCard("Dash", bottled=True),)),
            (["Necronomicon", "Nloth's Gift"], cards("Dash", "Necronomicurse")),
        )


def test_the_secret_portal_leads_to_the_boss():
    run = visit("SecretPortal", "Enter the Portal", act=3)
    assert [travel.node.room for travel in run.options()] == [Room.BOSS]


@pytest.mark.parametrize(("bet", "winnings", "chance"), [("Bet on Owner", 400, 0.3), ("Bet on Murderer", 250, 0.7)])
def test_the_joust(bet, winnings, chance):
    gold = [run.gold for run in visits("The Joust", bet)]
    assert set(gold) == {150, winnings}
    assert gold.count(winnings) / len(gold) == pytest.approx(chance, abs=0.07)


def test_we_meet_again():
    start = {"deck": cards("Strike_G", "Pain", "Dash"), "potions": ["Fruit Juice"], "relics": ["Ectoplasm"]}
    assert len(visit("WeMeetAgain", **start).options()) == 4  # no potion can be drunk here
    assert visit("WeMeetAgain", "Give Card", **start).deck == cards("Strike_G", "Pain")
    assert not any(visit("WeMeetAgain", "Give Potion", **start).potions)
    assert 50 <= visit("WeMeetAgain", "Give Gold", **start).gold <= 150
    assert names(visit("WeMeetAgain", gold=49)) == ["Attack"]


@pytest.mark.parametrize(
    ("event", "allows", "forbids"),
    [
        ("The Cleric", {"gold": 35}, {"gold": 34}),
        ("Dead Adventurer", {"floor": 7}, {"floor": 6}),
        ("Mushrooms", {"floor": 7}, {"floor": 6}),
        ("Beggar", {"gold": 75}, {"gold": 74}),
        ("The Moai Head", {"hp": 35}, {"hp": 36}),
        ("Designer", {"act": 2, "gold": 75}, {"gold": 74}),
        ("Duplicator", {"act": 2}, {"act": 1}),
        ("FaceTrader", {"act": 2}, {"act": 3}),
        ("Fountain of Cleansing", {"deck": cards("Pain")}, {"deck": cards("AscendersBane")}),
        ("Knowing Skull", {"act": 2, "hp": 13}, {"hp": 12}),
        ("N'loth", {"act": 2, "relics": {"Anchor": 0, "Kunai": 0}}, {"relics": {"Anchor": 0}}),
        ("NoteForYourself", {"ascension": 14}, {"ascension": 15}),
        ("NoteForYourself", {"ascension": 5}, {"profile": Profile(highest_ascension=5)}),
        ("SecretPortal", {"act": 3}, {"profile": Profile(speedrun=True)}),
        ("The Joust", {"act": 2, "gold": 50}, {"gold": 49}),
        ("The Woman in Blue", {"gold": 50}, {"gold": 49}),
    ],
)
def test_when_an_event_can_turn_up(event, allows, forbids):
    run = new_run()
    vars(run).update(allows)
    assert EVENTS[event].when(run)
    vars(run).update(forbids)
    assert not EVENTS[event].when(run)


def test_an_event_comes_once_in_an_act():
    run, met = new_run("Juzu Bracelet"), []
    while len(met) < 15:
        if event := enter(run, Room.UNKNOWN).event:
            met.append(event)
        del run.agenda[1:]
    assert len(set(met)) == len(met)
