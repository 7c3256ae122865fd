"""Monsters that answer what the player does: splitting, waking, summoning, stealing, and coming back to life."""

from collections import Counter

import pytest

from playproof.spire.combat.kernel.state import Status
from playproof.spire.combat.setup import Burning, Ending, Stakes
from playproof.spire.content.vocabulary import Place
from tests.spire.combat.scene import Scene

STURDY = {"hp": 900, "max_hp": 900}


def standing(scene):
    return [foe.key for foe in scene.foes if foe.status == Status.ALIVE]


def moves(scene, turns, foe=None):
    """This move and those of the next turns."""
    foe = foe or scene.foe
    return [foe.move, *((scene.end_turn(), foe.move)[1] for _ in range(turns))]


@pytest.mark.parametrize(
    ("key", "move", "ascension", "damage"),
    [
        ("FuzzyLouseNormal", "bite", 1, range(5, 8)),
        ("FuzzyLouseDefensive", "bite", 2, range(6, 9)),
        ("Darkling", "nip", 1, range(7, 12)),
        ("Darkling", "nip", 2, range(9, 14)),
    ],
)
def test_lice_and_darklings_roll_their_damage_once(key, move, ascension, damage):
    def bites(scene):
        scene.foe.move = move
        return -scene.changes(Scene.end_turn)["hp"]

    scenes = (Scene(monsters=[key], ascension=ascension, seed=seed) for seed in range(40))
    assert {(bites(scene), bites(scene)) for scene in scenes} == {(each, each) for each in damage}


@pytest.mark.parametrize(("ascension", "block"), [(6, range(3, 8)), (7, range(4, 9)), (17, range(9, 13))])
def test_lice_curl_up_for_a_rolled_amount(ascension, block):
    scenes = (Scene(encounter="3 Louse", ascension=ascension, seed=seed) for seed in range(20))
    assert {foe.powers["curl_up"] for scene in scenes for foe in scene.foes} == set(block)


@pytest.mark.parametrize(
    ("key", "halves"),
    [
        ("AcidSlime_L", 2 * ["AcidSlime_M"]),
        ("SpikeSlime_L", 2 * ["SpikeSlime_M"]),
        ("SlimeBoss", ["SpikeSlime_L", "AcidSlime_L"]),
    ],
)
def test_slimes_split_at_half_hp_into_two_with_the_hp_left(key, halves):
    scene = Scene("3x Slice", monsters=[key], foe={"max_hp": 65, "hp": 39}, relics="Gremlin Horn")
    assert scene.play("Slice").foe.move != "split"
    assert scene.play("Slice").foe.move == "split"
    scene.play("Slice").end_turn()
    assert [(foe.key, foe.hp, foe.max_hp) for foe in scene.foes] == [(half, 21, 21) for half in halves]
    assert (scene.me.hp, scene.me.powers, scene.energy) == (50, {}, 3)


def test_the_slime_boss_can_end_as_four_slimes():
    scene = Scene(encounter="Slime Boss", foe={"hp": 71, "poison": 1}).end_turn()
    for foe in scene.foes:
        foe.give(poison=35)
    assert standing(scene.end_turn()) == 2 * ["SpikeSlime_M"] + 2 * ["AcidSlime_M"]


def test_lagavulin_wakes_stunned_only_when_it_loses_hp():
    scene = Scene("2x Slice", encounter="Lagavulin", **STURDY)
    assert scene.play("Slice").foe.move == "sleep"
    assert scene.play("Slice").foe.powers == {}
    assert moves(scene, 3) == ["stunned", "attack", "attack", "siphon soul"]


def test_lagavulin_wakes_by_itself_without_its_armour():
    scene = Scene(encounter="Lagavulin")
    assert [scene.end_turn().foe.block for _ in range(3)] == [8, 8, 0]


def test_the_middle_sentry_starts_out_of_step():
    assert [foe.move for foe in Scene(encounter="3 Sentries").foes] == ["bolt", "beam", "bolt"]


@pytest.mark.parametrize(("ascension", "first"), [(0, 30), (9, 35), (19, 40)])
def test_mode_shift_curls_the_guardian_up_and_takes_ten_more_each_time(ascension, first):
    scene = Scene("Twin Strike", encounter="The Guardian", ascension=ascension, foe={"mode_shift": 5}, **STURDY)
    assert scene.changes(lambda s: s.play("Twin Strike"))["damage"] == 10
    assert (scene.foe.block, scene.foe.powers) == (20, {})
    assert moves(scene, 2) == ["defensive mode", "roll attack", "twin slam"]
    assert scene.changes(Scene.end_turn)["hp"] == -16
    assert (scene.foe.move, scene.foe.powers) == ("whirlwind", {"mode_shift": first + 10})


