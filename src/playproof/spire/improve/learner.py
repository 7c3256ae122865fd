"""Fitting the run-value network: fight costs by regression, and the value by temporal differences."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib import resources

import numpy as np

from playproof.learn.dense import Array, Params
from playproof.learn.fitting import refuse_divergence
from playproof.learn.model_file import load_model
from playproof.spire.content.characters import Character
from playproof.spire.content.encounters import ENCOUNTERS
from playproof.spire.content.relics import RELICS
from playproof.spire.improve.experience import NO_FIGHT, Experience
from playproof.spire.picks import run_value
from playproof.spire.picks.models import FIXED, GAME, Tier
from playproof.spire.picks.vocabulary import Vocabulary, reward_cards
from playproof.spire.run.dungeon import ACTS

_BATCH = 512
FEWEST_STEPS = 300
_PASSES_PER_RUN, _FEWEST_PASSES = 24, 3
_LEARNING_RATE = 0.004
_TRACE = 0.75  # how far a target looks past the next floor's estimate
_USUAL_COST = 10  # HP
_EXCESS = 0.4  # of a fight's expected cost: what one that killed would have gone on to take
_VALUE_WEIGHT = 3.0
_COMPONENTS = 16
_TIER_RUNS, _TIER_STRIDE = 300, 13
# Ridge penalties on the summed loss, so that they fade as experience grows.
_RIDGES = {
    "share.own": 90.0,
    "held.own": 90.0,
    "relic.own": 30.0,
    "share.traits": 90.0,
    "held.traits": 90.0,
    "relic.traits": 45.0,
    "trunk.strengths": 20.0,
    "cost.weights": 20.0,
    "direct.floors": 60.0,
    "direct.cards": 5000.0,
    "direct.relics": 700.0,
    "value.weight0": 15.0,
    "value.weight1": 15.0,
}


def vocabulary_of(character: Character) -> Vocabulary:
    bosses = tuple(sorted(boss for act in ACTS[:3] for boss in act.bosses))
    return replace(Vocabulary.of(character), relics=tuple(sorted(RELICS)), bosses=bosses, encounters=tuple(ENCOUNTERS))


def first_guess(vocabulary: Vocabulary, rng: np.random.Generator) -> Params:
    """A card's traits are its mechanics and what the fight network makes of it. A relic has only the second."""
    with resources.as_file(resources.files("playproof.spire.combat") / "fight.safetensors") as path:
        network = load_model(path, GAME)
    embedding = dict(zip(network.vocabulary["features"], network.params["embedding"].astype(float), strict=True))
    unknown = np.zeros(network.params["embedding"].shape[1])

    def components(kind: str, names: Sequence[str]) -> Array:
        table = np.array([embedding.get(f"{kind}:{name}", unknown) for name in names])
        directions, sizes, _ = np.linalg.svd(table, full_matrices=False)
        return (directions * np.sqrt(len(names) * sizes / sizes[0]))[:, :_COMPONENTS]

    cards = [card + plus for card in vocabulary.cards for plus in ("", "+")]
    mechanics = vocabulary.mechanics_table()[: len(vocabulary.cards)].reshape(len(cards), -1)
    traits = np.hstack([mechanics, components("IN_DECK", cards), components("COMING", cards)])
    traits = np.pad(traits - traits.mean(axis=0), ((0, 2 * vocabulary.width - len(cards)), (0, 0)))
    relic_traits = components("RELIC", vocabulary.relics)
    sizes = len(vocabulary.bosses), len(vocabulary.encounters)
    return run_value.initial(traits.astype("f"), relic_traits.astype("f"), *sizes, rng)


def returns(estimates: Array, lengths: Array, scores: Array, trace: float) -> Array:
    """For each floor of each run, a blend of the estimates on later floors and of how the run really ended."""
    last = np.cumsum(lengths) - 1
    targets = np.empty_like(estimates)
    targets[last] = scores
    for left in range(1, int(lengths.max())):
        rows = last[lengths > left] - left
        targets[rows] = trace * targets[rows + 1] + (1 - trace) * estimates[rows + 1]
    return targets


