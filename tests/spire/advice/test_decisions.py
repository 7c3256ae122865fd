"""Routes, Neow, events, potions, keys and baskets. Expected values are the model's own of the positions reached."""

from itertools import combinations, pairwise

import pytest

from playproof.spire.advice.adviser import Adviser
from playproof.spire.advice.answer import Topic
from playproof.spire.advice.question import question_of
from playproof.spire.agent.model_policy import ModelPolicy
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.picks import load_engine
from playproof.spire.rng import parse_seed
from playproof.spire.run.events import EVENTS
from playproof.spire.run.map import Room, generate_map
from playproof.spire.run.options import Drink
from playproof.spire.run.run import Run, Start
from playproof.spire.run.state import Phase
from tests.spire.advice.asking import advised, by_id, chance, view
from tests.spire.run.playing import meet, new_run

SEED = "3LWVGX7BL"


@pytest.mark.parametrize("act", [1, 2, 3, 4])
def test_the_advised_room_is_the_agents_and_its_path_follows_the_map_to_the_boss(act):
    standing = Run(Character.DEFECT, 5, ascension=20, acts=4, start=Start(act=act)).view()
    advice = Adviser().on_view(standing)
    option = question_of(standing).option_of(advice.options[0])
    assert option == ModelPolicy(load_engine("champion").tables).choose(standing)
    rooms = {(room.x, room.y): room for room in advice.route.rooms}
    path = [rooms[place] for place in advice.route.path]
    assert (path[0].x, path[0].floor, path[-1].symbol) == (option.node.x, standing.floor + 1, "B")
    assert all(above.x in below.exits and above.y == below.y + 1 for below, above in pairwise(path))


def test_a_typed_seed_gives_the_map_boss_and_blessings_of_that_run():
    run = Run(Character.SILENT, parse_seed(SEED), ascension=20)
    typed = view(seed=SEED, ascension=20, neow="100 gold")
    assert (typed.map, typed.boss, typed.hp, typed.potions) == (run.map, run.boss, run.hp, run.potions)


def test_neows_words_are_read_with_their_prices():
    advice = advised(neow="remove a card, 100 gold, lose max HP for a rare relic, boss swap")
    assert set(by_id(advice)) == {"REMOVE_CARD", "HUNDRED_GOLD", "ONE_RARE_RELIC", "BOSS_RELIC"}
    assert by_id(advice)["ONE_RARE_RELIC"].name == "Lose 7 max HP and obtain a random rare relic"
    assert by_id(advice)["HUNDRED_GOLD"].win_chance == pytest.approx(chance(view(neow="lament"), gold=199), abs=1e-5)


def test_the_boss_swap_is_ranked_for_a_run_without_its_starting_relic():
    assert by_id(advised(neow="boss swap, 100 gold", relics="Snecko Eye"))["BOSS_RELIC"].score is not None


def test_an_events_choices_are_worth_what_they_do():
    given = {"event": "big fish", "hp": "30/70"}
    options, now = by_id(advised(**given)), view(**given)
    assert options["Banana"].win_chance == pytest.approx(chance(now, hp=53), abs=1e-5)
    assert options["Donut"].win_chance == pytest.approx(chance(now, hp=35, max_hp=75), abs=1e-5)


def test_every_event_gets_a_pick_and_options_that_can_be_told_apart():
    for event in EVENTS.keys() - {"Match and Keep!"}:
        advice = advised(event=event, deck="starter, Dash, Footwork", relics="starter, Kunai, Golden Idol", gold=200)
        assert (advice.topic, advice.pick is None) == (Topic.EVENT, False), event
        assert len(by_id(advice)) == len(advice.options), event


def test_match_and_keep_is_told_how_to_turn_the_cards():
    advice = advised(event="match and keep", ascension=15)
    assert (advice.topic, advice.verdict) == (Topic.EVENT, "Match only the cards that you would take as a reward.")
    assert "two curses" in advice.warnings[1]


def test_match_and_keep_ranks_the_cards_that_were_seen_and_no_others():
    run = meet(new_run(), "Match and Keep!")
    board = run.screen
    for place in (0, 1, 2):
        run.step(next(flip for flip in run.options() if flip.place == place))
    advice = Adviser().on_view(run.view())
    seen = {board.cards[board.pairs[place]] for place in (0, 1, 2) if place not in run.screen.kept}
    assert set(by_id(advice)) == {*seen, "Skip"}
    assert all((one.name in advice.verdict) == (one.score > 0) for one in advice.options)


def test_match_and_keep_reads_the_cards_that_the_mod_names(message):
    shown = message("EVENT", screen={"event_id": "Match and Keep!"}, choice_list=["card0", "regret", "card2", "dash"])
    assert set(by_id(Adviser().on_message(shown))) == {"Regret", "Dash", "Skip"}


def test_a_long_headline_drops_its_reason():
    advice = advised(neow="lose max HP for a rare relic, curse for 250 gold, boss swap", ascension=20)
    assert advice.verdict.count("'") == 2


