import pytest
from msgspec.structs import replace

from playproof.base.errors import InputError
from playproof.spire.advice.answer import Topic
from playproof.spire.advice.captured import Witness, why_not
from playproof.spire.content.deck import DeckCard
from playproof.spire.models.vocabulary import reward_cards
from playproof.spire.protocol.messages import Message
from playproof.spire.run.options import PickCard, Take, Unrecognised
from playproof.spire.situation import OfferSource


def ids(question):
    return [question.id_of(one) for one in question.options]


def question_from(message, acts=None):
    witness = Witness(acts)
    witness.notice(message)
    return witness.question()


def test_a_card_reward_gives_the_situation_on_the_screen(message):
    shown = message("CARD_REWARD", ["Dash", "Blur+"], screen={"bowl_available": True}, room_type="MonsterRoomElite")
    question = question_from(shown)
    one = question.situation
    assert (one.floor, one.hp, one.max_hp, one.gold, one.boss) == (6, 50, 70, 120, "Hexaghost")
    assert (one.bowl, one.source) == (True, OfferSource.ELITE)
    assert question.options == [PickCard(DeckCard("Dash")), PickCard(DeckCard("Blur", 1)), PickCard(None, bowl=True)]


@pytest.mark.parametrize(
    ("keys", "given", "acts"), [(None, None, 3), ({"ruby": True}, None, 4), ({"ruby": True}, 3, 3)]
)
def test_a_key_shows_that_the_heart_is_the_goal(message, keys, given, acts):
    question = question_from(message("CARD_REWARD", ["Dash"], keys=keys), given)
    assert (question.situation.acts, len(question.assumed)) == (acts, given is None)


def test_the_library_cannot_be_skipped(message):
    books = reward_cards("THE_SILENT")[:20]
    question = question_from(message("GRID", books, screen={"num_cards": 1}, room_type="EventRoom"))
    assert (ids(question), question.situation.source) == (books, OfferSource.LIBRARY)


def test_a_grid_offers_each_card_once_and_not_those_selected(message):
    cards = [{"id": id_, "uuid": str(at)} for at, id_ in enumerate(["Strike_G", "Strike_G", "Survivor", "Neutralize"])]
    screen = {"for_purge": True, "num_cards": 2, "selected_cards": [cards[0], cards[2]]}
    question = question_from(message("GRID", cards, screen=screen))
    assert (question.topic, ids(question)) == (Topic.REMOVAL, ["Strike_G", "Neutralize"])


def test_a_campfire_lists_every_upgrade_beside_its_other_options(message):
    question = question_from(message("REST", screen={"rest_options": ["rest", "smith", "recall"]}))
    assert ids(question) == ["Rest", "Strike_G", "Defend_G", "Survivor", "Neutralize", "Recall"]


def test_a_mods_things_are_set_aside(message):
    relics = [{"id": "black star"}, {"id": "hermit:Memento"}]
    question = question_from(message("CARD_REWARD", ["hermit:Dash", "Dash"], extra=["hermit:Snap"], relics=relics))
    assert {one.name for one in question.unknown} == {"hermit:Dash", "hermit:Snap", "hermit:Memento"}
    assert question.options == [Take(Unrecognised("card", "hermit:Dash")), PickCard(DeckCard("Dash")), PickCard(None)]
    assert (question.situation.relics, question.unknown_in_deck) == (("Black Star",), 1)


@pytest.mark.parametrize(
    ("screen_type", "given", "words"),
    [
        ("MAP", {}, "on this screen (MAP)"),
        ("CARD_REWARD", {"cards": ["Dash"], "room_phase": "COMBAT"}, "cannot rebuild this moment of the fight"),
        ("COMBAT_REWARD", {"screen": {"rewards": [{"reward_type": "EMERALD_KEY"}]}}, "free to take"),
        ("CARD_REWARD", {"cards": ["Dash"], "current_hp": 0}, "the run is over"),
        ("CARD_REWARD", {}, "on this screen"),
        ("COMBAT_REWARD", {"screen": {"rewards": [{"reward_type": "CARD"}]}}, "until it is opened"),
        ("SHOP_ROOM", {}, "until the shop is opened"),
        ("REST", {"screen": {"has_rested": True, "rest_options": ["rest", "smith"]}}, "on this screen"),
    ],
)
def test_a_screen_without_a_decision_says_why(message, screen_type, given, words):
    shown = message(screen_type, **given)
    assert question_from(shown) is None
    assert words in why_not(shown)


def test_a_huge_deck_or_offer_is_refused(message):
    with pytest.raises(InputError, match="201 things on offer, which passes the limit of 200"):
        question_from(message("CARD_REWARD", ["Dash"] * 201))
    reward = message("CARD_REWARD", ["Dash"])
    game = replace(reward.game_state, deck=reward.game_state.deck[:1] * 201)
    with pytest.raises(InputError, match="201 cards in the deck"):
        question_from(replace(reward, game_state=game))


def test_menus_errors_and_modded_characters_get_no_advice(message):
    reward = message("CARD_REWARD", ["Dash"])
    modded = replace(reward, game_state=replace(reward.game_state, character="HERMIT"))
    for shown, words in {modded: "from a mod", Message(True): "no run", Message(True, error="x"): "error"}.items():
        assert question_from(shown) is None
        assert words in why_not(shown)
