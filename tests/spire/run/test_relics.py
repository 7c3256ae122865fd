"""What relics and potions do outside a fight. Runs begin with 40 of 70 HP and 200 gold."""

from collections import Counter

import pytest

from playproof.spire.content.cards import CARDS
from playproof.spire.content.cards.card import Rarity
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.pools import locked, pools
from playproof.spire.content.relics import RELICS, Tier
from playproof.spire.run import draws
from playproof.spire.run.map import Room
from playproof.spire.run.options import Discard, Drink, Leave, PickCard, Take
from playproof.spire.run.outcomes import GainCard, GainGold, GainPotion, Heal, LoseHp
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import CardOffer, OfferCards
from playproof.spire.run.state import Phase
from tests.spire.run.playing import cards, choose, enter, finish, give, names, new_run, rewards


def pick_up(relic, *held, **start):
    return give(new_run(*held, **start), GainRelic(relic))


def vitals(run):
    return run.hp, run.max_hp, run.gold


@pytest.mark.parametrize(
    ("relic", "expected"),
    [
        ("Strawberry", (47, 77, 200)),
        ("Pear", (50, 80, 200)),
        ("Mango", (54, 84, 200)),
        ("Lee's Waffle", (77, 77, 200)),
        ("Old Coin", (40, 70, 500)),
    ],
)
def test_pickups_of_hp_and_gold(relic, expected):
    assert vitals(pick_up(relic)) == expected


def test_potion_belt():
    assert pick_up("Potion Belt", ascension=11).potions == (None,) * 4


@pytest.mark.parametrize(
    ("relic", "deck"), [("Whetstone", ("Dash+", "Bane+", "Blur")), ("War Paint", ("Dash", "Bane", "Blur+"))]
)
def test_random_upgrades_keep_to_their_kind(relic, deck):
    assert pick_up(relic, deck=cards("Dash", "Bane", "Blur")).deck == cards(*deck)


@pytest.mark.parametrize(
    ("relic", "card"), [("Bottled Flame", "Dash"), ("Bottled Lightning", "Blur"), ("Bottled Tornado", "Footwork")]
)
def test_a_bottled_card_cannot_be_removed(relic, card):
    run = pick_up(relic, "Peace Pipe", deck=cards("Dash", "Blur", "Footwork"))
    assert [option.card.id for option in run.options()] == [card]
    choose(enter(choose(run, card), Room.REST), "Toke")
    assert {option.card.id for option in run.options()} == {"Dash", "Blur", "Footwork"} - {card}


def test_dollys_mirror_copies_all_but_the_bottle():
    run = choose(pick_up("DollysMirror", deck=[DeckCard("RitualDagger", 1, 9, bottled=True)]), "RitualDagger")
    assert run.deck[1] == DeckCard("RitualDagger", 1, 9)


def test_empty_cage():
    run = choose(pick_up("Empty Cage", deck=cards("Pain", "Dash", "Blur")), "Pain", "Blur")
    assert run.deck == cards("Dash")


def test_astrolabe():
    run = choose(pick_up("Astrolabe"), "Strike_G", "Strike_G", "Defend_G")
    assert [card.upgrades for card in run.deck] == 9 * [0] + 3 * [1]


def test_pandoras_box():
    run = pick_up("Pandora's Box")
    assert run.deck[:2] == cards("Survivor", "Neutralize")
    assert [card.id in run.pools.any_card for card in run.deck[2:]] == 10 * [True]


def test_calling_bell():
    run = pick_up("Calling Bell", deck=())
    assert run.deck == cards("CurseOfTheBell")
    assert [RELICS[item.relic].tier for item in rewards(run, GainRelic)] == [Tier.COMMON, Tier.UNCOMMON, Tier.RARE]


def test_tiny_house():
    run = pick_up("Tiny House", deck=cards("Dash"))
    assert (run.deck, vitals(run)) == (cards("Dash+"), (45, 75, 200))
    assert [type(item.reward) for item in run.view().rewards] == [GainGold, GainPotion, CardOffer]
    assert rewards(run, GainGold) == [GainGold(50)]


@pytest.mark.parametrize(("relic", "kind"), [("Orrery", CardOffer), ("Cauldron", GainPotion)])
def test_five_rewards(relic, kind):
    run = pick_up(relic)
    assert len(rewards(run, kind)) == len(run.view().rewards) == 5


def test_necronomicon():
    assert pick_up("Necronomicon", deck=()).deck == cards("Necronomicurse")


