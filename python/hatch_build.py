"""Puts the jars into the package, from Maven or from the installation in VENTRAL_INSTALLATION."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMMAND_LINE_ONLY = ("ventral-cli-*", "picocli-*", "echarts-*", "encoder-*")


class Jars(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            raise RuntimeError("the package is built from a whole checkout; ask for --wheel alone")
        checkout = Path(self.root).parent
        lib = Path(self.root, "src/ventral/lib")
        with tempfile.TemporaryDirectory() as folder:
            installation = os.environ.get("VENTRAL_INSTALLATION") or build(checkout, Path(folder))
            shutil.rmtree(lib, ignore_errors=True)
            shutil.copytree(
                Path(installation, "lib"), lib, ignore=shutil.ignore_patterns(*COMMAND_LINE_ONLY)
            )
        shutil.copy(checkout / "LICENSE", lib)
        # The jars hold OpenBLAS for this platform only.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(tag=f"py3-none-{platform}", pure_python=False)


def build(checkout: Path, folder: Path) -> Path:
    maven = shutil.which("mvn")
    if maven is None:
        raise RuntimeError(
            "building needs Maven 3.8 or later and a JDK 17 or later, but mvn is not on the PATH"
        )
    unpacked = ["-Dlauncher", f"-Dinstallation.folder={folder}"]
    subprocess.run(
        [maven, "-B", "-q", "-pl", "cli", "-am", "-Dmaven.test.skip=true", *unpacked, "package"],
        cwd=checkout,
        check=True,
    )
    return next(folder.glob("ventral-*/ventral-*"))
