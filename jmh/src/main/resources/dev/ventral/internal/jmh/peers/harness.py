"""What every peer shares: its arguments, the check against Ventral, and the timing."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path, help="holds the inputs and Ventral's outputs")
    parser.add_argument("--count", type=int, required=True, help="signals or images in a call")
    parser.add_argument("--device", required=True)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--sparsity", type=int)
    return parser.parse_args()


def load(folder: Path, name: str) -> Floats:
    values: Floats = np.load(folder / f"{name}.npy")
    return values


def check_codes(theirs: Floats, ours: Floats) -> None:
    """Rounding can flip a near-tie, so a few signals may differ."""
    alike = np.isclose(theirs, ours, rtol=1e-3, atol=1e-3).all(axis=1).mean()
    if not alike >= 0.95:
        raise SystemExit(f"only {alike:.0%} of the peer's codes match Ventral's")


def elapsed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def report(count: int, seconds: float, variants: Iterable[Callable[[], object]]) -> None:
    """Prints the median rate of the fastest variant, as a user who tuned it would get."""
    warm = [(min(elapsed(call), elapsed(call)), call) for call in variants]
    _, fastest = min(warm, key=lambda trial: trial[0])
    times = [elapsed(fastest)]
    while sum(times) < seconds:
        times.append(elapsed(fastest))
    print("rate", count / statistics.median(times))