@pytest.mark.parametrize(
    ("given", "goal"),
    [
        ({"ascension": 20}, "the Act 3 boss as the goal"),
        ({"relics": "Ruby Key"}, "the Heart as the goal (a key is held)"),
    ],
)
def test_a_typed_question_is_for_the_act_3_boss_unless_a_key_is_held(given, goal):
    assert goal in advised(offer="Dash", **given).assumed


def test_one_who_lists_no_key_after_act_3_is_taken_to_hold_them_unless_the_goal_is_given():
    given = {"offer": "Dash", "floor": 50, "ascension": 20}
    assert (len(view(**given).keys), len(view(**given, acts=4).keys), view(**given, acts=3).acts) == (3, 0, 3)


def test_a_typed_relic_has_its_charges():
    relics = view(offer="Dash", floor=9, relics="Omamori, Lizard Tail, Neow's Lament").relics
    assert relics == {"Omamori": 2, "Lizard Tail": 1, "NeowsBlessing": 0}


def test_an_event_that_names_cards_at_random_lists_them_all():
    options = by_id(advised(event="Falling", deck="Dash, Slice, Footwork"))
    assert set(options) == {"Strike (lose Dash)", "Strike (lose Slice)", "Channel"}


def test_a_potion_takes_the_place_of_the_one_that_is_missed_least():
    given = {"offer": "Fairy in a Bottle", "potions": "Weak Potion, Smoke Bomb", "ascension": 20}
    now, fairy = view(**given), by_id(advised(**given))["FairyPotion"]
    swaps = {
        "Weak Potion": chance(now, potions=("FairyPotion", "SmokeBomb")),
        "Smoke Bomb": chance(now, potions=("Weak Potion", "FairyPotion")),
    }
    assert fairy.win_chance == pytest.approx(max(swaps.values()), abs=1e-5)
    assert fairy.remark == f"in place of {max(swaps, key=swaps.get)}"


def test_the_last_chance_of_a_key_is_taken_on_the_way_to_the_heart():
    given = {"seed": SEED, "deck": "starter, Footwork", "acts": 4}
    assert advised(**given, rest=True, floor=49, relics="Emerald Key, Sapphire Key").pick == "Recall"
    assert "Recall" not in by_id(advised(**given, rest=True, floor=49, relics="Ruby Key"))
    act_map, _ = generate_map(parse_seed(SEED), 3, 0)
    assert {node.room for node in act_map.row(8)} == {Room.TREASURE}
    chest = advised(**given, offer="Kunai, Sapphire Key", floor=43, relics="Ruby Key, Emerald Key")
    assert chest.pick == "Sapphire Key"


def test_without_a_map_only_the_last_chance_of_a_key_is_scored():
    assert advised(None, rest=True, floor=49, relics="Emerald Key, Sapphire Key").pick == "Recall"
    assert advised(None, offer="Kunai, Sapphire Key", floor=43).pick == "Sapphire Key"
    assert by_id(advised(offer="Kunai, Sapphire Key", floor=26))["Sapphire Key"].score is None
    unsure = advised(rest=True, floor=49, acts=4)
    assert unsure.pick != "Recall"
    assert unsure.warnings[-1] == "This is the last chance to Recall, if you lack the Ruby Key."


def test_a_potion_is_drunk_first_where_the_model_gains_by_it():
    standing = Run(Character.SILENT, 5, start=Start(potions=["Fruit Juice"])).view()
    assert (standing.phase, Drink(0, "Fruit Juice") in standing.options) == (Phase.MAP, True)
    drunk = chance(standing, hp=75, max_hp=75, potions=(None,) * 3)
    assert ("First drink Fruit Juice." in Adviser().on_view(standing).warnings) == (drunk > chance(standing))


@pytest.mark.parametrize("gold", [0, 60, 100, 300])
def test_the_basket_is_the_best_that_the_gold_can_buy(gold):
    prices = {"Footwork": 60, "Dash": 30, "Backflip": 25, "Adrenaline": 70}
    given = {"shop": ", ".join(f"{card} {price}" for card, price in prices.items()), "gold": gold, "ascension": 20}
    now, advice = view(**given), advised(**given)
    every = (cards for size in range(5) for cards in combinations(prices, size))
    chances = {
        frozenset(cards): chance(now, deck=(*now.deck, *map(DeckCard, cards)), gold=left)
        for cards in every
        if (left := gold - sum(map(prices.get, cards))) >= 0
    }
    assert chances[frozenset(advice.basket)] == pytest.approx(max(chances.values()), abs=1e-6)
    assert advice.pick == advice.options[0].id == (advice.basket or ["Leave"])[0]


def test_a_membership_card_halves_the_prices_after_it(monkeypatch):
    def the_more_the_better(_, decisions):
        return [[0.1 + 0.1 * len(getattr(one, "outcomes", ())) for one in ways] + [0.1] for _, ways in decisions]

    monkeypatch.setattr(type(load_engine("champion")), "chances_after", the_more_the_better)
    advice = advised(shop="Kunai 200, Vajra 100, Membership Card 150", gold=300)
    assert (advice.basket[0], len(advice.basket), "for 300 gold" in advice.verdict) == ("Membership Card", 3, True)
