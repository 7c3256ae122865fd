"""Slay the Spire 2: how exactly decks are rebuilt, and how the model gains from more runs.

    python benchmarks/sequel.py decks ../shared/spire/runs-sts2
    python benchmarks/sequel.py growth ../shared/spire/runs/dump

Few runs of the second game are public, so `growth` gives the same model the first game's Silent runs.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from playproof.spire.content.characters import Character
from playproof.spire.history.filters import Filters
from playproof.spire.history.loading import load_history
from playproof.spire.sequel.offers import card_of
from playproof.spire.sequel.record import read_record
from playproof.spire.sequel.replay import replay
from playproof.spire.sequel.scoring import score_model
from playproof.spire.sequel.situation import Card, PastOffer, Pick, Run, Situation
from playproof.spire.sequel.training import train

UNSEEN_RUNS = 500
SIZES = (55, 300, 2000)


def decks(folder):
    tally, starts = Counter(), set()
    for path in sorted(Path(folder).rglob("*.run")):
        record = read_record(json.loads(path.read_bytes()))
        for seat, player in enumerate(record.players):
            found = replay(record, seat, Counter())
            final = list(map(card_of, player.deck))
            starts.add((found.start.character, found.start.deck))
            tally["decks"] += 1
            tally["with the right cards"] += sorted(one.id for one in found.deck) == sorted(one.id for one in final)
            tally["with the right upgrades and enchantments too"] += found.exact
            tally["cards"] += len(final)
            tally["cards that are right in all"] += (Counter(final) & Counter(found.deck)).total()
    for name, count in [*tally.items(), ("different starting decks", len(starts))]:
        print(f"{count:6,} {name}")


def as_sequel(run):
    def card(one):
        return one and Card(one.id, one.upgrades > 0)

    def cards(some):
        return tuple(map(card, some))

    picks = []
    for seen, taken in run.picks():
        if seen.can_skip:
            situation = Situation(
                **{name: getattr(seen, name) for name in ("ascension", "floor", "hp", "max_hp", "relics")},
                character=seen.character.name,
                room=seen.source.value,
                deck=cards(seen.deck),
                cards=cards(seen.cards),
                earlier=tuple(PastOffer(cards(one.cards), card(one.taken)) for one in seen.earlier),
            )
            picks.append(Pick(situation, card(taken)))
    return Run(run.id, run.source, [], picks)


def growth(folder):
    history = load_history([folder], Filters(character=Character.SILENT))
    runs = sorted((run for run in map(as_sequel, history.runs) if run.picks), key=lambda run: run.id)
    print("runs   picks  accuracy  pick rates  log loss  pick rates  CPU-seconds")
    for size in SIZES:
        began = time.process_time()
        model = train(runs[UNSEEN_RUNS : UNSEEN_RUNS + size])
        seconds = time.process_time() - began
        card = score_model(model, runs[:UNSEEN_RUNS])
        own, plain = card.overall, card.baselines["pick-rate"]
        print(
            f"{model.summary.runs:4} {model.summary.picks:7} {own.accuracy:9.1%} {plain.accuracy:11.1%}"
            f" {own.log_loss:9.3f} {plain.log_loss:11.3f} {seconds:12.1f}"
        )


if __name__ == "__main__":
    {"decks": decks, "growth": growth}[sys.argv[1]](sys.argv[2])
