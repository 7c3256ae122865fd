"""Training the run model: its value by temporal differences, and its fight head by what each fight cost.

SciPy sums the tokens' rows, since on a CPU it multiplies by a sparse matrix many times as fast as JAX does.
"""

import functools
import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from playproof.learn.dense import Array, Params
from playproof.learn.fitting import refuse_divergence
from playproof.spire.models.run_model import calibration, network, tokens
from playproof.spire.selfplay.samples import Samples, lambda_returns, partly_hidden, samples_of, stage_weights
from playproof.spire.selfplay.settings import Settings
from playproof.spire.selfplay.shards import Shard
from playproof.spire.selfplay.traits import holding_traits

_TABLES = "holdings", "context"
_B1, _B2 = 0.9, 0.995  # Adam's
_WARM_UP, _MONTE_CARLO = 40, 300  # steps, while the estimates mean nothing yet
_MAX_GRAD_NORM, _FIRST_VARIANCE = 2.0, 1e-5


class State(NamedTuple):
    """All that training goes on from. The weights of cards and relics are their own plus those of their traits."""

    weights: Params
    average: Params
    momentum: Params
    variance: Params
    steps: int


class _Step(NamedTuple):
    rate: float
    decays: dict[str, float]
    epsilon: float
    averaging: float


def new_state(rng: np.random.Generator) -> State:
    weights = network.init_params(rng)
    weights["context"] = rng.normal(0, 0.05, weights["context"].shape).astype(np.float32)
    for number, traits in enumerate(_traits()):
        weights[f"traits.{number}"] = rng.normal(0, 0.03, (traits.shape[1], network.HOLDING)).astype(np.float32)
    return _at_rest(weights, 0)


def resumed_state(params: Params, steps: int) -> State:
    """From a network that plays. As much of each row as the traits can explain is put down to them."""
    weights = {name: array for name, array in params.items() if name != calibration.NAME}
    own, first = params["holdings"].copy(), 0
    for number, traits in enumerate(_traits()):
        rows = own[first : first + len(traits)]
        shared = np.linalg.solve(traits.T @ traits + np.eye(traits.shape[1], dtype="f"), traits.T @ rows)
        rows -= traits @ shared
        weights[f"traits.{number}"], first = shared, first + len(traits)
    return _at_rest(weights | {"holdings": own}, steps)


def traits_digest() -> str:
    return hashlib.sha256(b"".join(traits.round(2).tobytes() for traits in _traits())).hexdigest()[:16]


def _at_rest(weights: Params, steps: int) -> State:
    """Adam's variances start high, so that the first steps are short."""
    zeros = {name: np.zeros_like(array) for name, array in weights.items()}
    return State(
        weights, weights, zeros, {name: array + _FIRST_VARIANCE * bool(steps) for name, array in zeros.items()}, steps
    )


def grown(state: State, runs: int, settings: Settings, rng: np.random.Generator) -> State:
    """With all the layers that so many runs deserve."""
    new = network.new_outlook() if runs >= settings.outlook_runs and "value.outlook" not in state.weights else {}
    for part in network.PARTS:
        due = sum(runs >= least for least in getattr(settings, f"{part}_blocks"))
        for number in range(network.block_count(state.weights, part), due):
            new |= network.new_block(part, number, rng)
    zeros = {name: np.zeros_like(array) for name, array in new.items()}
    return State(state.weights | new, state.average | new, state.momentum | zeros, state.variance | zeros, state.steps)


def playable(state: State) -> Params:
    """The network that plays."""
    return _merged({name: np.asarray(array) for name, array in state.average.items()}, np)


