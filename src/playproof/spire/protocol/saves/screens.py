"""From screen to screen within a room, where the game does not save. What is left to chance is left out."""

from collections.abc import Sequence
from typing import ClassVar

from playproof.spire.run.chests import OpenChest
from playproof.spire.run.decisions import item_of
from playproof.spire.run.deck import ChangeCards
from playproof.spire.run.events.match_and_keep import Board
from playproof.spire.run.options import Discard, Drink, Leave, Select, Take
from playproof.spire.run.outcomes import GainGold, GainKey, GainPotion, GainRandomPotion
from playproof.spire.run.relics import GainRelic
from playproof.spire.run.rewards import CardOffer, Rewards
from playproof.spire.run.run import Run
from playproof.spire.run.shop import Shop, Sold
from playproof.spire.run.state import Key, Option, Outcome, Phase, RunState, Screen

IDLE_POTION = "SmokeBomb"  # fills the slot of one that is unseen, or from a mod


class UnseenCards(Screen, frozen=True):
    """An offer that is rolled only after a choice. The player has to say what it holds."""

    library: bool = False
    phase: ClassVar[Phase] = Phase.CARDS

    def options(self, run: RunState) -> Sequence[Option]:
        return ()


class UnseenRelic(Screen, frozen=True):
    """That of a chest, beside the Sapphire Key."""

    phase: ClassVar[Phase] = Phase.REWARDS

    def options(self, run: RunState) -> Sequence[Option]:
        return ()


def settled(run: Run) -> Run:
    """With the rewards that cost nothing taken, and then the card offers opened. Cards face down are unseen."""
    while not run.over:
        if isinstance(run.screen, Board):
            run = showing(run, UnseenCards())
        elif isinstance(run.screen, Rewards) and (option := _undisputed(run, run.screen)):
            run = after(run, option)
        else:
            break
    return run


def _undisputed(run: Run, rewards: Rewards) -> Option | None:
    takes = [take for take in rewards.items if take.reward.possible(run)]
    for kinds in (GainGold | GainPotion | GainKey | GainRelic, CardOffer):
        if found := [take for take in takes if isinstance(take.reward, kinds) and not take.forgoes]:
            return found[0]
    return None if any(take.forgoes for take in takes) or "Sozu" not in run.relics else Leave()


def after(run: Run, option: Option) -> Run:
    """A selection can stand for the choice that leads to it, as an upgrade does for Smith."""
    if isinstance(option, Select) and run.phase is not Phase.DECK:
        tasks = {one: task for one in run.options() if isinstance(task := item_of(one), ChangeCards)}
        run = after(run, next(one for one, task in tasks.items() if task.purpose is option.purpose))
    trial, screen = run.copy(), run.screen
    assert screen
    if isinstance(option, Drink | Discard):
        trial.step(option)
        if _drew(run, trial):
            trial = run.copy()
            trial.set_potion(option.slot, None)
        return trial
    trial.agenda.pop()
    screen.choose(trial, option)
    return passed(run) if _drew(run, trial) else _proceeded(trial)


def passed(run: Run) -> Run:
    """On to the next screen, with nothing done on this one."""
    run = run.copy()
    run.agenda.pop()
    return _proceeded(run)


def showing(run: Run, screen: Screen) -> Run:
    """With another screen in place of the present one."""
    run = run.copy()
    run.agenda[-1] = screen
    return run


def _proceeded(run: Run) -> Run:
    while not run.over and not isinstance(run.agenda[-1], Screen):
        outcome = run.agenda.pop()
        trial = run.copy()
        outcome.happen(trial)
        if _drew(run, trial):
            run.do(*_without_chance(run, outcome, trial.agenda[len(run.agenda) :]))
        else:
            run = trial
    return run


def _without_chance(run: Run, outcome: Outcome, rolled: Sequence[Outcome]) -> list[Outcome]:
    """What follows an outcome whatever is rolled."""
    if isinstance(outcome, GainRandomPotion):
        return [GainPotion(IDLE_POTION)]
    if isinstance(outcome, OpenChest):
        return [UnseenRelic()] if run.can_find(Key.SAPPHIRE) else []
    match rolled:
        case [Shop(stock, can_remove)] if isinstance(outcome, Sold):
            restocked = outcome.shop.stock.index(outcome.ware)
            return [Shop((*stock[:restocked], *stock[restocked + 1 :]), can_remove)]
        case [CardOffer(library=library)]:
            return [UnseenCards(library)]
        case [Rewards(items)]:
            return [UnseenCards() for take in items if isinstance(take.reward, CardOffer)]
    return []


def _drew(before: Run, later: Run) -> bool:
    old, new = before.hidden, later.hidden
    streams = (getattr(old.streams, name) != getattr(new.streams, name) for name in old.streams.__slots__)
    return any(streams) or old.relic_pools != new.relic_pools or old.dealt != new.dealt


def relic_or_key(relic: str) -> Rewards:
    found, key = GainRelic(relic), GainKey(Key.SAPPHIRE)
    return Rewards((Take(found, key), Take(key, found)))
