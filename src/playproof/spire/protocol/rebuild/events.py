"""From an event's buttons to its declared choices: by their places, and by the names and numbers written on them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from playproof.spire.content.cards import CARDS
from playproof.spire.content.deck import DeckCard
from playproof.spire.protocol import holdings
from playproof.spire.protocol.messages import NEOW_EVENT, Card, EventOption, GameState, Potion, Relic
from playproof.spire.protocol.rebuild.blessings import blessing
from playproof.spire.protocol.rebuild.memory import EventPath
from playproof.spire.run.deck import LoseCard, RemoveCards, TransformCards, UpgradeCard, UpgradeRandom
from playproof.spire.run.events import EVENTS
from playproof.spire.run.events.shrines import AskAgain
from playproof.spire.run.neow import Blessing, Neow
from playproof.spire.run.options import Choice, Flip
from playproof.spire.run.outcomes import Choose, GainGold, Gamble, LoseGold, LoseHp, LosePotion
from playproof.spire.run.relics import GainRandomRelic, LoseRelic
from playproof.spire.run.run import Run
from playproof.spire.run.state import Option, Outcome

MATCH_AND_KEEP = "Match and Keep!"
_ROLLED_PRICES = ("World of Goop", "WeMeetAgain")
_MAX_PAGES = 40
_WOUNDS = {"3 Sentries": "flame|火", "Gremlin Nob": "horn|角", "Lagavulin Event": "claw|爪"}
_SAFE_BLESSING = 1  # the place of a gift that never has a price or asks for a card
_CARD_IDS = {card.lower(): card for card in CARDS}


def branches(outcomes: Sequence[Outcome], run: Run, passed: tuple[Outcome, ...] = ()) -> Iterator[EventPath]:
    for outcome in outcomes:
        if isinstance(outcome, AskAgain):  # it makes its page only as it happens
            outcome.happen(run)
            yield from branches([run.agenda.pop()], run, passed)
        elif isinstance(outcome, Choose):
            yield EventPath(passed, outcome)
        elif isinstance(outcome, Gamble):
            for branch in outcome.branches:
                yield from branches(branch.outcomes, run, passed)
        passed += (outcome,)


def first_pages(event: str, run: Run) -> list[EventPath]:
    return list(branches([EVENTS[event].first_page(run)], run)) if event in EVENTS else []


def likeliest_first(expected: Iterable[EventPath], before: GameState, game: GameState) -> list[EventPath]:
    """By whether gold or a relic has come since the choice, which tells what a search has found."""
    found = game.gold > before.gold, len(game.relics) > len(before.relics)

    def faults(branch: EventPath) -> int:
        gold, relic = (any(isinstance(one, kind) for one in branch.passed) for kind in (GainGold, GainRandomRelic))
        return (gold != found[0]) + 2 * (relic != found[1])

    return sorted(expected, key=faults)


def buttons(game: GameState, run: Run, expected: Sequence[EventPath] = ()) -> dict[Option, int]:
    """The choices of the likeliest page that fits the screen, each with its index for `choose`. Empty if none fits."""
    shown = game.screen_state.options
    enabled = [button for button in shown if not button.disabled]
    if game.screen_state.event_id == NEOW_EVENT:
        return _blessings(enabled, run)
    pages = [branch.page for branch in expected or _first_pages_as_told(game, run)]
    fitting: list[dict[Option, int]] = []
    for page in islice(_and_later(pages, run), _MAX_PAGES):
        choices = [option for option in page.options(run) if isinstance(option, Choice)]
        if len(choices) != len(enabled) and len(page.choices) == len(shown):
            choices = [choice for choice, button in zip(page.choices, shown, strict=True) if not button.disabled]
        if len(choices) == len(enabled):
            named = (
                _as_written(choice, button.text, game, run) for choice, button in zip(choices, enabled, strict=True)
            )
            fitting.append({choice: index for index, choice in enumerate(named)})
            if expected:
                break

    def likeness(page: dict[Option, int]) -> int:
        return sum(len(_figures(choice) & set(_numbers(enabled[index].text))) for choice, index in page.items())

    return max(fitting, key=likeness, default={})


def _first_pages_as_told(game: GameState, run: Run) -> list[EventPath]:
    """The Dead Adventurer's wounds tell who killed him, and the event is rolled until it agrees."""
    event, story = game.screen_state.event_id, game.screen_state.body_text
    killers = [killer for killer, wounds in _WOUNDS.items() if re.search(wounds, story, re.IGNORECASE)]
    pages = first_pages(event, run)
    for _ in range(_MAX_PAGES if event == "Dead Adventurer" and killers else 0):
        if killers[0] in str(pages[0].page.choices[0]):
            break
        pages = first_pages(event, run)
    return pages


