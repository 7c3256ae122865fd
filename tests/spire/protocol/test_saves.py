"""Reading an autosave, and rebuilding the screens that follow it."""

import json
import random
from collections import Counter

import pytest
from msgspec.structs import asdict

from benchmarks.spire.save_writer import SavingRun
from benchmarks.spire.saves import real_saves, saves_of_trace
from playproof.base.errors import InputError
from playproof.spire.advice.corrections import corrected, offer_in_words
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.protocol.saves import counting, screens
from playproof.spire.protocol.saves.file import UnfinishedSaveError, is_save, parse_save, read_save
from playproof.spire.protocol.saves.runs import Told, at_next_map, level_that_offers, modded, run_of
from playproof.spire.rng import Stream
from playproof.spire.run.events import EVENTS
from playproof.spire.run.map import Room
from playproof.spire.run.options import Buy, Choice, Leave, Purpose, Select
from playproof.spire.run.outcomes import GainCard
from playproof.spire.run.profile import Profile
from playproof.spire.run.state import Key, Phase
from tests.spire.protocol import saves
from tests.spire.run.playing import enter, finish, meet, new_run

# This player also played on a phone, whose card pools are in another order.
ON_THE_PHONE = {"run-2/floor-07-won", "run-2/floor-08-won", "run-4/floor-47-won", "run-6/floor-06-won"}


def seen(run):
    """The view, but for what a save does not tell."""
    view = asdict(run.view()) | {"deck": sorted(run.deck)}  # which of two like cards is bottled
    if run.phase is Phase.REWARDS:
        del view["event"]
    if not run.node or run.node.room is Room.BOSS:
        del view["node"]
    if Key.EMERALD in run.keys:  # the flame goes out
        view["map"] = [node._replace(burning=False) for node in run.map.nodes()]
        view["node"] = run.node and (run.node.x, run.node.y)
    view["potion_chance"] = min(max(view["potion_chance"], 0), 100)
    if "Juzu Bracelet" in run.relics:  # which hides the fights that were rolled
        view["unknown_room_odds"] = view["unknown_room_odds"][1:]
    view["unknown_room_odds"] = [round(odds, 4) for odds in view["unknown_room_odds"]]
    return view


def choice(run, name):
    return next(option for option in run.options() if isinstance(option, Choice) and option.name == name)


def test_real_saves_give_the_rooms_and_offers_that_the_finished_runs_logged(shared):
    checks = list(real_saves(shared / "spire/saves"))
    assert len(checks) == 43
    assert {where for _, where, is_right in checks if not is_right} == ON_THE_PHONE


def test_saves_written_along_a_real_trace_give_the_screens_that_the_game_sent(shared):
    checks = saves_of_trace(shared / "spire/traces/trace-2026-06-21T09-57-10-380Z.jsonl")
    assert {"Shop, with its prices", "Boss relics", "Card reward", "Event"} < {what for what, _, _ in checks}
    assert [check for check in checks if not check[2]] == []


def test_every_save_of_a_simulated_run_gives_the_view_that_followed_it():
    phases = Counter()
    for fields, run in saves.every_simulated():
        rebuilt = run_of(saves.save_of(fields, run.character), acts=4)
        if fields["current_room"].endswith("VictoryRoom"):
            assert rebuilt.over
            continue
        ours, theirs = seen(rebuilt), seen(run)
        if fields["neow_bonus"] == "THREE_SMALL_POTIONS" or {"Calling Bell", "Cauldron"} & set(run.relics):
            del ours["rarity_offset"], theirs["rarity_offset"]  # ours goes by the log, which lacks unopened rewards
        assert ours == theirs
        phases[run.phase] += 1
    assert set(phases) == set(Phase) - {Phase.MAP, Phase.CARDS, Phase.DECK, Phase.OVER}


def test_another_future_leaves_the_whole_run_the_same(shared):
    real = [(saves.fields_of(path), path.stem) for path in saves.real_paths(shared)]
    dice = random.Random(0)
    for fields, name in [*real, *((one, run.character) for one, run in saves.simulated(Character.IRONCLAD, 0, 20))]:
        run = run_of(saves.save_of(fields, name))
        twin = run_of(saves.save_of(saves.scrambled(fields, run, dice), name))
        assert (twin.view(), twin.agenda) == (run.view(), run.agenda)
        assert twin.hidden.seed == run.hidden.seed != fields["seed"]
        assert (twin.hidden.relic_pools, twin.hidden.encounters) == (run.hidden.relic_pools, run.hidden.encounters)


