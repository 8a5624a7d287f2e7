import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ventral

SMALL = {"input.size": 32, "s1.scales": 4, "c2.count": 3, "c2.windows": [2, 3]}


@pytest.fixture(scope="module")
def hmax(images):
    return ventral.ImageFeatures("hmax", settings=SMALL).fit(images)


def test_layers_and_images_keep_their_order(images):
    result = ventral.layers(images[:12], ["c1", "input"], settings=SMALL)
    assert list(result) == ["c1", "input"]
    assert_allclose(np.array(result["input"])[..., 0], images[:12] / 255, atol=1e-6)
    assert list(result["c1"][0]) == ["band0", "band1"]
    strongest = [maps["band0"].mean(axis=(0, 1)).argmax() for maps in result["c1"]]
    assert strongest[0::3] == [0] * 4  # Horizontal stripes.
    assert strongest[1::3] == [2] * 4


def test_c2_is_the_minimum_of_s2_and_the_features(hmax, images):
    result = ventral.layers(images[:2], ["s2", "c2"], hmax)
    for s2, c2, row in zip(result["s2"], result["c2"], hmax.transform(images[:2]), strict=True):
        least = [
            np.min([s2[f"size{size}-band{band}"].min(axis=(0, 1)) for band in (0, 1)], axis=0)
            for size in (2, 3)
        ]
        assert_allclose(np.concatenate(least), c2.ravel(), atol=1e-3)
        assert_array_equal(c2.ravel(), row)


def test_flattened_layers_are_matrices(hmax, images, tmp_path):
    hmax.save(tmp_path / "hmax.ventral")
    flat = ventral.layers(images[:3], ["c1", "c2"], tmp_path / "hmax.ventral", flatten=True)
    last = ventral.layers(images[2:3], ["c1"], hmax, threads=1)["c1"][0]
    assert_array_equal(flat["c1"][2], np.concatenate([band.ravel() for band in last.values()]))
    assert_array_equal(flat["c2"], hmax.transform(images[:3]))


def test_prototypes_stand_in_for_a_model(images, paths):
    result = ventral.layers(images[:2], ["c2"], settings=SMALL, prototypes=paths[0].parent)
    assert [c2.size for c2 in result["c2"]] == [6, 6]


def test_mistakes_are_named(hmax, images):
    with pytest.raises(ValueError, match="c2 must learn"):
        ventral.layers(images, ["c1", "c2"])
    with pytest.raises(ValueError, match="c3"):
        ventral.layers(images, ["c3"], hmax)
    with pytest.raises(ValueError, match="leave out settings"):
        ventral.layers(images, ["c1"], hmax, settings=SMALL)
    with pytest.raises(ValueError, match="layer c1 has .* for image 1 but"):
        ventral.layers([images[0], images[1, :12]], ["c1"], hmax, flatten=True)
