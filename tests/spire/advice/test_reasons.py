"""A reason is said only where the model bears it out."""

import re
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from playproof.spire.advice import synergies
from playproof.spire.advice.blend import Gain
from playproof.spire.advice.forecasts import cost_in_words, forecasts, threats
from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.relics import RELICS
from playproof.spire.models.mechanics import mechanics
from playproof.spire.picks import load_engine
from playproof.spire.run.options import PickCard, Take
from playproof.spire.run.relics import GainRelic
from tests.spire.advice.asking import advised, by_id, view

SHIVS = {"deck": "starter, 2x Blade Dance, Cloak and Dagger, Dash", "offer": "Accuracy"}


class ByTheShiv:
    """A model in which anything taken gains so much in log odds for each Blade Dance held."""

    expert = None

    def __init__(self, each):
        self.each = each

    def gains(self, gifts):
        return [Gain(0, self.each * sum(card.id == "Blade Dance" for card in standing.deck)) for standing, _ in gifts]


def said(each, option, gain, **given):
    return synergies.synergies(ByTheShiv(each), view(**SHIVS | given), {option: gain}).get(option, [])


def test_cards_held_are_a_reason_only_if_taking_them_away_lowers_the_gain():
    accuracy = PickCard(DeckCard("Accuracy"))
    assert said(0.2, accuracy, 1) == [("Shiv cards", pytest.approx(0.4), "you hold three Shiv cards")]
    assert said(0.01, accuracy, 1) == said(-0.2, accuracy, 1) == said(0.2, accuracy, -1) == []


def test_cards_that_the_rules_do_not_link_to_the_option_are_no_reason():
    assert said(0.2, PickCard(DeckCard("Leg Sweep")), 1) == []


def test_a_clash_is_told_even_of_an_option_that_gains():
    choker = Take(GainRelic("Velvet Choker"))
    assert [one.words for one in said(-0.2, choker, 1)] == ["it clashes with your three Shiv cards"]
    assert said(0.2, choker, 1) == []


def test_a_payoff_without_its_cards_says_so():
    reasons = said(0.2, PickCard(DeckCard("Accuracy")), -1, deck="starter")
    assert [one.words for one in reasons] == ["you hold no Shiv cards"]


def test_every_theme_names_real_things():
    known = {name for card in CARDS.values() for name in mechanics(card)} | {"", synergies._DEAR}
    for theme in synergies._THEMES:
        assert {*theme.sources.split(", "), theme.needs} <= known
        assert {*theme.pays.split(", "), *theme.clashes.split(", ")} <= {"", *CARDS, *RELICS}


def test_the_hp_that_a_card_saves_is_the_difference_of_two_forecasts_and_has_the_sign_of_its_score():
    given = {"character": "ironclad", "offer": "Immolate, Carnage, Pain", "floor": 3, "ascension": 20}
    now, told = view(**given), 0
    for option in advised(**given).options:
        for fight, hp, way in re.findall(r"([\w ]+) costs? about (\d+) HP (less|more)", ";".join(option.why)):
            taken = replace(now, deck=(*now.deck, DeckCard(option.id)))
            before, after = forecasts(load_engine("champion"), [now, taken], [fight])
            saved = before[fight].hp_lost - after[fight].hp_lost
            assert saved == pytest.approx(int(hp) if way == "less" else -int(hp), abs=0.501)
            assert (way == "less") == (option.score > 0)
            told += 1
    assert told


def test_resting_before_the_boss_tells_the_risk_of_death():
    rest = by_id(advised(rest=True, deck="starter, Dash", floor=15, hp="20/66", boss="The Guardian"))["Rest"]
    before, after = map(
        int, re.fullmatch(r"the risk of dying to The Guardian falls from (\d+)% to (\d+)%", *rest.why).groups()
    )
    assert before > after


def test_a_reason_against_the_score_comes_last_after_a_but():
    reasons = said(0.2, PickCard(DeckCard("Accuracy")), 1)
    against = synergies.Synergy("Accuracy", -0.5, "you hold one already")
    told = synergies._in_order([against, *reasons], is_gain=True)
    assert [one.words for one in told] == ["you hold three Shiv cards", "but you hold one already"]


def test_a_relic_that_does_nothing_in_a_fight_saves_no_hp_in_one():
    advice = advised(shop="Membership Card 1, Potion Belt 1, Juzu Bracelet 1, Maw Bank 1", floor=11, ascension=20)
    assert [one.why for one in advice.options] == 5 * [()]


@pytest.mark.parametrize(
    ("who", "lost", "death", "words"),
    [
        ("3 Sentries", 20, 0, "3 Sentries cost about 20 HP"),
        ("Donu and Deca", 20, 0.2, "Donu and Deca cost about 20 HP, with a 20% risk of death"),
        ("Nemesis", 1, 0, "Nemesis costs next to no HP"),
        ("Automaton", 8, 0.9, "Bronze Automaton kills about 90% of the time"),
    ],
)
def test_a_fights_cost_reads_as_a_player_would_say_it(who, lost, death, words):
    assert cost_in_words(who, [SimpleNamespace(hp_lost=lost, death=death)]) == words


def test_a_path_tells_what_comes_before_its_first_elite():
    advice = advised(route=True, seed="3LWVGX7BL", ascension=20)
    rooms = {(room.x, room.y): room for room in advice.route.rooms}
    for option in advice.options:
        floors = [rooms[place].floor for place in option.path if rooms[place].symbol == "E"]
        assert re.findall(r"first elite is on floor (\d+)", " ".join(option.why)) == list(map(str, floors[:1]))


@pytest.mark.parametrize(
    ("floor", "elites", "bosses"),
    [
        (5, ["Gremlin Nob", "Lagavulin", "3 Sentries"], ["Hexaghost"]),
        (14, [], ["Hexaghost"]),
        (16, ["Gremlin Leader", "Slavers", "Book of Stabbing"], ["Automaton", "Collector", "Champ"]),
    ],
)
def test_only_fights_that_can_still_come_are_forecast(floor, elites, bosses):
    found = threats(view(offer="Dash", floor=floor, boss="Hexaghost"))
    assert tuple(map(set, found)) == (set(elites), set(bosses))
