"""Import, train, score, play."""

import io
import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from playproof.base.console import progress
from playproof.base.errors import InputError
from playproof.base.waiting import wait_for_exit
from playproof.base.workers import core_count
from playproof.learn.device import device_note
from playproof.spire.agent.contestant import Contestant
from playproof.spire.arena.match import Match, Rules, play_match, verdict_purpose, warm_up
from playproof.spire.content.characters import Character
from playproof.spire.history.filters import Filters
from playproof.spire.history.installed import runs_folders
from playproof.spire.history.loading import stream_runs
from playproof.spire.history.skips import Counts
from playproof.spire.models.engines import ChoiceModel
from playproof.spire.models.kinds import Label, ModelKind, TrainOptions
from playproof.spire.models.shipped import champion, human
from playproof.spire.study.simulated import ready_made, simulated_history
from playproof.spire.study.subject import Subject, choose_subject
from playproof.spire.tiers.effects import Effects, effects_of
from playproof.spire.tiers.sampling import Level
from playproof.spire.training.dataset import Dataset
from playproof.spire.training.findings import DeckFindings, SynergyFindings, deck_findings, synergy_findings
from playproof.spire.training.scoring import Scorecard, score_if_unseen
from playproof.spire.training.survey import Survey
from playproof.spire.training.train import Trainer

Say = Callable[[str], None]

_RUNS_TO_STAND_ALONE = 1_000  # with so many, `synergy` needs no start
_MODELS = {
    "deck-score": (ModelKind.DECK_SCORE, False),
    "deck-score-adjusted": (ModelKind.DECK_SCORE, True),
    **{kind.value: (kind, False) for kind in ModelKind if kind is not ModelKind.DECK_SCORE},
}


@dataclass(frozen=True, kw_only=True)
class StudySettings:
    ascension: int | None = None  # to play at; like `filters.character`, None follows the runs
    acts: int = 3
    search: str = "fast"
    seeds: range
    seed: int = 0  # of the training, and of the runs played
    filters: Filters = field(default_factory=Filters)
    strict: bool = False
    jobs: int | None = None


@dataclass(frozen=True)
class Corpus:
    """The runs that a study learns from."""

    survey: Survey
    counts: Counts
    subject: Subject
    origin: str  # a sentence, where they are not simply the sources given
    simulated: bool = False

    def dataset(self) -> Dataset:
        return replace(Dataset.of(self.survey.runs(), self.subject.character), pooled=self.survey.pooled())

    @property
    def sample_note(self) -> str:
        """Empty unless the study leaves out some of the character's runs."""
        character = self.subject.character
        if self.survey.holds_all(character):
            return ""
        held = sum(run.character is character for run in self.survey.runs())
        return (
            f"The study uses a random sample of {held:,} of the {self.survey.played[character]:,} {character.label}"
            " runs. `playproof spire train` learns from them all."
        )


@dataclass
class Training:
    contestants: list[Contestant] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the models that could not be trained, and why
    adapted: bool = False  # whether `synergy` started from `human`
    decks: DeckFindings | None = None
    synergies: SynergyFindings | None = None


@dataclass(frozen=True)
class Study:
    corpus: Corpus
    dataset: Dataset
    training: Training
    contestants: list[Contestant]
    scorecards: dict[str, Scorecard]  # an engine that has learnt from every test run has none
    match: Match
    effects: Effects  # of cards, by the champion, at the match's level


def run_study(sources: Sequence[str], folder: Path, settings: StudySettings, say: Say) -> Study:
    """The models and each seed's results go into `folder`, and a second call reuses the results."""
    with _in_background(settings.jobs, warm_up) as wait_for_compiler:
        corpus = _real_runs(sources, settings, say)
        if isinstance(corpus, str):
            say(corpus)
            wait_for_compiler()
            corpus = _simulated_runs(corpus, settings)
        character, ascension, why = corpus.subject
        rules = Rules(character=character, ascension=ascension, acts=settings.acts, search=settings.search)
        rules = replace(rules, purpose=verdict_purpose(settings.seed))
        say(" ".join(filter(None, [*corpus.counts.sentences(), f"Studying {rules}.", why, corpus.sample_note])))

        dataset = corpus.dataset()
        name = f"results-{character.name.lower()}-a{ascension}-act{rules.acts}-{rules.search}"
        save = folder / (f"{name}-seed{settings.seed}.json" if settings.seed else f"{name}.json")
        built_in = ready_made(character)
        start = None if corpus.simulated or len(dataset.seen) >= _RUNS_TO_STAND_ALONE else human(character)
        with _in_background(settings.jobs, partial(play_match, built_in, settings.seeds, rules, jobs=1, save=save)):
            training = _train(dataset, start, folder, settings, say)
            contestants = [*training.contestants, *built_in]
            scorecards = {one.name: card for one in contestants if (card := score_if_unseen(one.engine, dataset.test))}
            effects = effects_of(champion(character), Level(ascension, rules.acts, rules.search), cards_only=True)
        wait_for_compiler()
    say(f"Playing {len(contestants)} engines on {len(settings.seeds):,} seeds each.")
    match = play_match(contestants, settings.seeds, rules, jobs=settings.jobs, save=save)
    return Study(corpus, dataset, training, contestants, scorecards, match, effects)


