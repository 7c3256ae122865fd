"""Fitting a model to runs of Slay the Spire 2."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from playproof.base.errors import InputError
from playproof.learn.dense import Params
from playproof.learn.model_file import Model
from playproof.learn.sparse_choice import Choices
from playproof.spire.history.sequel.situation import Card, Pick, SequelRun, Start
from playproof.spire.sequel.features import ANY_CARD, FEATURES_VERSION, SKIP, Keys, Vocabulary
from playproof.spire.sequel.model import KIND, WHOLE, SequelModel, Summary, run_hash
from playproof.spire.sequel.tiers import Tier
from playproof.spire.series import SEQUEL_MODEL
from playproof.spire.training.dataset import FEWEST_RUNS

FOLDS = 5
_SHIFT = 0.7  # how far one player's weights lie from a starting model's, beside how far those lie from 0
_TYPICAL_SITUATIONS = 100


def train(
    runs: Sequence[SequelRun],
    seed: int = 0,
    advance: Callable[[float], None] = lambda _: None,
    *,
    start: SequelModel | None = None,
    fold_count: int = FOLDS,
) -> SequelModel:
    """The `seed` deals the runs into folds, and the fit to all of them does not depend on it.

    With a `start`, the prior is centred on its weights, and they move only as far as the new runs give reason to.
    """
    runs = sorted((run for run in runs if run.picks and not (start and start.has_trained_on(run))), key=run_hash)
    if len(runs) < FEWEST_RUNS:
        new = " that the starting model has not learnt from" if start else ""
        raise InputError(
            f"Only {len(runs)} Slay the Spire 2 run(s) with a card pick{new}, and training needs {FEWEST_RUNS},"
            " to keep some unseen. Give more runs, or loosen the filters."
        )
    picks = [pick for run in runs for pick in run.picks]
    run_of = np.repeat(np.arange(len(runs)), [len(run.picks) for run in runs])
    folds = np.random.default_rng(seed).permutation(len(runs)) % fold_count if fold_count else np.full(len(runs), WHOLE)
    vocabulary = Vocabulary.of((pick.situation for pick in picks), start.vocabulary if start else None)
    keys, choices = _choices(picks, vocabulary)
    spread = vocabulary.prior_spread(keys)
    if start:
        scores = choices.inputs @ _weights_at(keys, start, vocabulary)
        choices, spread = replace(choices, offsets=scores.reshape(choices.allowed.shape)), _SHIFT * spread

    weights, counts = [], []
    for fold in range(fits := folds.max() + 2):  # no run is in the last
        used = folds[run_of] != fold
        weights.append(choices.fit(spread, used))
        counts.append(_counts([picks[at] for at in np.flatnonzero(used)], vocabulary))
        advance(1 / fits)
    errors, ties = choices.uncertainty(
        weights[-1], spread, run_of, vocabulary.rows_of(keys), vocabulary.are_constants(keys)
    )
    params = {
        "keys": keys,
        "weights": np.array(weights, np.float32),
        "errors": errors.astype(np.float32),
        "ties": ties.astype(np.float32),
        "counts": np.array(counts),
        "runs": np.array([run_hash(run) for run in runs], np.int64),
        "folds": folds.astype(np.int8),
    }
    before = start.summary if start else Summary(0, 0, [])
    summary = Summary(before.runs + len(runs), before.picks + len(picks), _usual_starts(runs, before.starts))
    model = Model(
        game=SEQUEL_MODEL,
        kind=KIND.value,
        params=_added_to(start, params, vocabulary) if start else params,
        rules_version=FEATURES_VERSION,
        vocabulary=vocabulary.as_lists(),
        settings={"seed": seed},
        data=msgspec.to_builtins(summary),
    )
    tiers = sorted(_tiers(SequelModel(model), runs, before.tiers), key=lambda tier: -tier.score)
    return SequelModel(replace(model, data=model.data | {"tiers": msgspec.to_builtins(tiers)}))


def _weights_at(keys: Keys, start: SequelModel, vocabulary: Vocabulary) -> NDArray[np.float32]:
    """The start's weights for these keys of a wider vocabulary, and 0 where it has none."""
    its_keys = vocabulary.translated(start.model.params["keys"], start.vocabulary)
    _, here, there = np.intersect1d(keys, its_keys, return_indices=True)
    weights = np.zeros(len(keys), np.float32)
    weights[here] = start.model.params["weights"][WHOLE][there]
    return weights


