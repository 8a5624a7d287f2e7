"""Finds Java, and starts the process's one JVM with the command line's options."""

import functools
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import jpype

Java = Any
"""An object or class of the JVM."""

FilePath = str | os.PathLike[str]

_LIB = Path(__file__).with_name("lib")
_OLDEST_JAVA = 17
_REMEDY = (
    f"install Java {_OLDEST_JAVA} or later, as with 'conda install -c conda-forge openjdk' or"
    " 'apt install default-jre-headless', or set JAVA_HOME to it"
)

_starting = threading.Lock()
_started_in: int | None = None


def start() -> None:
    """Starts the JVM, unless it is running."""
    global _started_in
    with _starting:
        if _started_in is None:
            _load()
            _started_in = os.getpid()
    if _started_in != os.getpid():
        # A fork copies none of the JVM's threads, so the first garbage collection would hang.
        raise RuntimeError(
            "Ventral cannot run in a process that was forked after its first use; start workers"
            " with multiprocessing.get_context('spawn'), or with joblib"
        )


@functools.cache
def java(name: str) -> Java:
    """Returns a class, by its full name."""
    return jpype.JClass(name)


def api(name: str) -> Java:
    """Returns a class of Ventral's public API, such as model.Recipe."""
    return java("dev.ventral." + name)


def java_path(path: FilePath) -> Java:
    # Java does not follow os.chdir, and only a URI carries any name in any locale.
    uri = Path(path).absolute().as_uri()
    return java("java.nio.file.Path").of(java("java.net.URI")(uri))


def _load() -> None:
    extra = os.environ.get("VENTRAL_CLASSPATH", "").split(os.pathsep)
    jars = [*map(str, sorted(_LIB.glob("*.jar"))), *filter(None, extra)]
    if jpype.isJVMStarted():
        for jar in jars:
            jpype.addClassPath(jar)
    else:
        options = _options()
        jpype.startJVM(*options, jvmpath=_library(options), classpath=jars, interrupt=False)
        # Otherwise the JVM would wait for this thread when Python exits.
        thread = java("java.lang.Thread")
        thread.detach()
        thread.attachAsDaemon()
    try:
        # --add-modules would print a warning, and stop a Java that lacks the module from starting.
        java("jdk.internal.module.Modules").loadModule("jdk.incubator.vector")
    except java("java.lang.module.FindException"):
        return  # The engine cpu says what it uses instead.


def _options() -> list[str]:
    lines = (_LIB / "jvm.options").read_text(encoding="utf-8").splitlines()
    options = [line for line in lines if line.startswith("-")]
    options += [
        "-Xrs",  # Signals stay with Python.
        "-Djava.util.logging.SimpleFormatter.format=ventral: %5$s%n",
    ]
    variables = ("JAVA_TOOL_OPTIONS", "JAVA_OPTS", "_JAVA_OPTIONS")
    chosen = " ".join(os.environ.get(name, "") for name in variables)
    if not re.search(r"\+Use\w+GC\b", chosen):
        # A small young generation keeps garbage from filling memory that Python needs too.
        options += ["-XX:+UseParallelGC", "-XX:NewRatio=15"]
    if "MaxRAMPercentage" not in chosen:
        options.append("-XX:MaxRAMPercentage=75")
    # Left to itself, Java halves its vectors on early Skylake processors.
    processor = Path("/proc/cpuinfo")
    if "UseAVX" not in chosen and processor.exists() and b"avx512vl" in processor.read_bytes():
        options.append("-XX:UseAVX=3")
    return options + os.environ.get("JAVA_OPTS", "").split()


def _library(options: list[str]) -> Path:
    """Returns the JVM's shared library, having tried Java where a failure cannot kill Python."""
    command = _command()
    settings = _run(command, "-XshowSettings:properties").stderr
    properties = dict(re.findall(r"^ +(java\.[\w.]+) = (.*)$", settings, re.MULTILINE))
    version = properties.get("java.specification.version")
    if version is None:
        raise RuntimeError(f"{command} does not start: {settings.strip()}; {_REMEDY}")
    if float(version) < _OLDEST_JAVA:
        raise RuntimeError(f"{command} is Java {version}; {_REMEDY}")
    trial = _run(command, *options)
    if trial.returncode != 0:
        raise RuntimeError(f"Java does not start; check JAVA_OPTS: {trial.stderr.strip()}")
    name = {"win32": "bin/server/jvm.dll", "darwin": "lib/server/libjvm.dylib"}
    return Path(properties["java.home"], name.get(sys.platform, "lib/server/libjvm.so"))


def _command() -> str:
    home = os.environ.get("JAVA_HOME")
    if home:
        command = shutil.which("java", path=Path(home, "bin"))
    else:
        # A notebook's kernel often runs without its conda environment on the PATH.
        command = shutil.which("java", path=Path(sys.prefix, "bin")) or shutil.which("java")
    if command is None:
        raise RuntimeError(f"found no Java{f' in {home}' if home else ''}; {_REMEDY}")
    return command


def _run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*command, "-version"], capture_output=True, text=True, errors="replace")
