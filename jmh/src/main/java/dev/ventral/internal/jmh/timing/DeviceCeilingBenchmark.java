package dev.ventral.internal.jmh.timing;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.MatMul;
import dev.ventral.internal.jmh.work.Noise;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.internal.jmh.work.Workload;
import java.util.List;
import org.openjdk.jmh.annotations.Param;

/** What a card can do at best: one bare product, and one bare copy. */
public class DeviceCeilingBenchmark extends ResidentBenchmark {
  public enum Ceiling {
    PRODUCT,
    COPY;

    /** Returns the billions of operations, or of bytes read and written, in one call. */
    public double billions(Size size) {
      double area = Math.pow(side(size), 2);
      return 1e-9 * (this == PRODUCT ? 2 * area * side(size) : 2 * Float.BYTES * area);
    }

    private int side(Size size) {
      return size.pick(32, 2048, this == PRODUCT ? 8192 : 16_384);
    }
  }

  @Param public Ceiling work = Ceiling.PRODUCT;

  @Override
  Workload workload(Size size) {
    Array square = new Noise(4).signed(work.side(size), work.side(size));
    return work == Ceiling.PRODUCT
        ? new Workload(MatMul.ROWS_BY_ROWS, List.of(square, square), 1)
        : new Workload(new Flatten(), List.of(square), 1);
  }
}
