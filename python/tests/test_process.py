"""Threads, signals, fork and memory. What could kill or hang runs in a process."""

import subprocess
import sys
import textwrap
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridflood

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and fork")

PRELUDE = """
import multiprocessing, os, resource, signal, threading, time
import numpy as np
import gridflood

rng = np.random.default_rng(1)

def count(side):
    return gridflood.label(np.eye(side, dtype=bool), workers=2)[1]

def slow():
    cost = rng.random((1500, 1500)) + 1
    gridflood.breach(cost, rng.integers(0, 1500, (9, 2)), 2, together=True)

def status(field):
    text = open("/proc/self/status").read()
    return int(text.split(field + ":")[1].split()[0]) << 10

def refused(f, *arguments):
    try:
        f(*arguments)
    except MemoryError:
        return True
    return False
"""


def run(script):
    code = PRELUDE + textwrap.dedent(script) + "\nprint('done')"
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, timeout=120, check=False
    )
    assert (done.returncode, done.stdout) == (0, b"done\n"), done.stderr.decode()


def test_threads_call_at_once():
    cost = np.random.default_rng(1).random((400, 400))
    router = gridflood.Router(cost)

    def work(i):
        field = gridflood.cost_distance(cost, (i, i))
        route = router.shortest_path((i, i), (300, 9))
        assert route.cost == pytest.approx(field[300, 9])
        return gridflood.label(cost > i / 32)[0]

    with ThreadPoolExecutor(8) as pool:
        for i, labels in enumerate(pool.map(work, range(32))):
            assert_array_equal(labels, gridflood.label(cost > i / 32)[0])


@linux
def test_fork_after_a_call():
    run("""
    router = gridflood.Router(np.ones((9, 9)))
    def work(side):
        return count(side) + router.shortest_path((0, 0), (0, 8)).cost
    assert count(2500) == 2500
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(work, [3, 2500, 2500]) == [11, 2508, 2508]
    assert work(2500) == 2508
    """)


@linux
def test_children_of_children_that_close_their_files():
    run("""
    router = gridflood.Router([1, 2])
    for generation in range(4):
        assert count(2500) == 2500
        if os.fork():
            assert os.wait()[1] == 0
            break
        os.closerange(3, 256)
        router = None
    if generation and router is None:
        os._exit(0)
    """)


@linux
def test_fork_while_other_threads_are_in_calls():
    run("""
    def busy():
        while True:
            count(3), count(2500)
    for work in busy, slow:
        threading.Thread(target=work, daemon=True).start()
    for _ in range(6):  # The first may come while the library is loading.
        if not os.fork():
            os._exit(count(2500) != 2500)
        assert os.wait()[1] == 0
    """)


@linux
def test_ctrl_c_stops_a_call_during_which_the_gil_is_free():
    run("""
    real, started = gridflood._library.library().gridflood_wait, threading.Event()
    answers = []
    def wait(reply):
        started.set()
        answers.append(real(reply))
        return answers[-1]
    gridflood._library.library().gridflood_wait = wait
    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        slow()
    except KeyboardInterrupt:
        assert all(answer < 0 for answer in answers) and count(3) == 3
    else:
        raise AssertionError("not interrupted")
    """)


@linux
def test_a_handler_that_does_not_raise_lets_a_call_go_on():
    run("""
    signal.signal(signal.SIGALRM, lambda *_: count(3))
    signal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)
    assert gridflood.cost_distance(np.ones((2000, 2000)), (0, 0))[-1, -1] == 3998
    signal.setitimer(signal.ITIMER_REAL, 0)
    """)


@pytest.mark.parametrize("shape", [(10**6, 10**6), (2**31, 2**31), (10**13,)])
def test_sizes_that_cannot_be_had(shape, tmp_path):
    huge, place = np.broadcast_to(True, shape), (0,) * len(shape)
    for call in [
        lambda: gridflood.label(huge),
        lambda: gridflood.label(np.ma.array(huge, mask=huge)),
        lambda: gridflood.fill_holes(huge),
        lambda: gridflood.regionprops_table(huge.view(np.uint8)),
        lambda: gridflood.cost_distance(huge, place),
        lambda: gridflood.cost_distance([[1]], huge),
        lambda: gridflood.shortest_path(huge, place, place),
        lambda: gridflood.Router(huge),
        lambda: gridflood.breach(huge, place),
        lambda: gridflood.escape(huge, place),
        lambda: gridflood.write(tmp_path / "a.tif", huge),
    ]:
        with pytest.raises(MemoryError):
            call()


@linux
@pytest.mark.parametrize(("limit", "field"), [("AS", "VmSize"), ("DATA", "VmData")])
def test_a_ulimit_is_heeded(limit, field):
    run(f"""
    def leave(megabytes):
        most = status("{field}") + (megabytes << 20)
        resource.setrlimit(resource.RLIMIT_{limit}, (most, resource.RLIM_INFINITY))
    ones = np.ones((6000, 6000), bool)
    pieces = np.tile(np.uint8([[1, 2], [3, 4]]), (3000, 3000))
    leave(100)
    assert refused(count, 3)  # Go cannot even start.
    leave(4000)
    assert count(2500) == 2500
    leave(500)
    assert refused(gridflood.cost_distance, ones, ones)
    assert refused(gridflood.escape, ones, (0, 0))
    assert refused(gridflood.breach, pieces, (9, 9))
    assert refused(gridflood.regionprops_table, pieces)
    assert count(2500) == 2500
    """)


def test_arrays_are_used_where_they_lie():
    window = np.ones((600, 600), np.float32)[50:550, 50:550]
    out = np.empty((600, 600), np.int32)[:500, :500]
    gridflood.label(window)
    tracemalloc.start()
    try:
        gridflood.label(window, out=out)
        assert tracemalloc.get_traced_memory()[1] < window.size // 4
        field = gridflood.cost_distance(window, (0, 0))
        assert tracemalloc.get_traced_memory()[1] < field.nbytes + window.size // 4
    finally:
        tracemalloc.stop()
