"""Training each kind of model on a `Dataset`. Only `synergy` and the two networks load JAX, and only here."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from itertools import count

import msgspec
import numpy as np

from playproof.learn.choice import choice_loss
from playproof.learn.dense import Array, Params
from playproof.learn.fitting import FitSettings, Rows, fit
from playproof.spire.picks import networks
from playproof.spire.picks.dataset import Dataset, run_hash
from playproof.spire.picks.deck_score import DeckFit, Decks, fit_decks
from playproof.spire.picks.features import Encoding, Inputs, features
from playproof.spire.picks.kinds import Label, ModelKind, TrainOptions
from playproof.spire.picks.models import FIXED, NETWORKS, Network, Summary, Tier, TrainedEngine, engine_of
from playproof.spire.picks.probes import probed_tiers
from playproof.spire.picks.vocabulary import reward_cards
from playproof.spire.situation import Pick

_WIDEST_OFFER = 4
_TIER_SITUATIONS = 100
_DEFAULT_OPTIONS = TrainOptions()
_FEWEST_STEPS = 300
_NETWORK_SETTINGS = FitSettings(epochs=8, batch_size=256, learning_rate=0.003, anneal=True, keep_best=True)
_SETTINGS = {
    ModelKind.PICK_NET: _NETWORK_SETTINGS,
    ModelKind.PICK_EMBED: _NETWORK_SETTINGS,
    ModelKind.SYNERGY: FitSettings(epochs=8, batch_size=256, learning_rate=0.004, anneal=True),
}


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
            train, validation = {name: np.concatenate([train[name], validation[name]]) for name in train}, {}
        standards = network.standards(train)
        fitted = fit(
            network.initial(encoding, np.random.default_rng(options.seed)),
            _loss(network, standards, len(train["chosen"])),
            train,
            validation,
            settings,
            seed=options.seed,
            on_epoch=lambda epoch, params: advance(1 / settings.epochs),
        )
        fixed = {**standards, "card_mechanics": encoding.mechanics, "appeal": encoding.appeal}
        params = fitted.params | {FIXED + name: array for name, array in fixed.items()} | self._seen_runs()
        described = {**asdict(settings), "seed": options.seed, "epoch_kept": fitted.epoch}
        untiered = engine_of(kind, params, encoding.vocabulary, self._summary([]), described)
        return engine_of(kind, params, encoding.vocabulary, self._summary(self._tiers(untiered)), described)

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding.fitted(self.dataset.train_picks)

    @cached_property
    def _examples(self) -> tuple[Inputs, Inputs]:
        train, validation = (
            list(_narrowed(picks)) for picks in (self.dataset.train_picks, self.dataset.validation_picks)
        )
        picks = [*train, *validation]
        inputs = features([pick.situation for pick in picks], self._encoding)
        inputs["chosen"] = np.array([situation.options.index(taken) for situation, taken in picks], np.int32)
        parts = {name: np.split(array, [len(train)]) for name, array in inputs.items()}
        return {name: both[0] for name, both in parts.items()}, {name: both[1] for name, both in parts.items()}

    @cached_property
    def _runs_offered(self) -> Counter[str]:
        offered = ({card.id for pick in run.picks() for card in pick.situation.cards} for run in self.dataset.seen)
        return Counter(card for cards in offered for card in cards)

    def _tiers(self, engine: TrainedEngine) -> list[Tier]:
        cards = reward_cards(self.dataset.character)
        found = probed_tiers(engine, self.dataset.typical_situations(_TIER_SITUATIONS), cards)
        return [msgspec.structs.replace(tier, runs=self._runs_offered[tier.id]) for tier in found]

    def _seen_runs(self) -> Params:
        return {f"{FIXED}seen_runs": np.array(sorted(map(run_hash, self.dataset.seen)), np.uint64)}

    def _summary(self, tiers: list[Tier]) -> Summary:
        seen = self.dataset.seen
        return Summary(self.dataset.character, len(seen), sum(run.pick_count for run in seen), tiers)


def _scheduled(settings: FitSettings, picks: int, asked_epochs: int | None) -> FitSettings:
    """Few picks may need more passes than the usual number, or may not bear them: the validation runs decide."""
    needed = math.ceil(_FEWEST_STEPS / math.ceil(picks / settings.batch_size))
    epochs = asked_epochs or max(settings.epochs, needed)
    return replace(settings, epochs=epochs, keep_best=settings.keep_best or epochs > settings.epochs)


def _narrowed(picks: Sequence[Pick]) -> Iterator[Pick]:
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


def _loss(network: Network, standards: Params, rows: int) -> Callable[[Params, Rows, Array | None], Array]:
    """The log loss of each pick and, in training, its share of the prior: few picks then move the weights little."""
    import jax

    def loss(params: Params, batch: Rows, key: Array | None) -> Array:
        drop = networks.no_dropout if key is None else dropout(key)
        scores = network.forward(params | standards, dict(batch), jax.numpy, drop)
        losses = choice_loss(scores, batch["allowed"], batch["chosen"], jax.numpy)
        return losses if key is None else losses + network.penalty(params) / rows

    def dropout(key: Array) -> networks.Dropout:
        uses = count()

        def drop(values: Array, rate: float) -> Array:
            kept = jax.random.bernoulli(jax.random.fold_in(key, next(uses)), 1 - rate, values.shape)
            return values * kept / (1 - rate)

        return drop

    return loss
