import itertools
import multiprocessing
import os

import pytest

from playproof.base.errors import InputError
from playproof.base.workers import Workers, cut, run_blocks


def test_blocks_have_a_fixed_size_and_cover_every_number():
    assert cut(range(5, 12), 3) == [range(5, 8), range(8, 11), range(11, 12)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_even_behind_a_slow_block(jobs):
    sizes = [3_000_000, *range(30)]
    assert list(run_blocks(sum, map(range, sizes), jobs=jobs)) == [n * (n - 1) // 2 for n in sizes]


def test_stopping_early_leaves_endless_work_undone_and_no_process_behind():
    before = set(multiprocessing.active_children())
    results = run_blocks(abs, itertools.count(), jobs=2)
    assert list(itertools.islice(results, 3)) == [0, 1, 2]
    results.close()
    assert set(multiprocessing.active_children()) == before


def test_warm_workers_take_a_new_task_and_have_one_blas_thread():
    with Workers(2) as workers:
        assert list(workers.run(abs, [-1, -2])) == [1, 2]
        assert list(workers.run(os.getenv, ["OPENBLAS_NUM_THREADS"] * 2)) == ["1", "1"]


def test_an_error_is_raised_after_the_results_before_it():
    results = run_blocks(int, ["1", "x", "3"], jobs=2)
    assert next(results) == 1
    with pytest.raises(ValueError, match="invalid literal"):
        next(results)


def test_a_dead_worker_is_a_clear_error():
    with pytest.raises(InputError, match=r"worker process died \(exit status 7\)"):
        list(run_blocks(os._exit, [7], jobs=2))
