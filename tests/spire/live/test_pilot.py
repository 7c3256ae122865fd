"""What the agent is shown of the real game's messages, and how its choices become commands."""

import copy
import json
import random

import pytest

from playproof.spire.agent.contestant import Contestant
from playproof.spire.agent.driver import Agent
from playproof.spire.content.deck import DeckCard
from playproof.spire.content.vocabulary import Place
from playproof.spire.live.pilot.pilot import Pilot
from playproof.spire.picks import load_engine
from playproof.spire.protocol.messages import parse_message
from playproof.spire.protocol.rebuild.blessings import blessing
from playproof.spire.run.deck import LoseCard
from playproof.spire.run.neow import Blessing
from playproof.spire.run.options import Choice, Flip, Purpose, Travel
from playproof.spire.run.outcomes import LoseGold
from playproof.spire.run.relics import LoseRelic
from tests.spire.protocol import captures


class Watched(Agent):
    """Keeps what it is shown, and takes what the test tells it to."""

    def __init__(self, engine, take):
        super().__init__(Contestant(engine, load_engine(engine)), "fast")
        self.views, self._take = [], take

    def choose(self, run):
        self.views.append(run.view())
        return self._take(run.options()) if self._take else super().choose(run)


class Seat:
    def __init__(self, engine="skip", take=None, goal=3):
        self.agent, self.warnings = Watched(engine, take), []
        self.pilot = Pilot(lambda _: self.agent, goal, self.warnings.append)

    def answer(self, message):
        return str(self.pilot.command(parse_message(json.dumps(message))))

    @property
    def options(self):
        return self.agent.views[-1].options

    @property
    def fight(self):
        return self.pilot.tactics.seen.fight


@pytest.fixture
def state(shared):
    def load(name, **fields):
        message = captures.state(shared, name)
        message["game_state"] |= fields
        return message

    return load


@pytest.fixture
def event(state):
    """Made-up buttons, in no known language. One that begins with ! is locked."""

    def make(event_id, *texts, **fields):
        options = [{"text": text, "disabled": text.startswith("!")} for text in texts]
        labels = [text for text in texts if not text.startswith("!")]
        screen = {"event_id": event_id, "options": options}
        return state("event_cleric_heal", screen_state=screen, choice_list=labels, **fields)

    return make


def scrambled(message, dice):
    message = copy.deepcopy(message)
    game = message["game_state"]
    game["seed"] = dice.getrandbits(63)
    dice.shuffle(game.get("combat_state", {}).get("draw_pile", []))
    return message


def test_the_seed_and_the_draw_order_change_nothing(shared):
    dice, fights = random.Random(0), 0
    for messages in captures.traces(shared).values():
        honest, blinded = Seat(), Seat()
        for message in (message for message in messages if "game_state" in message):
            assert honest.answer(message) == blinded.answer(scrambled(message, dice))
            if honest.pilot.tactics and honest.pilot.tactics.seen:
                fights += 1
                assert honest.fight._records.tobytes() == blinded.fight._records.tobytes()
        assert honest.agent.views == blinded.agent.views
    assert fights > 250


def test_frozen_eye_shows_the_true_order(state):
    message, seat = state("potions_elite"), Seat()
    game = message["game_state"]
    game["relics"].append({"id": "Frozen Eye"})
    seat.answer(message)
    shown = [card["id"] for card in game["combat_state"]["draw_pile"]]
    assert [card.id for card in seat.fight.pile(Place.DRAW)] == shown != sorted(shown)


def test_a_rebuilt_fight_shows_what_the_real_game_showed(shared):
    """The traces were played by others, so each fight is also rebuilt after actions that the agent did not take."""
    compared = 0
    for messages in captures.traces(shared).values():
        seat = Seat()
        for message in messages:
            if "end" not in message.get("available_commands", ()):
                continue
            combat = message["game_state"]["combat_state"]
            seat.answer(message)
            view, compared = seat.fight.view(), compared + 1
            assert (view.hp, view.block, view.energy) == tuple(
                combat["player"][key] for key in ("current_hp", "block", "energy")
            )
            assert [(card.id, card.cost) for card in view.hand] == [(c["id"], c["cost"]) for c in combat["hand"]]
            playable = {action.card for action in view.actions if action.kind == "play"}
            assert [card in playable for card in view.hand] == [card["is_playable"] for card in combat["hand"]]
            standing = [monster for monster in combat["monsters"] if not monster["is_gone"]]
            for ours, theirs in zip(view.monsters, standing, strict=True):
                assert (ours.id, ours.hp, ours.block) == (theirs["id"], theirs["current_hp"], theirs["block"])
                if theirs["intent"].startswith("ATTACK"):
                    assert (ours.damage, ours.hits) == (theirs["move_adjusted_damage"], theirs["move_hits"])
    assert compared > 200


