"""Times the coding of a million signals from Python and from Java, taking turns in one JVM."""

import argparse
import time
from collections.abc import Callable

import numpy as np

import ventral
from ventral._arrays import to_java
from ventral._jvm import api, start

SIGNALS, LENGTH, ATOMS, SPARSITY = 1_000_000, 64, 256, 8
WARM_UP_ROUNDS, ROUNDS = 1, 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    threads = parser.parse_args().threads

    random = np.random.default_rng(0)
    atoms = random.standard_normal((ATOMS, LENGTH), np.float32)
    signals = random.standard_normal((SIGNALS, LENGTH), np.float32)
    doubles = signals.astype(np.float64)
    coder = ventral.SparseCoder(atoms, sparsity=SPARSITY, threads=threads, verbose=False)

    start()
    java_atoms, java_signals = to_java(atoms), to_java(signals)
    job = api("job.Job").defaults().withThreads(threads)

    def from_java() -> int:
        with api("sparse.SparseCoder").open(java_atoms, SPARSITY, 0.0, job) as java_coder:
            return int(java_coder.encode(java_signals).entries())

    ways: dict[str, Callable[[], int]] = {
        "Java": from_java,
        "Python, float32": lambda: int(coder.transform(signals).nnz),
        "Python, float64": lambda: int(coder.transform(doubles).nnz),
    }
    rounds = [[timed(way) for way in ways.values()] for _ in range(WARM_UP_ROUNDS + ROUNDS)]
    medians = np.median(rounds[WARM_UP_ROUNDS:], axis=0)
    for name, (wall, cpu), ratios in zip(ways, medians, medians / medians[0], strict=True):
        print(f"{name:16} wall {wall:5.2f} s ({ratios[0]:.2f}), CPU {cpu:5.2f} s ({ratios[1]:.2f})")


def timed(code: Callable[[], int]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    if code() != SIGNALS * SPARSITY:
        raise SystemExit("some codes are incomplete")
    return time.perf_counter() - wall, time.process_time() - cpu


if __name__ == "__main__":
    main()
