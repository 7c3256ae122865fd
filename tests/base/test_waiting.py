import _thread
import multiprocessing
import queue
import signal
import threading
import time

import pytest

from playproof.base.waiting import next_in, wait_for_exit


@pytest.fixture
def ctrl_c():
    """Soon, and as on Windows: it is noted, but wakes no thread that waits."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.1, _thread.interrupt_main)
    yield timer.start
    timer.cancel()
    signal.signal(signal.SIGINT, before)


def test_an_item_comes_even_with_no_time_to_wait_and_then_the_queue_is_empty():
    items = queue.Queue()
    items.put("line")
    assert next_in(items, 0) == "line"
    with pytest.raises(queue.Empty):
        next_in(items, 0.01)


def test_ctrl_c_ends_the_wait_for_an_item(ctrl_c):
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        ctrl_c()
        next_in(queue.Queue())


def test_ctrl_c_ends_the_wait_for_a_process(ctrl_c):
    process = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(60,), daemon=True)
    process.start()
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        ctrl_c()
        wait_for_exit(process)
    assert process.is_alive()
    process.kill()
    wait_for_exit(process)
    assert process.exitcode
