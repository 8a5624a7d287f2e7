import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from samples import TINY, stripes

import ventral


@pytest.fixture(scope="session")
def images():
    return stripes(24, seed=0)[0]


@pytest.fixture(scope="session")
def labels():
    return stripes(24, seed=0)[1]


@pytest.fixture(scope="session")
def paths(tmp_path_factory, images, labels):
    """The same images as files, in a folder of classes."""
    root = tmp_path_factory.mktemp("stripes")
    files = [root / label / f"{index}.png" for index, label in enumerate(labels)]
    for file, image in zip(files, images, strict=True):
        file.parent.mkdir(exist_ok=True)
        Image.fromarray(image).save(file)
    return files


@pytest.fixture(scope="session")
def classifier(images, labels):
    return ventral.ImageClassifier(TINY).fit(images, labels)


@pytest.fixture(scope="session")
def features(images):
    return ventral.ImageFeatures(TINY).fit(images)


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def python():
    """Runs a program in a new Python, with changes to the environment."""

    def run(program, before=(), **environment):
        return subprocess.run(
            [*before, sys.executable, "-c", program],
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=300,
        )

    return run
