"""The three potions that can be drunk outside a fight."""

from playproof.spire.rng import times
from playproof.spire.run import draws
from playproof.spire.run.log import Cause
from playproof.spire.run.options import Discard, Drink
from playproof.spire.run.state import Option, Phase, RunState

DRINKABLE = frozenset({"BloodPotion", "EntropicBrew", "Fruit Juice"})
_BUSY = frozenset({Phase.FIGHT, Phase.CARDS, Phase.DECK, Phase.OVER})
_POTIONS_ON_OFFER = frozenset({Phase.REWARDS, Phase.SHOP})


def belt_options(run: RunState, phase: Phase) -> list[Option]:
    """Discarding is listed only where it could make room for another potion."""
    if phase in _BUSY or not any(run.potions) or (phase is Phase.EVENT and run.event == "WeMeetAgain"):
        return []
    held = [(slot, potion) for slot, potion in enumerate(run.potions) if potion]
    options: list[Option] = [Drink(slot, potion) for slot, potion in held if potion in DRINKABLE]
    if phase in _POTIONS_ON_OFFER and None not in run.potions:
        options += [Discard(slot, potion) for slot, potion in held]
    return options


def drink(run: RunState, slot: int) -> None:
    potion = run.potions[slot]
    run.cause = Cause.POTION
    run.set_potion(slot, None)
    run.note("potions_floor_usage", run.floor)
    if potion == "BloodPotion":
        run.heal(int(times(run.max_hp, 0.2 * run.potency)))
    elif potion == "Fruit Juice":
        run.gain_max_hp(5 * run.potency)
    elif "Sozu" not in run.relics:
        for _ in run.potions:
            run.gain_potion(draws.potion(run))
    if "Toy Ornithopter" in run.relics:
        run.heal(5)