def _added_to(start: SequelModel, shifts: Params, vocabulary: Vocabulary) -> Params:
    """A weight that the new runs never met stays the start's, and is as uncertain as players differ."""
    before = start.model.params
    keys = np.union1d(shifts["keys"], vocabulary.translated(before["keys"], start.vocabulary))
    met = keys.searchsorted(shifts["keys"])
    weights = np.tile(_weights_at(keys, start, vocabulary), (len(shifts["weights"]), 1))
    errors, ties = (_SHIFT * vocabulary.prior_spread(keys)).astype(np.float32), np.zeros(len(keys), np.float32)
    weights[:, met] += shifts["weights"]
    errors[met], ties[met] = shifts["errors"], shifts["ties"]
    counts = shifts["counts"].copy()
    counts[:, [SKIP, ANY_CARD, *map(vocabulary.rows.__getitem__, start.vocabulary.cards)]] += before["counts"][WHOLE]
    return {
        "keys": keys,
        "weights": weights,
        "errors": errors,
        "ties": ties,
        "counts": counts,
        "runs": np.concatenate([shifts["runs"], before["runs"]]),
        "folds": np.concatenate([shifts["folds"], np.full(len(before["runs"]), WHOLE, np.int8)]),
    }


def _choices(picks: Sequence[Pick], vocabulary: Vocabulary) -> tuple[Keys, Choices]:
    """With a weight for each key that occurs, and those keys in order."""
    sizes = np.array([len(pick.situation.options) for pick in picks])
    terms = np.zeros((len(picks), sizes.max()), np.int64)
    all_keys, all_values = [], []
    for at, pick in enumerate(picks):
        keys, values = vocabulary.encode(pick.situation)
        present = values != 0
        terms[at, : len(keys)] = present.sum(axis=1)
        all_keys.append(keys[present])
        all_values.append(values[present])
    keys, columns = np.unique(np.concatenate(all_keys), return_inverse=True)
    entries = np.concatenate(all_values, dtype=np.float64), columns, np.r_[0, terms.cumsum()]
    inputs = sparse.csr_array(entries, shape=(terms.size, len(keys)))
    chosen = np.array([situation.options.index(taken) for situation, taken in picks])
    return keys, Choices(inputs, np.arange(sizes.max()) < sizes[:, None], chosen)


def _counts(picks: Sequence[Pick], vocabulary: Vocabulary) -> NDArray[np.int32]:
    def row(option: Card | None) -> int:
        return vocabulary.rows[option.id] if option else SKIP

    offered = [row(option) for pick in picks for option in pick.situation.options]
    taken = [row(pick.taken) for pick in picks]
    rows = max(vocabulary.rows.values()) + 1
    return np.stack([np.bincount(found, minlength=rows) for found in (offered, taken)], axis=1).astype(np.int32)


def _usual_starts(runs: Sequence[SequelRun], others: Sequence[Start]) -> list[Start]:
    usual: dict[tuple[str, int], Start] = {}
    played = Counter(start for run in runs for start in run.starts).most_common()
    for start in (*(start for start, _ in played), *others):
        usual.setdefault((start.character, start.ascension), start)
    return list(usual.values())


def _tiers(model: SequelModel, runs: Sequence[SequelRun], before: Sequence[Tier]) -> Iterator[Tier]:
    """All of a character's cards are put into the same situations, so that none gains from when it was offered.

    The tiers from `before` adapting add to the counts, and stay as they are for a character that the runs lack.
    """
    for character in model.vocabulary.characters:
        picks = [(run.id, pick) for run in runs for pick in run.picks if pick.situation.character == character]
        known = [tier for tier in before if tier.character == character]
        if not picks:
            yield from known
            continue
        offers = [(run, card.id) for run, pick in picks for card in pick.situation.cards]
        offered, in_runs = (Counter(card for _, card in found) for found in (offers, set(offers)))
        taken = Counter(pick.taken.id for _, pick in picks if pick.taken)
        for tier in known:
            offered[tier.id] += tier.offered
            in_runs[tier.id] += tier.runs
            taken[tier.id] += tier.taken
        cards = tuple(map(Card, sorted(offered)))
        sample = np.random.default_rng(0).permutation(len(picks))[:_TYPICAL_SITUATIONS]
        typical = [picks[at][1].situation for at in sample]
        encoded = [model.vocabulary.encode(replace(situation, cards=cards)) for situation in typical]
        for option, (id_, *_) in enumerate(cards):
            lead = model.lead(encoded, option)
            yield Tier(id_, character, lead.value, lead.interval, in_runs[id_], offered[id_], taken[id_])
