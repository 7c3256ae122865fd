"""What each power does, as the difference that it makes to the same moment played without it."""

from collections import Counter

import pytest

from playproof.spire.combat.setup import Ending
from playproof.spire.content.powers import POWERS
from tests.spire.combat import defect_rows, test_watcher_powers
from tests.spire.combat.rows import be_hit, play, wait
from tests.spire.combat.scene import Scene, change, difference

HAND = "Strike, Defend, Shiv, Footwork, Twin Strike, Deadly Poison, Bloodletting, Finesse, 2x Slice"


STRIKE, DEFEND, WAIT = play("Strike"), play("Defend"), wait()

# Power, amount, what happens, and what goes differently. One dummy stands by, and attacks for 6 in `be_hit`.
MINE = [
    *defect_rows.POWERS,
    ("strength", 3, play("Twin Strike"), change(damage=6)),
    ("strength", -9, STRIKE, change(damage=-6)),
    ("dexterity", 3, DEFEND, change(block=3)),
    ("dexterity", -9, DEFEND, change(block=-5)),
    ("weak", 2, STRIKE, change(damage=4 - 6)),
    ("weak", 2, WAIT, change(weak=-1)),
    ("vulnerable", 2, be_hit, change(hp=-3, vulnerable=-1)),
    ("frail", 2, DEFEND, change(block=3 - 5)),
    ("frail", 2, WAIT, change(frail=-1)),
    ("intangible", 2, be_hit, change(hp=5, intangible=-1)),
    ("intangible", 1, play("Bloodletting"), change(hp=2)),
    ("thorns", 3, be_hit, change(damage=3)),
    ("metallicize", 4, be_hit, change(hp=4)),
    ("plated_armor", 4, be_hit, change(hp=4, plated_armor=-1)),
    ("plated_armor", 6, be_hit, change(hp=6)),
    ("barricade", 1, lambda scene: scene.play("Defend").end_turn(2), change(block=5)),
    ("ritual", 2, wait(2), change(strength=4)),
    ("accuracy", 4, play("Shiv", "Strike"), change(damage=4)),
    ("after_image", 2, play("Strike", "Footwork"), change(block=4)),
    ("berserk", 1, WAIT, change(energy=1)),
    ("blur", 1, lambda scene: scene.play("Defend").end_turn(), change(block=5, blur=-1)),
    ("blur", 1, lambda scene: scene.play("Defend").end_turn(2), change(blur=-1)),
    ("bomb_in_3", 40, WAIT, change(bomb_in_3=-40, bomb_in_2=40)),
    ("bomb_in_2", 40, WAIT, change(bomb_in_2=-40, bomb_in_1=40)),
    ("bomb_in_1", 40, WAIT, change(bomb_in_1=-40, damage=40)),
    ("brutality", 2, WAIT, change(hp=-2, drawn=2)),
    ("buffer", 2, be_hit, change(hp=6, buffer=-1)),
    ("burst", 1, play("Strike", "Defend", "Deadly Poison"), change(block=5, burst=-1)),
    ("burst", 2, WAIT, change(burst=-2)),
    ("combust", 5, WAIT, change(damage=5)),
    ("constricted", 10, lambda scene: scene.play("Defend").end_turn(), change(hp=-5)),
    ("corruption", 1, play("Defend", "Strike"), change(energy=1, exhaust=1, discard=-1)),
    ("dark_embrace", 1, play("Shiv"), change(drawn=1)),
    ("demon_form", 2, wait(2), change(strength=4)),
    ("dexterity_down", 5, WAIT, change(dexterity=-5, dexterity_down=-5)),
    ("double_damage", 1, play("Strike", "Shiv"), change(damage=10)),
    ("double_damage", 2, WAIT, change(double_damage=-1)),
    ("double_tap", 1, play("Defend", "Strike", "Shiv"), change(damage=6, double_tap=-1)),
    ("double_tap", 2, WAIT, change(double_tap=-2)),
    ("draw_next_turn", 2, WAIT, change(drawn=2, draw_next_turn=-2)),
    ("draw_reduction", 2, WAIT, change(drawn=-1, draw_reduction=-1)),
    ("duplication", 1, play("Footwork", "Strike"), change(dexterity=2, duplication=-1)),
    ("duplication", 1, WAIT, change(duplication=-1)),
    ("energized", 2, WAIT, change(energy=2, energized=-2)),
    ("entangled", 1, WAIT, change(entangled=-1)),
    ("envenom", 1, play("Twin Strike"), change(foe_poison=2)),
    ("evolve", 2, play("Strike", "Defend", "Finesse"), change(drawn=2)),
    ("feel_no_pain", 3, play("Shiv"), change(block=3)),
    ("fire_breathing", 6, WAIT, change(damage=12)),
    ("flame_barrier", 4, be_hit, change(damage=4, flame_barrier=-4)),
    ("hex", 1, play("Strike", "Defend", "Footwork"), change(draw=2)),
    ("infinite_blades", 2, WAIT, change(hand=2)),
    ("juggernaut", 5, play("Defend", "Finesse"), change(damage=10)),
    ("magnetism", 2, WAIT, change(hand=2)),
    ("mayhem", 1, WAIT, change(draw=-1, discard=1, block=5)),
    ("next_turn_block", 4, WAIT, change(block=4, next_turn_block=-4)),
    ("no_block", 2, DEFEND, change(block=-5)),
    ("no_block", 2, WAIT, change(no_block=-1)),
    ("no_draw", 1, play("Finesse"), change(drawn=-1)),
    ("no_draw", 1, WAIT, change(no_draw=-1)),
    ("noxious_fumes", 2, WAIT, change(foe_poison=2)),
    ("panache", 10, play("Strike", "Defend", "Shiv", "Slice"), {}),
    ("panache", 10, play("Strike", "Defend", "Shiv", "Slice", "Slice"), change(damage=10)),
    ("pen_nib", 1, play("Twin Strike", "Strike"), change(damage=10, pen_nib=-1)),
    ("phantasmal", 2, WAIT, change(phantasmal=-1, double_damage=1)),
    ("rage", 3, play("Twin Strike", "Defend"), change(block=3)),
    ("rage", 3, WAIT, change(rage=-3)),
    ("regeneration", 5, wait(2), change(hp=5 + 4, regeneration=-2)),
    ("rupture", 2, play("Bloodletting"), change(strength=2)),
    ("rupture", 2, be_hit, {}),
    ("sadistic", 5, play("Deadly Poison"), change(damage=5)),
    ("strength_down", 2, WAIT, change(strength=-2, strength_down=-2)),
    ("thousand_cuts", 2, play("Defend", "Footwork"), change(damage=4)),
    ("tools_of_the_trade", 1, WAIT, change(drawn=1, discarded=1)),
    ("vigor", 8, play("Twin Strike", "Strike"), change(damage=16, vigor=-8)),
    ("well_laid_plans", 2, WAIT, change(discarded=-2)),
    ("wraith_form", 1, wait(2), change(dexterity=-2)),
]
THEIRS = [
    *defect_rows.ENEMY_POWERS,
    ("strength", 3, be_hit, change(hp=-3)),
    ("weak", 2, be_hit, change(hp=2, foe_weak=-1)),
    ("vulnerable", 2, STRIKE, change(damage=3)),
    ("poison", 5, wait(2), change(damage=5 + 4, foe_poison=-2)),
    ("artifact", 2, play("Deadly Poison"), change(foe_poison=-5, foe_artifact=-1)),
    ("intangible", 1, play("Twin Strike"), change(damage=2 - 10)),
    ("thorns", 3, play("Twin Strike"), change(hp=-6)),
    ("metallicize", 4, wait(2), change(foe_block=4)),
    ("plated_armor", 4, play("Twin Strike"), change(foe_plated_armor=-2)),
    ("angry", 1, play("Twin Strike"), change(foe_strength=2)),
    ("beat_of_death", 2, play("Strike", "Footwork"), change(hp=-4)),
    ("choked", 3, play("Defend", "Footwork"), change(damage=6)),
    ("choked", 3, WAIT, change(foe_choked=-3)),
    ("curiosity", 2, play("Footwork", "Defend"), change(foe_strength=2)),
    ("curl_up", 7, play("Twin Strike"), change(foe_block=7, foe_curl_up=-7)),
    ("enrage", 2, play("Defend", "Strike", "Footwork"), change(foe_strength=2)),
    ("flight", 3, play("Twin Strike"), change(damage=2 * 2 - 10, foe_flight=-2)),
    ("flight", 1, WAIT, change(foe_flight=2)),
    ("invincible", 8, play("Strike", "Slice", "Slice"), change(damage=8 - 18, foe_invincible=-8)),
    ("invincible", 8, WAIT, change(foe_invincible=300 - 8)),
    ("malleable", 3, play("Twin Strike"), change(foe_block=3 + 4, foe_malleable=2)),
    ("malleable", 5, WAIT, change(foe_malleable=-2)),
    ("painful_stabs", 1, be_hit, change(discard=1)),
    ("regenerate", 4, lambda scene: scene.play("Strike").end_turn(), change(damage=-4)),
    ("shackled", 6, WAIT, change(foe_strength=6, foe_shackled=-6)),
    ("sharp_hide", 3, play("Twin Strike", "Footwork"), change(hp=-3)),
    ("shifting", 1, STRIKE, change(foe_strength=-6, foe_shackled=6)),
    ("slow", 0, play("Defend", "Footwork", "Strike"), change(damage=7 - 6, foe_slow=3)),
    ("slow", 4, WAIT, change(foe_slow=-4)),
    ("strength_up", 3, wait(2), change(foe_strength=6)),
    ("time_warp", 0, play("Strike", "Defend"), change(foe_time_warp=2)),
]
# These have a test of their own, here or in test_monster_rules.py, whose name holds the power's.
APART = {
    *("confused", "nightmare", "corpse_explosion", "spore_cloud", "surrounded", "explosive", "fading", "life_link"),
    *("minion", "mode_shift", "reactive", "split", "stasis", "thievery", "unawakened"),
}


