"""Each monster's HP, opening powers and moves, at every ascension. `{0: 3, 17: 5}` is 3, and 5 from Ascension 17."""

from collections import Counter

import pytest

from playproof.spire.content.monsters import MONSTERS
from playproof.spire.content.vocabulary import Place
from tests.spire.combat.scene import IDLE, Scene, change, difference, named

APART = None  # a move with a test of its own in test_monster_rules.py
BELLOW = {"foe_strength": {0: 3, 2: 4, 17: 5}, "foe_block": {0: 6, 17: 9}}
JAW_WORM = {"chomp": {"hit": {0: 11, 2: 12}}, "thrash": {"hit": 7, "foe_block": 5}, "bellow": BELLOW}
STEALS = {0: -15, 17: -20}
THIEF = {"foe_thievery": {0: 15, 17: 20}}
LAGAVULIN = {
    "attack": {"hit": {0: 18, 3: 20}},
    "siphon soul": {"strength": {0: -1, 18: -2}, "dexterity": {0: -1, 18: -2}},
    "stunned": {},
    "sleep": {},
}
SEAR = {"hit": 6, "burn": {0: 1, 19: 2}}
GHOST_TACKLE = {"hit": {0: 5, 4: 6}, "hits": 2}
SHAPE_BEAM = {"hit": {0: 10, 4: 12}, "hits": 2}
GHOSTLY = {"foe_intangible": 1}


def monster(hp, opening=None, /, **moves):
    """In a move, `hit` is the damage of each of its `hits`, and `dazed` or `shuffled_dazed` counts new cards."""
    return hp, opening or {}, {name.replace("_", " "): move for name, move in moves.items()}


