"""Advice in a fight, from the messages of the simulator speaking the mod's protocol."""

import copy
import json
import random

import pytest

from playproof.spire.advice import fights
from playproof.spire.advice.adviser import Adviser
from playproof.spire.advice.captured import Witness
from playproof.spire.advice.lethal import drawback, sure_kill, trimmed
from playproof.spire.advice.moves import in_one_breath, moves_of
from playproof.spire.combat.players import Analysis
from playproof.spire.combat.prices import Prices
from playproof.spire.combat.setup import Ending
from playproof.spire.combat.view import Action
from playproof.spire.content.characters import Character
from playproof.spire.protocol.messages import parse_message
from tests.spire.advice.asking import by_id
from tests.spire.host.driving import any_command, in_fight


def advice_on(message):
    return Adviser().on_message(parse_message(json.dumps(message)))


def test_lethal_is_told_with_a_line_that_ends_the_fight():
    """The Cultist has 50 to 56 HP. The knives deal 40, or 60 after Terror."""
    game = in_fight("Cultist", "Glass Knife, Glass Knife+, Terror, 2x Defend", ascension=7)
    advice = advice_on(game.message)
    assert (advice.lethal, advice.verdict[:13], len(advice.line)) == (1, "Lethal: play ", 3)
    for move in advice.line:
        game.play(move.removeprefix("Play "), 0)
    assert game.screen == "COMBAT_REWARD"


def test_the_next_best_move_costs_at_least_the_hp_that_it_lets_through():
    """Bludgeon+ kills a Jaw Worm, now or after its first attack, which deals 11."""
    game = in_fight("Jaw Worm", "Bludgeon+, 4x Wound", who=Character.IRONCLAD, relics=["Akabeko"])
    advice = advice_on(game.message)
    cost = -by_id(advice)["Pass"].score
    assert (advice.pick, cost >= 11) == ("Bludgeon", True)
    assert advice.warnings[1] == f"The next best, to end the turn, costs about {cost:.0f} HP more."


def test_a_lethal_that_is_not_worth_its_potion_is_told_all_the_same():
    """The Cultist has 50 to 56 HP and does not attack yet. The knives deal 40, and the potion 20."""
    game = in_fight("Cultist", "Glass Knife, Glass Knife+, 3x Defend", ascension=7, potions=["Fire Potion"])
    advice = Adviser("human").on_message(parse_message(json.dumps(game.message)))
    assert (advice.lethal, "Use Fire Potion" in advice.line) == (0, False)
    assert advice.warnings[0].startswith("This turn costs no HP. There is lethal, but it spends Fire Potion ")
    assert "use Fire Potion" in advice.warnings[0]


@pytest.fixture
def search_that_passes(monkeypatch):
    """Make the search think far better of ending the turn than of any other move."""

    def analyse(view, prices):
        values = {action: 1000.0 if action.kind == "pass" else 1.0 for action in view.actions}
        return Analysis(dict(sorted(values.items(), key=lambda item: -item[1])), (Action("pass"),))

    monkeypatch.setattr(fights, "analyse", analyse)


def test_a_sure_kill_is_the_headline_unless_it_has_a_drawback_that_can_be_named(search_that_passes):
    advice = advice_on(in_fight("Jaw Worm", "Bludgeon+, 4x Wound", who=Character.IRONCLAD, relics=["Akabeko"]).message)
    assert (advice.verdict, advice.pick, advice.lethal) == ("Lethal: play Bludgeon+.", "Bludgeon", 1)


def test_a_lethal_line_drops_the_moves_that_change_nothing():
    view = in_fight(
        "Jaw Worm", "Bludgeon+, Flex, 3x Wound", who=Character.IRONCLAD, relics=["Akabeko"]
    ).host.climb.fight.fight.view()
    flex, bludgeon = (
        next(one for one in view.actions if one.card and one.card.id == id_) for id_ in ("Flex", "Bludgeon")
    )
    assert trimmed(view, (flex, bludgeon)) == (bludgeon,)


def test_waiting_for_feed_is_told_as_the_reason_to_put_a_kill_off():
    """The Cultist does not attack yet, and Feed is not in the hand."""
    fight = in_fight("Cultist", "5x Dramatic Entrance, Feed", who=Character.IRONCLAD).host.climb.fight.fight
    fight.standing()[0].hp = 5
    view = fight.view()
    waiting = (Action("pass"),)
    assert (
        drawback(view, sure_kill(view), waiting, Prices(max_hp=10))
        == "this line ends the fight with about 3 more max HP"
    )


