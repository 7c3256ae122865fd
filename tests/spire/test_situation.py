from playproof.spire.content.deck import DeckCard
from tests.spire.picks.made_up import offer


def test_order_and_what_a_run_file_lacks_make_no_difference():
    logged = offer("Bane", "Dash", deck=(DeckCard("Blur"), DeckCard("RitualDagger", 1)), relics=("Anchor", "Kunai"))
    deck = (DeckCard("RitualDagger", 1, misc=9), DeckCard("Blur", bottled=True))
    assert offer("Dash", "Bane", deck=deck, relics=("Kunai", "Anchor")) == logged


def test_skip_is_the_last_option():
    assert offer("Dash", "Bane").options == (DeckCard("Bane"), DeckCard("Dash"), None)