@pytest.mark.parametrize(
    ("new", "old"), [("Black Blood", "Burning Blood"), ("Ring of the Serpent", "Ring of the Snake")]
)
def test_a_better_starter_takes_the_first_place(new, old):
    assert list(pick_up(new, old, "Anchor").relics) == [new, "Anchor"]


@pytest.mark.parametrize(
    ("relic", "counter"), [("NeowsBlessing", 3), ("Lizard Tail", 1), ("Pen Nib", 0), ("Ancient Tea Set", 0)]
)
def test_fights_get_the_first_counter(relic, counter):
    assert enter(pick_up(relic), Room.MONSTER).fight().relics == {relic: counter}


def test_counters_come_back_from_a_fight():
    assert finish(enter(new_run("Pen Nib"), Room.MONSTER), relics={"Pen Nib": 7}).relics == {"Pen Nib": 7}


@pytest.mark.parametrize(
    ("egg", "deck"),
    [
        ("Molten Egg 2", ("Dash+", "Blur", "Footwork")),
        ("Toxic Egg 2", ("Dash", "Blur+", "Footwork")),
        ("Frozen Egg 2", ("Dash", "Blur", "Footwork+")),
    ],
)
def test_eggs(egg, deck):
    assert give(new_run(egg, deck=()), *map(GainCard, cards("Dash", "Blur", "Footwork"))).deck == cards(*deck)


def test_an_egg_upgrades_cards_already_on_offer():
    run = give(new_run(), GainRelic("Molten Egg 2"), CardOffer(cards("Dash", "Blur")))
    assert run.situation().cards == cards("Blur", "Dash+")


def test_omamori_stops_two_curses_before_other_relics_see_them():
    run = give(new_run("Omamori", "Darkstone Periapt", "CeramicFish", deck=()), GainCard(DeckCard("Pain"), 3))
    assert (run.deck, vitals(run)) == (cards("Pain"), (46, 76, 209))


@pytest.mark.parametrize(
    ("relics", "outcome", "expected"),
    [
        (["Ectoplasm", "Bloody Idol"], GainGold(10), (40, 70, 200)),
        (["Bloody Idol"], GainGold(10), (45, 70, 210)),
        (["Mark of the Bloom"], Heal(10), (40, 70, 200)),
        (["Magic Flower"], Heal(10), (50, 70, 200)),
        (["TungstenRod"], LoseHp(10), (31, 70, 200)),
        (["Lizard Tail"], LoseHp(50), (35, 70, 200)),
        (["Lizard Tail", "Mark of the Bloom"], LoseHp(50), (0, 70, 200)),
    ],
)
def test_relics_that_change_an_outcome(relics, outcome, expected):
    run = give(new_run(*relics), outcome)
    assert (vitals(run), run.over) == (expected, expected[0] == 0)


def test_the_fairy_saves_first_and_the_tail_once():
    run = new_run("Lizard Tail", potions=["FairyPotion"])
    assert [give(run, LoseHp(99)).hp for _ in range(3)] == [21, 35, 0]


@pytest.mark.parametrize(
    ("relics", "hp", "expected"),
    [
        (["Burning Blood"], 40, (46, 70)),
        (["Black Blood"], 40, (52, 70)),
        (["Meat on the Bone"], 36, (36, 70)),
        (["Burning Blood", "Meat on the Bone"], 35, (53, 70)),
        (["Burning Blood", "Magic Flower"], 40, (49, 70)),
        (["FaceOfCleric"], 40, (41, 71)),
    ],
)
def test_healing_after_a_victory(relics, hp, expected):
    run = finish(enter(new_run(*relics), Room.MONSTER), hp=hp)
    assert (run.hp, run.max_hp) == expected


@pytest.mark.parametrize(
    ("relic", "room", "expected"),
    [
        ("MawBank", Room.MONSTER, (40, 70, 212)),
        ("SsserpentHead", Room.UNKNOWN, (40, 70, 250)),
        ("SsserpentHead", Room.MONSTER, (40, 70, 200)),
        ("MealTicket", Room.SHOP, (55, 70, 200)),
        ("Eternal Feather", Room.REST, (46, 70, 200)),
    ],
)
def test_entering_a_room(relic, room, expected):
    assert vitals(enter(new_run(relic), room)) == expected


