"""Compiling the kernel once, and keeping the result in the user's cache folder."""

import contextlib
import functools
import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from filelock import FileLock
from numba.core import caching

from playproof.spire.combat.kernel import requests
from playproof.spire.combat.kernel.evaluation import Network
from playproof.spire.combat.kernel.linking import no_negative_indices
from playproof.spire.combat.kernel.state import Fight
from playproof.spire.combat.kernel.tables import Rules
from playproof.spire.combat.rulebook import Records
from playproof.spire.combat.setup import Ending
from playproof.spire.content import vocabulary

Serve = Callable[[Records, Records, Records, Records, int, int], int]


@functools.cache
def cache_folder() -> Path:
    """Named by a hash of every kernel source, since Numba would notice a change only in the entry's own file."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version} {list(Ending)}".encode())
    for source in [*sorted(Path(requests.__file__).parent.glob("*.py")), Path(vocabulary.__file__)]:
        digest.update(source.read_bytes())
    root = os.environ.get("PLAYPROOF_CACHE") or platformdirs.user_cache_dir("playproof", appauthor=False)
    return Path(root) / f"kernel-{digest.hexdigest()[:16]}"


def _folder_cache(function: Any) -> Any:
    def locate(_: Any, py_func: Any, py_file: str) -> Any:
        locator = caching.UserProvidedCacheLocator(py_func, py_file)
        locator.get_cache_path = lambda: str(cache_folder())
        return locator

    locator = type("Locator", (), {"from_function": classmethod(locate)})
    storage = type("Storage", (caching.CompileResultCacheImpl,), {"_locator_classes": [locator]})
    return type("Cache", (caching.FunctionCache,), {"_impl_class": storage})(function)


def _load_or_compile(serve: Any, signature: tuple[Any, ...]) -> None:
    cache = _folder_cache(serve.py_func)
    try:
        compiled = cache.load_overload(signature, serve.targetctx)
    except Exception:  # a damaged cache can fail in any way
        compiled = None
    if compiled is not None:
        serve.targetctx.insert_user_function(compiled.entry_point, compiled.fndesc, [compiled.library])
        serve.add_overload(compiled)
        return
    print("Compiling the simulator. This takes about a minute, and happens once.", file=sys.stderr, flush=True)
    with no_negative_indices():
        serve.compile(signature)
    shutil.rmtree(cache_folder(), ignore_errors=True)
    try:
        cache.save_overload(signature, serve.overloads[signature])
    except OSError as error:
        print(f"Could not keep it ({error.strerror}). Set PLAYPROOF_CACHE to a writable folder.", file=sys.stderr)


@functools.cache
def kernel() -> Serve:
    """The kernel's entry point. Processes that ask at the same time wait for one of them to compile it."""
    serve: Any = requests.serve
    records = (numba.from_dtype(struct.dtype())[::1] for struct in (Fight, Rules, Network, requests.Desk))
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            stack.enter_context(FileLock(cache_folder().with_suffix(".lock")))
        _load_or_compile(serve, (*records, numba.int64, numba.int64))
    serve.disable_compile()
    return cast(Serve, serve)
