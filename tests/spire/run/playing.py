"""Runs to test on, and made-up fights for them."""

from playproof.spire.combat.setup import Ending, FightResult
from playproof.spire.content.characters import Character
from playproof.spire.content.deck import DeckCard
from playproof.spire.run.events import begin_event
from playproof.spire.run.map import Node, Room
from playproof.spire.run.options import Choice, Select, Travel
from playproof.spire.run.run import Run, Start
from playproof.spire.run.state import Phase


def cards(*names):
    return tuple(DeckCard(name.removesuffix("+"), name.count("+")) for name in names)


def new_run(*relics, seed=1, ascension=0, character=Character.SILENT, acts=4, **start):
    """At the foot of the map, with 40 of 70 HP and 200 gold unless told otherwise."""
    start = Start(relics=relics, **{"hp": 40, "max_hp": 70, "gold": 200} | start)
    return Run(character, seed, ascension=ascension, acts=acts, start=start)


def enter(run, room, *, burning=False):
    """Walk into a room of this kind, whatever the map says."""
    node = Node(3, 0, room, (3,), burning)
    run.map = run.map._replace(rows=((node,), *run.map.rows[1:]))
    run.node = None
    run.step(Travel(node))
    return run


def meet(run, event):
    run.room = Room.UNKNOWN
    run.do(begin_event(run, event))
    run.proceed()
    return run


def give(run, *outcomes):
    run.do(*outcomes)
    run.proceed()
    return run


def names(run):
    return [option.name for option in run.options() if isinstance(option, Choice)]


def rewards(run, kind):
    return [item.reward for item in run.view().rewards if isinstance(item.reward, kind)]


def choose(run, *wanted):
    """Press the buttons with these names, or select the cards with these ids."""
    for name in wanted:
        run.step(
            next(
                option
                for option in run.options()
                if (isinstance(option, Choice) and option.name == name)
                or (isinstance(option, Select) and option.card.id == name)
            )
        )
    return run


def finish(run, ending=Ending.WON, **changes):
    """End the fight, with nothing changed but `changes`."""
    setup = run.fight()
    same = {name: getattr(setup, name) for name in ("hp", "max_hp", "gold", "deck", "relics", "potions", "streams")}
    run.finish_fight(FightResult(ending=ending, **same | changes))
    return run


def random_steps(run, dice):
    """Play to the end at random, yielding before each step. Fights are won unhurt, except now and then."""
    while not run.over:
        yield run
        if run.phase is not Phase.FIGHT:
            run.step(dice.choice(run.options()))
        elif dice.random() < 0.01:
            finish(run, Ending.DIED, hp=0)
        elif run.room is not Room.BOSS and dice.random() < 0.03:
            finish(run, Ending.SMOKED)
        else:
            finish(run, hp=dice.randint(run.max_hp // 2 + 1, run.max_hp))
