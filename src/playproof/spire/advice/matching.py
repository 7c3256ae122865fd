"""Match and Keep. Its cards lie face down, so the advice is which of those seen are worth a pair, and how to turn."""

from msgspec.structs import replace

from playproof.base.text import listed
from playproof.spire.advice.answer import SKIP, Advice, Topic
from playproof.spire.protocol.rebuild.events import MATCH_AND_KEEP
from playproof.spire.run.options import Flip, PickCard
from playproof.spire.run.state import Phase
from playproof.spire.run.view import View

_ONE_CURSE_MORE = 15  # the ascension
_HOW = (
    "Begin each try with a pair that you want, or else with a new card. If you want that card, turn its twin or another"
    " new one. If you do not, turn one that you know to differ."
)


def is_at_the_board(view: View) -> bool:
    return view.event == MATCH_AND_KEEP and view.phase in (Phase.EVENT, Phase.CARDS)


def as_an_offer(view: View) -> View:
    """Of the cards that have been seen."""
    flips = [option for option in view.options if isinstance(option, Flip)]
    seen = [card for flip in flips for card in (flip.face_up, flip.card) if card]
    seen += [option.card for option in view.options if isinstance(option, PickCard) and option.card]
    return replace(
        view, phase=Phase.CARDS, options=(*map(PickCard, dict.fromkeys(seen)), PickCard(None)), situation=None
    )


def advice_at_the_board(view: View, on_the_offer: Advice) -> Advice:
    """Every card that beats Skip can be had, since there are five tries."""
    others = " and two curses" if view.ascension >= _ONE_CURSE_MORE else ", a colorless card and a curse"
    board = f"The six pairs are a rare, an uncommon, a common, a starting card{others}. Any that you match is kept."
    if on_the_offer.pick is None:
        verdict = "Match only the cards that you would take as a reward."
        return replace(on_the_offer, verdict=verdict, topic=Topic.EVENT, options=(), warnings=(_HOW, board))
    skip = next(place for place, option in enumerate(on_the_offer.options) if option.id == SKIP)
    wanted = [option.name for option in on_the_offer.options[:skip]]
    verdict = f"Match {listed(wanted)}." if wanted else "Match none of these."
    return replace(
        on_the_offer, verdict=verdict, topic=Topic.EVENT, warnings=(_HOW,), notes=(board, *on_the_offer.notes)
    )