@pytest.mark.parametrize(("hp", "hit"), [(11, 1), (12, 2), (71, 6), (72, 7)])
def test_divider_follows_the_players_hp(hp, hit):
    shown = Scene(encounter="Hexaghost", hp=hp).end_turn().intent()
    assert (shown.damage, shown.hits) == (hit, 6)


def test_inferno_upgrades_every_burn_present_and_to_come():
    scene = Scene(encounter="Hexaghost", draw="20x Defend, Burn", discard="Burn")
    scene.foe.move = "inferno"
    scene.end_turn(2)
    assert Counter(card for card in scene.draw + scene.discard if card != "Defend") == {"Burn+": 2 + 3 + 1}


def test_an_upgraded_burn_deals_four():
    scene = Scene(monsters=["Hexaghost"], draw="", **STURDY)
    scene.foe.move = "inferno"
    assert scene.end_turn().changes(Scene.end_turn)["hp"] == -3 * 4 - 6


@pytest.mark.parametrize("thief", ["Looter", "Mugger"])
def test_thievery_is_lost_with_a_thief_who_escapes(thief):
    scene = Scene(monsters=[thief], gold=20, **STURDY)
    while not scene.ending:
        scene.end_turn()
    result = scene.fight.result()
    assert (result.ending, result.gold, result.gold_recovered) == (Ending.WON, 0, 0)
    assert (result.mugged, result.all_escaped) == (True, True)


def test_a_dead_thief_gives_the_gold_back():
    scene = Scene(encounter="Looter", draw="10x Strike", foe={"hp": 1}, me={"metallicize": 20}).end_turn(2)
    result = scene.play("Strike").fight.result()
    assert (result.gold, result.gold_recovered, result.mugged) == (70, 30, False)


def test_a_byrd_falls_and_takes_off_again():
    scene = Scene("4x Shiv", monsters=["Byrd"], foe={"hp": 25, "max_hp": 25}).play(*4 * ["Shiv"])
    assert scene.foe.hp == 25 - 2 - 2 - 2 - 4
    assert moves(scene, 2) == ["stunned", "headbutt", "fly"]
    assert (scene.foe.powers, scene.end_turn().foe.powers) == ({}, {"flight": 3})


def test_the_shelled_parasite_is_stunned_when_its_armour_breaks():
    scene = Scene("2x Shiv", encounter="Shell Parasite", foe={"block": 0, "plated_armor": 2})
    assert scene.play("Shiv").foe.move != "stunned"
    assert scene.play("Shiv").foe.move == "stunned"


@pytest.mark.parametrize(("ascension", "enough"), [(16, 16), (17, 21)])
def test_the_mystic_heals_when_the_two_lack_enough_hp_between_them(ascension, enough):
    for missing in (enough - 1, enough):
        scene = Scene(encounter="Centurion and Healer", ascension=ascension, **STURDY)
        scene.foe.hp -= 10
        scene.other.hp -= missing - 10
        assert (scene.end_turn().other.move == "heal") == (missing == enough)


@pytest.mark.parametrize(("ascension", "hits"), [(17, 3), (18, 4)])
def test_the_book_of_stabbing_adds_a_stab_each_time(ascension, hits):
    scene = Scene(encounter="Book of Stabbing", ascension=ascension, **STURDY)
    for move in ("multi-stab", "single stab"):
        scene.foe.move = move
        scene.end_turn()
    assert scene.intent().hits == hits


@pytest.mark.parametrize(
    ("encounter", "ascension", "expected"),
    [
        ("Automaton", 0, ["BronzeOrb", "BronzeAutomaton", "BronzeOrb"]),
        ("Collector", 0, ["TorchHead", "TorchHead", "TheCollector"]),
        ("Reptomancer", 17, ["Dagger", "Reptomancer", "Dagger", "Dagger"]),
        ("Reptomancer", 18, ["Dagger", "Dagger", "Reptomancer", "Dagger", "Dagger"]),
    ],
)
def test_a_summoned_minion_waits_a_turn(encounter, ascension, expected):
    scene = Scene(encounter=encounter, ascension=ascension).end_turn()
    assert (standing(scene), scene.me.hp) == (expected, 50 - 2 * 9 * (encounter == "Reptomancer"))
    assert sum("minion" in foe.powers for foe in scene.foes) == len(expected) - 1


def test_the_collector_revives_only_fallen_torch_heads():
    scene = Scene(encounter="Collector", **STURDY).end_turn()
    scene.foe.give(poison=99)
    scene.other.hp, scene.foes[2].move = 5, "revive"
    assert (scene.end_turn().foe.hp >= 38, scene.foe.powers, scene.other.hp) == (True, {"minion": 1}, 5)


