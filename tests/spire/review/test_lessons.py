import math
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from playproof.spire.history.filters import Filters
from playproof.spire.history.loading import load_history
from playproof.spire.review import first_game
from playproof.spire.review.json_output import review_json
from playproof.spire.review.ledger import ANY, Figure, Ledger
from playproof.spire.review.lessons import lessons
from playproof.spire.review.names import event_name
from playproof.spire.review.peers import figures_of, shipped_figures
from playproof.spire.review.refights import Cause, LastFight, Refight, Refought, refight, refight_counts
from playproof.spire.review.scope import Scope
from playproof.spire.review.wording import verdict
from playproof.spire.runfile.record import EventChoice
from playproof.spire.series import SpireGame
from tests.spire.history.made_up import deck, event, found, offer, smith

A20 = {"ascension_level": 20, "master_deck": deck("AscendersBane")}
_UPGRADED = ["Neutralize", "Survivor", "Strike_G", "Defend_G"]


def fight(floor, enemies, damage):
    return {"floor": floor, "enemies": enemies, "damage": damage, "turns": 3}


RECKLESS = {
    "floors": 14,
    "rooms": {6: "R", 8: "R", 10: "R", 12: "E", 13: "R", 14: "E"},
    "current_hp_per_floor": [60, 50, 40, 30, 25, 25, 22, 22, 19, 19, 10, 4, 4, 0],
    "card_choices": [offer(1, "Dagger Spray"), offer(2, "Setup", ["Footwork"]), offer(3, "Backstab")],
    "campfire_choices": list(map(smith, (6, 8, 10, 13), _UPGRADED)),
    "damage_taken": [fight(12, "3 Sentries", 6), fight(14, "Gremlin Nob", 14)],
    "killed_by": "Gremlin Nob",
    "master_deck": deck("Dagger Spray", "Setup", "Backstab", *(f"{card}+1" for card in _UPGRADED), without=_UPGRADED),
}


@pytest.mark.parametrize("refights", [0, 1])
def test_a_run_that_smithed_itself_to_death_is_blamed_for_that_and_not_for_a_card(reviewed, refights):
    review = reviewed(RECKLESS, refights=refights)
    assert verdict(review).endswith("You came to it with 4 HP, after you smithed at 25, 22, 19 and 4 HP.")
    rests, elites, third = lessons(Scope(review))
    assert third.topic != "choice"
    assert (rests.title, "floors 6, 8, 10 and 13" in rests.evidence) == ("Rest when your HP is low", True)
    assert "met elites at 10 and 4 HP" in elites.evidence
    assert review_json(review)["latest"]["cause"] == ("hp" if refights else None)


def test_a_risk_that_was_healed_is_not_why_the_run_was_lost(reviewed):
    healed = {"current_hp_per_floor": [60, 50, 40, 30, 10, 10, 40, 60, 65, 65, 65, 50, 50, 20, 0], "floors": 15}
    review = reviewed(RECKLESS | healed | {"damage_taken": [fight(15, "Gremlin Nob", 20)]}, refights=0)
    assert verdict(review).endswith("You came to it with only 20 HP.")
    assert "smithed" not in str(lessons(Scope(review)))


