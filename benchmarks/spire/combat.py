"""Random legal play on one core, with the starter deck against Jaw Worm, beside sts_lightspeed."""

from functools import partial

from benchmarks.measuring import interleaved, one_core, playproof
from benchmarks.options import Options
from benchmarks.peers import LIGHTSPEED, Report
from benchmarks.results import Ratio, Results

FIGHTS = 200_000


def play_randomly(character: str, fights: int) -> Report:
    setting = "--agent", "random", "--character", character, "--fights", fights, "--jobs", 1
    report = playproof("spire", "fight", "Jaw Worm", *setting).json
    return report | {"wins": round(report["win_rate"] * fights)}


def millions_a_second(reports: list[Report]) -> list[float]:
    return [report["actions"] / report["seconds"] / 1e6 for report in reports]


def how_it_played(report: Report, fights: int) -> str:
    """Shows whether two simulators did the same work."""
    won = f" and won {report['wins'] / fights:.1%}" if "wins" in report else ""
    return f"took {report['actions'] / fights:.1f} actions a fight{won}"


def random_play(options: Options) -> Results:
    fights = options.sized(FIGHTS, least=20_000)  # Windows counts CPU time in steps of 16 ms
    with one_core():
        ironclad, silent, peer = interleaved(
            partial(play_randomly, "ironclad", fights),
            partial(play_randomly, "silent", fights),
            LIGHTSPEED.side(options, fights, needs=("actions", "seconds")),
            rounds=options.rounds,
        )
    for name, ours, target in (("The Ironclad", ironclad, "5"), ("The Silent (the peer's Ironclad)", silent, "")):
        yield Ratio(
            name=name,
            unit="million actions a second",
            ours=millions_a_second(ours),
            peer=LIGHTSPEED.named(peer),
            theirs=millions_a_second(peer),
            target=target,
        )
    if peer:
        yield f"Our Ironclad {how_it_played(ironclad[0], fights)}; the peer's {how_it_played(peer[0], fights)}."
    else:
        yield LIGHTSPEED.skipped
