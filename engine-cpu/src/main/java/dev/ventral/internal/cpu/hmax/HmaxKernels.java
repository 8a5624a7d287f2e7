package dev.ventral.internal.cpu.hmax;

import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Op;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Pool;
import dev.ventral.internal.cpu.core.Machine;
import dev.ventral.internal.host.Kernel;
import dev.ventral.internal.host.KernelTable;
import dev.ventral.internal.reference.ReferenceProvider;

/** Registers the operations of HMAX. */
public final class HmaxKernels {
  private HmaxKernels() {}

  public static void register(KernelTable table, Machine machine) {
    table.put(FilterBank.class, HmaxKernels::byReference);
    table.put(Pool.class, HmaxKernels::byReference);
    table.put(Nearest.class, HmaxKernels::byReference);
    table.put(DenseSift.class, HmaxKernels::byReference);
  }

  private static Kernel byReference(Op op) {
    return (inputs, shapes) -> {
      try (Engine engine = new ReferenceProvider().open(EngineOptions.defaults());
          Scope scope = engine.newScope()) {
        Tensor[] tensors = inputs.stream().map(scope::upload).toArray(Tensor[]::new);
        return scope.run(engine.prepare(op), tensors).stream().map(out -> out.read(0)).toList();
      }
    };
  }
}