def test_the_gremlin_leader_rallies_two_of_any_kind():
    called = set()
    for seed in range(30):
        scene = Scene(monsters=[None, None, None, "GremlinLeader"], seed=seed, relics="Philosopher's Stone")
        scene.foe.move = "rally"
        *gremlins, _ = scene.end_turn().foes
        assert [(gremlin.powers["minion"], gremlin.powers["strength"]) for gremlin in gremlins] == 2 * [(1, 1)]
        called.update(gremlin.key for gremlin in gremlins)
    assert len(called) == 5


@pytest.mark.parametrize("encounter", ["Gremlin Leader", "Automaton", "Collector", "Reptomancer"])
def test_every_minion_flees_when_its_leader_dies(encounter):
    scene = Scene(encounter=encounter, draw="10x Strike", **STURDY).end_turn()
    leader = max(scene.foes, key=lambda foe: foe.max_hp)
    leader.give(hp=1, block=0)
    assert scene.play("Strike", at=leader).ending is Ending.WON


def test_stasis_takes_the_rarest_card_and_returns_it_to_the_hand():
    scene = Scene(monsters=["BronzeOrb", "Cultist"], draw="6x Strike, Blur, Adrenaline, Slice", foe={"hp": 1})
    scene.foe.move = "stasis"
    assert "Adrenaline" not in scene.end_turn().hand + scene.draw
    assert scene.intent().powers == {"Stasis": 1}
    assert scene.play("Strike").hand[-1] == "Adrenaline"


def test_the_champ_shrugs_off_debuffs_below_half_and_executes_every_third_turn():
    assert Scene(encounter="Champ", foe={"hp": 210}, **STURDY).end_turn().foe.move != "anger"
    scene = Scene(encounter="Champ", foe={"hp": 209, "poison": 5, "weak": 9, "strength": -9}, **STURDY).end_turn()
    assert scene.foe.move == "anger"
    assert {"poison", "weak"}.isdisjoint(scene.end_turn().foe.powers)
    assert scene.foe.powers["strength"] == 6
    assert [move == "execute" for move in moves(scene, 6)] == 2 * [True, False, False] + [True]


def test_life_link_brings_a_darkling_back_at_half_hp_after_two_turns():
    scene = Scene("Feed", encounter="3 Darklings", foe={"hp": 1, "max_hp": 51, "poison": 9, "strength": 2}, **STURDY)
    assert (scene.play("Feed").me.max_hp, moves(scene, 1), scene.foe.hp) == (900, ["regrow", "reincarnate"], 0)
    assert (scene.end_turn().foe.hp, scene.foe.powers) == (25, {"life_link": 1})


def test_darklings_die_when_none_stands():
    scene = Scene("Strike, Cleave", encounter="3 Darklings")
    for foe in scene.foes:
        foe.hp = 1
    assert (scene.play("Strike").ending, scene.play("Cleave").ending) == (Ending.UNDECIDED, Ending.WON)


def test_the_middle_darkling_never_chomps():
    scene = Scene(encounter="3 Darklings", hp=9999, max_hp=9999)
    assert set(moves(scene, 40, scene.other)) == {"harden", "nip"}


def test_explosive_ends_in_thirty_damage_that_is_no_attack():
    scene = Scene(monsters=["Exploder"], me={"thorns": 1}, **STURDY).end_turn(2)
    scene.me.give(vulnerable=1, block=4)
    assert (scene.changes(Scene.end_turn)["hp"], scene.ending) == (-26, Ending.WON)


def test_a_dagger_dies_of_its_own_attack():
    scene = Scene(monsters=["Dagger"]).end_turn(2)
    assert (scene.me.hp, scene.ending) == (50 - 9 - 25, Ending.WON)


@pytest.mark.parametrize(("ascension", "hits"), [(0, [30, 40, 50, 60, 70]), (17, [40, 50, 60, 70, 80, 90])])
def test_fading_ends_the_transient_after_its_last_attack(ascension, hits):
    scene = Scene(encounter="Transient", ascension=ascension, **STURDY)
    assert ([-scene.changes(Scene.end_turn)["hp"] for _ in hits], scene.ending) == (hits, Ending.WON)


def test_damage_weakens_the_transient_for_one_turn():
    scene = Scene("Strike", encounter="Transient", foe={"poison": 4}, **STURDY).play("Strike").end_turn()
    assert (scene.me.hp, scene.intent().damage) == (900 - (30 - 6 - 4), 40)


def test_the_maw_bites_once_more_every_other_turn():
    scene, hits = Scene(encounter="Maw", **STURDY), []
    for _ in range(6):
        scene.end_turn().foe.move = "nom"
        hits.append(scene.intent().hits)
    assert hits == [1, 2, 2, 3, 3, 4]  # on turns 2 to 7


def test_reactive_changes_the_writhing_masss_move_at_each_wound():
    for seed in range(20):
        scene = Scene("Strike", encounter="Writhing Mass", seed=seed)
        assert scene.foe.move != scene.play("Strike").foe.move


