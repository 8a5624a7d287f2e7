"""A picture gives the same pixels in whichever form it comes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import ventral


def pixels(images):
    settings = {"input.size": None, "input.color": "rgb"}
    return ventral.layers(images, ["input"], settings=settings)["input"]


@pytest.fixture
def rgb(random):
    return random.integers(0, 256, (20, 30, 3), np.uint8)


def test_every_kind_of_collection_gives_the_same_features(features, images, paths):
    expected = features.transform(images)
    assert expected.dtype == np.float32
    names = np.array([str(path) for path in paths])
    for same in (
        paths,
        names,
        names.astype(object)[:, None],
        list(images),
        images[..., None],
        np.asfortranarray(images),
        np.repeat(images[..., None], 3, axis=3),
        (Image.open(path) for path in paths),
        [paths[0], Image.fromarray(images[1]), *images[2:]],
    ):
        assert_array_equal(features.transform(same), expected)


def test_a_view_is_read_as_it_appears(rgb):
    view = rgb[::-1, ::2, ::-1]
    view.flags.writeable = False
    assert_allclose(pixels([view])[0], view / 255, atol=1e-6)


@pytest.mark.parametrize("dtype", ["float16", "float32", ">f8"])
def test_floats_from_0_to_1_are_read_as_they_are(rgb, dtype):
    values = (0.25 + rgb / 510).astype(dtype)
    assert_allclose(pixels([values])[0], values.astype(float), atol=1e-6)


def test_integers_from_0_to_255_are_eight_bit_pixels(rgb):
    assert_allclose(pixels([rgb.astype(np.int64)])[0], rgb / 255, atol=1e-6)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", ">u2", "int32", "float64"])
def test_values_of_any_range_keep_their_contrast(random, dtype):
    values = (random.integers(0, 2, (20, 30)) * random.integers(0, 3000, (20, 30))).astype(dtype)
    result = pixels([values])[0][..., 0]
    assert np.corrcoef(result.ravel(), values.ravel())[0, 1] > 0.999
    assert np.ptp(result) > 0.5


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I;16", "CMYK", "F"])
def test_a_pillow_image_is_read_as_its_file_is(rgb, mode, tmp_path):
    image = Image.fromarray(np.dstack([rgb, rgb[::-1, :, 0]]))
    image = (image.convert("L") if mode in ("I;16", "F") else image).convert(mode)
    file = tmp_path / ("image.tiff" if mode in ("CMYK", "F") else "image.png")
    image.save(file)
    assert_allclose(pixels([Image.open(file)])[0], pixels([file])[0], atol=1e-6)


def test_a_pillow_image_is_turned_upright(rgb, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(rgb).save(tmp_path / "turned.png", exif=exif)
    upright = pixels([Image.open(tmp_path / "turned.png")])[0]
    assert_allclose(upright, np.rot90(rgb, -1) / 255, atol=1e-6)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("photos", "list_images"),
        ([], "no images"),
        (Image.new("L", (9, 9)), "not one Image"),
        (np.zeros((24, 32)), r"shape \(24, 32\) is not a stack"),
        (np.zeros((24, 32, 3)), "single image in a list"),
        (np.zeros((2, 3, 24, 32)), "channels first"),
        ([np.zeros((9, 9)), np.zeros(9)], r"image 1 has type float64 and shape \(9,\)"),
        ([np.zeros((9, 9), complex)], "complex"),
        ([np.zeros((0, 9))], r"\(0, 9\)"),
        ([None], "image 0"),
        (["missing.png"], "missing.png"),
        ([__file__], "test_sources.py"),
    ],
)
def test_what_is_not_images_is_refused(features, given, message):
    with pytest.raises(ValueError, match=message):
        features.transform(given)
