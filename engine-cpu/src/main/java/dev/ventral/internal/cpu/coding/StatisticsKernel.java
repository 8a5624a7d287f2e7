package dev.ventral.internal.cpu.coding;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Sizes;
import dev.ventral.internal.host.HostKernel;
import java.util.List;

/**
 * The sums of a dictionary update.
 *
 * <p>Each task owns some atoms and reads the signals in order, so the sums do not depend on how the
 * atoms are shared out.
 */
final class StatisticsKernel implements HostKernel {
  private final CpuResources cpu;

  StatisticsKernel(CpuResources cpu) {
    this.cpu = cpu;
  }

  @Override
  public List<Array> run(List<HostArray> inputs, List<Shape> shapes) {
    SparseArray codes = inputs.get(1).sparse();
    List<Array> outputs = shapes.stream().map(Array::zeros).toList();
    int atoms = codes.shape().columns();
    int share = Math.max(1, Sizes.pieces(atoms, cpu.workers().threads()));
    cpu.workers()
        .forRanges(atoms, share, (from, to) -> sum(inputs.get(0), codes, from, to, outputs));
    return outputs;
  }

  private void sum(HostArray signals, SparseArray codes, int from, int to, List<Array> outputs) {
    int[] starts = codes.starts();
    int[] uses = new int[to - from];
    for (int signal = 0; signal < starts.length - 1; signal++) {
      for (int entry = starts[signal]; entry < starts[signal + 1]; entry++) {
        int atom = codes.columns()[entry];
        float weight = codes.values()[entry];
        if (atom >= from && atom < to && weight != 0) {
          addRow(weight, codes, signal, outputs.get(0), atom);
          addRow(weight, signals, signal, outputs.get(1), atom);
          uses[atom - from]++;
        }
      }
    }
    for (int atom = from; atom < to; atom++) {
      outputs.get(2).data()[atom] = uses[atom - from];
    }
  }

  private void addRow(float weight, HostArray source, int row, Array sums, int atom) {
    int length = sums.shape().columns();
    float[] out = sums.data();
    int at = atom * length;
    if (source instanceof SparseArray sparse) {
      int[] columns = sparse.columns();
      float[] values = sparse.values();
      int end = sparse.starts()[row + 1];
      for (int entry = sparse.starts()[row]; entry < end; entry++) {
        out[at + columns[entry]] += weight * values[entry];
      }
    } else {
      cpu.arithmetic().addScaled(weight, source.dense().data(), row * length, out, at, length);
    }
  }
}
