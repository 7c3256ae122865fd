"""Random legal play from Python on one core, with the Ironclad's starter deck against Jaw Worm, beside minispire."""

from functools import partial
from importlib.util import find_spec

from benchmarks.measuring import in_fresh_process, interleaved, one_core
from benchmarks.options import Options
from benchmarks.peers import MINISPIRE, Report
from benchmarks.peers.gym_play import play_after_warming_up
from benchmarks.results import Ratio, Results
from benchmarks.spire.combat import how_it_played, play_randomly

FIGHTS = 2000
KERNEL_FIGHTS = 50_000


def play_our_environment(fights: int) -> Report:
    from playproof.spire.gym import FightEnv

    return play_after_warming_up(FightEnv("Jaw Worm", character="ironclad"), range(fights))


def thousands_a_second(reports: list[Report]) -> list[float]:
    return [report["actions"] / report["seconds"] / 1e3 for report in reports]


def random_steps(options: Options) -> Results:
    if not find_spec("gymnasium"):
        yield "Skipped: our environment needs `pip install gymnasium`."
        return
    fights = options.sized(FIGHTS, least=20)
    with one_core():
        stepped, compiled, peer = interleaved(
            partial(in_fresh_process, play_our_environment, fights),
            partial(play_randomly, "ironclad", options.sized(KERNEL_FIGHTS, least=1000)),
            MINISPIRE.side(options, fights, needs=("actions", "seconds")),
            rounds=options.rounds,
        )
    for name, ours in (("Gymnasium environment", stepped), ("Each one's fastest way from Python", compiled)):
        yield Ratio(
            name=name,
            unit="thousand actions a second",
            ours=thousands_a_second(ours),
            peer=MINISPIRE.named(peer),
            theirs=thousands_a_second(peer),
        )
    if peer:
        yield f"Our environment {how_it_played(stepped[0], fights)}; the peer's {how_it_played(peer[0], fights)}."
    else:
        yield MINISPIRE.skipped
