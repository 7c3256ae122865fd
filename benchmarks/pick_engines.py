"""Accuracy, training time and playing time of the pick models.

python benchmarks/pick_engines.py ../shared/spire/runs             each model, on the test runs
python benchmarks/pick_engines.py ../shared/spire/runs --folds 5   synergy, on every run, each while it is held out
"""

import argparse
import time
from dataclasses import replace

from playproof.report import Table, show
from playproof.spire.content.characters import Character
from playproof.spire.history.filters import Filters
from playproof.spire.history.loading import load_history
from playproof.spire.picks import choose
from playproof.spire.picks.dataset import Dataset, run_hash
from playproof.spire.picks.kinds import ModelKind
from playproof.spire.picks.scoring import score_engine
from playproof.spire.picks.training import Trainer

SILENT = Character.SILENT


def from_dump(runs):
    return list(filter(Filters(sources=["dump"]).accepts, runs))


def figures(card):
    found = card.overall
    accuracies = (found.accuracy, *found.interval, card.without_final_deck.accuracy)
    return [f"{found.picks:,}", "{:.1%} ({:.1%} to {:.1%}); {:.1%}".format(*accuracies), f"{found.log_loss:.3f}"]


def each_model(runs):
    dataset = Dataset.of(runs, SILENT)
    trainer, situations, rows = Trainer(dataset), dataset.typical_situations(500), []
    for kind in ModelKind:
        start = time.process_time()
        engine = trainer.train(kind)
        trained = time.process_time()
        for situation in situations:
            choose(engine, [situation])
        times = [f"{trained - start:.1f}", f"{1000 * (time.process_time() - trained) / len(situations):.2f}"]
        rows.append([kind, f"{engine.parameters:,}", *times, *figures(score_engine(engine, from_dump(dataset.test)))])
    columns = ["Model", "Parameters", "Training, CPU s", "One pick, CPU ms", "Dump picks"]
    show(Table([*columns, "Accuracy; without the final deck", "Log loss"], rows))


def cross_validate(runs, folds):
    rows, picks, hits, plain_hits, loss = [], 0, 0, 0, 0
    for fold in range(folds):
        held_out = [run for run in runs if run.character is SILENT and run_hash(run) % folds == fold]
        rest = Dataset.of([run for run in runs if run.character is not SILENT or run_hash(run) % folds != fold], SILENT)
        engine = Trainer(replace(rest, train=rest.train + rest.test, test=held_out)).train(ModelKind.SYNERGY)
        card = score_engine(engine, from_dump(held_out))
        rows.append([fold + 1, *figures(card)])
        picks += card.overall.picks
        hits += card.overall.picks * card.overall.accuracy
        plain_hits += card.overall.picks * card.without_final_deck.accuracy
        loss += card.overall.picks * card.overall.log_loss
    rows.append(["All", f"{picks:,}", f"{hits / picks:.1%}; {plain_hits / picks:.1%}", f"{loss / picks:.3f}"])
    show(Table(["Fold", "Dump picks", "Accuracy; without the final deck", "Log loss"], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--folds", type=int)
    arguments = parser.parse_args()
    all_runs = load_history(arguments.sources).runs
    if arguments.folds:
        cross_validate(all_runs, arguments.folds)
    else:
        each_model(all_runs)
