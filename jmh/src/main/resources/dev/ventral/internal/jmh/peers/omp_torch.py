"""Batch OMP in PyTorch: one product for the correlations, then Gram updates on whole batches."""

from functools import partial

import harness
import torch
from torch import Tensor

CPU_CHUNKS = (256, 2048)
GPU_CHUNKS = (1 << 14, 1 << 17, 1 << 20)
MOST_WORKING_VALUES = 1 << 32


def code(signals: Tensor, atoms: Tensor, gram: Tensor, sparsity: int) -> tuple[Tensor, Tensor]:
    """Returns the chosen atoms and their coefficients, each [signals, sparsity]."""
    count = len(signals)
    correlations = signals @ atoms.T
    chosen = signals.new_empty((count, sparsity), dtype=torch.long)
    factor = signals.new_zeros(count, sparsity, sparsity)
    projections = signals.new_empty(count, sparsity, 1)
    # The chosen atoms' Gram rows, orthogonalised. The last is never needed.
    rows = signals.new_empty(sparsity - 1, count, len(atoms))
    for step in range(sparsity):
        best = correlations.abs().max(dim=1, keepdim=True).indices
        overlaps = rows[:step].gather(2, best.expand(step, -1, -1))
        pivot = (1 - overlaps.square().sum(0)).clamp_min(1e-5).sqrt()
        projection = correlations.gather(1, best) / pivot
        chosen[:, step] = best[:, 0]
        factor[:, step, :step] = overlaps[:, :, 0].T
        factor[:, step, step] = pivot[:, 0]
        projections[:, step] = projection
        if step + 1 < sparsity:
            row = torch.index_select(gram, 0, best[:, 0], out=rows[step])
            for earlier in range(step):
                row.addcmul_(rows[earlier], overlaps[earlier], value=-1)
            correlations.addcmul_(row.div_(pivot), projection, value=-1)
    weights = projections[:, :, 0]
    for step in reversed(range(sparsity)):
        weights[:, step] /= factor[:, step, step]
        weights[:, :step] -= factor[:, step, :step] * weights[:, step, None]
    return chosen, weights


@torch.inference_mode()
def main() -> None:
    args = harness.arguments()
    atoms = torch.from_numpy(harness.load(args.folder, "atoms")).to(args.device)
    checked = torch.from_numpy(harness.load(args.folder, "signals")).to(args.device)
    gram = atoms @ atoms.T

    chosen, weights = code(checked, atoms, gram, args.sparsity)
    dense = checked.new_zeros(len(checked), len(atoms)).scatter_(1, chosen, weights)
    harness.check_codes(dense.cpu().numpy(), harness.load(args.folder, "codes"))

    signals = 2 * torch.rand(args.count, atoms.shape[1], device=args.device) - 1

    def code_all(chunk: int) -> float:
        results = [code(part, atoms, gram, args.sparsity) for part in signals.split(chunk)]
        # Reading a value waits for the device.
        return float(results[-1][1][0, 0])

    limit = MOST_WORKING_VALUES // (len(atoms) * args.sparsity)
    chunks = {min(chunk, limit) for chunk in (CPU_CHUNKS if args.device == "cpu" else GPU_CHUNKS)}
    harness.report(args.count, args.seconds, [partial(code_all, chunk) for chunk in chunks])


if __name__ == "__main__":
    main()
