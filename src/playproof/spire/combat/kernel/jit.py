"""Typed records and compiled functions over them: all that the kernel knows about Numba."""

import functools
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from playproof.spire.combat.kernel.linking import entry_pipeline, rule_pipeline

F = TypeVar("F", bound=Callable[..., Any])

I8 = Annotated[int, np.int8]
U8 = Annotated[int, np.uint8]
I16 = Annotated[int, np.int16]
I32 = Annotated[int, np.int32]
I64 = Annotated[int, np.int64]
U64 = Annotated[np.uint64, np.uint64]
F32 = Annotated[float, np.float32]
Flag = I8  # Numba has no arrays of booleans inside records

_SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64}
_OPTIONS: dict[str, Any] = {"boundscheck": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


class Struct:
    """A flat record: the type checker sees attributes, and Numba a dtype. `Annotated[list[T], n]` is an array.

    Naming a record aliases it. Only `copy_record` copies.
    """

    @classmethod
    @functools.cache
    def dtype(cls) -> np.dtype[Any]:
        hints = get_type_hints(cls, include_extras=True)
        return np.dtype([(name, *_layout(hint)) for name, hint in hints.items()], align=True)


def _layout(hint: Any) -> tuple[Any, ...]:
    if isinstance(hint, type) and issubclass(hint, Struct):
        return (hint.dtype(),)
    base, detail = get_args(hint)
    if isinstance(detail, int):
        return (*_layout(get_args(base)[0]), (detail,))
    return (detail,)


def _compile_on_demand(function: F, **options: Any) -> F:
    compiled: Any = numba.njit(no_cpython_wrapper=True, pipeline_class=rule_pipeline, **_OPTIONS, **options)(function)
    resolve = compiled.get_call_template

    # Numba would compile a copy for each constant argument, and an eager signature would compile on every warm start.
    def resolve_once(arguments: Any, keywords: Any) -> Any:
        if not compiled.overloads:
            hints = [hint for name, hint in get_type_hints(function).items() if name != "return"]
            compiled.compile(tuple(_SCALARS.get(hint) or numba.from_dtype(hint.dtype()) for hint in hints))
            compiled.disable_compile()
        return resolve(arguments, keywords)

    compiled.get_call_template = resolve_once
    return cast(F, compiled)


def rule(function: F) -> F:
    """Compile a function that only compiled code may call. It must not recurse: that crashes once cached."""
    return _compile_on_demand(function)


def inlined(function: F) -> F:
    """A rule on the hottest path, compiled into each of its callers."""
    return _compile_on_demand(function, forceinline=True)


def entry(function: F) -> F:
    """Compile a function that Python calls."""
    return cast(F, numba.njit(pipeline_class=entry_pipeline, **_OPTIONS)(function))


def _copy_record(_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, context.get_constant(numba.intp, source.size), 1)
        return context.get_dummy_value()

    return (numba.void(target, source), generate) if target == source else None


def _clear_record(_context: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], context.get_constant(numba.intp, target.size), 0)
        return context.get_dummy_value()

    return numba.void(target), generate


copy_record = cast(Callable[[Struct, Struct], None], intrinsic(_copy_record))
clear_record = cast(Callable[[Struct], None], intrinsic(_clear_record))


def _add_rows(_context: Any, total: Any, rows: Any, indices: Any, weights: Any, _start: Any, _stop: Any) -> Any:
    """`total += weights[i] * rows[indices[i]]` for i in range(start, stop), on records of float32 as whole vectors.

    Numba's own loop would store the total after every row, since it cannot tell that the records never overlap.
    """
    width = total.size // 4
    vector = ir.VectorType(ir.FloatType(), width)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row_data, index_data, weight_data = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[1:4], arguments[1:4], strict=True)
        )
        destination = builder.bitcast(arguments[0], vector.as_pointer())
        running = cgutils.alloca_once_value(builder, builder.load(destination, align=4))
        with cgutils.for_range(builder, arguments[5], start=arguments[4]) as loop:
            row = builder.gep(row_data, [builder.load(builder.gep(index_data, [loop.index]))])
            weight = builder.insert_element(
                vector(ir.Undefined), builder.load(builder.gep(weight_data, [loop.index])), ir.IntType(32)(0)
            )
            weight = builder.shuffle_vector(weight, weight, ir.VectorType(ir.IntType(32), width)(None))
            product = builder.fmul(weight, builder.load(builder.bitcast(row, vector.as_pointer()), align=4))
            builder.store(builder.fadd(builder.load(running), product), running)
        builder.store(builder.load(running), destination, align=4)
        return context.get_dummy_value()

    return numba.void(total, rows, indices, weights, numba.int64, numba.int64), generate


add_rows = cast(Callable[[Struct, list[Any], list[int], list[float], int, int], None], intrinsic(_add_rows))
