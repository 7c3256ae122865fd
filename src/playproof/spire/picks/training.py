"""Training each kind of model on a `Dataset`. Only `synergy` and the two networks load JAX, and only here."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import count, islice
from typing import Any

import msgspec
import numpy as np

from playproof.learn.choice import choice_loss
from playproof.learn.dense import Array, Params
from playproof.learn.fitting import FitSettings, Loss, Rows, fit
from playproof.spire.content.characters import Character
from playproof.spire.history.crowds import crowd_sources
from playproof.spire.picks import adapting, general, networks, no_history, synergy
from playproof.spire.picks.dataset import Dataset, run_hash
from playproof.spire.picks.deck_score import DeckFit, Decks, fit_decks
from playproof.spire.picks.features import Encoding, Inputs, features
from playproof.spire.picks.kinds import Label, ModelKind, TrainOptions
from playproof.spire.picks.models import FIXED, NETWORKS, ChoiceModel, Summary, Tier, TrainedEngine, engine_of
from playproof.spire.picks.pick_rates import pick_rates
from playproof.spire.picks.probes import probed_tiers
from playproof.spire.picks.vocabulary import Vocabulary, reward_cards
from playproof.spire.situation import Pick

ADAPTED = "adapted_from_runs"  # in the settings of an adapted model: the runs behind its start

_SEEN_RUNS = f"{FIXED}seen_runs"
_WIDEST_OFFER = 4
_ANSWERS = ("allowed", "chosen", "weight")
_TIER_SITUATIONS = 100
_DEFAULT_OPTIONS = TrainOptions()
_FEWEST_STEPS = 300
_NETWORK_SETTINGS = FitSettings(epochs=8, batch_size=256, learning_rate=0.003, anneal=True, keep_best=True)
_SETTINGS = {
    ModelKind.PICK_NET: _NETWORK_SETTINGS,
    ModelKind.PICK_EMBED: _NETWORK_SETTINGS,
    ModelKind.SYNERGY: FitSettings(epochs=5, batch_size=256, learning_rate=0.004, anneal=True),
}
_GENERAL_SETTINGS = FitSettings(epochs=5, batch_size=256, learning_rate=0.004, anneal=True)
_ADAPTING_SETTINGS = FitSettings(epochs=5, batch_size=256, learning_rate=0.05, anneal=True)
_FEWEST_ADAPTING_STEPS = 150
_NO_HISTORY_SETTINGS = FitSettings(epochs=4, batch_size=256, learning_rate=0.01, anneal=True)
_MOST_FORGOTTEN_PICKS = 20_000
_FEWEST_OTHER_PICKS, _MOST_OTHER_PICKS = 1_000, 25_000  # of each other character
_ONE_PLAYERS_WEIGHT = 0.3  # beside a crowd's picks: one person's hundreds of runs repeat one taste


class Trainer:
    """Trains models on one dataset, and prepares what they share only once. It never reads the test runs."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._decks: dict[Label, Decks] = {}
        self._deck_fits: dict[tuple[Label, bool], DeckFit] = {}

    def train(
        self,
        kind: ModelKind,
        options: TrainOptions = _DEFAULT_OPTIONS,
        advance: Callable[[float], None] = lambda share: None,
    ) -> TrainedEngine:
        """`advance` hears of each share of the work as it is done."""
        if kind is ModelKind.DECK_SCORE:
            return self._train_deck_score(options)
        return self._train_choice_model(kind, options, advance)

    def adapt(
        self,
        start: ChoiceModel,
        options: TrainOptions = _DEFAULT_OPTIONS,
        advance: Callable[[float], None] = lambda share: None,
    ) -> TrainedEngine:
        """`start`, a `synergy` model, moved as far towards these runs as they give reason to."""
        rows = _joined(self._examples_by(start.encoding))
        picks = len(rows["chosen"])
        epochs = options.epochs or _epochs(_ADAPTING_SETTINGS, picks, _FEWEST_ADAPTING_STEPS)
        settings = replace(_ADAPTING_SETTINGS, epochs=epochs)
        weights = {name.removeprefix(FIXED): one for name, one in start.model.params.items() if name != _SEEN_RUNS}
        fitted = fit(
            adapting.no_shifts(weights),
            _loss(adapting.forward, adapting.penalty, weights, picks),
            rows,
            None,
            settings,
            seed=options.seed,
            on_epoch=lambda epoch, params: advance(1 / epochs),
        )
        params = start.model.params | adapting.shifted(weights | fitted.params) | self._seen_runs(start.seen_runs)
        described = {**asdict(settings), "seed": options.seed, ADAPTED: len(start.seen_runs)}
        return self._with_tiers(ModelKind.SYNERGY, params, start.vocabulary, described)

    def deck_fit(self, label: Label, *, adjusted: bool) -> DeckFit:
        if label not in self._decks:
            self._decks[label] = Decks.of(self.dataset.seen, self.dataset.character, label)
        if (label, adjusted) not in self._deck_fits:
            self._deck_fits[label, adjusted] = fit_decks(self._decks[label], adjusted=adjusted)
        return self._deck_fits[label, adjusted]

    def _train_deck_score(self, options: TrainOptions) -> TrainedEngine:
        found = self.deck_fit(options.label, adjusted=options.adjusted)
        cards, others = np.split(found.weights.astype(np.float32), [found.decks.counts.shape[1]])
        params = {"cards": cards, "bias_and_adjustments": others, **self._seen_runs()}
        settings = {"label": options.label.value, "adjusted": options.adjusted}
        return engine_of(ModelKind.DECK_SCORE, params, found.decks.vocabulary, self._summary(found.tiers()), settings)

    def _train_choice_model(
        self, kind: ModelKind, options: TrainOptions, advance: Callable[[float], None]
    ) -> TrainedEngine:
        network, encoding = NETWORKS[kind], self._encoding
        train, validation = self._examples
        settings = _scheduled(_SETTINGS[kind], len(train["chosen"]), options.epochs)
        if not settings.keep_best:  # with no epoch to choose, the validation runs are more use as training runs
            train, validation = _joined([train, validation]), {}
        standards = network.standards(train)
        fitted_apart = self._general(options.seed) if kind is ModelKind.SYNERGY else {}
        fitted = fit(
            network.initial(encoding, np.random.default_rng(options.seed)),
            _loss(network.forward, network.penalty, standards | fitted_apart, len(train["chosen"])),
            train,
            validation,
            settings,
            seed=options.seed,
            on_epoch=lambda epoch, params: advance(1 / settings.epochs),
        )
        if kind is ModelKind.SYNERGY:
            fitted_apart |= self._without_history(fitted.params | standards | fitted_apart, options.seed)
        fixed = {**standards, "card_mechanics": encoding.mechanics, "appeal": encoding.appeal}
        params = (
            fitted.params | fitted_apart | {FIXED + name: array for name, array in fixed.items()} | self._seen_runs()
        )
        described = {**asdict(settings), "seed": options.seed, "epoch_kept": fitted.epoch}
        return self._with_tiers(kind, params, encoding.vocabulary, described)

    def _without_history(self, params: Params, seed: int) -> Params:
        """The correction that `synergy` needs where a situation lacks its earlier offers."""
        later = (pick for pick in _narrowed(self.dataset.train_picks) if pick.situation.floor > 1)
        picks = [no_history.forgotten(pick) for pick in islice(later, _MOST_FORGOTTEN_PICKS)]
        if not picks:
            return {}
        inputs = _examples_of(picks, self._encoding)
        rows = {name: inputs[name] for name in (*no_history.READS, *_ANSWERS)}
        rows["scores"] = synergy.forward(params, inputs)
        loss = _loss(no_history.forward, no_history.penalty, {}, len(picks))
        start = no_history.initial(self._encoding.vocabulary)
        return fit(start, loss, rows, None, _NO_HISTORY_SETTINGS, seed=seed).params

    def _general(self, seed: int) -> Params:
        """What the other characters' picks teach. Nothing, where there are few."""
        vocabulary, parts = self._encoding.vocabulary, []
        for character in Character:
            runs = [run for run in self.dataset.others if run.character is character]
            runs = [run for run in runs if run.source in self._crowds] or runs
            offered = (pick for run in runs for pick in _narrowed(run.picks()))
            picks = list(islice(offered, _MOST_OTHER_PICKS))
            if len(picks) >= _FEWEST_OTHER_PICKS:
                inputs = _examples_of(picks, Encoding.fitted(picks, like=vocabulary), width=_WIDEST_OFFER + 1)
                summary = synergy.standardised_summary(synergy.standards(inputs), inputs)
                parts.append({"summary": summary} | {name: inputs[name] for name in (*general.READS, *_ANSWERS)})
        if not parts:
            return {}
        rows = _joined(parts)
        loss = _loss(general.forward, general.penalty, {}, len(rows["chosen"]))
        start = general.initial(vocabulary, np.random.default_rng(seed))
        return fit(start, loss, rows, None, _GENERAL_SETTINGS, seed=seed).params

    @cached_property
    def _crowds(self) -> set[str]:
        return crowd_sources(self.dataset.seen + self.dataset.others)

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding.fitted(self.dataset.train_picks)

    @cached_property
    def _examples(self) -> tuple[Inputs, Inputs]:
        return self._examples_by(self._encoding)

    def _examples_by(self, encoding: Encoding) -> tuple[Inputs, Inputs]:
        """Of the training runs, and of the validation runs."""
        dataset = self.dataset
        recorded = iter(dataset.train_picks + dataset.validation_picks)
        by_run = [list(_narrowed(islice(recorded, run.pick_count))) for run in dataset.seen]
        sizes = [len(picks) for picks in by_run]
        inputs = _examples_of([pick for picks in by_run for pick in picks], encoding)
        weights = np.repeat([1 if run.source in self._crowds else _ONE_PLAYERS_WEIGHT for run in dataset.seen], sizes)
        inputs["weight"] = (weights / weights.mean()).astype(np.float32)
        parts = {name: np.split(array, [sum(sizes[: len(dataset.train)])]) for name, array in inputs.items()}
        return {name: both[0] for name, both in parts.items()}, {name: both[1] for name, both in parts.items()}

    @cached_property
    def _runs_offered(self) -> Counter[str]:
        offered = ({card.id for pick in run.picks() for card in pick.situation.cards} for run in self.dataset.seen)
        return Counter(card for cards in offered for card in cards)

    @cached_property
    def _pick_rates(self) -> dict[str, tuple[float | None, ...]]:
        return pick_rates(self.dataset.train_picks + self.dataset.validation_picks)

    def _with_tiers(
        self, kind: ModelKind, params: Params, vocabulary: Vocabulary, settings: dict[str, Any]
    ) -> TrainedEngine:
        untiered = engine_of(kind, params, vocabulary, self._summary([]), settings)
        situations, cards = self.dataset.typical_situations(_TIER_SITUATIONS), reward_cards(self.dataset.character)
        runs, rates = self._runs_offered, self._pick_rates
        tiers = [
            msgspec.structs.replace(tier, runs=runs[tier.id], pick_rates=rates.get(tier.id, ()))
            for tier in probed_tiers(untiered, situations, cards)
        ]
        return engine_of(kind, params, vocabulary, self._summary(tiers), settings)

    def _seen_runs(self, earlier: Iterable[int] = ()) -> Params:
        hashes = {*map(run_hash, self.dataset.seen), *map(int, earlier)}
        return {_SEEN_RUNS: np.array(sorted(hashes), np.uint64)}

    def _summary(self, tiers: list[Tier]) -> Summary:
        seen = self.dataset.seen
        return Summary(self.dataset.character, len(seen), sum(run.pick_count for run in seen), tiers)