def passes_for(experience: Experience, new_runs: int) -> int:
    """Enough for fitting to take a steady small share of the time that playing does."""
    batches = math.ceil(len(experience.floors["floor"]) / _BATCH)
    return max(round(_PASSES_PER_RUN * new_runs / len(experience)), _FEWEST_PASSES, FEWEST_STEPS // batches)


def study(
    params: Params,
    experience: Experience,
    passes: int,
    rng: np.random.Generator,
    advance: Callable[[float], None],
    *,
    fresh: bool,
) -> Params:
    """Go over the experience `passes` times. A `fresh` network's estimates mean nothing, so it starts on endings."""
    import jax

    start, step, estimate = _compiled()
    floors, runs = experience.floors, experience.runs
    rows = len(floors["floor"])
    batches = math.ceil(rows / _BATCH)

    def batch(numbers: Array) -> dict[str, Array]:
        return {name: array[numbers] for name, array in floors.items()}

    state, loss = start(params), 0.0
    in_order = np.resize(np.arange(rows), (batches, _BATCH))
    for done in range(passes):
        estimates = np.concatenate([np.asarray(estimate(params, batch(numbers))) for numbers in in_order])[:rows]
        targets = returns(estimates, runs["length"], runs["score"], 1 if fresh and done < passes / 3 else _TRACE)
        for index, numbers in enumerate(np.resize(rng.permutation(rows), (batches, _BATCH))):
            progress = (done * batches + index + 1) / (passes * batches)
            rate = _LEARNING_RATE * min(20 * progress, 1 - progress)
            params, state, loss = step(params, state, batch(numbers), targets[numbers], rate, float(rows))
        advance(1)
    refuse_divergence(float(loss), params)
    return dict(jax.device_get(params))


def tiers(params: Params, experience: Experience, vocabulary: Vocabulary, character: Character) -> list[Tier]:
    """The points of run score that each reward card adds, on average, to positions from the latest runs."""
    floors = experience.latest(_TIER_RUNS).floors
    rows = {name: array[::_TIER_STRIDE] for name, array in floors.items()}
    without = run_value.values(params, rows)
    found = []
    for card in reward_cards(character):
        added = np.zeros(rows["cards"].shape[1], int)
        added[2 * vocabulary.cards.index(card)] = 1
        gains = run_value.values(params, rows | {"cards": rows["cards"] + added}) - without
        found.append(Tier(card, 100 * float(gains.mean())))
    return sorted(found, key=lambda tier: -tier.score)


def _loss(params: Params, batch: Mapping[str, Array], targets: Array, rows: Array) -> Array:
    import jax.numpy as jnp
    from jax.lax import stop_gradient

    params = {name: stop_gradient(array) if name.startswith(FIXED) else array for name, array in params.items()}
    strength = run_value.strengths(params, batch, jnp)

    # Tweedie's loss with power 1.5 suits costs, which are often 0 and spread more as they grow.
    root = jnp.exp(jnp.clip(run_value.log_cost(params, strength, batch["encounter"]), -8, 8) / 2)
    expected, paid = stop_gradient(root**2), batch["cost"] / _USUAL_COST
    paid = jnp.where(batch["died"], jnp.maximum(expected, paid + _EXCESS * expected), paid)
    cost_loss = jnp.where(batch["encounter"] != NO_FIGHT, 2 * (paid / root + root), 0)

    # Given even a fifth of the value's gradient, the trunk learns each run's ending by heart, and plays worse.
    logit = run_value.value_logit(params, stop_gradient(strength), batch, jnp)
    value_loss = jnp.logaddexp(0, logit) - targets * logit

    penalty = sum(ridge * (params[name] ** 2).sum() for name, ridge in _RIDGES.items()) / 2
    return (cost_loss + _VALUE_WEIGHT * value_loss).mean() + penalty / rows


@functools.cache
def _compiled() -> tuple[Callable[..., Array], ...]:
    """A step at a time, unlike `learn.fitting.fit`, which would compile again whenever the targets or rows change."""
    import jax
    import jax.numpy as jnp
    import optax

    adam = optax.chain(optax.clip_by_global_norm(2.0), optax.scale_by_adam(b2=0.99, eps=1e-6))

    def step(params: Params, state: Array, batch: Params, targets: Array, rate: Array, rows: Array) -> Array:
        loss, gradients = jax.value_and_grad(_loss)(params, batch, targets, rows)
        updates, state = adam.update(gradients, state)
        return {name: array - rate * updates[name] for name, array in params.items()}, state, loss

    return jax.jit(adam.init), jax.jit(step), jax.jit(functools.partial(run_value.values, xp=jnp))