def test_every_power_has_a_test(request):
    tested = {row[0] for row in MINE + THEIRS} | APART | test_watcher_powers.POWERS
    assert tested == {p.name.lower() for p, rule in POWERS.items() if rule.id}
    sources = (request.path, *map(request.path.with_name, ["test_monster_rules.py", "test_watcher_powers.py"]))
    tests = [line for path in sources for line in path.read_text("utf-8").splitlines() if line.startswith("def test")]
    assert [power for power in APART | test_watcher_powers.APART if not any(power in test for test in tests)] == []


@pytest.mark.parametrize(
    ("holder", "power", "amount", "act", "expected"),
    [("me", *row) for row in MINE] + [("foe", *row) for row in THEIRS],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_difference_that_a_power_makes(holder, power, amount, act, expected):
    given = {"draw": "Wound, Injury, 18x Defend", "dummies": 1}
    with_it, without = Scene(HAND, **given, **{holder: {power: amount}}), Scene(HAND, **given)
    assert difference(Counter(with_it.changes(act)), Counter(without.changes(act))) == expected


def test_confused_cards_are_drawn_at_random_costs():
    scenes = (Scene(draw="Bash, Skewer, Wound", me={"confused": 1}, seed=seed).end_turn() for seed in range(30))
    assert [set(column) for column in zip(*(s.costs for s in scenes), strict=True)] == [{0, 1, 2, 3}, {-1}, {-2}]


def test_entangled_forbids_attacks():
    assert Scene("Strike, Defend", me={"entangled": 1}).choices == ["Defend"]


def test_nightmare_brings_three_copies_next_turn_only():
    scene = Scene("Nightmare, Footwork+, Strike").play("Nightmare", "Footwork+").end_turn()
    assert scene.hand == 3 * ["Footwork+"] + 5 * ["Defend"]
    assert len(scene.end_turn().hand) == 5


def test_each_combust_costs_one_hp():
    scene = Scene("Combust, Combust+").play("Combust", "Combust+").end_turn()
    assert (scene.me.hp, scene.foe.hp, scene.other.hp) == (48, 88, 88)


def test_corpse_explosion_deals_the_monsters_max_hp_to_the_rest():
    scene = Scene("Strike", foe={"corpse_explosion": 1, "hp": 6, "max_hp": 30}).play("Strike")
    assert scene.other.hp == 70


def test_spore_cloud_makes_the_killer_vulnerable():
    assert Scene("Strike", foe={"spore_cloud": 2, "hp": 6}).play("Strike").me.powers == {"vulnerable": 2}


@pytest.mark.parametrize(
    ("me", "foe", "left"), [({"combust": 5}, {}, 1), ({}, {"poison": 5}, 2)], ids=["own turn", "monsters' turn"]
)
def test_spore_cloud_lasts_a_round_longer_only_from_the_monsters_turn(me, foe, left):
    assert Scene(me=me, foe={"spore_cloud": 2, "hp": 5, **foe}).end_turn().me.powers["vulnerable"] == left


def test_weak_that_the_player_gives_as_the_turn_ends_wears_off_in_that_round():
    scene = Scene(me={"wave_of_the_hand": 1, "metallicize": 3}).end_turn(attacked=True)
    assert (scene.me.hp, scene.foe.powers) == (50 - (4 - 3), {})


def test_vulnerable_that_the_player_gives_as_the_turn_ends_ticks_down_in_that_round():
    assert Scene(me={"combust": 5}, foe={"block": 5}, relics="Hand Drill").end_turn().foe.powers == {"vulnerable": 1}


def test_time_warp_ends_the_turn_at_the_twelfth_card():
    scene = Scene("3x Slice", foe={"time_warp": 10}).play("Slice")
    assert scene.turn == 1
    assert (scene.play("Slice").turn, scene.foe.powers["time_warp"], scene.foe.powers["strength"]) == (2, 0, 2)


def test_panache_counts_afresh_each_turn():
    scene = Scene("4x Deflect", draw="5x Deflect", me={"panache": 10}).play(*4 * ["Deflect"]).end_turn()
    assert scene.play("Deflect").foe.hp == 100


def test_damage_adds_strength_then_multiplies_and_rounds_down_once():
    scene = Scene("Strike", me={"strength": 1, "weak": 1, "pen_nib": 1}, foe={"vulnerable": 1})
    assert scene.play("Strike").foe.hp == 100 - int((6 + 1) * 2 * 0.75 * 1.5)


def test_block_adds_dexterity_before_frail():
    assert Scene("Defend", me={"dexterity": 4, "frail": 1}).play("Defend").me.block == int((5 + 4) * 0.75)


def test_poison_ignores_block_and_kills_before_the_monster_moves():
    scene = Scene(dummies=1, foe={"poison": 5, "hp": 5, "block": 20, "barricade": 1}).end_turn(attacked=True)
    assert (scene.ending, scene.me.hp) == (Ending.WON, 50)


def test_envenom_needs_unblocked_damage():
    assert Scene("Strike", me={"envenom": 1}, foe={"block": 6}).play("Strike").foe.powers == {}


@pytest.mark.parametrize(
    ("card", "kept"), [("Flex", {"strength": 2}), ("Wraith Form", {"intangible": 1}), ("Battle Trance", {})]
)
def test_artifact_stops_a_cards_own_drawback(card, kept):
    assert Scene(card, me={"artifact": 1}).play(card).end_turn().me.powers == kept


def test_burst_doubles_catalyst_and_is_paid_for_once():
    scene = Scene("Burst, Catalyst+", foe={"poison": 5}).play("Burst", "Catalyst+")
    assert (scene.foe.powers, scene.energy, scene.exhaust) == ({"poison": 45}, 1, ["Catalyst+"])


def test_a_repeated_x_card_keeps_its_x():
    assert Scene("Skewer", me={"double_tap": 1}).play("Skewer").foe.hp == 100 - 2 * 3 * 7


def test_a_repeated_attack_fizzles_when_its_target_is_dead():
    assert Scene("Strike", me={"double_tap": 1}, foe={"hp": 6}).play("Strike").other.hp == 100


def test_piercing_wail_lasts_for_the_monsters_turn():
    scene = Scene("Piercing Wail").play("Piercing Wail").end_turn(attacked=True)
    assert (scene.me.hp, scene.foe.powers) == (50, {})


def test_thorns_answer_a_killing_blow_and_dying_outranks_winning():
    assert Scene("Strike", dummies=1, hp=3, foe={"thorns": 3, "hp": 6}).play("Strike").ending is Ending.DIED


def test_block_from_a_killing_blow_still_stops_the_beat_of_death():
    scene = Scene("Strike", dummies=1, hp=1, me={"after_image": 1}, foe={"beat_of_death": 1, "hp": 6})
    assert scene.play("Strike").ending is Ending.WON


@pytest.mark.parametrize(
    ("hand", "relics", "hp", "block"),
    [
        ("Sever Soul, Wound", "", 50, 3 - 2),
        ("Unload, Wound", "Tough Bandages", 50, 3 - 2),
        ("Pummel", "", 50 - 2, 3),
        ("Fiend Fire, Wound", "", 50, 3 - 2 + 3),
    ],
)
def test_beat_of_death_follows_what_a_card_triggers_and_precedes_its_exhausting(hand, relics, hp, block):
    scene = Scene(hand, relics=relics, me={"feel_no_pain": 3}, foe={"beat_of_death": 2}).play(hand.split(",")[0])
    assert (scene.me.hp, scene.me.block) == (hp, block)


def test_beat_of_death_answers_a_killing_blow():
    assert Scene("Strike", dummies=1, hp=1, foe={"beat_of_death": 1, "hp": 6}).play("Strike").ending is Ending.DIED
