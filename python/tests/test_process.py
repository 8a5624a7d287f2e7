"""The JVM inside Python's process: starting, progress, signals and leaving."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import CHECKOUT, TINY

import ventral
from ventral import _calls, _jvm


@pytest.fixture
def java_home(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    (tmp_path / "bin").mkdir()
    return tmp_path


def test_a_missing_java_says_what_to_install(python, java_home):
    result = python("import ventral; print('imported'); ventral.engines()")
    assert result.stdout == "imported\n"
    assert f"RuntimeError: found no Java in {java_home}; install Java 17 or later" in result.stderr


def test_an_old_java_says_what_to_install(java_home):
    java = java_home / "bin/java"
    java.write_text("#!/bin/sh\necho '    java.specification.version = 1.8' >&2\n")
    java.chmod(0o755)
    with pytest.raises(RuntimeError, match="is Java 1.8; install Java 17"):
        _jvm._library([])


def test_options_that_java_refuses_do_not_kill_python():
    with pytest.raises(RuntimeError, match="(?s)check JAVA_OPTS.*-Xmx2x"):
        _jvm._library(["-Xmx2x"])


def test_a_new_process_is_quiet_keeps_its_signals_and_exits(python):
    result = python(
        """
import os, signal, threading, numpy as np, ventral
signal.signal(signal.SIGTERM, lambda *_: print("terminated"))
first = threading.Thread(target=lambda: print(ventral.engines()["cpu"]))
first.start()
first.join()
os.kill(os.getpid(), signal.SIGTERM)
try:
    ventral.SparseCoder(np.ones((8192, 4096), np.float32)).transform(np.ones((1, 4096)))
except MemoryError as error:
    print(error)
print(ventral.SparseCoder(np.eye(3), engine="cpu").transform(np.eye(3)).nnz)
""",
        JAVA_OPTS="-Xmx100m",
    )
    assert (result.returncode, result.stderr) == (0, "")
    engine, handled, memory, entries = result.stdout.splitlines()
    assert "Vector API" in engine
    assert (handled, entries) == ("terminated", "3")
    assert "JAVA_OPTS=-Xmx" in memory


@pytest.mark.skipif(sys.platform != "linux", reason="the GPU emulator runs on Linux")
def test_a_gpu_is_taken_if_there_is_one(python):
    result = python(
        "from ventral import *; print(SparseCoder([[1, 0], [0, 2]]).transform([[1, 6]]).toarray())",
        before=[CHECKOUT / "scripts/emulated"],
    )
    assert result.stdout == "[[0. 3.]]\n", result.stderr
    assert "ventral: The engine cuda is emulated" in result.stderr


ENDLESS = {
    "atoms": lambda images: ventral.KSVD(64, sparsity=4, max_iter=100_000).fit(
        np.random.default_rng(0).standard_normal((20_000, 32))
    ),
    "features": lambda images: ventral.ImageFeatures(
        TINY, settings={"patches.iterations": 1000, "patches.samples": 500_000}
    ).fit(list(images) * 50),
    "layers": lambda images: ventral.layers(
        list(images) * 100, ["c1"], settings={"input.size": 400}
    ),
}


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_the_work_and_leaves_java_usable(work, images, features):
    # A shell starts its background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    pressed = threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT])
    pressed.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            ENDLESS[work](images)
    finally:
        pressed.cancel()
    workers = [thread for thread in threading.enumerate() if thread.name == "ventral"]
    assert all(worker.outcome.done() for worker in workers)
    assert len(features.transform(images)) == len(images)


def test_progress_is_shown_when_asked_for_or_watched(images, capsys, monkeypatch):
    def progress(**parameters):
        ventral.KSVD(4, max_iter=3, **parameters).fit(images[0])
        return capsys.readouterr().err

    assert "learning atoms" in progress(verbose=True)
    monkeypatch.setattr(_calls, "_SECONDS_BEFORE_A_BAR", 0)
    assert progress() == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "learning atoms" in progress()
    assert progress(verbose=False) == ""


def test_threads_share_a_model(classifier, images):
    with ThreadPoolExecutor(4) as threads:
        rows = list(threads.map(lambda image: classifier.decision_function([image])[0], images))
    assert_array_equal(rows, classifier.decision_function(images))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_is_told_what_to_do():
    ventral.engines()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        refusal = pool.apply_async(ventral.engines)
        with pytest.raises(RuntimeError, match="spawn"):
            refusal.get(timeout=60)
