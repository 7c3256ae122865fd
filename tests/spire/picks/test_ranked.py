import pytest

from playproof.base.errors import InputError
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.picks import choose, load_engine
from playproof.spire.picks.list_file import read_list
from playproof.spire.picks.ranked import Rank
from playproof.spire.situation import OfferSource
from tests.spire.picks.made_up import offer

CLEAN = "card,max_copies,not_with_relic\nFootwork,2,\nWraith Form v2,,Snecko Eye\nSKIP,,\nSetup,0,\n"


def taken(engine, situation):
    (card,) = choose(load_engine(engine), [situation])
    return card and card.id


def test_the_highest_card_on_the_list_is_taken():
    assert taken("bottled", offer("Footwork", "Accuracy", "Terror")) == "Accuracy"
    assert taken("spirecomm", offer("Footwork", "Accuracy", "Terror")) == "Footwork"


def test_unlisted_cards_and_those_below_the_line_are_skipped():
    assert taken("bottled", offer("Catalyst", "Setup")) is None
    assert taken("spirecomm", offer("Catalyst", "Setup")) is None


def test_a_cap_counts_upgraded_copies():
    deck = (DeckCard("Terror"), DeckCard("Terror", 1))
    assert taken("bottled", offer("Terror", "Dash", deck=deck[:1])) == "Terror"
    assert taken("bottled", offer("Terror", "Dash", deck=deck)) == "Dash"


def test_a_relic_drops_a_card_while_it_is_held():
    assert taken("bottled", offer("Backstab")) == "Backstab"
    assert taken("bottled", offer("Backstab", relics=("Snecko Eye",))) is None


@pytest.mark.parametrize(("engine", "card"), [("spirecomm", "Catalyst"), ("skip", "Catalyst")])
def test_the_library_cannot_be_skipped(engine, card):
    assert taken(engine, offer("Setup", "Catalyst", source=OfferSource.LIBRARY)) == card


@pytest.mark.parametrize("name", ["bottled", "spirecomm"])
def test_the_built_in_lists_are_the_published_ones(shared, name):
    published, built_in = read_list(shared / f"spire/lists/{name}.csv"), load_engine(name)
    uncapped = tuple(rank._replace(max_copies=None) if rank.max_copies == 99 else rank for rank in published.wanted)
    assert (built_in.wanted, built_in.unwanted) == (uncapped, published.unwanted)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-16"),
        ("My picks\n\n" + CLEAN.upper().replace(",2,", ",2.0,")).encode("utf-8-sig"),
        "灵动步法,2\n幽魂形态,,异蛇之眼\n跳过\nsetup".encode("gbk"),
        b"Rank\tNot with relic\tName\tCap\n3\t\tskip\n2\tsnecko eye\tWraith Form\n1\t\tFootwork\t2\n4\t\tSetup\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "my list.csv").write_bytes(data)
    engine = load_engine(str(tmp_path / "my list.csv"))
    assert engine.wanted == (Rank("Footwork", 2), Rank("Wraith Form v2", None, ("Snecko Eye",)))
    assert engine.unwanted == ("Setup",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("card\nDash\nFootwrok", "line 3: Unknown card 'Footwrok'. Did you mean 'Footwork'"),
        ("Dash,-1", "line 1: max_copies is '-1'"),
        ("Dash,1,Sneko Eye", "line 1: Unknown relic"),
        ("Dash\nBlur\ndash", "line 3: 'dash' is already on line 1"),
        ("Dash\nSKIP\nSKIP", "line 3: 'SKIP' is already on line 2"),
        ("card,max_copies\n,2", "line 2: the card's name is missing"),
        ("Footwork+", "Leave out the +"),
        ("max_copies\n2", "no column is headed 'card'"),
        ("Dash\ncard,max_copies\nBlur,1", "line 1: a card above the header"),
        ("card,max_copys\nDash,1", "Did you mean 'max_copies'"),
        ("", "lists no card"),
        ("Anger\nInflame", "Add --character ironclad"),
    ],
)
def test_a_faulty_list_is_explained(tmp_path, text, message):
    (tmp_path / "list.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        load_engine(str(tmp_path / "list.csv"), Character.SILENT)
