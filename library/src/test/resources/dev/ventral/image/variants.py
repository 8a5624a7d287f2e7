"""Saves one picture in every way that Pillow can, each beside its pixels as Pillow reads them."""

import numpy as np
from PIL import Image, ImageCms, ImageOps

TIFF = ["raw", "tiff_lzw", "tiff_adobe_deflate", "packbits"]
OPTIONS = {
    "jpg": [{}, {"progressive": True}, {"subsampling": 0}],
    "png": [{}],
    "bmp": [{}],
    "gif": [{}],
    "ppm": [{}],
    "webp": [{"lossless": True}],
    "tif": [{"compression": name} for name in TIFF],
}
EXTENSIONS = {
    "RGB": list(OPTIONS),
    "L": list(OPTIONS),
    "1": ["png", "bmp", "gif", "ppm", "tif"],
    "P": ["png", "bmp", "gif", "tif"],
    "RGBA": ["png", "gif", "webp", "tif"],
    "LA": ["png", "tif"],
    "CMYK": ["jpg", "tif"],
}


def save(image, name, **options):
    image.save(name, **options)
    upright = ImageOps.exif_transpose(Image.open(name))
    rgba = np.asarray(upright.convert("RGBA"), "f4") / 255
    np.save(name + ".npy", rgba[..., :3] * rgba[..., 3:] + 1 - rgba[..., 3:])


def main():
    y, x = np.mgrid[:45, :67]
    waves = np.dstack([3 * x + y, 127 + 120 * np.sin(x / 9 + y / 7), 5 * y, 3.8 * x])
    rgba = Image.fromarray(waves.astype("u1"))
    rgb = rgba.convert("RGB")
    for mode, extensions in EXTENSIONS.items():
        image = rgba.convert(mode) if "A" in mode else rgb.convert(mode)
        if mode == "CMYK":
            image = Image.frombytes(mode, rgba.size, rgba.tobytes())
        for extension in extensions:
            for number, options in enumerate(OPTIONS[extension]):
                save(image, f"{mode}-{number}.{extension}", **options)

    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    for extension in ["jpg", "png", "webp", "tif"]:
        save(rgb, f"wrong-profile.{extension}", icc_profile=profile, lossless=True)
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[274] = orientation
            save(rgb, f"exif-{orientation}.{extension}", exif=exif, lossless=True)

    frames = {"save_all": True, "append_images": [ImageOps.invert(rgb)], "lossless": True}
    for extension in ["gif", "png", "webp", "tif"]:
        save(rgb, f"animation.{extension}", **frames)
    corner = Image.new("RGBA", rgb.size)
    corner.paste(rgb.crop((0, 0, 20, 16)), (30, 10))
    save(corner, "small-first-frame.webp", save_all=True, append_images=[rgba], lossless=True)

    # Gray, because decoders of lossy WebP may enlarge its colour planes as they like.
    save(rgba.convert("LA"), "lossy-alpha.webp", quality=100)
    noise = rgba.convert("LA")
    noise.putalpha(Image.fromarray(np.random.default_rng(0).integers(0, 256, x.shape, "u1")))
    save(noise, "uncompressed-alpha.webp", quality=100)

    save(Image.new("RGB", (600, 500), "teal"), "flat.webp", lossless=True)
    save(rgb.convert("1"), "fax.tif", compression="group4")
    save(rgb.convert("L"), "clear-level.png", transparency=rgb.convert("L").getpixel((5, 5)))


main()