def test_a_kill_by_poison_at_the_end_of_the_turn_is_found():
    """A Jaw Worm has 40 to 44 HP. Two Deadly Poison+ make 14, which Catalyst+ triples."""
    fight = in_fight("Jaw Worm", "2x Deadly Poison+, Catalyst+, Defend, Survivor").host.climb.fight.fight
    fight.standing()[0].hp = 42
    kill = sure_kill(fight.view())
    assert (
        in_one_breath(list(moves_of(kill, fight.view()))) == "play 2x Deadly Poison+ and Catalyst+, then end the turn"
    )


def test_a_sure_kill_is_found_behind_moves_that_deal_nothing_and_spares_the_potion():
    """A Jaw Worm has 40 to 44 HP. Heavy Blade+ deals 14, or 49 after Inflame+ and Flex+."""
    deck = "Inflame+, Flex+, Heavy Blade+, Anger, Defend"
    game = in_fight("Jaw Worm", deck, who=Character.IRONCLAD, potions=["Fire Potion"])
    fight = game.host.climb.fight.fight.copy()
    kill = sure_kill(fight.view())
    for action in kill:
        fight.step(action)
    assert (fight.ending, {action.kind for action in kill}) == (Ending.WON, {"play"})


def test_a_kill_that_needs_a_lucky_draw_is_not_sure():
    game = in_fight("Jaw Worm", "Bludgeon+, 30x Flash of Steel, 30x Wound", who=Character.IRONCLAD, relics=["Akabeko"])
    view = game.host.climb.fight.fight.view()
    assert "Bludgeon" not in [card.id for card in view.hand]
    assert sure_kill(view) == ()


def test_without_lethal_it_tells_what_the_turn_costs():
    advice = advice_on(in_fight("Jaw Worm", "Defend, Strike+, Slice, 2x Wound").message)
    assert (advice.lethal, advice.warnings[0]) == (0, "No lethal found. This turn costs 6 HP.")
    assert set(advice.line) == {"Play Defend", "Play Strike+", "Play Slice", "End the turn"}


def test_a_move_that_kills_the_player_costs_no_more_than_all_their_hp():
    advice = advice_on(
        in_fight("Lagavulin", "Blasphemy, Wallop, Wallop, Sash Whip, Defend", who=Character.WATCHER, hp=60).message
    )
    assert by_id(advice)["Blasphemy"].score == -60


def test_a_card_in_the_hand_is_known_in_any_letter_case_and_a_mods_is_named():
    message = in_fight("Jaw Worm", "Dash, Slice, 3x Wound").message
    for card in message["game_state"]["combat_state"]["hand"]:
        card["id"] = {"Dash": "dash", "Slice": "Hermit:Snapshot"}.get(card["id"], card["id"])
    advice = advice_on(message)
    assert (advice.pick, advice.assumed) == ("Dash", ("that Hermit:Snapshot, from a mod, cannot be played",))


def test_the_seed_and_the_order_of_the_draw_pile_change_nothing():
    message = in_fight("Jaw Worm", "starter, 3x Backflip, Dash").message
    scrambled = copy.deepcopy(message)
    scrambled["game_state"]["seed"] += 1
    scrambled["game_state"]["combat_state"]["draw_pile"].reverse()
    assert advice_on(scrambled) == advice_on(message)


@pytest.mark.parametrize("seed", range(3))
def test_a_persons_stance_is_worked_out_from_what_their_moves_did(seed):
    game = in_fight("Lagavulin", "starter, Empty Fist, Tranquility, Crescendo", who=Character.WATCHER, seed=seed)
    witness, chance, stances = Witness(), random.Random(seed), set()
    while game.screen == "NONE" and game.fight["turn"] < 5:
        witness.notice(parse_message(json.dumps(game.message)))
        (_, seen, assumed), true = witness.fight(), game.host.climb.fight.fight.view()
        assert (seen.stance, seen.powers, assumed) == (true.stance, true.powers, [])
        stances.add(true.stance)
        game.send(any_command(game.message, chance))
    assert len(stances) == 3