ACT_1 = {
    "Cultist": monster(
        {0: (48, 54), 7: (50, 56)}, incantation={"foe_ritual": {0: 3, 2: 4, 17: 5}}, dark_strike={"hit": 6}
    ),
    "JawWorm": monster({0: (40, 44), 7: (42, 46)}, **JAW_WORM),
    "FuzzyLouseNormal": monster({0: (10, 15), 7: (11, 16)}, bite=APART, grow={"foe_strength": {0: 3, 17: 4}}),
    "FuzzyLouseDefensive": monster({0: (11, 17), 7: (12, 18)}, bite=APART, web={"weak": 2}),
    "FungiBeast": monster(
        {0: (22, 28), 7: (24, 28)}, {"foe_spore_cloud": 2}, bite={"hit": 6}, grow={"foe_strength": {0: 3, 2: 4, 17: 5}}
    ),
    "Looter": monster(
        {0: (44, 48), 7: (46, 50)},
        THIEF,
        mug={"hit": {0: 10, 2: 11}, "gold": STEALS},
        lunge={"hit": {0: 12, 2: 14}, "gold": STEALS},
        smoke_bomb={"foe_block": 6},
        escape=APART,
    ),
    "SlaverBlue": monster(
        {0: (46, 50), 7: (48, 52)}, stab={"hit": {0: 12, 2: 13}}, rake={"hit": {0: 7, 2: 8}, "weak": {0: 1, 17: 2}}
    ),
    "SlaverRed": monster(
        {0: (46, 50), 7: (48, 52)},
        stab={"hit": {0: 13, 2: 14}},
        scrape={"hit": {0: 8, 2: 9}, "vulnerable": {0: 1, 17: 2}},
        entangle={"entangled": 1},
    ),
    "AcidSlime_S": monster({0: (8, 12), 7: (9, 13)}, tackle={"hit": {0: 3, 2: 4}}, lick={"weak": 1}),
    "AcidSlime_M": monster(
        {0: (28, 32), 7: (29, 34)},
        spit={"hit": {0: 7, 2: 8}, "slimed": 1},
        tackle={"hit": {0: 10, 2: 12}},
        lick={"weak": 1},
    ),
    "AcidSlime_L": monster(
        {0: (65, 69), 7: (68, 72)},
        {"foe_split": 1},
        spit={"hit": {0: 11, 2: 12}, "slimed": 2},
        tackle={"hit": {0: 16, 2: 18}},
        lick={"weak": 2},
        split=APART,
    ),
    "SpikeSlime_S": monster({0: (10, 14), 7: (11, 15)}, tackle={"hit": {0: 5, 2: 6}}),
    "SpikeSlime_M": monster({0: (28, 32), 7: (29, 34)}, tackle={"hit": {0: 8, 2: 10}, "slimed": 1}, lick={"frail": 1}),
    "SpikeSlime_L": monster(
        {0: (64, 70), 7: (67, 73)},
        {"foe_split": 1},
        tackle={"hit": {0: 16, 2: 18}, "slimed": 2},
        lick={"frail": {0: 2, 17: 3}},
        split=APART,
    ),
    "GremlinWarrior": monster({0: (20, 24), 7: (21, 25)}, {"foe_angry": {0: 1, 17: 2}}, scratch={"hit": {0: 4, 2: 5}}),
    "GremlinThief": monster({0: (10, 14), 7: (11, 15)}, puncture={"hit": {0: 9, 2: 10}}),
    "GremlinFat": monster({0: (13, 17), 7: (14, 18)}, smash={"hit": {0: 4, 2: 5}, "weak": 1, "frail": {0: 0, 17: 1}}),
    "GremlinTsundere": monster(
        {0: (12, 15), 7: (13, 17)}, protect={"other_block": {0: 7, 7: 8, 17: 11}}, bash={"hit": {0: 6, 2: 8}}
    ),
    "GremlinWizard": monster({0: (21, 25), 7: (22, 26)}, charge={}, blast={"hit": {0: 25, 2: 30}}),
    "GremlinNob": monster(
        {0: (82, 86), 8: (85, 90)},
        bellow={"foe_enrage": {0: 2, 18: 3}},
        rush={"hit": {0: 14, 3: 16}},
        skull_bash={"hit": {0: 6, 3: 8}, "vulnerable": 2},
    ),
    "Lagavulin": monster({0: (109, 111), 8: (112, 115)}, {"foe_block": 8, "foe_metallicize": 8}, **LAGAVULIN),
    "Lagavulin (awake)": monster({0: (109, 111), 8: (112, 115)}, **LAGAVULIN),
    "Sentry": monster(
        {0: (38, 42), 8: (39, 45)}, {"foe_artifact": 1}, bolt={"dazed": {0: 2, 18: 3}}, beam={"hit": {0: 9, 3: 10}}
    ),
    "SlimeBoss": monster(
        {0: 140, 9: 150},
        {"foe_split": 1},
        goop_spray={"slimed": {0: 3, 19: 5}},
        preparing={},
        slam={"hit": {0: 35, 4: 38}},
        split=APART,
    ),
    "TheGuardian": monster(
        {0: 240, 9: 250},
        {"foe_mode_shift": {0: 30, 9: 35, 19: 40}},
        charging_up={"foe_block": 9},
        fierce_bash={"hit": {0: 32, 4: 36}},
        vent_steam={"weak": 2, "vulnerable": 2},
        whirlwind={"hit": 5, "hits": 4},
        defensive_mode={"foe_sharp_hide": {0: 3, 19: 4}},
        roll_attack={"hit": {0: 9, 4: 10}},
        twin_slam=APART,
    ),
    "Hexaghost": monster(
        {0: 250, 9: 264},
        activate={},
        divider=APART,
        **dict.fromkeys(["sear", "second sear", "third sear"], SEAR),
        **dict.fromkeys(["tackle", "second tackle"], GHOST_TACKLE),
        inflame={"foe_block": 12, "foe_strength": {0: 2, 19: 3}},
        inferno={"hit": {0: 2, 4: 3}, "hits": 6, "burn+": 3},
    ),
}

