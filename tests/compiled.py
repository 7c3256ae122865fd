"""Small networks take longer to compile than to train, and several tests train the same ones."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def compiled_once(tmp_path_factory):
    """In a module that imports this, JAX keeps what it compiles, for the rest of the test run."""
    import jax
    from jax.experimental.compilation_cache import compilation_cache

    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    compilation_cache.reset_cache()
    compilation_cache.set_cache_dir(str(tmp_path_factory.getbasetemp() / "jax"))
    try:
        yield
    finally:
        compilation_cache.set_cache_dir(None)
        compilation_cache.reset_cache()