def test_the_language_of_names_changes_no_command(shared):
    for messages in captures.traces(shared).values():
        english, chinese = Seat("champion"), Seat("champion")
        for message in (message for message in messages if "combat_state" not in message.get("game_state", {})):
            translated = captures.in_chinese(message)
            if choices := translated.get("game_state", {}).get("choice_list"):
                choices[:] = len(choices) * ["对话"]
            assert english.answer(message) == chinese.answer(translated)


def test_a_dead_monster_keeps_its_place_among_the_targets(state):
    message = state("potions_elite", potions=[])
    combat = message["game_state"]["combat_state"]
    alive = combat["monsters"][0] | {"current_hp": 1, "block": 0, "powers": []}
    combat["monsters"] = [alive | {"current_hp": 0, "is_gone": True}, alive]
    combat["hand"] = [{"id": "Strike_R", "uuid": "s", "cost": 1, "has_target": True, "is_playable": True}]
    combat["player"]["energy"] = 1
    assert Seat().answer(message) == "play 1 1"


def test_cards_offered_in_a_fight_are_the_searchs_to_choose_and_not_the_pick_engines(state):
    seat = Seat("skip")
    assert seat.answer(state("card_reward_potion_cannot_skip")).startswith("choose")
    assert (seat.agent.views, seat.warnings, len(seat.fight.pile(Place.OFFER))) == ([], [], 3)


def test_singing_bowl_is_the_choice_after_the_cards_however_many(state):
    message = state("card_reward_take", choice_list=["one", "bowl"])
    screen = message["game_state"]["screen_state"]
    assert Seat("skip").answer(message) == "cancel"
    screen |= {"cards": screen["cards"][:1], "bowl_available": True}
    assert Seat("skip").answer(message) == "choose 1"


def test_each_skipped_card_reward_is_opened_once(state):
    offer, seat = state("card_reward_take"), Seat("skip")
    rows = state(
        "combat_reward_card", choice_list=2 * ["card"], screen_state={"rewards": 2 * [{"reward_type": "CARD"}]}
    )
    rows["game_state"] |= {key: offer["game_state"][key] for key in ("act", "floor")}
    commands = [seat.answer(message) for message in (rows, offer, rows, offer, rows)]
    assert commands == ["choose 0", "cancel", "choose 1", "cancel", "proceed"]
    assert len(seat.agent.views[-2].situation.earlier) == 1


@pytest.mark.parametrize("relics", [[], [{"id": "Sozu"}]])
def test_a_potion_that_there_is_no_room_for_is_not_asked_for(state, relics):
    belt = 3 * [{"id": "Potion Slot" if relics else "FairyPotion", "can_discard": not relics}]
    rewards = {"rewards": [{"reward_type": "POTION", "potion": {"id": "SmokeBomb"}}]}
    message = state("combat_reward_potion", potions=belt, relics=relics, screen_state=rewards, choice_list=["potion"])
    assert Seat().answer(message) == "proceed"


def test_an_unknown_card_is_reported_and_never_taken_as_if_known(state):
    message, seat = state("card_reward_take"), Seat(take=lambda options: options[0])
    message["game_state"]["screen_state"]["cards"][0]["id"] = "bite"
    assert seat.answer(message) == "choose 1"
    assert ["'bite'" in warning for warning in seat.warnings] == [True]


def test_a_fault_in_the_agent_costs_one_decision(state):
    seat = Seat(take=lambda options: 1 / 0)
    assert seat.answer(state("card_reward_take")) == "cancel"
    assert "ZeroDivisionError" in seat.warnings[0]


@pytest.mark.parametrize(
    ("goal", "act", "emerald", "columns"),
    [
        (4, 2, False, [0, 2]),
        (4, 3, False, [0, 2]),
        (4, 1, False, [0, 1, 2]),
        (4, 3, True, [0, 1, 2]),
        (3, 3, False, [0, 1, 2]),
    ],
)
def test_while_the_emerald_key_is_sought_only_the_paths_with_most_elites_are_open(state, goal, act, emerald, columns):
    elites = {(0, 5), (0, 9), (1, 7), (2, 11), (2, 13)}
    rooms = [
        {"x": x, "y": y, "symbol": "E" if (x, y) in elites else "M", "children": [{"x": x, "y": y + 1}]}
        for y in range(15)
        for x in range(3)
    ]
    screen = {"current_node": {"x": 0, "y": -1}, "next_nodes": rooms[:3]}
    place = {"act": act, "floor": 17 * (act - 1), "room_type": "EmptyRoom", "keys": {"emerald": emerald}}
    seat = Seat(take=lambda options: options[1], goal=goal)
    message = state("path_elites", map=rooms, screen_state=screen, choice_list=["x=0", "x=1", "x=2"], **place)
    assert seat.answer(message) == f"choose {columns[1]}"
    assert [option.node.x for option in seat.options if isinstance(option, Travel)] == columns