ACT_2 = {
    "SphericGuardian": monster(
        20,
        {"foe_block": 40, "foe_barricade": 1, "foe_artifact": 3},
        activate={"foe_block": {0: 25, 17: 35}},
        enfeeble={"hit": {0: 10, 2: 11}, "frail": 5},
        slam={"hit": {0: 10, 2: 11}, "hits": 2},
        harden={"hit": {0: 10, 2: 11}, "foe_block": 15},
    ),
    "Chosen": monster(
        {0: (95, 99), 7: (98, 103)},
        poke={"hit": {0: 5, 2: 6}, "hits": 2},
        zap={"hit": {0: 18, 2: 21}},
        debilitate={"hit": {0: 10, 2: 12}, "vulnerable": 2},
        drain={"weak": 3, "foe_strength": 3},
        hex={"hex": 1},
    ),
    "Shelled Parasite": monster(
        {0: (68, 72), 7: (70, 75)},
        {"foe_block": 14, "foe_plated_armor": 14},
        fell={"hit": {0: 18, 2: 21}, "frail": 2},
        double_strike={"hit": {0: 6, 2: 7}, "hits": 2},
        suck={"hit": {0: 10, 2: 12}, "damage": {0: -10, 2: -12}},
        stunned={},
    ),
    "Byrd": monster(
        {0: (25, 31), 7: (26, 33)},
        {"foe_flight": {0: 3, 17: 4}},
        peck={"hit": 1, "hits": {0: 5, 2: 6}},
        swoop={"hit": {0: 12, 2: 14}},
        caw={"foe_strength": 1},
        stunned={},
        headbutt={"hit": 3},
        fly={"foe_flight": {0: 3, 17: 4}},
    ),
    "Mugger": monster(
        {0: (48, 52), 7: (50, 54)},
        THIEF,
        mug={"hit": {0: 10, 2: 11}, "gold": STEALS},
        lunge={"hit": {0: 16, 2: 18}, "gold": STEALS},
        smoke_bomb={"foe_block": {0: 11, 17: 17}},
        escape=APART,
    ),
    "Centurion": monster(
        {0: (76, 80), 7: (78, 83)},
        slash={"hit": {0: 12, 2: 14}},
        fury={"hit": {0: 6, 2: 7}, "hits": 3},
        defend={"other_block": {0: 15, 17: 20}},
    ),
    "Healer": monster(
        {0: (48, 56), 7: (50, 58)},
        attack={"hit": {0: 8, 2: 9}, "frail": 2},
        heal={"all_damage": {0: -16, 17: -20}},
        buff={"all_strength": {0: 2, 2: 3, 17: 4}},
    ),
    "SnakePlant": monster(
        {0: (75, 79), 7: (78, 82)},
        {"foe_malleable": 3},
        chomp={"hit": {0: 7, 2: 8}, "hits": 3},
        spores={"weak": 2, "frail": 2},
    ),
    "Snecko": monster(
        {0: (114, 120), 7: (120, 125)},
        glare={"confused": 1},
        bite={"hit": {0: 15, 2: 18}},
        tail_whip={"hit": {0: 8, 2: 10}, "vulnerable": 2, "weak": {0: 0, 17: 2}},
    ),
    "BookOfStabbing": monster(
        {0: (160, 164), 8: (168, 172)},
        {"foe_painful_stabs": 1},
        single_stab={"hit": {0: 21, 3: 24}, "wound": 1},
        **{"multi-stab": {"hit": {0: 6, 3: 7}, "hits": 2, "wound": 2}},
    ),
    "GremlinLeader": monster(
        {0: (140, 148), 8: (145, 155)},
        {"other_minion": 1},
        stab={"hit": 6, "hits": 3},
        encourage={"all_strength": {0: 3, 3: 4, 18: 5}, "other_block": {0: 6, 18: 10}},
        rally=APART,
    ),
    "SlaverBoss": monster(
        {0: (54, 60), 8: (57, 64)}, whip={"hit": 7, "wound": {0: 1, 3: 2, 18: 3}, "foe_strength": {0: 0, 18: 1}}
    ),
    "BronzeAutomaton": monster(
        {0: 300, 9: 320},
        {"foe_artifact": 3},
        flail={"hit": {0: 7, 4: 8}, "hits": 2},
        boost={"foe_block": {0: 9, 9: 12}, "foe_strength": {0: 3, 4: 4}},
        hyper_beam={"hit": {0: 45, 4: 50}},
        stunned={},
        spawn_orbs=APART,
    ),
    "BronzeOrb": monster({0: (52, 58), 9: (54, 60)}, beam={"hit": 8}, support={"other_block": 12}, stasis=APART),
    "TheCollector": monster(
        {0: 282, 9: 300},
        fireball={"hit": {0: 18, 4: 21}},
        buff={"foe_block": {0: 15, 9: 18, 19: 23}, "all_strength": {0: 3, 4: 4, 19: 5}},
        mega_debuff={power: {0: 3, 19: 5} for power in ("weak", "vulnerable", "frail")},
        spawn=APART,
        revive=APART,
    ),
    "TorchHead": monster({0: (38, 40), 9: (40, 45)}, tackle={"hit": 7}),
    "Champ": monster(
        {0: 420, 9: 440},
        heavy_slash={"hit": {0: 16, 4: 18}},
        face_slap={"hit": {0: 12, 4: 14}, "frail": 2, "vulnerable": 2},
        stance={"foe_block": {0: 15 + 5, 9: 18 + 6, 19: 20 + 7}, "foe_metallicize": {0: 5, 9: 6, 19: 7}},
        gloat={"foe_strength": {0: 2, 4: 3, 19: 4}},
        taunt={"weak": 2, "vulnerable": 2},
        anger={"foe_strength": {0: 6, 4: 9, 19: 12}},
        execute={"hit": 10, "hits": 2},
    ),
    "BanditChild": monster({0: 30, 7: 34}, stab={"hit": {0: 5, 2: 6}, "hits": 2}),
    "BanditLeader": monster(
        {0: (35, 39), 7: (37, 41)},
        mock={},
        agonize={"hit": {0: 10, 2: 12}, "weak": {0: 2, 17: 3}},
        cross_slash={"hit": {0: 15, 2: 17}},
    ),
    "BanditBear": monster(
        {0: (38, 42), 7: (40, 44)},
        hug={"dexterity": {0: -2, 17: -4}},
        lunge={"hit": {0: 9, 2: 10}, "foe_block": 9},
        maul={"hit": {0: 18, 2: 20}},
    ),
}

