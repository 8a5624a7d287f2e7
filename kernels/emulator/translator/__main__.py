"""translator MODULE.ptx KERNEL LINK: compiles one kernel, and makes LINK point to the library.

Libraries are kept in a cache under the hash of all that they were made from, so a kernel is
compiled once, whichever checkout or module it comes from.
"""

import fcntl
import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

from syntax import UntranslatableError, find_kernel
from translation import translate

_EMULATOR = Path(__file__).resolve().parent.parent
_CACHE = Path(os.environ.get("VENTRAL_TOOLS") or Path.home() / ".cache/ventral") / "emulator"

# Only an `fma` in the PTX is fused, so results do not depend on what g++ chooses.
_FLAGS = (
    "-std=c++20 -O1 -march=native -ffp-contract=off -fwrapv -fno-strict-aliasing -fno-math-errno"
    " -fPIC -shared -fvisibility=hidden -fcf-protection=none -pipe -w"
)


def compiled(source: str) -> Path:
    """Returns the library for some C++, from the cache if it is there."""
    headers = [_EMULATOR / "kernel.h", *sorted(_EMULATOR.glob("runtime/*.h"))]
    processor = re.findall(r"^flags.*", Path("/proc/cpuinfo").read_text(), re.M)[:1]
    inputs = [source, _FLAGS, *processor, *(header.read_text() for header in headers)]
    library = _CACHE / (hashlib.sha256("\0".join(inputs).encode()).hexdigest() + ".so")
    _CACHE.mkdir(parents=True, exist_ok=True)
    with library.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not library.exists():
            partial = library.with_suffix(".partial")
            command = ["g++", *_FLAGS.split(), "-I.", "-xc++", "-", "-xnone", "libcuda.so.1"]
            command += ["-o", str(partial.absolute())]
            subprocess.run(command, input=source, text=True, cwd=_EMULATOR, check=True)
            partial.replace(library)
    return library.absolute()


def main(module: str, kernel: str, link: str) -> None:
    try:
        source = translate(find_kernel(Path(module).read_text(), kernel))
    except UntranslatableError as error:
        sys.exit(f"emulator: cannot translate {kernel} in {module}, {error}")
    # Another process may be making the same link.
    partial = Path(f"{link}.{os.getpid()}")
    partial.symlink_to(compiled(source))
    partial.replace(link)


if __name__ == "__main__":
    main(*sys.argv[1:])
