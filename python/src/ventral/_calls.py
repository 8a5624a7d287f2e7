"""Runs Java work so that it shows progress, stops at Ctrl-C and raises Python's exceptions."""

import functools
import multiprocessing
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, NamedTuple, TypeVar

import jpype

from ventral._jvm import Java, api, java, start

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_BEFORE_A_BAR = 1


class _Progress(NamedTuple):
    stage: str
    done: int
    total: int
    detail: str


def call(work: Callable[[], T], verbose: bool | None = False) -> T:
    """Returns the result of work that uses Java.

    Python handles signals only between its own instructions on the main thread, so the work runs
    on another thread while the caller waits.
    """
    start()
    worker = _Worker(work)
    bar = _Bar(verbose)
    try:
        worker.start()
        while not wait([worker.outcome], _SECONDS_BETWEEN_LOOKS).done:
            bar.show(worker.progress)
        bar.show(worker.progress)
    except BaseException:
        worker.stop()
        raise
    finally:
        bar.close()
    if (failure := worker.outcome.exception()) is not None:
        raise failure
    result: T = worker.outcome.result()
    return result


@functools.cache
def listener() -> Java:
    """Returns a Listener that any job can share, as Java reports on the thread that called it."""

    def progress(report: Java) -> None:
        worker = threading.current_thread()
        if isinstance(worker, _Worker):
            worker.progress = _Progress(
                str(report.stage()), int(report.done()), int(report.total()), str(report.detail())
            )

    return jpype.JProxy(api("job.Listener"), dict={"progress": progress})


class _Worker(threading.Thread):
    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(name="ventral", daemon=True)
        self.outcome: Future[Any] = Future()
        self.progress: _Progress | None = None
        self._work = work
        self._java_thread: Java = None

    def run(self) -> None:
        if not self.outcome.set_running_or_notify_cancel():
            return
        thread = java("java.lang.Thread")
        try:
            self._java_thread = thread.currentThread()
            self.outcome.set_result(self._work())
        except jpype.JException as failure:
            self.outcome.set_exception(_translated(failure))
        except BaseException as failure:
            self.outcome.set_exception(failure)
        finally:
            thread.detach()

    def stop(self) -> None:
        """Cancels the work, and waits until it has removed its temporary files."""
        if self.outcome.cancel():
            return
        while self._java_thread is None and not self.outcome.done():
            time.sleep(0.001)
        if not self.outcome.done():
            self._java_thread.interrupt()
        wait([self.outcome])


class _Bar:
    """One bar for each stage in turn. Unless it was asked for, it is kept for long work."""

    def __init__(self, verbose: bool | None) -> None:
        self._wanted = _is_watched() if verbose is None else verbose
        self._from = time.monotonic() + (0 if verbose else _SECONDS_BEFORE_A_BAR)
        self._stage: str | None = None
        self._bar: Any = None

    def show(self, progress: _Progress | None) -> None:
        if not self._wanted or progress is None or time.monotonic() < self._from:
            return
        if progress.stage != self._stage:
            from tqdm import tqdm

            self.close()
            self._stage = progress.stage
            self._bar = tqdm(
                desc=progress.stage,
                initial=progress.done,
                total=progress.total if progress.total > 0 else None,
                leave=False,
            )
        self._bar.set_postfix_str(progress.detail, refresh=False)
        self._bar.update(progress.done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _is_watched() -> bool:
    """Returns whether a person sees this process's output, and no other worker writes there."""
    terminal = sys.stderr is not None and sys.stderr.isatty()
    return (terminal or "ipykernel" in sys.modules) and multiprocessing.parent_process() is None


def _translated(failure: Java) -> Exception:
    if isinstance(failure, java("java.io.UncheckedIOException")):
        failure = failure.getCause()
    message = str(failure.getMessage())
    if isinstance(failure, java("java.lang.OutOfMemoryError")):
        heap = java("java.lang.Runtime").getRuntime().maxMemory() >> 20
        return MemoryError(
            f"Java is out of memory with a heap of {heap} MB ({message}); use fewer threads, or"
            f" set JAVA_OPTS=-Xmx{2 * heap}m before Ventral's first use"
        )
    if isinstance(failure, java("java.nio.file.NoSuchFileException")):
        return FileNotFoundError(f"{failure.getFile()}: {failure.getReason() or 'no such file'}")
    if isinstance(failure, java("java.nio.file.AccessDeniedException")):
        return PermissionError(f"{failure.getFile()}: permission denied")
    if isinstance(failure, java("java.io.IOException")):
        return OSError(message)
    if isinstance(failure, java("java.lang.IllegalArgumentException")):
        return ValueError(message)
    if isinstance(failure, api("engine.EngineException")):
        return RuntimeError(message)
    return RuntimeError(f"unexpected failure in Java: {failure.stacktrace()}")
