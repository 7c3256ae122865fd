"""`playproof spire train`, `score` and `tiers`"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playproof.base.errors import InputError
from playproof.base.files import expand, refuse_overwrite, user_path
from playproof.cli.common import Jobs, Json, ModelOutput, Seed, Strict, print_json
from playproof.cli.spire.filters import Sources, with_filters_of_both_games
from playproof.spire.content.characters import Character
from playproof.spire.history.filters import Filters
from playproof.spire.picks.kinds import Label, ModelKind, TrainOptions
from playproof.spire.series import SecondGameError, SpireGame, is_sequel_model

if TYPE_CHECKING:
    from playproof.spire.history.loading import History
    from playproof.spire.picks.scoring import Scorecard
    from playproof.spire.situation import PickEngine

Engine = Annotated[
    str,
    typer.Argument(
        metavar="ENGINE",
        help="champion, human, trial, bottled, spirecomm, rule-of-thumb, random, skip, a CSV list, a model or "
        "file.py:Name.",
    ),
]


@with_filters_of_both_games
def train(
    *,
    sources: Sources,
    kind: Annotated[
        ModelKind, typer.Option("--model", case_sensitive=False, help="What to train.")
    ] = ModelKind.SYNERGY,
    output: ModelOutput,
    start_spec: Annotated[
        str | None,
        typer.Option("--start", metavar="ENGINE", help="synergy: adapt human, or any synergy model, to these runs."),
    ] = None,
    label: Annotated[
        Label | None,
        typer.Option("--label", case_sensitive=False, help="deck-score: what a win is. [default: victory]"),
    ] = None,
    adjusted: Annotated[bool, typer.Option("--adjusted", help="deck-score: allow for floor and ascension.")] = False,
    epochs: Annotated[
        int | None,
        typer.Option("--epochs", min=1, help="Other models: passes over the picks. [default: by their number]"),
    ] = None,
    filters: Filters,
    seed: Seed = 0,
    strict: Strict = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Train a pick engine, and test it on unseen runs.

    It learns from one character's runs, by default the Silent's. In Slay the Spire 2 the default is all characters.
    """
    from playproof.base.workers import progress
    from playproof.cli.spire import sequel
    from playproof.report import Block, show
    from playproof.spire.picks import findings
    from playproof.spire.picks.adapting import as_start
    from playproof.spire.picks.dataset import Dataset
    from playproof.spire.picks.models import ChoiceModel
    from playproof.spire.picks.scoring import score_engine, score_if_unseen
    from playproof.spire.picks.training import Trainer

    def train_sequel() -> None:
        unused = {"--start": start_spec, "--label": label, "--adjusted": adjusted, "--epochs": epochs}
        sequel.train(
            sources, filters, output, kind=kind, unused=unused, seed=seed, jobs=jobs, strict=strict, as_json=as_json
        )

    refuse_as_model(output, [*expand(sources), *([user_path(start_spec)] if start_spec else [])])
    if filters.game is SpireGame.SECOND or (start_spec and is_sequel_model(start_spec)):
        train_sequel()
        return
    if kind is not ModelKind.DECK_SCORE and (label or adjusted):
        raise InputError(f"--label and --adjusted are for deck-score, not {kind}. Add --model deck-score.")
    if kind is ModelKind.DECK_SCORE and epochs:
        raise InputError("deck-score is solved exactly, and has no epochs. Leave out --epochs.")
    if kind is not ModelKind.SYNERGY and start_spec is not None:
        raise InputError(f"--start is for synergy, not {kind}. Leave out --start or --model.")
    options = TrainOptions(seed=seed, epochs=epochs, label=label or Label.VICTORY, adjusted=adjusted)
    start, character = None, filters.character or Character.SILENT
    if start_spec is not None:
        engine_given, character = _engine_and_character(start_spec, filters.character)
        start = as_start(engine_given, start_spec)
    with_others = kind is ModelKind.SYNERGY and not start and filters.last is None  # --last counts one character's runs
    try:
        history = _load(sources, replace(filters, character=None if with_others else character), jobs, strict)
    except SecondGameError as error:
        if filters.game is SpireGame.FIRST:
            raise error.instead("To learn from Slay the Spire 2, use --game 2.") from None
        train_sequel()
        return
    trainer = Trainer(Dataset.of(history.runs, character))
    with progress(f"Training {kind}", 1) as advance:
        engine = trainer.adapt(start, options, advance) if start else trainer.train(kind, options, advance)
    engine.save(output)

    card = score_if_unseen(engine, trainer.dataset.test)
    warnings = findings.too_few_runs(engine)
    result: dict[str, Any] = {
        "model": kind.value,
        "parameters": engine.parameters,
        "training_runs": engine.summary.runs,
    }
    result |= {"training_picks": engine.summary.picks, **_scorecard_json(card, history), "warnings": warnings}
    blocks: list[Block] = [
        f"Trained {kind} ({engine.parameters:,} parameters) on {engine.summary.runs:,} {character.name.title()} runs"
        f" with {engine.summary.picks:,} picks, and wrote it to {output}.",
        *warnings,
    ]
    if card is None:
        warnings.append(f"Its accuracy is not measured: {start_spec} had learnt from every run that was kept unseen.")
        blocks.append(warnings[-1])
    else:
        before = score_engine(start, trainer.dataset.test).overall if start else None
        result |= {"start": asdict(before)} if before else {}
        blocks += findings.scorecard_blocks(card, before)
    if kind is ModelKind.DECK_SCORE:
        decks = findings.deck_findings(trainer, options.label)
        own = decks.adjusted if adjusted else decks.plain
        result |= {"auc": own.auc, "decks": _plain(decks)}
        blocks += findings.deck_blocks(decks)
    elif kind is ModelKind.SYNERGY and isinstance(engine, ChoiceModel):
        synergies = findings.synergy_findings(engine, trainer.dataset)
        result |= {"synergies": _plain(synergies)}
        blocks += findings.synergy_blocks(synergies)
    if as_json:
        print_json(result)
    else:
        show(*blocks)