def _real_runs(sources: Sequence[str], settings: StudySettings, say: Say) -> Corpus | str:
    """The given runs, or else the installed game's, or else a sentence on why there are none."""

    def read(paths: Sequence[str | Path], origin: str) -> Corpus:
        counts = Counts()
        with progress("Reading runs", None):
            survey = Survey(
                stream_runs(paths, settings.filters, jobs=settings.jobs, strict=settings.strict, counts=counts)
            )
        return Corpus(survey, counts, choose_subject(survey, settings.filters.character, settings.ascension), origin)

    if sources:
        return read(sources, "")
    filtered = replace(settings.filters, character=None) != Filters()
    fallback = "so the engines learn from recorded runs of simulated players, not of people."
    if not (folders := runs_folders()):
        if filtered:
            raise InputError("There are no runs to filter: the game is not installed here. Give a SOURCE.")
        return f"No SOURCE was given and the game is not installed here, {fallback}"
    try:
        corpus = read(folders, "No SOURCE was given, so the runs are those of the game installed here.")
        corpus.dataset()
    except InputError as error:
        if filtered or settings.strict:
            raise
        say(str(error))
        return f"No SOURCE was given and the installed game has too few usable runs, {fallback}"
    say(corpus.origin)
    return corpus


def _simulated_runs(origin: str, settings: StudySettings) -> Corpus:
    character, ascension = settings.filters.character or Character.SILENT, settings.ascension or 0
    history = simulated_history(character, ascension, settings.acts, settings.jobs)
    return Corpus(Survey(history.runs), history.counts, Subject(character, ascension, ""), origin, simulated=True)


def _train(dataset: Dataset, start: ChoiceModel | None, folder: Path, settings: StudySettings, say: Say) -> Training:
    """`synergy` is adapted from `start`, if there is one."""
    trainer, training = Trainer(dataset), Training(adapted=start is not None)
    label = Label.HEART if settings.acts == 4 and any(run.heart_kill for run in dataset.seen) else Label.VICTORY
    say(f"Learning from {len(dataset.seen):,} runs, and keeping {len(dataset.test):,} unseen. {device_note()}")
    for name, (kind, adjusted) in _MODELS.items():
        options = TrainOptions(seed=settings.seed, label=label, adjusted=adjusted)
        try:
            with progress(f"Training {name}", 1) as advance:
                if start and kind is ModelKind.SYNERGY:
                    engine = trainer.adapt(start, options, advance)
                else:
                    engine = trainer.train(kind, options, advance)
        except InputError as error:
            training.left_out[name] = str(error)
            if not adjusted:  # which fails for the same reason
                say(f"Left out {name}. {error}")
            continue
        engine.save(path := folder / f"{name}.model")
        training.contestants.append(Contestant(name, engine, files=(path,)))
        if adjusted:
            training.decks = deck_findings(trainer, label)
        elif kind is ModelKind.SYNERGY:
            training.synergies = synergy_findings(engine, dataset)
    return training


@contextmanager
def _in_background(jobs: int | None, work: Callable[[], object]) -> Iterator[Callable[[], None]]:
    """Get ahead on another core with work that is kept as it goes. Yields the function that waits for it to finish."""
    if (jobs or core_count()) == 1:
        yield lambda: None
        return
    process = multiprocessing.get_context("spawn").Process(target=_work_ahead, args=(work,), daemon=True)
    process.start()
    try:
        yield lambda: wait_for_exit(process)
    finally:
        process.terminate()
        process.join(timeout=2)
        process.kill()
        process.join()


def _work_ahead(work: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that no half-written file is left behind
    warm_up()
    with redirect_stderr(io.StringIO()), suppress(InputError):  # the study meets the same error, and reports it
        work()
