package dev.ventral.internal.cpu.window;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.host.HostKernel;
import dev.ventral.internal.host.KernelTable;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Registers the operations that give one row for each window. */
public final class WindowKernels {
  private WindowKernels() {}

  public static void register(KernelTable table, CpuResources cpu, Route.Chooser routes) {
    table.put(Gather.class, op -> (in, out) -> List.of(gather(cpu, op, in.get(0), out.get(0))));
    table.put(GatherAt.class, op -> (in, out) -> List.of(gatherAt(cpu, op, in, out.get(0))));
    table.put(Correlate.class, op -> new Correlation(cpu, op, new Correlator(cpu, op, routes)));
  }

  private static Array gather(CpuResources cpu, Gather op, HostArray map, Shape shape) {
    WindowReader reader = new WindowReader(cpu.arithmetic(), map, op.window(), op.conditioning());
    return readRows(cpu, reader, shape, row -> row);
  }

  private static HostArray gatherAt(
      CpuResources cpu, GatherAt op, List<HostArray> inputs, Shape shape) {
    WindowReader reader =
        new WindowReader(cpu.arithmetic(), inputs.get(0), op.window(), op.conditioning());
    Shape grid = op.window().over(inputs.get(0).shape());
    Array positions = inputs.get(1).dense();
    IntUnaryOperator windowOfRow =
        row -> {
          int y = (int) positions.get(row, 0);
          int x = (int) positions.get(row, 1);
          boolean inside = y >= 0 && y < grid.extent(0) && x >= 0 && x < grid.extent(1);
          return inside ? y * grid.extent(1) + x : -1;
        };
    return inputs.get(0) instanceof SparseArray map && !op.conditioning().centred()
        ? new SparseWindows(cpu, op, map).read(shape, windowOfRow)
        : readRows(cpu, reader, shape, windowOfRow);
  }

  /** Reads one window into each row; a negative window leaves zeros. */
  private static Array readRows(
      CpuResources cpu, WindowReader reader, Shape shape, IntUnaryOperator windowOfRow) {
    Array output = Array.zeros(shape);
    cpu.workers()
        .forRows(
            shape.rows(),
            shape.columns(),
            (from, to) -> {
              for (int row = from; row < to; row++) {
                int window = windowOfRow.applyAsInt(row);
                if (window >= 0) {
                  reader.read(window, output.data(), row * shape.columns());
                }
              }
            });
    return output;
  }

  private record Correlation(CpuResources cpu, Correlate op, Correlator correlator)
      implements HostKernel {
    @Override
    public List<Array> run(List<HostArray> inputs, List<Shape> outputs) {
      Array output = Array.zeros(outputs.get(0));
      correlator.run(inputs.get(0), scores -> store(scores, output));
      return List.of(output);
    }

    @Override
    public long bytes() {
      return correlator.bytes();
    }

    private void store(Scores scores, Array output) {
      int filters = output.shape().columns();
      for (int i = 0; i < scores.count(); i++) {
        float scale = (float) (1 / op.conditioning().divisorFor(scores.energy(i)));
        int at = scores.window(i) * filters;
        cpu.arithmetic()
            .addScaled(scale, scores.data(), scores.start(i), output.data(), at, filters);
      }
    }
  }
}