@with_filters_of_both_games
def score(
    *,
    spec: Engine,
    sources: Sources,
    filters: Filters,
    strict: Strict = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Measure how often an engine makes the recorded pick. No run is scored by a model that learnt from it."""
    from playproof.cli.spire import sequel
    from playproof.report import show
    from playproof.spire.picks import load_engine
    from playproof.spire.picks.findings import scorecard_blocks
    from playproof.spire.picks.ranked import RankedList
    from playproof.spire.picks.scoring import score_engine

    if is_sequel_model(spec):
        sequel.score(spec, sources, filters, jobs=jobs, strict=strict, as_json=as_json)
        return
    if filters.game is SpireGame.SECOND:
        raise InputError(_first_game_engine(spec))
    engine, character = _engine_and_character(spec, filters.character)
    if isinstance(engine, RankedList):
        engine = load_engine(spec, character)  # refuses another character's list, which would only ever skip
    try:
        history = _load(sources, replace(filters, character=character), jobs, strict)
    except SecondGameError as error:
        raise error.instead(_first_game_engine(spec)) from None
    card = score_engine(engine, history.runs)
    if as_json:
        print_json(_scorecard_json(card, history))
    else:
        show(*scorecard_blocks(card))


def tiers(
    spec: Engine,
    character_name: Annotated[
        str | None, typer.Option("--character", metavar="NAME", help="[default: a model's own, or silent]")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the cards as an engine ranks them, with Skip at 0."""
    from playproof.cli.spire import sequel
    from playproof.report import show
    from playproof.spire.content.names import character_named
    from playproof.spire.picks import probes
    from playproof.spire.picks.tier_lists import tier_blocks, tiers_json

    if is_sequel_model(spec):
        sequel.tiers(spec, character_name, as_json=as_json)
        return
    try:
        asked = character_named(character_name) if character_name else None
    except SecondGameError as error:
        raise error.instead(_first_game_engine(spec)) from None
    engine, character = _engine_and_character(spec, asked)
    ranked = probes.tiers(engine, character)
    if as_json:
        print_json(tiers_json(engine, ranked))
    else:
        show(*tier_blocks(engine, ranked))


def _first_game_engine(spec: str) -> str:
    return f"{spec} is no model of Slay the Spire 2. Make one with `playproof spire train SOURCE --game 2 -o FILE`."


def _engine_and_character(spec: str, asked: Character | None) -> tuple["PickEngine", Character]:
    from playproof.spire.picks import load_engine
    from playproof.spire.picks.models import TrainedEngine

    engine = load_engine(spec, asked)
    if isinstance(engine, TrainedEngine):
        return engine, engine.character
    return engine, asked or Character.SILENT


def _load(sources: list[str], filters: Filters, jobs: int | None, strict: bool) -> "History":
    from playproof.report import show
    from playproof.spire.history.loading import load_history

    history = load_history(sources, filters, jobs=jobs, strict=strict)
    show(*history.counts.sentences(), stderr=True)
    return history


def refuse_as_model(output: Path, sources: Sequence[Path]) -> None:
    refuse_overwrite(output, sources)
    suffix = output.suffix.lower()
    if suffix in (".run", ".gz", ".zip", ".parquet", ".csv", ".py") or (suffix == ".json" and output.exists()):
        raise InputError(f"{output}: a model must not take the place of a {output.suffix} file. Name it NAME.model.")


def _scorecard_json(card: "Scorecard | None", history: "History") -> dict[str, Any]:
    others = asdict(card) if card else {"overall": {"picks": 0, "accuracy": None, "interval": None, "log_loss": None}}
    return {**others.pop("overall"), **others, "imported": history.counts.as_json()}


def _plain(found: object) -> Any:
    import msgspec

    return msgspec.to_builtins(found)
