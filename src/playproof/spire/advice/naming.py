"""What options are called."""

from playproof.base.text import capitalised
from playproof.spire.advice.answer import Topic
from playproof.spire.advice.effects import in_brief
from playproof.spire.advice.question import Question, card_of
from playproof.spire.advice.routes import ROOM_NAMES, burns
from playproof.spire.content.acts import LAST_ACT
from playproof.spire.run.decisions import item_of
from playproof.spire.run.deck import RemoveCards
from playproof.spire.run.options import Choice, PickCard, Select, Travel, Unrecognised
from playproof.spire.run.outcomes import GainKey
from playproof.spire.run.state import Option, Phase
from playproof.spire.run.view import View

_SIDES = {2: ("on the left", "on the right"), 3: ("on the left", "in the middle", "on the right")}
_INNER = ("2nd", "3rd", "4th", "5th", "6th")


def option_name(question: Question, option: Option) -> str:
    """With a verb, where the topic does not supply it."""
    if isinstance(option, Travel):
        return _room_name(question.view, option)
    if isinstance(option, Choice):
        if question.topic is Topic.NEOW:
            return capitalised(" and ".join(map(str, option.outcomes)))
        return question.id_of(option)
    if option == PickCard(None, bowl=True):
        return "Skip for 2 max HP"
    if isinstance(item_of(option), RemoveCards):
        return "Remove a card"
    card = card_of(option)
    name = question.name(question.id_of(option), card.upgrades if card else 0)
    if isinstance(option, Select) and question.view.phase is not Phase.DECK:
        return f"{option.purpose.capitalize()} {name}"
    return name


def remark(question: Question, option: Option) -> str:
    match item_of(option):
        case Unrecognised(kind):
            return f"unknown {kind}"
        case GainKey() if question.view.acts < LAST_ACT:
            return "only the Heart needs this key"
    if not isinstance(option, Choice) or question.topic not in (Topic.EVENT, Topic.CHEST, Topic.CAMPFIRE):
        return ""
    effects = in_brief(option.outcomes)
    return "" if effects in question.id_of(option) else effects


def _room_name(view: View, travel: Travel) -> str:
    rooms = sorted(option.node for option in view.options if isinstance(option, Travel))
    name = capitalised(("burning " if burns(view, travel.node) else "") + ROOM_NAMES[travel.node.room])
    if len(rooms) == 1:
        return name
    inner = (f"{place} from the left" for place in _INNER[: len(rooms) - 2])
    places = _SIDES.get(len(rooms)) or ("on the far left", *inner, "on the far right")
    return f"{name} {places[rooms.index(travel.node)]}"
