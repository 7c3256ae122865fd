"""The Defect's and the Watcher's cards, which are declared and not simulated."""

import json

import pytest

from playproof.spire.content.amounts import number, printed
from playproof.spire.content.cards import CARDS, OF_CHARACTER
from playproof.spire.content.characters import Character
from playproof.spire.content.effects import flattened
from playproof.spire.content.vocabulary import Op, Tag

FLAGS = {"exhaust": Tag.EXHAUSTS, "ethereal": Tag.ETHEREAL, "innate": Tag.INNATE, "selfRetain": Tag.RETAINS}


@pytest.mark.parametrize(("character", "color"), [(Character.DEFECT, "blue"), (Character.WATCHER, "purple")])
def test_declarations_agree_with_the_games_numbers(shared, character, color):
    facts = json.loads((shared / "spire/facts/cards.json").read_text(encoding="utf-8"))
    facts = [fact for fact in facts if fact["color"] == color]
    assert {fact["gameId"] for fact in facts} == {
        c.id for c in OF_CHARACTER[character].values() if c.rarity != "SPECIAL"
    }
    for fact in facts:
        card = CARDS[fact["gameId"]]
        assert (card.name, card.kind.name.lower(), card.rarity.lower()) == (fact["name"], fact["type"], fact["rarity"])
        for upgraded, stated in enumerate([fact | fact["values"], fact["upgrade"]]):
            assert number(card.cost, upgraded=upgraded) == stated["cost"], card.id
            flags = {flag for flag, tag in FLAGS.items() if card.all_tags(upgraded=upgraded) & tag}
            assert flags == FLAGS.keys() & stated["flags"], card.id
            for op, name in ((Op.ATTACK, "damage"), (Op.BLOCK, "block")):
                amounts = [printed(one.amount, upgraded=upgraded) for one in flattened(card.effects) if one.op is op]
                if amounts and stated[name]:
                    assert amounts == [stated[name]], card.id