def test_the_writhing_mass_implants_one_parasite():
    scene = Scene(encounter="Writhing Mass", hp=9999, max_hp=9999)
    assert (moves(scene, 80).count("implant"), scene.fight.result().parasites) == (1, 1)


def test_the_giant_head_hits_five_harder_each_turn_up_to_sixty():
    scene = Scene(encounter="Giant Head", **STURDY).end_turn(3)
    assert [scene.end_turn().intent().damage for _ in range(8)] == [30, 35, 40, 45, 50, 55, 60, 60]


def test_nemesis_is_intangible_every_other_turn():
    scene = Scene(encounter="Nemesis", **STURDY)
    assert ["intangible" in scene.end_turn().foe.powers for _ in range(4)] == [True, False, True, False]


def _at_the_awakened_ones_first_death(hand, **given):
    scene = Scene(hand, encounter="Awakened One", **given, **STURDY)
    scene.foes[2].give(hp=1, strength=3, vulnerable=5)
    return scene, scene.foes[2]


def test_unawakened_rises_whole_and_keeps_its_strength():
    scene, boss = _at_the_awakened_ones_first_death("Feed", draw="20x Strike")
    assert (scene.play("Feed", at=boss).me.max_hp, boss.hp, boss.move) == (900, 0, "rebirth")
    scene.end_turn()
    assert (boss.hp, boss.move, boss.powers) == (300, "dark echo", {"regenerate": 10, "strength": 3})
    boss.hp = 1
    assert scene.play("Strike", at=boss).ending is Ending.WON


def test_cards_waiting_to_be_played_vanish_when_the_awakened_one_falls():
    scene, _ = _at_the_awakened_ones_first_death("", draw="Cleave, 2x Defend", potions="Distilled Chaos")
    assert (scene.drink().me.block, len(scene.fight.pile(Place.GONE))) == (0, 2)


def test_the_time_eater_heals_to_half_once():
    scene = Scene(encounter="Time Eater", foe={"hp": 100, "poison": 5}, **STURDY).end_turn()
    assert scene.foe.move == "haste"
    assert (scene.end_turn().foe.hp, scene.foe.powers) == (228, {"time_warp": 0})
    scene.foe.hp = 50
    assert "haste" not in moves(scene, 5)


def test_head_slam_shortens_the_next_two_hands():
    scene = Scene(encounter="Time Eater", draw="20x Defend", **STURDY)
    sizes = []
    for move in ("head slam", "ripple", "ripple"):
        scene.foe.move = move
        sizes.append(len(scene.end_turn().hand))
    assert sizes == [4, 4, 5]


def test_a_card_played_off_the_draw_pile_does_not_turn_the_player_round():
    struck_shield = set()
    for seed in range(8):
        scene = Scene("Havoc", draw="Strike", encounter="Shield and Spear", seed=seed)
        scene.foe.move = "bash"
        assert [seen.damage for seen in scene.play("Havoc").fight.view().monsters] == [18, 5]
        struck_shield.add(scene.foe.hp < 110)
    assert struck_shield == {False, True}


def test_surrounded_the_player_takes_half_as_much_again_from_behind():
    scene = Scene("2x Slice", encounter="Shield and Spear")
    shield, spear = scene.foes
    shield.move, spear.hp = "bash", 1
    assert [seen.damage for seen in scene.fight.view().monsters] == [18, 5]
    assert [seen.damage for seen in scene.play("Slice", at=shield).fight.view().monsters] == [12, 7]
    assert [seen.damage for seen in scene.play("Slice", at=spear).fight.view().monsters] == [12]


def test_the_heart_grows_with_each_buff():
    scene = Scene(encounter="The Heart", foe={"strength": -7}, hp=9999, max_hp=9999).end_turn()
    shown = [scene.end_turn(3).foe.powers for _ in range(6)]
    assert [powers["strength"] for powers in shown] == [2, 4, 6, 18, 70, 122]
    assert [(powers["beat_of_death"], "painful_stabs" in powers) for powers in shown[:3]] == [(1, 0), (2, 0), (2, 1)]


@pytest.mark.parametrize("act", [1, 2, 3])
def test_a_burning_elite_grows_with_the_act(act):
    foes = {buff: Scene(burning=buff, act=act, stakes=Stakes.ELITE).other for buff in Burning}
    assert foes[Burning.STRENGTH].powers == {"strength": act + 1}
    assert foes[Burning.METALLICIZE].powers == {"metallicize": 2 * act + 2}
    assert foes[Burning.REGENERATE].powers == {"regenerate": 2 * act + 1}
    assert (foes[Burning.MAX_HP].hp, foes[Burning.MAX_HP].max_hp) == (125, 125)
