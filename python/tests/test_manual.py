import os
import re
import subprocess
from pathlib import Path

from samples import CHECKOUT, TINY


def test_the_samples_run_in_order(paths, tmp_path, monkeypatch):
    installation = os.environ.get("VENTRAL_INSTALLATION")
    monkeypatch.chdir(tmp_path)
    Path("ventral").symlink_to(
        f"{installation}/bin/ventral" if installation else CHECKOUT / "ventral"
    )
    Path("photos").symlink_to(paths[0].parents[1])
    Path("new.png").symlink_to(paths[0])

    page = (CHECKOUT / "docs/python.md").read_text(encoding="utf-8")
    # The preset would take longer to learn than all the other tests take to run.
    page = page.replace('"hmp-fast"', repr(TINY.replace("patches", "a2-patches")))
    names = {}
    for language, sample in re.findall(r"(?ms)^```(python|sh)\n(.*?)^```", page):
        if language == "python":
            exec(sample, names)
        elif sample.startswith("./ventral"):
            subprocess.run(["sh", "-ec", sample], check=True)

    assert names["classifier"].predict(["new.png"]) == paths[0].parent.name
    assert names["psnr"] > 29.43  # Within 0.1 dB of scikit-learn.
    assert len(names["rows"]) == len(names["vectors"]) == len(paths)