def _figures(option: Option) -> set[int]:
    """The costs and odds that its button should show. They tell apart the pages of an event."""
    outcomes = option.outcomes if isinstance(option, Choice) else ()
    odds = {one.branches[0].weight for one in outcomes if isinstance(one, Gamble)}
    return odds | {one.amount for one in outcomes if isinstance(one, LoseHp)}


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,6}", text)]


def _and_later(pages: list[Choose], run: Run) -> Iterator[Choose]:
    """An event may be joined past its first page."""
    for page in pages:
        yield page
        pages += [branch.page for choice in page.choices for branch in branches(choice.outcomes, run)]


def _blessings(shown: Sequence[EventOption], run: Run) -> dict[Option, int]:
    read = {place: one for place, button in enumerate(shown) if (one := blessing(place, button.text))}
    if len(shown) > _SAFE_BLESSING:
        read.setdefault(_SAFE_BLESSING, Blessing("RANDOM_COMMON_RELIC"))  # the middling one of its five
    return dict(zip(Neow(tuple(read.values())).options(run), read, strict=True))


def _as_written(choice: Choice, text: str, game: GameState, run: Run) -> Choice:
    """What the event rolled for itself is on its buttons, under the names that the same message gives."""
    numbers, event = _numbers(text), game.screen_state.event_id

    text = re.sub(r"^\s*\[[^]]*]", "", text)  # Falling's label "Strike" is no card

    def written(outcome: Outcome) -> Outcome:
        match outcome:
            case LoseCard() if (place := _named(game.deck, text)) is not None:
                card = holdings.deck_card(game.deck[place])
                return LoseCard(card) if card in run.deck else outcome
            case LoseRelic() if event == "N'loth" and (place := _named(game.relics, text)) is not None:
                return LoseRelic(game.relics[place].id) if game.relics[place].id in run.relics else outcome
            case LosePotion() if (place := _named(game.potions, text)) is not None and (held := run.potions[place]):
                return LosePotion(place, held)
            case LoseGold() if numbers and event in _ROLLED_PRICES:
                return LoseGold(numbers[0])
            case UpgradeCard() | UpgradeRandom() if choice.name == "Adjustments":
                return UpgradeRandom(2) if 2 in numbers else UpgradeCard()
            case RemoveCards() | TransformCards() if choice.name == "Clean Up":
                return TransformCards(2) if 2 in numbers else RemoveCards()
        return outcome

    return replace(choice, outcomes=tuple(map(written, choice.outcomes)))


def _named(things: Sequence[Card | Relic | Potion], text: str) -> int | None:
    """The place of the longest name in the text, so that Strike is not taken for Pommel Strike+."""
    places = [place for place, thing in enumerate(things) if thing.name and thing.name.lower() in text.lower()]
    return max(places, key=lambda place: len(things[place].name), default=None)


def cards_seen(game: GameState) -> list[str | None]:
    """Of Match and Keep: each card that lies face down, if it has been turned before."""
    return [_CARD_IDS.get(name.lower()) for name in game.choice_list]


def flips(game: GameState, face_up: DeckCard | None) -> dict[Option, int]:
    """Match and Keep lists the cards that lie face down, by id once they have been seen.

    A card that is turned for the first time is named only when it is turned back, so its match is a guess.
    """
    seen = cards_seen(game)
    second = len(seen) % 2 == 1
    places = [place for place, card in enumerate(seen) if card is None] if second and not face_up else []
    return {
        Flip(place, DeckCard(card) if (card := seen[place]) else None, face_up if second else None): place
        for place in places or range(len(seen))
    }
