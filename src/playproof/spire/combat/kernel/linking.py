"""Compiles the rules as one program.

Numba optimises and generates machine code for every function together with all that it calls, so a rule ten calls
deep is compiled ten times. These pipelines leave that work to the entry point, where it is done once.
"""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite.binding import Linkage
from numba.core.compiler import Compiler
from numba.cpython import slicing


@contextmanager
def no_negative_indices() -> Iterator[None]:
    """While compiling, make index -1 fail its bounds check instead of naming the last item. It is faster, too."""
    wrap_around, slicing.fix_index = slicing.fix_index, lambda _builder, index, _size: index
    try:
        yield
    finally:
        slicing.fix_index = wrap_around


def _new_library(state: Any) -> Any:
    state.library = state.targetctx.codegen().create_library("kernel")
    state.library.enable_object_caching()
    return state.library


def _callers_first(library: Any) -> list[Any]:
    """Every library that this one needs, each before those it calls: the linker drops what is not yet called."""
    order: list[Any] = []

    def visit(caller: Any) -> None:
        for callee in caller._linking_libraries:
            if callee not in order:
                visit(callee)
                order.append(callee)

    visit(library)
    return order[::-1]


def rule_pipeline(*arguments: Any) -> Any:
    compiler = Compiler(*arguments)
    library = _new_library(compiler.state)
    library._optimize_functions = lambda _: None
    library.finalize = lambda: setattr(library, "_finalized", True)
    context = compiler.state.targetctx = copy.copy(compiler.state.targetctx)
    context.get_executable = lambda *_: object().__sizeof__  # Numba wants a distinct built-in, and never calls it
    return compiler


def entry_pipeline(*arguments: Any) -> Any:
    compiler = Compiler(*arguments)
    library = _new_library(compiler.state)
    finalize, optimise = library.finalize, library._optimize_final_module

    def link_everything() -> None:
        library._linking_libraries = _callers_first(library)
        finalize()

    def optimise_as_one() -> None:
        for function in library._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        optimise()

    library.finalize, library._optimize_final_module = link_everything, optimise_as_one
    return compiler