def test_maw_bank_breaks_at_the_first_purchase():
    run = enter(new_run("MawBank"), Room.SHOP)
    run.step(run.options()[0])
    run.step(Leave())
    gold = run.gold
    assert enter(run, Room.MONSTER).gold == gold


def test_the_tea_set_is_charged_at_a_rest_site():
    assert enter(new_run("Ancient Tea Set"), Room.REST).relics == {"Ancient Tea Set": 1}


def unknown_rooms(run, count):
    rooms = []
    for _ in range(count):
        run.events_met = frozenset()
        rooms.append(enter(run, Room.UNKNOWN).room)
        run.monsters_met = 0
        del run.agenda[1:]
    return rooms


def test_juzu_bracelet():
    assert Room.MONSTER in unknown_rooms(new_run(), 20)
    assert Room.MONSTER not in unknown_rooms(new_run("Juzu Bracelet"), 20)


def test_tiny_chest():
    assert unknown_rooms(new_run("Tiny Chest"), 12)[3::4] == 3 * [Room.TREASURE]


def test_wing_boots_pay_only_for_leaving_the_paths():
    run = new_run("WingedGreaves")
    run.step(run.options()[0])
    finish(run).step(Leave())
    assert [travel.node for travel in run.options()] == run.map.row(1)
    for travel in run.options():
        branch = run.copy()
        branch.step(travel)
        assert branch.relics["WingedGreaves"] == (3 if travel.node.x in run.node.exits else 2)


@pytest.mark.parametrize(
    ("relics", "size"), [([], 3), (["Question Card"], 4), (["Busted Crown"], 1), (["Question Card", "Busted Crown"], 2)]
)
def test_the_size_of_an_offer(relics, size):
    assert len(give(new_run(*relics), OfferCards()).situation().cards) == size


@pytest.mark.parametrize(("room", "offers"), [(Room.MONSTER, 2), (Room.ELITE, 1)])
def test_prayer_wheel(room, offers):
    assert len(rewards(finish(enter(new_run("Prayer Wheel"), room)), CardOffer)) == offers


def test_singing_bowl():
    run = give(new_run("Singing Bowl"), OfferCards())
    run.step(PickCard(None, bowl=True))
    assert (vitals(run), run.record().card_choices[0].picked) == ((42, 72, 200), "Singing Bowl")


@pytest.mark.parametrize(("room", "percent"), [(Room.MONSTER, 9), (Room.ELITE, 30), (Room.REST, 3), (Room.SHOP, 9)])
def test_nloths_gift_triples_rares_except_at_rests_and_shops(room, percent):
    run = new_run("Nloth's Gift")
    run.room, run.hidden.rarity_offset = room, 0
    rarities = Counter(draws.card_rarity(run) for _ in range(5000))
    assert rarities[Rarity.RARE] / 50 == pytest.approx(percent, abs=1.5)


def test_golden_idol_adds_a_quarter():
    plain, gilded = (rewards(finish(enter(new_run(*r), Room.ELITE)), GainGold)[0].amount for r in ([], ["Golden Idol"]))
    assert gilded == plain + (plain + 2) // 4


def test_black_star():
    assert len(rewards(finish(enter(new_run("Black Star"), Room.ELITE)), GainRelic)) == 2


def test_white_beast_statue_and_sozu():
    for seed in range(10):
        run = finish(enter(new_run("White Beast Statue", "Sozu", seed=seed), Room.MONSTER))
        (potion,) = rewards(run, GainPotion)
        assert Take(potion) not in run.options()


def open_chest(*relics, **start):
    return choose(enter(new_run(*relics, **start), Room.TREASURE), "Open")


def test_cursed_key():
    assert [CARDS[card.id].rarity for card in open_chest("Cursed Key", deck=()).deck] == [Rarity.CURSE]


@pytest.mark.parametrize(
    ("relics", "found"), [(["Matryoshka"], 2), (["NlothsMask"], 0), (["Matryoshka", "NlothsMask"], 1)]
)
def test_relics_in_a_chest(relics, found):
    run = open_chest(*relics)
    assert len(rewards(run, GainRelic)) == found
    assert run.relics == {relic: int(relic == "Matryoshka") for relic in relics}


@pytest.mark.parametrize(
    ("relics", "expected"),
    [
        (["Coffee Dripper"], ["Smith", "Recall"]),
        (["Fusion Hammer"], ["Rest", "Recall"]),
        (["Shovel", "Girya", "Peace Pipe"], ["Rest", "Smith", "Dig", "Lift", "Toke", "Recall"]),
    ],
)
def test_choices_at_a_rest_site(relics, expected):
    assert names(enter(new_run(*relics), Room.REST)) == expected