def test_no_choice_within_a_room_shows_anything_that_is_left_to_chance():
    dice = random.Random(0)
    written = (one for one in saves.every_simulated()[::2] if one[1].phase is not Phase.FIGHT)
    rooms = [run_of(saves.save_of(fields, run.character)) for fields, run in written]
    for first in [*rooms, *(meet(new_run("Anchor", "Kunai", act=2), event) for event in EVENTS)]:
        run, twin = first, first.redrawn(Stream(1))
        while not (run := screens.settled(run)).over and run.phase not in (Phase.MAP, Phase.FIGHT):
            twin = screens.settled(twin)
            assert twin.view() == run.view()
            option = dice.choice(run.options() or [None])
            run, twin = (screens.after(one, option) if option else screens.passed(one) for one in (run, twin))
        assert screens.settled(twin).view() == run.view()


def test_the_obfuscated_and_the_plain_form_read_alike(shared, tmp_path):
    fields = saves.fields_of(saves.real_path(shared, "run-2/floor-18-won"))
    forms = {"plain.txt": json.dumps(fields).encode("utf-16"), "copy": saves.obfuscated(fields)}
    for name, data in forms.items():
        (tmp_path / name).write_bytes(data)
        assert is_save(tmp_path / name)
        assert read_save(tmp_path / name) == saves.save_of(fields)
    assert (saves.save_of(fields).character, saves.save_of(fields).gold) == (Character.SILENT, 282)
    assert not is_save(shared / "spire/saves/run-2/final.run")


@pytest.mark.parametrize("encoded", [saves.obfuscated, lambda fields: json.dumps(fields).encode()])
def test_a_save_that_is_cut_short_anywhere_is_unfinished(encoded, tmp_path):
    data = encoded(saves.every_simulated()[5][0])
    for length in (*range(9), *range(9, len(data) - 4, 397), len(data) - 4):
        with pytest.raises(UnfinishedSaveError, match="not a whole autosave"):
            parse_save(data[:length], tmp_path / "IRONCLAD.autosave")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"card_seed_count": 2**40}, "card_seed_count"),
        ({"current_health": "much"}, "current_health"),
        ({"is_endless_mode": True}, "Endless"),
        ({"level_name": "TheJungle"}, "TheJungle"),
        ({"cards": [{"id": "hermit:Strike"}]}, "character from a mod"),
    ],
)
def test_a_save_that_cannot_be_advised_on_is_refused_with_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        saves.save_of(saves.every_simulated()[5][0] | change, "HERMIT")


def test_what_mods_add_is_left_out_and_named():
    fields, run = saves.first_simulated(lambda run: run.phase is Phase.REST)
    added = {"cards": [*fields["cards"], {"id": "mod:Card"}], "relics": [*fields["relics"], "mod:Relic"]}
    save = saves.save_of(fields | added, run.character)
    assert (run_of(save).deck, run_of(save).relics) == (run.deck, run.relics)
    assert list(modded(save)) == [("card", "mod:Card"), ("relic", "mod:Relic")]
    won = [{"type": "POTION", "id": "mod:Won"}, {"type": "RELIC", "id": "mod:Prize"}, {"type": "GOLD", "amount": 9}]
    save = saves.save_of(fields | {"potions": ["Potion Slot", "mod:Held"], "combat_rewards": won}, run.character)
    assert list(modded(save)) == [("relic", "mod:Prize"), ("potion", "mod:Held"), ("potion", "mod:Won")]


def test_a_map_that_is_not_the_seeds_is_dropped_and_the_room_is_kept():
    fields, run = saves.first_simulated(lambda run: run.phase is Phase.REST)
    rebuilt = run_of(saves.save_of(fields | {"seed": 99}, run.character))
    assert (rebuilt.map.rows, rebuilt.options()) == ((), run.options())
    assert screens.after(rebuilt, choice(rebuilt, "Rest")).over


def test_neow_offers_two_gifts_after_a_run_that_reached_no_boss_unless_the_seed_was_chosen():
    fields = saves.every_simulated()[0][0] | {"spirit_count": 0}

    def gifts(told=None, **changes):
        return len(run_of(saves.save_of(fields | changes, "IRONCLAD"), told=told).options())

    assert [gifts(), gifts(Told(other_greeting=True)), gifts(spirit_count=1), gifts(seed_set=True)] == [2, 4, 4, 4]
    assert run_of(saves.save_of(fields | {"chose_neow_reward": True}, "IRONCLAD")).phase is Phase.MAP


def test_an_offer_tells_the_level_of_a_profile_with_locked_cards():
    run = SavingRun(Character.SILENT, 1, profile=Profile(unlocks=(5, 0, 5, 5)))
    while run.phase is not Phase.FIGHT:
        run.step(run.options()[-1])
    shown = screens.settled(finish(run)).situation().cards
    save = saves.save_of(run.saved)
    assert screens.settled(run_of(save)).situation().cards != shown
    level = level_that_offers(save, [card.id for card in shown], 5)
    assert screens.settled(run_of(save, told=Told(level))).situation().cards == shown
    assert level_that_offers(save, ["Madness"], 3) == 3