def predict(params: Params, samples: Samples, batch_size: int) -> tuple[Array, Array]:
    """[positions, stages]: the chance of getting past each. Then the fight head's outputs."""
    dense, parts = {name: array for name, array in params.items() if name not in _TABLES}, []
    for rows in np.resize(np.arange(len(samples)), (-(-len(samples) // batch_size), batch_size)):
        batch = samples[rows]
        parts.append(_estimator()(dense, _sums(params, batch), batch.arrays))
    chances, fights = (np.concatenate(arrays)[: len(samples)] for arrays in zip(*parts, strict=True))
    return chances, fights


def train(state: State, shard: Shard, runs: int, settings: Settings, rng: np.random.Generator) -> State:
    """One pass over the shard, for a model that has so many `runs` behind it."""
    import jax

    samples, size = samples_of(shard), settings.batch_size
    chances, _ = predict(playable(state), samples, size)
    td_lambda = 1 if state.steps < _MONTE_CARLO else settings.td_lambda
    samples.arrays["returns"] = lambda_returns(chances, shard, td_lambda)
    samples.arrays["weights"] = stage_weights(chances, samples, shard.step, settings.precision_power)
    samples = partly_hidden(samples, settings, rng)

    merge, gradients, update = _compiled()
    *arrays, steps = state
    tables, loss, slowing = merge(state.weights), 0.0, (1 + 3 * runs / settings.half_rate_runs) ** -0.5
    into_trunk = settings.value_into_trunk * runs / (runs + settings.half_trust_runs)
    decays = {name: jax.device_put(_decay(name, array, runs, settings)) for name, array in state.weights.items()}
    for rows in np.resize(rng.permutation(len(samples)), (max(1, len(samples) // size), size)):
        batch, steps = samples[rows], steps + 1
        dense = {name: array for name, array in arrays[0].items() if not name.startswith((*_TABLES, "traits"))}
        loss, (grads, of_sums) = gradients(dense, _sums(tables, batch), batch.arrays, settings.fight_weight, into_trunk)
        of_tables = {name: getattr(batch, name).T @ np.asarray(of_sums[name]) for name in _TABLES}
        rate = settings.learning_rate * slowing * min(steps / _WARM_UP, 1)
        step = _Step(rate, decays, settings.epsilon, min(settings.averaging / steps, 1.0))
        *arrays, tables = update(*arrays, grads, of_tables, step)
    arrays = [{name: np.asarray(array) for name, array in group.items()} for group in arrays]
    refuse_divergence(float(loss), arrays[0])
    return State._make([*arrays, steps])


def losses(logits: Array, fights: Array, given: Params, xp: Any) -> tuple[Array, Array]:
    """For each position: the cross-entropy of the stage at which the run ends, and that of its next fight."""
    passing = given["returns"]
    reaching = xp.concatenate([xp.ones_like(passing[:, :1]), passing[:, :-1]], axis=1)
    value = ((reaching * xp.logaddexp(0, logits) - passing * logits) * given["weights"]).sum(axis=1)

    def binary(column: int) -> Array:
        return xp.logaddexp(0, fights[:, column]) - given["fight"][:, column] * fights[:, column]

    def poisson(column: int, count: Array) -> Array:
        return xp.exp(xp.minimum(fights[:, column], 6)) - count * fights[:, column]

    died, lost, potions, turns, _ = given["fight"].T
    fight = binary(network.DEATH) + 2 * died * binary(network.MONSTERS_LEFT)
    fight += poisson(network.HP_LOST, xp.clip(1 + lost / network.LOSS_OFFSET, 0.05, 16))
    fight += 0.3 * poisson(network.POTIONS_USED, potions) + 0.2 * poisson(network.TURNS, xp.minimum(turns, 20))
    return value, fight * given["fought"]


@functools.cache
def _traits() -> list[Array]:
    return holding_traits()


def _decay(name: str, weights: Array, runs: int, settings: Settings) -> Array:
    """A run has one ending and many fights, so what only endings teach is held back much more."""
    fading = (1 + runs / settings.half_decay_runs) ** -1
    if name == "holdings":
        decay = np.full(weights.shape, settings.table_decay, np.float32)
        decay[:, network.TRUNK :] = settings.own_card_decay
        decay[tokens.RELIC.span, network.TRUNK :] = decay[tokens.COUNTER.span, network.TRUNK :] = (
            settings.own_relic_decay
        )
        return fading * decay
    if name.startswith("traits"):
        own = np.arange(network.HOLDING) >= network.TRUNK
        return fading * np.where(own, settings.own_relic_decay, settings.weight_decay).astype(np.float32)
    return fading * settings.weight_decay * (weights.ndim > 1)


def _sums(tables: Params, batch: Samples) -> Params:
    return {name: getattr(batch, name) @ np.asarray(tables[name]) for name in _TABLES}


def _merged(weights: Params, xp: Any) -> Params:
    """Only cards have a share of the deck, and only some of the context bears on a fight."""
    shared = xp.concatenate([traits @ weights[f"traits.{number}"] for number, traits in enumerate(_traits())])
    holdings = weights["holdings"] + xp.pad(shared, ((0, tokens.HOLDINGS - len(shared)), (0, 0)))
    is_card = np.arange(tokens.HOLDINGS)[:, None] < tokens.FIRST.span.start
    in_fights = np.arange(tokens.HOLDINGS, len(tokens.NAMES))[:, None] < tokens.IN_FIGHTS
    return {name: array for name, array in weights.items() if not name.startswith("traits")} | {
        "holdings": holdings * (is_card | (np.arange(network.HOLDING) >= network.SHARES)),
        "context": weights["context"] * (in_fights | (np.arange(network.CONTEXT) < network.VALUE)),
    }


def _outputs(params: Params, sums: Params, given: Params, into_trunk: float = 1) -> tuple[Array, Array]:
    import jax
    import jax.numpy as jnp

    holdings, context, vitals = sums["holdings"], sums["context"], given["vitals"]
    strength = network.strengths(params, holdings, vitals, jnp)
    fights = network.fight_outputs(params, strength, context, vitals, given["encounter"], given["burning"], jnp)
    outlook = network.outlook(*jax.lax.stop_gradient((params, strength, context)), vitals, given["foes"], jnp)
    strength = into_trunk * strength + (1 - into_trunk) * jax.lax.stop_gradient(strength)
    inputs = network.before_route(params, strength, holdings, context, vitals, jnp) + given["route"] @ params["routes"]
    return network.stage_logits(params, inputs, outlook, given["step"], given["locked_out"], jnp), fights


@functools.cache
def _estimator() -> Callable[..., tuple[Array, Array]]:
    import jax

    def estimate(params: Params, sums: Params, given: Params) -> tuple[Array, Array]:
        logits, fights = _outputs(params, sums, given)
        return jax.numpy.where(given["ahead"], jax.nn.sigmoid(logits), 1).cumprod(axis=1), fights

    return jax.jit(estimate)


@functools.cache
def _compiled() -> tuple[Callable[..., Any], ...]:
    import jax
    import jax.numpy as jnp
    import optax

    def merge(weights: Params) -> Params:
        merged = _merged(weights, jnp)
        return {name: merged[name] for name in _TABLES}

    def loss(params: Params, sums: Params, given: Params, fight_weight: float, into_trunk: float) -> Array:
        value, fight = losses(*_outputs(params, sums, given, into_trunk), given, jnp)
        return (value + fight_weight * fight).mean()

    def update(weights: Params, average: Params, momentum: Params, variance: Params, *given: Any) -> tuple[Params, ...]:
        of_dense, of_tables, step = given
        (grads,) = jax.vjp(merge, weights)[1](of_tables)
        grads, _ = optax.clip_by_global_norm(_MAX_GRAD_NORM).update(grads | of_dense, optax.EmptyState())
        momentum = optax.tree.update_moment(grads, momentum, _B1, 1)
        variance = optax.tree.update_moment(grads, variance, _B2, 2)
        moved = {}
        for name, weight in weights.items():
            direction = momentum[name] / (jnp.sqrt(variance[name]) + step.epsilon)
            moved[name] = weight - step.rate * (direction + step.decays[name] * weight)
        return moved, optax.incremental_update(moved, average, step.averaging), momentum, variance, merge(moved)

    return jax.jit(merge), jax.jit(jax.value_and_grad(loss, argnums=(0, 1))), jax.jit(update)
