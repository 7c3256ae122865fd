"""Rebuilds the built-in fight network: `python -m playproof.spire.selfplay.fights SOURCE... -o FILE`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from playproof.base.console import tell
from playproof.learn.model_file import load_model
from playproof.spire.combat import network
from playproof.spire.history.loading import stream_runs
from playproof.spire.selfplay.fights.decks import own_decks, recorded_decks, starting_decks
from playproof.spire.selfplay.fights.sampler import Sources
from playproof.spire.selfplay.fights.settings import CONTINUING, Settings
from playproof.spire.selfplay.fights.training import init_params, train
from playproof.spire.selfplay.shards import load_shard


def main(
    sources: list[Path],
    *,
    output: Annotated[Path, typer.Option("-o", help="The model file, which is rewritten every tenth round.")],
    experts: Annotated[list[Path] | None, typer.Option(help="Runs whose decks get a larger share.")] = None,
    own: Annotated[Path | None, typer.Option(help="The folder of shards that `improve` left, for its decks.")] = None,
    rounds: Annotated[int, typer.Option(help=f"Of {Settings.fights} fights.")] = Settings.rounds,
    start: Annotated[Path | None, typer.Option(help="A fight network to go on from.")] = None,
    seed: int = 0,
    jobs: Annotated[int, typer.Option(help="Threads that play.")] = 1,
) -> None:
    """Train the fight network by self-play, on the decks of recorded runs and of the run model's own."""
    settings = replace(CONTINUING if start else Settings(), rounds=rounds)
    public, strong = recorded_decks(stream_runs(sources)), recorded_decks(stream_runs(experts) if experts else ())
    shards = sorted(own.glob("*.shard"))[-settings.own_shards :] if own else []
    decks = Sources(public, strong, own_decks(map(load_shard, shards)), starting_decks())
    params = network.load(start) if start else init_params(np.random.default_rng(seed))
    earlier = load_model(start, "spire").data["fights"] if start else 0
    wins = []
    for done, (trained, played, _) in enumerate(train(params, decks, settings, seed, jobs), 1):
        wins.append(played.won[played.turns_left == 0].mean())
        if done % 10 == 0 or done == rounds:
            network.save(trained, {"fights": earlier + done * settings.fights, "settings": asdict(settings)}, output)
            tell(f"round {done}: won {np.mean(wins[-10:]):.1%} of fights that reached a second turn")


if __name__ == "__main__":
    typer.run(main)
