"""Where and how the work runs: the parameters that every estimator has."""

import numbers
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import jpype
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from ventral._calls import call, listener
from ventral._jvm import FilePath, Java, api, java, java_path

Seed = int | np.random.RandomState | np.random.Generator | None


def engines() -> dict[str, str]:
    """Returns the engines that can start, best first, each with how it will run."""

    def probe() -> dict[str, str]:
        found = {str(each.name()): each.probe() for each in api("engine.Engines").providers()}
        return {name: str(state.reason()) for name, state in found.items() if state.available()}

    return call(probe)


class JobSettings(NamedTuple):
    """What a Java Job is made of, as a value that can be a key."""

    engine: str
    devices: tuple[int, ...] | None  # None stands for all.
    precision: str
    threads: int | None
    cache: str | None

    def job(self) -> Java:
        # Strict, since a row that was left out would shift every later row against its label.
        job = api("job.Job").defaults().withStrict(True).withListener(listener())
        job = job.withEngine(self.engine)
        job = job.withPrecision(choice("precision", self.precision, api("engine.Precision")))
        if self.devices is None:
            job = job.withAllDevices()
        else:
            devices = [java("java.lang.Integer")(device) for device in self.devices]
            job = job.withDevices(java("java.util.ArrayList")(devices))
        if self.threads is not None:
            job = job.withThreads(self.threads)
        return job if self.cache is None else job.withCache(java_path(self.cache))


@dataclass(kw_only=True, eq=False, repr=False)
class EngineEstimator(BaseEstimator):
    """An estimator that runs on one of Ventral's engines."""

    engine: str = "auto"
    device: int | Sequence[int] | str = 0
    precision: str = "exact"
    threads: int | None = None
    verbose: bool | None = None

    def _job_settings(self, cache: FilePath | None = None) -> JobSettings:
        return JobSettings(
            str(self.engine).lower(),
            self._devices(),
            self.precision,
            _default_threads() if self.threads is None else whole("threads", self.threads),
            None if cache is None else os.path.abspath(cache),
        )

    def _devices(self) -> tuple[int, ...] | None:
        if isinstance(self.device, str) and self.device == "all":
            return None
        return tuple(whole("device", each) for each in np.atleast_1d(self.device).tolist())


def _default_threads() -> int | None:
    """Returns the share of the processors that joblib, or the user, has set for this process."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and int(limit) > 0 else None


def seed(random_state: Seed) -> Java:
    if isinstance(random_state, int | np.integer):
        return jpype.JLong(whole("random_state", random_state, bits=64))
    if isinstance(random_state, np.random.Generator):
        return jpype.JLong(random_state.integers(2**31))
    return jpype.JLong(check_random_state(random_state).randint(2**31 - 1))


def whole(name: str, value: Any, bits: int = 32) -> int:
    """Checks that Java can take a parameter as an int or long. Java checks its range."""
    if not isinstance(value, numbers.Integral) or abs(int(value)) >= 2 ** (bits - 1):
        raise ValueError(f"{name} must be a whole number below 2**{bits - 1}, not {value!r}")
    return int(value)


def number(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(value)


def choice(name: str, value: Any, enum: Java) -> Java:
    constants = {str(constant.name()).lower(): constant for constant in enum.values()}
    if str(value).lower() not in constants:
        raise ValueError(f"{name} must be one of {', '.join(constants)}, not {value!r}")
    return constants[str(value).lower()]
