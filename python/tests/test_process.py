"""The child process, under threads, forks, signals and faults."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT

import plainview
from plainview import _pipe


def child():
    return plainview._default._pipe._child.process


def echo(n):
    return plainview.to_text(f"<p>{n}</p><!--{'x' * 70_000}-->").strip()  # more than a pipe holds


def test_threads_share_one_process_and_get_their_own_answers(site):
    with ThreadPoolExecutor(9) as pool:
        stalled = pool.submit(plainview.read, site.url + "/stall")
        site.stalled.wait()
        first = child()
        assert list(pool.map(echo, range(100))) == [str(n) for n in range(100)]
        assert child() is first and not stalled.done()
        plainview.close()
        with pytest.raises(plainview.Error, match="closed"):
            stalled.result()
    assert first.returncode == 0


def test_a_death_fails_the_calls_under_way_and_no_later_one(site):
    with ThreadPoolExecutor() as pool:
        stalled = pool.submit(plainview.read, site.url + "/stall")
        site.stalled.wait()
        child().kill()
        with pytest.raises(plainview.Error, match="ended"):
            stalled.result()
    assert echo(1) == "1"


def test_a_frozen_process_is_replaced(monkeypatch):
    echo(1)
    child().send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(plainview.Error, match="stopped answering"):
        patch.setattr(_pipe, "PATIENCE", 0.1)
        echo(2)
    assert echo(3) == "3"


def test_an_interrupt_cancels_only_its_call(site):
    def interrupt():
        site.stalled.wait()
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    echo(1)
    first, handler = child(), signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        plainview.read(site.url + "/stall")
    signal.signal(signal.SIGINT, handler)
    assert site.abandoned.wait(15)
    assert echo(2) == "2" and child() is first


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_forked_workers_start_their_own():
    echo(0)
    first = child()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(echo, range(10)) == [str(n) for n in range(10)]
    assert echo(1) == "1" and child() is first


def test_a_dropped_gate_ends_its_process():
    gate = plainview.Gate()
    gate.clean("")
    process = gate._pipe._child.process
    del gate
    assert process.wait(30) == 0


@pytest.mark.parametrize("ending", ["", "import os; os.kill(os.getpid(), 9)"])
def test_the_process_ends_with_python_and_says_nothing(ending):
    # It shares standard error, so run returns only when it has ended.
    done = subprocess.run(
        [sys.executable, "-X", "dev", "-c", f"import plainview; print(plainview.to_text('<p>Tea'), flush=True)\n{ending}"],
        env={**os.environ, "PYTHONPATH": str(ROOT / "python")},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.stdout.strip(), done.stderr) == ("Tea", "")
