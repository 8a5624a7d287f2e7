package dev.ventral.internal.cpu.general;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Scalar;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cpu.core.CpuResources;
import dev.ventral.internal.cpu.core.Product;
import dev.ventral.internal.cpu.core.Rows;
import dev.ventral.internal.host.KernelTable;
import java.util.Arrays;
import java.util.List;

/** Registers the general operations. */
public final class GeneralKernels {
  /** An operation on dense inputs with one output, which starts as zeros. */
  private interface Filler<O> {
    void fill(O op, List<Array> inputs, Array output);
  }

  private GeneralKernels() {}

  public static void register(KernelTable table, CpuResources cpu) {
    ElementFunctions elements = new ElementFunctions(cpu);
    Reductions reductions = new Reductions(cpu);
    put(table, Unary.class, (op, in, out) -> elements.unary(op, in.get(0), out));
    put(table, Binary.class, (op, in, out) -> elements.binary(op, in.get(0), in.get(1), out));
    put(table, Scalar.class, (op, in, out) -> elements.scalar(op, in.get(0), out));
    put(table, Reduce.class, (op, in, out) -> reductions.reduce(op, in.get(0), out));
    put(table, Normalize.class, (op, in, out) -> reductions.normalize(in.get(0), out));
    table.put(Flatten.class, op -> (in, shapes) -> List.of(flatten(in, shapes.get(0))));
    put(table, Concat.class, (op, in, out) -> concat(in, out));
    put(
        table,
        MatMul.class,
        (op, in, out) -> new Product(cpu, op, in.get(0), in.get(1)).into(Rows.of(out)));
  }

  private static <O extends Op> void put(KernelTable table, Class<O> type, Filler<O> filler) {
    table.put(
        type,
        op ->
            (inputs, shapes) -> {
              Array output = Array.zeros(shapes.get(0));
              if (output.data().length > 0) {
                filler.fill(op, inputs.stream().map(HostArray::dense).toList(), output);
              }
              return List.of(output);
            });
  }

  private static Array flatten(List<HostArray> inputs, Shape shape) {
    // Unlike a new array, a longer copy is not cleared where the first input goes.
    float[] first = inputs.get(0).dense().data();
    float[] joined = Arrays.copyOf(first, shape.columns());
    int at = first.length;
    for (HostArray input : inputs.subList(1, inputs.size())) {
      float[] values = input.dense().data();
      System.arraycopy(values, 0, joined, at, values.length);
      at += values.length;
    }
    return Array.of(shape, joined);
  }

  private static void concat(List<Array> inputs, Array output) {
    int column = 0;
    for (Array input : inputs) {
      Shape shape = input.shape();
      Rows.of(input).copyTo(Rows.of(output).from(0, column), shape.rows(), shape.columns());
      column += shape.columns();
    }
  }
}