ACTS_3_AND_4 = {
    "JawWorm (horde)": monster(
        {0: (40, 44), 7: (42, 46)},
        BELLOW,
        chomp={"hit": {0: 11 + 3, 2: 12 + 4, 17: 12 + 5}},
        thrash={"hit": {0: 7 + 3, 2: 7 + 4, 17: 7 + 5}, "foe_block": 5},
        bellow=BELLOW,
    ),
    "Darkling": monster(
        {0: (48, 56), 7: (50, 59)},
        {"foe_life_link": 1},
        chomp={"hit": {0: 8, 2: 9}, "hits": 2},
        harden={"foe_block": 12, "foe_strength": {0: 0, 17: 2}},
        regrow={},
        nip=APART,
        reincarnate=APART,
    ),
    "Orb Walker": monster(
        {0: (90, 96), 7: (92, 102)},
        {"foe_strength_up": {0: 3, 17: 5}},
        laser={"hit": {0: 10, 2: 11}, "burn": 1, "shuffled_burn": 1},
        claw={"hit": {0: 15, 2: 16}},
    ),
    "Spiker": monster(
        {0: (42, 56), 7: (44, 60)},
        {"foe_thorns": {0: 3, 2: 4, 17: 7}},
        cut={"hit": {0: 7, 2: 9}},
        spike={"foe_thorns": 2},
    ),
    "Repulsor": monster({0: (29, 35), 7: (31, 38)}, bash={"hit": {0: 11, 2: 13}}, repulse={"shuffled_dazed": 2}),
    "Exploder": monster(
        {0: 30, 7: (30, 35)}, {"foe_explosive": 3}, slam={"hit": {0: 9, 2: 11}, "foe_explosive": -1}, explode=APART
    ),
    "Transient": monster(
        999, {"foe_shifting": 1, "foe_fading": {0: 5, 17: 6}}, attack={"hit": {0: 30, 2: 40}, "foe_fading": -1}
    ),
    "Maw": monster(
        300,
        roar={"weak": {0: 3, 17: 5}, "frail": {0: 3, 17: 5}},
        slam={"hit": {0: 25, 2: 30}},
        drool={"foe_strength": {0: 3, 17: 5}},
        nom={"hit": 5},
    ),
    "Serpent": monster(
        {0: 170, 7: 190},
        tackle={"hit": {0: 16, 2: 18}},
        smash={"hit": {0: 22, 2: 25}},
        constrict={"constricted": {0: 10, 17: 12}},
    ),
    "WrithingMass": monster(
        {0: 160, 7: 175},
        {"foe_reactive": 1, "foe_malleable": 3},
        strong_strike={"hit": {0: 32, 2: 38}},
        flail={"hit": {0: 15, 2: 16}, "foe_block": {0: 15, 2: 16}},
        wither={"hit": {0: 10, 2: 12}, "weak": 2, "vulnerable": 2},
        implant=APART,
        **{"multi-strike": {"hit": {0: 7, 2: 9}, "hits": 3}},
    ),
    "GiantHead": monster({0: 500, 8: 520}, count={"hit": 13}, glare={"weak": 1}, it_is_time={"hit": {0: 30, 3: 40}}),
    "Nemesis": monster(
        {0: 185, 8: 200},
        attack={"hit": {0: 6, 3: 7}, "hits": 3, **GHOSTLY},
        scythe={"hit": 45, **GHOSTLY},
        burn={"burn": {0: 3, 18: 5}, **GHOSTLY},
    ),
    "Reptomancer": monster(
        {0: (180, 190), 8: (190, 200)},
        {"other_minion": 1},
        snake_strike={"hit": {0: 13, 3: 16}, "hits": 2, "weak": 1},
        big_bite={"hit": {0: 30, 3: 34}},
        summon=APART,
    ),
    "Dagger": monster((20, 25), stab={"hit": 9, "wound": 1}, explode=APART),
    "AwakenedOne": monster(
        {0: 300, 9: 320},
        {
            "foe_regenerate": {0: 10, 19: 15},
            "foe_curiosity": {0: 1, 19: 2},
            "foe_strength": {0: 0, 4: 2},
            "foe_unawakened": 1,
        },
        slash={"hit": {0: 20, 4: 20 + 2}},
        soul_strike={"hit": {0: 6, 4: 6 + 2}, "hits": 4},
        dark_echo={"hit": {0: 40, 4: 40 + 2}},
        sludge={"hit": {0: 18, 4: 18 + 2}, "shuffled_void": 1},
        tackle={"hit": {0: 10, 4: 10 + 2}, "hits": 3},
        rebirth=APART,
    ),
    "TimeEater": monster(
        {0: 456, 9: 480},
        reverberate={"hit": {0: 7, 4: 8}, "hits": 3},
        head_slam={"hit": {0: 26, 4: 32}, "draw_reduction": 1, "slimed": {0: 0, 19: 2}},
        ripple={"foe_block": 20, "weak": 1, "vulnerable": 1, "frail": {0: 0, 19: 1}},
        haste={"foe_block": {0: 0, 19: 32}},
    ),
    "Donu": monster(
        {0: 250, 9: 265}, {"foe_artifact": {0: 2, 19: 3}}, beam=SHAPE_BEAM, circle_of_power={"all_strength": 3}
    ),
    "Deca": monster(
        {0: 250, 9: 265},
        {"foe_artifact": {0: 2, 19: 3}},
        beam=SHAPE_BEAM | {"dazed": 2},
        square_of_protection={"all_block": {0: 16, 19: 16 + 3}, "all_plated_armor": {0: 0, 19: 3}},
    ),
    "SpireShield": monster(
        {0: 110, 8: 125},
        {"foe_artifact": {0: 1, 18: 2}, "surrounded": 1},
        bash={"hit": {0: 12, 3: 14}, "strength": -1},
        fortify={"all_block": 30},
        smash={"hit": {0: 34, 3: 38}, "foe_block": {0: 34, 3: 38, 18: 99}},
    ),
    "SpireSpear": monster(
        {0: 160, 8: 180},
        {"foe_artifact": {0: 1, 18: 2}},
        burn_strike={"hit": {0: 5, 3: 6}, "hits": 2, "burn": {0: 2, 18: 0}, "shuffled_burn": {0: 0, 18: 2}},
        piercer={"all_strength": 2},
        skewer={"hit": 10, "hits": {0: 3, 3: 4}},
    ),
    "CorruptHeart": monster(
        {0: 750, 9: 800},
        {"foe_invincible": {0: 300, 19: 200}, "foe_beat_of_death": {0: 1, 19: 2}},
        debilitate={"weak": 2, "vulnerable": 2, "frail": 2}
        | {f"shuffled_{card}": 1 for card in ("dazed", "slimed", "wound", "burn", "void")},
        blood_shots={"hit": 2, "hits": {0: 12, 4: 15}},
        echo={"hit": {0: 40, 4: 45}},
        buff={"foe_strength": 2, "foe_artifact": 2},
    ),
}
KNOWN = ACT_1 | ACT_2 | ACTS_3_AND_4
ASCENSIONS = range(21)


