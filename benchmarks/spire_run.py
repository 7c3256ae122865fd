"""CPU time of a Spire run outside its fights: random choices through Act 3, with every fight won unhurt."""

import random
import time
from collections.abc import Callable

from playproof.spire.combat.setup import Ending, FightResult
from playproof.spire.content.characters import SIMULATED
from playproof.spire.rng import Stream
from playproof.spire.run.run import Run
from playproof.spire.run.state import Phase

RUNS = 300
CALLS = 2000


def play(seed: int, *, viewed: bool, floors: int = 99) -> Run:
    dice = random.Random(seed)
    run = Run(SIMULATED[seed % 2], dice.getrandbits(64), ascension=seed % 21)
    while not run.over and run.floor < floors:
        if run.phase is not Phase.FIGHT:
            run.step(dice.choice(run.view().options if viewed else run.options()))
            continue
        fight = run.fight()
        run.finish_fight(
            FightResult(
                ending=Ending.WON,
                hp=fight.max_hp,
                max_hp=fight.max_hp,
                gold=fight.gold,
                deck=tuple(fight.deck),
                relics=dict(fight.relics),
                potions=tuple(fight.potions),
                streams=fight.streams,
            )
        )
    return run


def seconds_each(task: Callable[[int], object], count: int) -> float:
    start = time.process_time()
    for index in range(count):
        task(index)
    return (time.process_time() - start) / count


def main() -> None:
    middle = play(0, viewed=False, floors=25)
    print(f"a run, by options(): {seconds_each(lambda seed: play(seed, viewed=False), RUNS) * 1e3:6.1f} ms")
    print(f"a run, by view():    {seconds_each(lambda seed: play(seed, viewed=True), RUNS) * 1e3:6.1f} ms")
    print(f"copy():              {seconds_each(lambda _: middle.copy(), CALLS) * 1e6:6.0f} us")
    print(f"redrawn():           {seconds_each(lambda seed: middle.redrawn(Stream(seed)), CALLS) * 1e6:6.0f} us")


if __name__ == "__main__":
    main()