def test_regal_pillow_and_dream_catcher():
    run = choose(enter(new_run("Regal Pillow", "Dream Catcher", hp=10), Room.REST), "Rest")
    assert (run.hp, run.situation().source) == (10 + 21 + 15, "rest")


def test_girya_lifts_three_times():
    run = new_run("Girya")
    for _ in range(3):
        choose(enter(run, Room.REST), "Lift")
    assert run.relics == {"Girya": 3}
    assert "Lift" not in names(enter(run, Room.REST))


def test_shovel():
    assert len(rewards(choose(enter(new_run("Shovel"), Room.REST), "Dig"), GainRelic)) == 1


@pytest.mark.parametrize(
    ("relic", "allows", "forbids"),
    [
        ("Tiny Chest", {"floor": 35}, {"floor": 36}),
        ("Matryoshka", {"floor": 40}, {"floor": 41}),
        ("Shovel", {"floor": 47}, {"floor": 48}),
        ("Toxic Egg 2", {"floor": 48}, {"floor": 49}),
        ("PreservedInsect", {"floor": 52}, {"floor": 53}),
        ("The Courier", {}, {"room": Room.SHOP}),
        ("Ectoplasm", {}, {"act": 2}),
        ("Girya", {"relics": {"Shovel": 0}}, {"relics": {"Shovel": 0, "Peace Pipe": 0}}),
        ("Bottled Flame", {"deck": cards("Dash")}, {"deck": cards("Neutralize")}),
        ("Black Blood", {"relics": {"Burning Blood": 0}}, {"relics": {}}),
    ],
)
def test_when_a_relic_can_spawn(relic, allows, forbids):
    run = new_run()
    vars(run).update(allows)
    assert draws.can_spawn(run, relic)
    vars(run).update(forbids)
    assert not draws.can_spawn(run, relic)


def test_empty_pools_give_rarer_relics_and_then_circlets():
    run = new_run()
    run.hidden.relic_pools = dict.fromkeys(Tier, ()) | {Tier.RARE: ("Torii",)}
    assert [draws.relic(run, Tier.COMMON) for _ in range(2)] == ["Torii", "Circlet"]


def test_locked_cards_and_relics_leave_the_pools():
    full, new = pools(Character.SILENT), pools(Character.SILENT, locked((5, 1, 5, 3)))
    assert len(full.any_card) == 71
    assert new.locked_cards == set(full.any_card) - set(new.any_card)
    assert new.locked_cards == {
        "Cloak And Dagger",
        "Accuracy",
        "Storm of Steel",
        "Concentrate",
        "Setup",
        "Grand Finale",
    }
    missing = set(full.relics[Tier.COMMON]) - set(new.relics[Tier.COMMON])
    assert missing == {"Akabeko", "CeramicFish", "Art of War", "Smiling Mask", "Tiny Chest"}


@pytest.mark.parametrize(
    ("potion", "relics", "expected"),
    [
        ("BloodPotion", [], (54, 70)),
        ("BloodPotion", ["SacredBark"], (68, 70)),
        ("Fruit Juice", [], (45, 75)),
        ("Fruit Juice", ["SacredBark", "Toy Ornithopter"], (55, 80)),
    ],
)
def test_drinking_on_the_map(potion, relics, expected):
    run = new_run(*relics, potions=[potion])
    run.step(Drink(0, potion))
    assert (run.hp, run.max_hp, any(run.potions), run.phase) == (*expected, False, Phase.MAP)


def test_entropic_brew_fills_the_belt_and_is_no_purchase():
    run = enter(new_run(potions=["EntropicBrew"]), Room.SHOP)
    run.step(run.options()[0])
    run.step(Drink(0, "EntropicBrew"))
    assert all(run.potions)
    assert len(run.record().items_purchased) == 1


def test_a_full_belt_must_make_room():
    run = finish(enter(new_run("White Beast Statue", potions=3 * ["Fire Potion"]), Room.MONSTER))
    (potion,) = rewards(run, GainPotion)
    assert Take(potion) not in run.options()
    assert Discard(1, "Fire Potion") in run.options()
    run.step(Discard(1, "Fire Potion"))
    run.step(Take(potion))
    assert run.potions == ("Fire Potion", potion.potion, "Fire Potion")