def test_the_rare_odds_leave_out_a_reward_that_was_rolled_behind_a_screen_of_potions():
    offer = {"floor": 1, "picked": "Backflip", "not_picked": ["Footwork", "Slice"]}  # two commons
    fields = saves.every_simulated()[5][0] | {"metric_card_choices": [offer], "card_random_seed_randomizer": 0}
    assert counting.rarity_offset(saves.save_of(fields | {"neow_bonus": "THREE_SMALL_POTIONS"})) == 5 - 2
    assert counting.rarity_offset(saves.save_of(fields | {"neow_bonus": "HUNDRED_GOLD"})) == 0


def test_the_next_acts_map_is_the_one_that_the_run_goes_on_to():
    fields, run = saves.first_simulated(lambda run: run.phase is Phase.BOSS_RELICS)
    save, real = saves.save_of(fields, run.character), run.copy()
    real.step(Leave())
    assert seen(at_next_map(save, screens.after(run_of(save, acts=4), Leave()))) == seen(real)


def test_free_rewards_are_taken_before_the_cards_are_judged(shared):
    run = screens.settled(run_of(read_save(saves.real_path(shared, "run-6/floor-06-won"))))
    fields = saves.fields_of(saves.real_path(shared, "run-6/floor-06-won"))
    assert (run.phase, run.gold, list(run.relics)[-1]) == (Phase.CARDS, fields["gold"] + 35, "Letter Opener")


def test_an_upgrade_stands_for_smith():
    run = enter(new_run(), Room.REST)
    later = screens.after(run, Select(Purpose.UPGRADE, run.deck[0], 0))
    assert (later.phase, later.deck[0].upgrades) == (Phase.MAP, 1)


def test_what_is_certain_happens_and_what_is_rolled_must_be_typed():
    run = enter(new_run("Dream Catcher"), Room.REST)
    rested = screens.after(run, choice(run, "Rest"))
    assert (rested.hp, offer_in_words(rested.screen)) == (40 + 21, "")
    typed = screens.showing(rested, corrected(rested.screen, "footwork+, Slice", run.character))
    assert typed.situation().cards == (DeckCard("Footwork", 1), DeckCard("Slice"))

    run = meet(new_run(), "Big Fish")
    boxed = screens.after(run, choice(run, "Box"))
    assert (boxed.deck[-1].id, boxed.relics, boxed.phase) == ("Regret", {}, Phase.MAP)


def test_a_chest_is_never_opened_for_the_player():
    run = enter(new_run(), Room.TREASURE)
    opened = screens.after(run, choice(run, "Open"))
    assert (opened.relics, opened.options()) == ({}, ())
    typed = screens.showing(opened, corrected(opened.screen, "Kunai", run.character))
    assert "Obtain Kunai (rather than obtain the Sapphire Key)" in map(str, typed.options())


def test_the_couriers_new_stock_is_not_foretold():
    run = enter(new_run("The Courier", gold=999), Room.SHOP)
    first, *rest = run.view().wares
    assert list(screens.after(run, first).view().wares) == rest


def test_a_purchase_that_is_restocked_still_has_its_effect_on_the_shop():
    run = enter(new_run(gold=999), Room.SHOP)
    run = screens.showing(run, corrected(run.screen, "The Courier 150, Membership Card 150, Slice 48", run.character))
    for _ in range(2):
        run = screens.after(run, run.view().wares[0])
    assert offer_in_words(run.screen) == "Slice 24"


def test_a_potion_that_is_left_to_chance_fills_a_slot():
    run = meet(new_run(act=2), "Knowing Skull")
    assert screens.after(run, choice(run, "Potion")).potions.count(None) == run.potions.count(None) - 1


def test_every_offer_reads_back_from_its_own_words():
    for _, run in saves.every_simulated():
        screen = screens.settled(run).screen if run.phase is Phase.REWARDS else run.screen
        if words := offer_in_words(screen):
            assert corrected(screen, words, run.character) == screen


def test_a_shop_is_corrected_with_prices():
    shop = enter(new_run(), Room.SHOP).screen
    assert corrected(shop, "Slice 48", Character.SILENT).stock == (Buy(GainCard(DeckCard("Slice")), 48),)
    mistakes = {"Slice": "no price", "Slise 48": "mean 'Slice'", "Kunay 250": "mean 'Kunai'", " ": "0 names"}
    for text, cause in mistakes.items():
        with pytest.raises(InputError, match=cause):
            corrected(shop, text, Character.SILENT)
