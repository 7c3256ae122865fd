"""How often the replay ends in a run's final deck, and how right the decks before it are.

    python benchmarks/deck_replay.py ../shared/spire/runs

The second table uses the runs whose mods logged Neow's and the relics' changes. It hides those logs, rebuilds the
deck before each pick, and compares it with the deck rebuilt with them.
"""

import sys
from collections import Counter

from msgspec.structs import replace

from playproof.spire.content.characters import Character
from playproof.spire.history.loading import load_history
from playproof.spire.history.rebuilding import exactness, rebuild
from playproof.spire.history.runs import Run


def print_final_decks(runs: list[Run]) -> None:
    silent = [run for run in runs if run.character is Character.SILENT]
    groups = {"all characters": runs, "Silent": silent}
    for low, high in ((6, 16), (17, 33), (34, 57)):
        groups[f"Silent, ended on floor {low}-{high}"] = [run for run in silent if low <= run.floor <= high]
    groups["Silent, wins"] = [run for run in silent if run.victory]
    print(f"{'exact final decks':30}{'runs':>8}{'log and rules':>18}{'with seed':>18}{'with final deck':>18}")
    for name, group in groups.items():
        if group:
            columns = zip(*(exactness(run.record) for run in group), strict=True)
            print(f"{name:30}{len(group):8,}" + "".join(f"{sum(column) / len(group):18.1%}" for column in columns))


def print_decks_at_picks(runs: list[Run]) -> None:
    tally: Counter[str] = Counter()
    for run in runs:
        record = run.record
        if not (record.neow_bonus_log and record.relic_stats and run.deck_exact):
            continue
        hidden = replace(record, neow_bonus_log=None, relic_stats=None, lesson_learned_per_floor=[])
        for known, rebuilt in zip(rebuild(record).picks, rebuild(hidden).picks, strict=True):
            decks = known[-2], rebuilt[-2], rebuilt[-1] or rebuilt[-2]
            true, best, blind = (Counter(deck.split(",")) for deck in decks)
            tally["picks"] += 1
            tally["right from log and seed"] += blind == true
            tally["right with final deck"] += best == true
            tally["given a card too early"] += bool(_ids(best) - _ids(blind) - _ids(true))
    picks = tally.pop("picks", 0)
    print(f"\ndecks at {picks:,} picks")
    for name, count in tally.items():
        print(f"{name:30}{count:8,}{count / picks:16.1%}")


def _ids(deck: Counter[str]) -> Counter[str]:
    return Counter(card.partition("+")[0] for card in deck.elements())


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    history = load_history(sys.argv[1:])
    print_final_decks(history.runs)
    print_decks_at_picks(history.runs)
