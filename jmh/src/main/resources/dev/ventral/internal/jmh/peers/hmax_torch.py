"""HMAX in PyTorch, with conv2d for S1 and S2. Its Gabors come from the formula, not from us."""

import math
from functools import partial

import harness
import torch
from torch import Tensor
from torch.nn import functional

SCALES = 16
BLACK = 1e-3


def gabors(scale: int) -> Tensor:
    side = 7 + 2 * scale
    wavelength = 2 * side / (4 - 0.05 * scale)
    offsets = torch.arange(side, dtype=torch.float64) - side // 2
    y, x = torch.meshgrid(offsets, offsets, indexing="ij")
    angles = torch.tensor([90, -45, 0, 45], dtype=torch.float64).deg2rad()[:, None, None]
    u = x * angles.cos() - y * angles.sin()
    v = x * angles.sin() + y * angles.cos()
    bell = torch.exp(-(u**2 + 0.09 * v**2) / (2 * (0.8 * wavelength) ** 2))
    filters = bell * torch.cos(2 * math.pi * u / wavelength) * (x**2 + y**2 <= side**2 / 4)
    filters = filters - filters.mean((1, 2), keepdim=True)
    return (filters / filters.norm(dim=(1, 2), keepdim=True)).float()[:, None]


def box_sums(values: Tensor, side: int) -> Tensor:
    return values.unfold(2, side, 1).sum(-1).unfold(3, side, 1).sum(-1)


def s1(images: Tensor, filters: Tensor) -> Tensor:
    side = filters.shape[-1]
    inner = images[:, :, 1:, 1:]
    norms = box_sums(inner.square(), side).sqrt_()
    gains = torch.where(norms > BLACK, 1 / norms, 0)
    responses = functional.conv2d(inner, filters).abs_().mul_(gains)
    return functional.pad(responses, (side // 2 + 1, side // 2) * 2)


def c1(images: Tensor, bank: list[Tensor], band: int) -> Tensor:
    stride = 4 + band
    both = torch.maximum(s1(images, bank[2 * band]), s1(images, bank[2 * band + 1]))
    # Responses are never negative, so padding with zeros is the same as clipping the window.
    return functional.max_pool2d(functional.pad(both, (0, 2 * stride - 1) * 2), 2 * stride, stride)


def c2(bands: list[Tensor], prototypes: Tensor) -> Tensor:
    side = prototypes.shape[-1]
    best = []
    for band in bands:
        padded = functional.pad(band, (side // 2 - 1, side // 2) * 2)
        energies = box_sums(padded.square().sum(1, keepdim=True), side)
        padded = padded.contiguous(memory_format=torch.channels_last)
        best.append(functional.conv2d(padded, prototypes).sub_(energies, alpha=0.5).amax((2, 3)))
    squared = prototypes.square().sum((1, 2, 3)) - 2 * torch.stack(best).amax(0)
    return squared.clamp_min(0).sqrt()


def features(images: Tensor, bank: list[Tensor], sets: list[Tensor]) -> Tensor:
    bands = [c1(images, bank, band) for band in range(SCALES // 2)]
    return torch.cat([c2(bands, prototypes) for prototypes in sets], dim=1).cpu()


@torch.inference_mode()
def main() -> None:
    args = harness.arguments()
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    bank = [gabors(scale).to(args.device) for scale in range(SCALES)]
    sets = [
        torch.from_numpy(harness.load(args.folder, path.stem)).permute(0, 3, 1, 2).to(args.device)
        for path in sorted(args.folder.glob("prototypes*.npy"))
    ]
    rows = torch.from_numpy(harness.load(args.folder, "images")).to(args.device)
    side = math.isqrt(rows.shape[1])
    images = rows.reshape(-1, 1, side, side)

    # Squares are compared, since the root magnifies the rounding of a distance near 0.
    ours = torch.from_numpy(harness.load(args.folder, "features"))
    error = (features(images, bank, sets).square() - ours.square()).abs().max()
    if not error < 2e-3:
        raise SystemExit(f"the peer's squared distances differ from Ventral's by {error}")

    many = images.repeat(args.count // len(images), 1, 1, 1)

    def extract(batch: int) -> list[Tensor]:
        return [features(part, bank, sets) for part in many.split(batch)]

    batches = {max(1, len(many) // 4), len(many)}
    harness.report(len(many), args.seconds, [partial(extract, batch) for batch in batches])


if __name__ == "__main__":
    main()