def test_eternal_feather_heals_before_the_choice_to_smith(reviewed):
    run = {"floors": 7, "rooms": {6: "R"}, "campfire_choices": [smith(6, "Survivor")]}
    run |= {"relics_obtained": [found(2, "Eternal Feather")], "relics": ["Ring of the Snake", "Eternal Feather"]}
    run |= {"current_hp_per_floor": [60, 50, 40, 30, 25, 31, 0]}
    rest_site = reviewed(run, refights=0).latest.run.floors[5]
    assert (rest_site.came_with, rest_site.skipped_needed_rest) == (25 + 3 * (12 // 5), False)


def test_one_who_cannot_rest_is_not_told_to(reviewed):
    review = reviewed(RECKLESS | {"neow_bonus": "BOSS_RELIC", "relics": ["Coffee Dripper"]}, refights=0)
    assert "smithed" not in verdict(review)
    assert "rests" not in [lesson.topic for lesson in lessons(Scope(review))]


@pytest.mark.parametrize(
    ("enemies", "cause"), [("Cultist", "fight"), ("Awakened One", "deck")], ids=["winnable", "hopeless"]
)
def test_a_death_at_high_hp_is_put_down_to_the_fight_or_the_deck(reviewed, enemies, cause):
    run = {"floors": 2, "current_hp_per_floor": [70, 0], "damage_taken": [fight(2, enemies, 70)], "killed_by": enemies}
    assert review_json(reviewed(run))["latest"]["cause"] == cause


@pytest.mark.parametrize(
    ("as_it_was", "at_full_hp", "hp", "cause"),
    [(1, 8, 50, Cause.HP), (5, 8, 10, Cause.HP), (5, 8, 50, Cause.FIGHT), (0, 3, 10, Cause.DECK)],
)
def test_hp_is_the_cause_only_if_more_of_it_would_have_won(as_it_was, at_full_hp, hp, cause):
    assert LastFight(as_it_was, at_full_hp, hp, 70).cause is cause


def test_each_measure_of_a_run_is_what_its_floors_show(reviewed):
    run = {
        "rooms": {6: "E", 7: "R", 9: "$", 12: "E", 15: "R"},
        "campfire_choices": [smith(7, "Survivor"), {"floor": 15, "key": "REST"}],
        "damage_taken": [fight(6, "Lagavulin", 20), fight(12, "Lagavulin", 10), fight(16, "Hexaghost", 99_999)],
        "potions_floor_usage": [12, 16, 16],
        "items_purged": ["Strike_G"],
        "items_purged_floors": [9],
        "event_choices": [event(3, "Purifier", cards_removed=["Defend_G"]), event(19, cards_removed=["Defend_G"])],
        "master_deck": deck("Survivor+1", without=["Survivor", "Strike_G", "Defend_G", "Defend_G"]),
    }
    ledger = reviewed(run, refights=0).ledger
    expected = {"lost/1": 0, "lost/2": 1, "elites/1": 2, "elite-hp/1": (65 + 59) / 140, "boss-hp/1": 55 / 70}
    expected |= {"rested": 1 / 2, "high-rested": 1 / 2, "potions/E": 5, "potions/B": 20, "removed/1": 2, "cards/1": 10}
    expected |= {"damage/Lagavulin": 15, "damage/Hexaghost": 55}
    assert {key: ledger.tally(key).mean for key in expected} == pytest.approx(expected)
    assert ledger.tally("elites/2").runs == 0  # it never met that boss


def test_a_mix_of_characters_is_set_beside_the_same_mix_of_peers():
    figures = {"A": {"key": Figure(10, 1, 16)}, ANY: {"key": Figure(30, 0.5, 64)}}
    ledger = Ledger(figures)
    for character, amount in (("A", 12), ("A", 12), ("A", 12), ("B", 32)):
        ledger.add(character, [("key", amount, 1)])
    tally = ledger.tally("key")
    assert (tally.mean, tally.peers, tally.gap) == (17, 15, 2)
    assert tally.error == pytest.approx(math.sqrt(4**2 / 4 + (3 / 4) ** 2 + (0.5 / 4) ** 2))


def test_an_interval_allows_for_fights_of_one_run_being_alike():
    rng, misses = np.random.default_rng(0), 0
    for _ in range(200):
        ledger = Ledger({ANY: {"key": Figure(10, 0.001, 100)}})
        for luck in rng.normal(10, 5, 30):
            ledger.add("A", [("key", luck, 1)] * 10)
        low, high = ledger.tally("key").interval
        misses += not low < 0 < high
    assert 3 <= misses <= 20


def test_the_gap_to_the_experts_splits_into_fighting_and_the_deck():
    """The experts lose 10, and the search 13 with their decks. It loses 18 with the player's, who loses 22."""
    experts = {ANY: {"real/Nob": Figure(10, 1, 9), "search/Nob": Figure(13, 1, 9)}}
    again = Refought([Refight("Nob", "E", 1, real=22, search=18)])
    counts = {key: amount for key, amount, _ in refight_counts(again, "A", 20, experts)}
    assert (counts["deck/E"], counts["fighting/E"]) == (5, 7)
    assert "deck/E" not in [key for key, _, _ in refight_counts(again, "A", 10, experts)]


def test_runs_that_end_in_act_1_are_told_so_beside_the_experts_of_that_character(reviewed):
    review = reviewed(*23 * [A20 | {"floors": 8}], *27 * [A20 | {"victory": True, "floors": 51}], *5 * [{"floors": 3}])
    experts = shipped_figures(SpireGame.FIRST)["THE_SILENT"]["lost/1"].mean
    assert verdict(review) == f"Your A20 Silent runs end in Act 1 46% of the time, against the experts' {experts:.0%}."


def test_a_planted_fault_leads_the_three_things_with_its_evidence(reviewed):
    review = reviewed(*12 * [A20 | {"floors": 8, "damage_taken": [fight(6, "Automaton", 69)]}], refights=0)
    first = lessons(Scope(review))[0]
    assert (first.title, first.settled, "69.0 HP" in first.evidence) == ("Prepare for Bronze Automaton", True, True)
    assert "over 12 runs" in first.uncertainty


@pytest.mark.parametrize("wins", [0, 12])
def test_no_gap_is_settled_for_one_who_wins_as_the_experts_do(reviewed, wins):
    review = reviewed(*(A20 | {"victory": number < wins} for number in range(12)))
    [cards] = [lesson for lesson in lessons(Scope(review)) if lesson.topic == "deck-size"]
    assert (cards.title, cards.settled) == ("Take more cards", wins == 0)


@pytest.mark.parametrize(("extra", "settled"), [(0.45, False), (4, True)])
def test_a_deck_size_is_a_fault_only_beyond_how_much_experts_differ(reviewed, extra, settled):
    """`extra` is in the experts' spread from run to run. Over 60 runs, even the smaller gap is beyond chance."""
    theirs = shipped_figures(SpireGame.FIRST)["THE_SILENT"]["cards/1"]
    cards = round(theirs.mean + extra * theirs.spread) * ["Slice"]
    gained = {"event_choices": [event(2, cards_obtained=cards[13:])], "master_deck": deck("AscendersBane", *cards[13:])}
    scope = Scope(reviewed(*60 * [A20 | gained | {"floors": 16}], refights=0, engine="skip"))
    assert scope.tally("cards/1").p_value < 0.05
    assert any(lesson.settled and lesson.topic == "deck-size" for lesson in lessons(scope)) == settled


def test_an_event_has_the_name_that_the_game_shows():
    assert list(map(event_name, ["Liars Game", "mod:NewThing"])) == ["The Ssssserpent", "mod:New Thing"]


@pytest.fixture(scope="module")
def experts(shared):
    return load_history([shared / "spire/runs/players/streamers"], Filters(ascension=range(20, 21))).runs


def test_the_shipped_figures_are_those_of_the_experts_without_the_held_out_set(experts):
    kept = [first_game.log_of(run) for run in experts if "set-3" not in run.source]
    made, shipped = figures_of(kept, {}), shipped_figures(SpireGame.FIRST)
    assert (len(made), made[ANY]["won"].runs) == (5, len(kept))
    for character, figures in made.items():
        for key, figure in figures.items():
            assert shipped[character][key] == pytest.approx(figure, abs=0.002), "make peers.json again"


def test_a_weaker_deck_shows_in_the_decks_part_and_leaves_real_damage_alone(experts):
    run = next(run for run in experts if run.deck_exact and 16 < run.floor < 25)
    record = run.record
    curses = [event(1, cards_obtained=8 * ["Injury"])]
    record.event_choices += msgspec.convert(curses, list[EventChoice])
    record.master_deck += 8 * ["Injury"]
    cursed = replace(run, id="cursed", _record=msgspec.msgpack.encode(record))
    plain, worse = (one.fights for one in refight([run, cursed]).values())
    assert [one.real for one in plain] == [one.real for one in worse]
    assert sum(one.search for one in worse) > 1.3 * sum(one.search for one in plain)