def at(ascension, value):
    return value[max(level for level in value if level <= ascension)] if isinstance(value, dict) else value


def _with_an_ally(key, ascension):
    return Scene(monsters=[key, "Cultist"], ascension=ascension, hp=500, max_hp=500, draw="10x Defend")


def test_every_monster_and_move_has_a_row():
    assert {key: set(moves) for key, (_, _, moves) in KNOWN.items()} == {k: set(m.moves) for k, m in MONSTERS.items()}


@pytest.mark.parametrize("key", KNOWN)
def test_hp_spans_the_games_range(key):
    hp = KNOWN[key][0]
    for ascension in {0, *(level + step for level in hp for step in (-1, 0) if level)} if isinstance(hp, dict) else [0]:
        ends = at(ascension, hp)
        low, high = ends if isinstance(ends, tuple) else (ends, ends)
        rows = (Scene(monsters=5 * [key], ascension=ascension, seed=seed) for seed in range(2 * (high - low) + 1))
        assert {foe.hp for row in rows for foe in row.foes} == set(range(low, high + 1)), ascension


@pytest.mark.parametrize("key", KNOWN)
def test_opening_powers(key):
    for ascension in ASCENSIONS:
        expected = change(**{name: at(ascension, amount) for name, amount in KNOWN[key][1].items()})
        found = difference(_with_an_ally(key, ascension).tally(), Counter(hp=500, max_hp=500, energy=3, gold=100))
        assert {name: n for name, n in found.items() if name not in ("draw", "foe_curl_up")} == expected, ascension


