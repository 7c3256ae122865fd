"""The fitting loop: Adam over shuffled batches, with each epoch compiled as one scan."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from playproof.base.errors import InputError
from playproof.learn.dense import Array, Params

Rows = Mapping[str, Array]
"""Arrays that share their first axis."""

Loss = Callable[[Params, Rows, Array | None], Array]
"""(params, batch, key) to a loss for each row. The random key, for dropout or noise, is None in validation."""

_VALIDATION_BATCH = 1024
_ADAM_EPSILON = 1e-7  # Keras's, so that recipes written for it carry over exactly.


@dataclass(frozen=True, kw_only=True)
class FitSettings:
    epochs: int
    batch_size: int
    learning_rate: float = 0.001
    weight_decay: float = 0.0
    """Decoupled, as in AdamW. Vectors, such as biases, are spared."""
    anneal: bool = False
    """Lower the learning rate to zero along a cosine."""
    keep_best: bool = False
    """Return the epoch with the lowest validation loss instead of the last."""
    patience: int | None = None
    """Stop after this many epochs without a lower validation loss."""


@dataclass(frozen=True)
class Fit:
    params: Params
    epoch: int
    """The epoch that `params` come from, counted from 1."""
    train_loss: list[float]
    validation_loss: list[float]
    """Empty without validation rows."""


def fit(
    params: Params,
    loss: Loss,
    train: Rows,
    validation: Rows | None,
    settings: FitSettings,
    *,
    seed: int = 0,
    on_epoch: Callable[[int, Params], None] | None = None,
) -> Fit:
    """Minimise the mean of `loss` over `train`. `on_epoch` gets each epoch's number and NumPy parameters."""
    import jax

    rng = np.random.default_rng(seed)
    rows, held_out = _count(train), _count(validation)
    if not rows or settings.epochs < 1:
        raise InputError("Nothing to fit. Give at least one training row and one epoch.")
    optimiser = _optimiser(settings, steps=settings.epochs * math.ceil(rows / settings.batch_size))
    run_epoch, validate = _compile(loss, optimiser, seed)
    params, train, validation = jax.device_put((params, dict(train), dict(validation or {})))
    state = jax.jit(optimiser.init)(params)
    validation_batches = _batches(np.arange(held_out), _VALIDATION_BATCH)

    train_loss: list[float] = []
    validation_loss: list[float] = []
    kept, kept_epoch, best_epoch = params, 0, 0
    for epoch in range(1, settings.epochs + 1):
        batches = _batches(rng.permutation(rows), settings.batch_size)
        params, state, total = run_epoch(params, state, train, batches, epoch)
        train_loss.append(float(total) / rows)
        refuse_divergence(train_loss[-1], params)
        if held_out:
            validation_loss.append(float(validate(params, validation, validation_batches)) / held_out)
        if not held_out or validation_loss[-1] <= min(validation_loss):
            best_epoch = epoch
        if best_epoch == epoch or not settings.keep_best:
            kept, kept_epoch = params, epoch
        if on_epoch:
            on_epoch(epoch, jax.device_get(params))
        if settings.patience is not None and epoch - best_epoch >= max(settings.patience, 1):
            break
    return Fit(jax.device_get(kept), kept_epoch, train_loss, validation_loss)


def refuse_divergence(loss: float, params: Params) -> None:
    if not (math.isfinite(loss) and all(np.isfinite(np.asarray(array)).all() for array in params.values())):
        raise InputError("Training diverged: the loss is no longer a number. Lower the learning rate.")


def _count(rows: Rows | None) -> int:
    return len(next(iter(rows.values()))) if rows else 0


def _batches(order: Array, size: int) -> Array:
    """Row numbers as [batch, size]. The last batch is filled up with -1, so that no row is left out."""
    size = max(1, min(size, len(order)))
    return np.pad(order.astype(np.int32), (0, -len(order) % size), constant_values=-1).reshape(-1, size)


def _optimiser(settings: FitSettings, steps: int) -> Array:
    import optax

    rate = optax.cosine_decay_schedule(settings.learning_rate, steps) if settings.anneal else settings.learning_rate
    return optax.adamw(
        rate,
        eps=_ADAM_EPSILON,
        weight_decay=settings.weight_decay,
        mask=lambda params: {name: array.ndim > 1 for name, array in params.items()},
    )


def _compile(loss: Loss, optimiser: Array, seed: int) -> tuple[Callable[..., Array], Callable[..., Array]]:
    import jax
    import jax.numpy as jnp
    import optax

    def batch_loss(params: Params, rows: Rows, batch: Array, key: Array | None) -> tuple[Array, Array]:
        losses = loss(params, {name: array[batch] for name, array in rows.items()}, key)
        total = jnp.where(batch >= 0, losses, 0).sum()
        return total / (batch >= 0).sum(), total

    def run_epoch(params: Params, state: Array, rows: Rows, batches: Array, epoch: Array) -> Array:
        def step(carry: tuple[Params, Array], batch_and_key: tuple[Array, Array]) -> Array:
            params, state = carry
            gradients, total = jax.grad(batch_loss, has_aux=True)(params, rows, *batch_and_key)
            updates, state = optimiser.update(gradients, state, params)
            return (optax.apply_updates(params, updates), state), total

        keys = jax.random.split(jax.random.fold_in(jax.random.key(seed), epoch), len(batches))
        (params, state), totals = jax.lax.scan(step, (params, state), (batches, keys))
        return params, state, totals.sum()

    def validate(params: Params, rows: Rows, batches: Array) -> Array:
        return jax.lax.map(lambda batch: batch_loss(params, rows, batch, None)[1], batches).sum()

    return jax.jit(run_epoch), jax.jit(validate)