def _scheduled(settings: FitSettings, picks: int, asked_epochs: int | None) -> FitSettings:
    """Few picks may need more passes than the usual number, or may not bear them: the validation runs decide."""
    epochs = asked_epochs or _epochs(settings, picks, _FEWEST_STEPS)
    return replace(settings, epochs=epochs, keep_best=settings.keep_best or epochs > settings.epochs)


def _epochs(settings: FitSettings, picks: int, fewest_steps: int) -> int:
    return max(settings.epochs, math.ceil(fewest_steps / math.ceil(picks / settings.batch_size)))


def _examples_of(picks: Sequence[Pick], encoding: Encoding, width: int = 1) -> Inputs:
    inputs = features([pick.situation for pick in picks], encoding, width)
    chosen = np.array([situation.options.index(taken) for situation, taken in picks], np.int32)
    return inputs | {"chosen": chosen, "weight": np.ones(len(picks), np.float32)}


def _joined(parts: Sequence[Inputs]) -> Inputs:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _narrowed(picks: Iterable[Pick]) -> Iterator[Pick]:
    """Split a wide offer, such as The Library's, into the taken card against each few of the others.

    A softmax learns the same preferences from the parts, and no batch has to be padded to twenty options.
    """
    for pick in picks:
        situation, taken = pick
        if len(situation.cards) <= _WIDEST_OFFER:
            yield pick
            continue
        kept = () if taken is None else (taken,)
        others, size = [card for card in situation.cards if card != taken], _WIDEST_OFFER - len(kept)
        for start in range(0, len(others), size):
            yield Pick(replace(situation, cards=(*kept, *others[start : start + size])), taken)


def _loss(forward: Callable[..., Array], penalty: Callable[[Params], Array], fixed: Params, rows: int) -> Loss:
    """The log loss of each pick and, in training, its share of the prior: few picks then move the weights little."""
    import jax

    fixed = jax.tree.map(jax.numpy.asarray, fixed)

    def loss(params: Params, batch: Rows, key: Array | None) -> Array:
        drop = networks.no_dropout if key is None else dropout(key)
        scores = forward(params | fixed, dict(batch), jax.numpy, drop)
        losses = batch["weight"] * choice_loss(scores, batch["allowed"], batch["chosen"], jax.numpy)
        return losses if key is None else losses + penalty(params) / rows

    def dropout(key: Array) -> networks.Dropout:
        uses = count()

        def drop(values: Array, rate: float) -> Array:
            kept = jax.random.bernoulli(jax.random.fold_in(key, next(uses)), 1 - rate, values.shape)
            return values * kept / (1 - rate)

        return drop

    return loss
