import random

import pytest

from playproof.spire.run.events import EVENTS
from playproof.spire.run.map import Room
from tests.spire.host.driving import any_command, in_room

FULL_BELT = ["Fire Potion"] * 3


def after_a_fight(room=Room.MONSTER, relics=(), **start):
    driver = in_room(room, encounter="Cultist", deck="5x Grand Finale+", relics=relics, **start)
    driver.play("Grand Finale+")
    return driver


def test_a_card_reward_can_be_skipped_and_opened_again_and_so_can_the_map():
    driver = after_a_fight()
    cards = driver.send("choose card")["game_state"]["choice_list"]
    driver.send("skip", "proceed", "return", "choose card")
    assert driver.choices == cards
    driver.send("choose 2")
    assert (driver.game["deck"][-1]["name"].lower(), "card" in driver.choices) == (cards[2], False)


def test_a_card_reward_left_behind_is_recorded_as_skipped():
    driver = after_a_fight(relics=["Prayer Wheel"])
    driver.send("proceed", "choose 0")
    assert [choice.picked for choice in driver.run.record().card_choices] == ["SKIP", "SKIP"]


def test_no_page_of_a_story_looks_like_a_copy_of_the_last():
    driver = in_room(Room.UNKNOWN, event="Cursed Tome")
    pages = [driver.send("choose 0")["game_state"]["screen_state"] for _ in range(3)]
    assert [page["options"][0]["label"] for page in pages] == 3 * ["Continue"]
    assert pages[0] != pages[1] != pages[2]


def test_a_potion_needs_room():
    driver = after_a_fight(relics=["White Beast Statue"], potions=FULL_BELT)
    before = driver.message
    assert driver.send("choose potion") == before
    driver.send("potion discard 1", "choose potion")
    assert "potion" not in driver.choices


def test_under_sozu_a_potion_is_gone_at_a_click():
    driver = after_a_fight(relics=["White Beast Statue", "Sozu"])
    driver.send("choose potion")
    assert (driver.choices, driver.run.potions) == (["gold", "card"], (None,) * 3)


def test_smithing_can_be_taken_back_until_it_is_confirmed_and_the_card_keeps_its_uuid():
    driver = in_room(Room.REST)
    uuids = [card["uuid"] for card in driver.game["deck"]]
    driver.send("choose smith", "choose 1")
    assert (driver.state["confirm_up"], driver.state["for_upgrade"], driver.commands) == (
        True,
        True,
        ["confirm", "cancel"],
    )
    driver.send("cancel", "cancel")
    assert driver.choices == ["rest", "smith", "recall"]
    driver.send("choose smith", "choose 2", "confirm")
    assert (driver.state["has_rested"], driver.commands) == (True, ["proceed"])
    assert [card["uuid"] for card in driver.game["deck"]] == uuids
    assert [card["upgrades"] for card in driver.game["deck"][:4]] == [0, 0, 1, 0]


def test_a_shop_lists_what_is_affordable_and_charges_for_a_removal_when_it_is_confirmed():
    driver = in_room(Room.SHOP, gold=75)
    uuids = [card["uuid"] for card in driver.game["deck"]]
    driver.send("choose shop")
    wares = [ware for shelf in ("cards", "relics", "potions") for ware in driver.state[shelf]]
    assert driver.choices == ["purge", *(ware["name"].lower() for ware in wares if ware["price"] <= 75)]
    assert driver.send("choose purge", "choose 1")["game_state"]["gold"] == 75
    driver.send("confirm")
    assert (driver.game["gold"], driver.state["purge_available"], driver.commands) == (0, False, ["leave"])
    assert [card["uuid"] for card in driver.game["deck"]] == [uuids[0], *uuids[2:]]


def test_the_sapphire_key_stands_against_the_chests_relic():
    driver = in_room(Room.TREASURE)
    driver.send("choose open")
    *_, relic, key = driver.state["rewards"]
    assert key == {"reward_type": "SAPPHIRE_KEY", "link": relic["relic"]}
    driver.send("choose sapphire_key")
    assert (driver.game["keys"]["sapphire"], "relic" in driver.choices) == (True, False)


def test_the_act_changes_only_when_the_boss_chest_is_left():
    driver = after_a_fight(Room.BOSS, hp=10)
    driver.send("proceed", "choose open", "skip", "choose open", "choose 0")
    while "proceed" not in driver.commands:
        driver.send(any_command(driver.message, random.Random(len(driver.state.get("selected_cards", ())))))
    assert (driver.game["act"], driver.game["room_type"], len(driver.game["relics"])) == (1, "TreasureRoomBoss", 1)
    driver.send("proceed")
    assert (driver.game["act"], driver.game["current_hp"], driver.commands) == (2, 70, ["choose"])


def test_locked_buttons_are_shown_and_not_counted():
    driver = in_room(Room.UNKNOWN, event="WeMeetAgain", gold=60)
    shown = [(option["label"], option.get("choice_index")) for option in driver.state["options"]]
    assert shown == [("Locked", None), ("Give Gold", 0), ("Locked", None), ("Attack", 1)]


@pytest.mark.parametrize("event", EVENTS)
def test_every_event_can_be_played_to_the_next_floor(event):
    for seed in range(3):
        deck, relics = "5x Grand Finale+", ["Golden Idol", "Blood Vial"][: 2 * (seed > 0 or event == "N'loth")]
        driver = in_room(Room.UNKNOWN, event=event, deck=deck, relics=relics, gold=300, max_hp=900, seed=seed)
        floor, chance = driver.game["floor"], random.Random(seed)
        assert driver.state["event_id"] == event
        while driver.game["floor"] == floor and not driver.run.over:
            assert "error" not in driver.send(any_command(driver.message, chance))