def _after_a_turn(scene):
    tally = scene.end_turn().tally()
    for place, prefix in ((Place.DISCARD, ""), (Place.DRAW, "shuffled_"), (Place.HAND, "shuffled_")):
        tally.update(prefix + named(card).lower() for card in scene.fight.pile(place) if card.id != "Defend_G")
    return Counter({name: n for name, n in tally.items() if name not in ("hand", "draw", "discard", "energy")})


def _about_to(key, move, ascension):
    scene = _with_an_ally(key, ascension)
    scene.state["facing"] = 1
    for foe in scene.foes:
        foe.give(max_hp=foe.hp + 30)
        foe.record["move"] = IDLE
    if move:
        scene.foe.move = move
        scene.other.move = "incantation"
    return scene


@pytest.mark.parametrize("key", KNOWN)
def test_each_move_does_what_it_shows_and_no_more(key):
    moves = {name: move for name, move in KNOWN[key][2].items() if move is not APART}
    for ascension in ASCENSIONS:
        idle = _after_a_turn(_about_to(key, None, ascension))
        for name, move in moves.items():
            effects = {effect: at(ascension, amount) for effect, amount in move.items()}
            hit = effects.pop("hit", 0)
            hits = effects.pop("hits", 1 if hit else 0)
            scene = _about_to(key, name, ascension)
            shown = scene.intent()
            assert (shown.damage, shown.hits, "ATTACK" in shown.intent) == (hit, hits, hit > 0), (name, ascension)
            scene.other.record["move"] = IDLE
            assert difference(_after_a_turn(scene), idle) == change(hp=-hit * hits, **effects), (name, ascension)
