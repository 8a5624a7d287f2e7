package dev.ventral.internal.cpu.general;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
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
import dev.ventral.internal.host.FillingKernel;
import dev.ventral.internal.host.KernelTable;
import java.util.List;

/** Registers the general operations. */
public final class GeneralKernels {
  /** An operation on dense inputs with one output, all of which it overwrites. */
  private interface Filler<O> {
    void fill(O op, List<Array> inputs, Array output);
  }

  private GeneralKernels() {}

  public static void register(KernelTable table, CpuResources cpu) {
    ElementFunctions elements = new ElementFunctions(cpu);
    Reductions reductions = new Reductions(cpu);
    Joins joins = new Joins(cpu);
    put(table, Unary.class, (op, in, out) -> elements.unary(op, in.get(0), out));
    put(table, Binary.class, (op, in, out) -> elements.binary(op, in.get(0), in.get(1), out));
    put(table, Scalar.class, (op, in, out) -> elements.scalar(op, in.get(0), out));
    put(table, Reduce.class, (op, in, out) -> reductions.reduce(op, in.get(0), out));
    put(table, Normalize.class, (op, in, out) -> reductions.normalize(in.get(0), out));
    put(table, Flatten.class, (op, in, out) -> joins.flatten(in, out));
    put(table, Concat.class, (op, in, out) -> joins.concat(in, out));
    put(
        table,
        MatMul.class,
        (op, in, out) -> new Product(cpu, op, in.get(0), in.get(1)).into(Rows.of(out)));
  }

  private static <O extends Op> void put(KernelTable table, Class<O> type, Filler<O> filler) {
    table.put(type, op -> new FillingKernel((in, out) -> filler.fill(op, in, out)));
  }
}
