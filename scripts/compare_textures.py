#!/usr/bin/env python3
"""Scores presets and local binary patterns on surface images that are mirrored and turned.

Usage: scripts/compare_textures.py DATA RARE_CLASS [PRESET...]

DATA has a folder for each class. Every second file of a folder is kept for testing, and training
images are drawn from the others. Needs scikit-image and scikit-learn.
"""

import argparse
import csv
import math
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from skimage.feature import local_binary_pattern
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

COMMON_TRAINING, RARE_TRAINING, TEST, DRAWS = 60, 5, 50, 3

Labels = dict[Path, str]


def turned_and_cropped(image: Image.Image) -> Image.Image:
    """Turns by 30° and keeps the middle, so that no empty corner shows."""
    side = int(min(image.size) / (math.cos(math.pi / 6) + math.sin(math.pi / 6))) - 2
    left, top = (image.width - side) // 2, (image.height - side) // 2
    turned = image.rotate(30, Image.Resampling.BILINEAR)
    return turned.crop((left, top, left + side, top + side))


VIEWS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "Upright": lambda image: image,
    "Mirrored": ImageOps.mirror,
    "Turned 90°": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "Turned 30°": turned_and_cropped,
}


def draw_training(files: dict[str, list[Path]], rare: str, seed: int) -> Labels:
    draw = random.Random(seed)
    return {
        file: label
        for label, own in files.items()
        for file in draw.sample(own[::2], RARE_TRAINING if label == rare else COMMON_TRAINING)
    }


def write_test(files: dict[str, list[Path]], work: Path) -> dict[str, Labels]:
    views: dict[str, Labels] = {name: {} for name in VIEWS}
    for label, own in files.items():
        for file in random.Random(0).sample(own[1::2], TEST):
            for index, (name, change) in enumerate(VIEWS.items()):
                path = work / f"{label}-{file.stem}-{index}.png"
                change(Image.open(file)).save(path)
                views[name][path] = label
    return views


@cache
def pattern_histograms(file: Path) -> NDArray[np.float64]:
    """Rotation-invariant uniform patterns at three radii (Ojala, Pietikäinen and Mäenpää 2002)."""
    gray = np.asarray(Image.open(file).convert("L"))
    histograms = []
    for radius in (1, 2, 3):
        codes = local_binary_pattern(gray, 8 * radius, radius, "uniform").astype(int).ravel()
        histograms.append(np.bincount(codes, minlength=8 * radius + 2) / codes.size)
    return np.concatenate(histograms)


def predict_by_patterns(draws: list[Labels], test: list[Path]) -> Iterator[Labels]:
    for training in draws:
        svm = make_pipeline(StandardScaler(), LinearSVC(class_weight="balanced"))
        svm.fit([pattern_histograms(file) for file in training], list(training.values()))
        yield dict(zip(test, svm.predict([pattern_histograms(file) for file in test]), strict=True))


def predict_by_preset(
    preset: str, draws: list[Labels], test: list[Path], work: Path, program: str
) -> Iterator[Labels]:
    """Later draws keep the first one's features, so that each image is extracted once."""

    def ventral(*arguments: str | Path) -> list[str]:
        command: list[str | Path] = [program, *arguments, "--cache", work / "cache"]
        return subprocess.check_output(command, encoding="utf-8").splitlines()

    features: tuple[str, str | Path] = ("--preset", preset)
    for index, training in enumerate(draws):
        listing, model = work / "training.csv", work / f"{preset}-{index}.ventral"
        with listing.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("path", "label"), *training.items()])
        ventral("train", listing, *features, "-o", model)
        if index == 0:  # Only extract leaves features in the cache.
            ventral("extract", *test, "--model", model, "-o", work / f"{preset}.npy")
        rows = csv.DictReader(ventral("predict", *test, "--model", model))
        yield {work / Path(row["path"]).name: row["label"] for row in rows}
        features = ("--model", model)


def table_row(name: str, answers: list[Labels], views: dict[str, Labels], rare: str) -> str:
    found = {file: label for file, label in views["Upright"].items() if label == rare}
    shares = [
        mean(answer[file] == label for answer in answers for file, label in truth.items())
        for truth in [*views.values(), found]
    ]
    return "| " + " | ".join([name, *(f"{100 * share:.1f}" for share in shares)]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares presets with local binary patterns.")
    parser.add_argument("data", type=Path)
    parser.add_argument("rare", help=f"the class that has only {RARE_TRAINING} training images")
    parser.add_argument("presets", nargs="*", default=["texture"])
    parser.add_argument("--program", default=str(Path(__file__).parent.parent / "ventral"))
    options = parser.parse_args()
    folders = sorted(path for path in options.data.resolve().iterdir() if path.is_dir())
    files = {folder.name: sorted(folder.iterdir()) for folder in folders}
    if options.rare not in files:
        parser.error(f"there is no class {options.rare}; choose one of {', '.join(files)}")
    draws = [draw_training(files, options.rare, seed) for seed in range(DRAWS)]

    rows = ["| | " + " | ".join([*VIEWS, f"{options.rare} found"]) + " |"]
    rows.append("|---" * (len(VIEWS) + 2) + "|")
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        views = write_test(files, work)
        test = [file for view in views.values() for file in view]
        for preset in options.presets:
            answers = list(predict_by_preset(preset, draws, test, work, options.program))
            rows.append(table_row(f"`{preset}`", answers, views, options.rare))
        answers = list(predict_by_patterns(draws, test))
        rows.append(table_row("Local binary patterns", answers, views, options.rare))
    print("\n".join(rows))


if __name__ == "__main__":
    main()