def test_an_events_index_counts_only_the_buttons_that_are_open(event):
    seat = Seat(take=lambda options: next(option for option in options if option.name == "Leave"))
    assert seat.answer(event("The Cleric", "qa", "!qb", "qc", gold=40)) == "choose 1"
    assert [option.name for option in seat.options] == ["Heal", "Leave"]


def test_an_event_is_followed_through_its_pages(event):
    seat = Seat(take=lambda options: options[0])
    pages = [("qa", "qb"), ("qc",), ("qd",), ("qe", "qf")]
    assert [seat.answer(event("Cursed Tome", *page)) for page in pages] == 4 * ["choose 0"]
    assert [[one.name for one in view.options] for view in seat.agent.views] == [["Read", "Leave"], ["Take", "Stop"]]


def test_an_event_can_be_joined_on_a_later_page(event):
    seat = Seat()
    seat.answer(event("Golden Idol", "qa", "qb", "qc"))
    assert [option.name for option in seat.options] == ["Outrun", "Smash", "Hide"]


def test_what_an_event_rolled_is_read_from_its_buttons(event):
    def costs(message):
        seat = Seat()
        seat.answer(message)
        return [option.outcomes[0] for option in seat.options if isinstance(option, Choice) and option.outcomes]

    cards = {
        "Defend_R": "防御",
        "Impervious": "防御壁",
        "Inflame": "燃烧",
        "Strike_R": "打击",
        "Pommel Strike": "剑柄打击",
    }
    deck = [{"id": card, "name": name, "uuid": card} for card, name in cards.items()]
    lost = costs(event("Falling", "失去 防御", "失去 燃烧", "失去 剑柄打击", deck=deck))
    assert lost == [LoseCard(DeckCard(card)) for card in ("Defend_R", "Inflame", "Pommel Strike")]
    relics = [{"id": "Anchor", "name": "锚"}, {"id": "Vajra", "name": "金刚杵"}, {"id": "Lantern", "name": "灯笼"}]
    assert costs(event("N'loth", "灯笼", "锚", "走", relics=relics)) == [LoseRelic("Lantern"), LoseRelic("Anchor")]
    assert costs(event("World of Goop", "75 11", "失去 23 金币", gold=99))[1] == LoseGold(23)


def test_an_unknown_event_is_left_by_its_last_button(event):
    seat = Seat()
    assert seat.answer(event("SomeMod:Casino", "qa", "qb", "qc")) == "choose 2"
    assert "no answer to the EVENT screen" in seat.warnings[0]


def test_match_and_keep_completes_a_pair_that_has_been_seen(event):
    seat, board = Seat(take=lambda options: options[1]), ["card0", "apotheosis", "card2", "apotheosis"]
    assert seat.answer(event("Match and Keep!", *board)) == "choose 1"
    seat.answer(event("Match and Keep!", *board[:1], *board[2:]))
    assert Flip(2, DeckCard("Apotheosis"), DeckCard("Apotheosis")) in seat.options


@pytest.mark.parametrize(
    ("name", "purpose"),
    [("upgrade_bash", Purpose.UPGRADE), ("purge_regular", Purpose.REMOVE), ("purge_empty_cage", Purpose.REMOVE)],
)
def test_a_real_grid_is_known_by_its_purpose(state, name, purpose):
    seat = Seat()
    seat.answer(state(name))
    assert {option.purpose for option in seat.options} == {purpose}


def test_every_blessing_that_the_real_game_offered_is_understood(shared):
    screens = (m.get("game_state", {}).get("screen_state", {}) for ms in captures.traces(shared).values() for m in ms)
    greetings = [one["options"] for one in screens if one.get("event_id") == "Neow Event" and len(one["options"]) == 4]
    assert len(greetings) > 15
    assert all(blessing(place, button["text"]) for buttons in greetings for place, button in enumerate(buttons))


@pytest.mark.parametrize(
    ("place", "text", "meaning"),
    [
        (0, "[ Choose a colorless Card to obtain ]", Blessing("RANDOM_COLORLESS")),
        (0, "[ 随机获得一张稀有牌 ]", Blessing("ONE_RANDOM_RARE_CARD")),
        (1, "[ Max HP +8 ]", Blessing("TEN_PERCENT_HP_BONUS")),
        (1, "[ 获得 100 金币 ]", Blessing("HUNDRED_GOLD")),
        (2, "[ Lose 8 Max HP Obtain a random rare Relic ]", Blessing("ONE_RARE_RELIC", "TEN_PERCENT_HP_LOSS")),
        (2, "[ Obtain a Curse Max HP +16 ]", Blessing("TWENTY_PERCENT_HP_BONUS", "CURSE")),
        (2, "[ 失去所有金币。 去除 2 张牌 ]", Blessing("REMOVE_TWO", "NO_GOLD")),
        (2, "[ Verliere alles Gold. Entferne 2 Karten ]", None),
        (3, "[ Verliere dein Startrelikt ]", Blessing("BOSS_RELIC")),
    ],
)
def test_neows_words(place, text, meaning):
    assert blessing(place, text) == meaning
